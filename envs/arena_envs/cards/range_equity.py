"""Equity where players hold ranges.

A deal gives each player one of HOLDINGS. Among the deals that use no card twice, its chance is in
proportion to the product of the players' weights. `weights` is indexed by [player, holding].
"""

import numpy as np
from numpy.typing import NDArray

from arena_envs.cards.equity import pot_shares, sampled_equity
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDING_MASKS, HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import Stream, uniform

# Each limit is a fraction of a second. They count work, not time, so that answers repeat.
_MOST_SEARCH_STEPS = 100_000_000
_TRIES_FOR_A_DEAL = 20_000
_DEALS_ON_TRUST = 100


@inline_kernel
def put_holding(holes: NDArray[np.int8], player: int, holding: int) -> None:
    holes[player, 0], holes[player, 1] = HOLDINGS[holding, 0], HOLDINGS[holding, 1]


@kernel
def list_deals(weights: NDArray[np.float64], deals: NDArray[np.int16]) -> int:
    """Fill the rows of `deals` and count them, or give -1 if they are too many or too hard to find.

    Holdings that use a card of the board must have no weight.
    """
    players = len(weights)
    tried = np.full(players, -1)
    used = np.zeros(players, np.int64)  # by the players before each one
    player = count = 0
    for _ in range(_MOST_SEARCH_STEPS):
        tried[player] += 1
        holding = tried[player]
        if holding == len(HOLDINGS):
            if player == 0:
                return count
            tried[player] = -1
            player -= 1
        elif weights[player, holding] == 0 or HOLDING_MASKS[holding] & used[player]:
            continue
        elif player < players - 1:
            used[player + 1] = used[player] | HOLDING_MASKS[holding]
            player += 1
        elif count == len(deals):
            break
        else:
            for each in range(players):
                deals[count, each] = tried[each]
            count += 1
    return -1


@kernel
def equity_over_deals(
    deals: NDArray[np.int16], chances: NDArray[np.float64], board: NDArray[np.int8]
) -> NDArray[np.float64]:
    """Each player's exact equity, given every deal and its chance."""
    players = deals.shape[1]
    holes, everyone = np.empty((players, 2), np.int8), np.full(1, (1 << players) - 1)
    equities = np.zeros(players)
    for deal in range(len(deals)):
        for player in range(players):
            put_holding(holes, player, deals[deal, player])
        shares = pot_shares(holes, board, 0, everyone)
        for player in range(players):
            equities[player] += chances[deal] * shares[0, player]
    return equities


@inline_kernel
def _try_deal(cumulative: NDArray[np.float64], holes: NDArray[np.int8], stream: Stream) -> bool:
    """Draw from each range. A clash voids the whole deal: drawing one hand again would bias it."""
    used = 0
    for player in range(len(holes)):
        point = uniform(stream) * cumulative[player, -1]
        holding = np.searchsorted(cumulative[player], point, side="right")
        if used & HOLDING_MASKS[holding]:
            return False
        used |= HOLDING_MASKS[holding]
        put_holding(holes, player, int(holding))
    return True


@kernel
def sample_ranges(
    cumulative: NDArray[np.float64],
    board: NDArray[np.int8],
    opponents: int,
    samples: int,
    most_tries: int,
    stream: Stream,
) -> tuple[NDArray[np.float64], int]:
    """The sums of each range's shares (row 0) and of their squares (row 1), and how many deals.

    `cumulative` holds running totals of the weights. It stops short if deals keep clashing.
    """
    players = len(cumulative)
    holes, sums = np.empty((players, 2), np.int8), np.zeros((2, players))
    dealt = 0
    for tries in range(most_tries):
        if dealt == samples or tries > _TRIES_FOR_A_DEAL * (dealt + _DEALS_ON_TRUST):
            break
        if _try_deal(cumulative, holes, stream):
            moments = sampled_equity(holes, board, opponents, 1, stream)
            dealt += 1
            for player in range(players):
                sums[0, player] += moments[0, player]
                sums[1, player] += moments[1, player]
    return sums, dealt


def merge_isomorphic(
    deals: NDArray[np.int16], chances: NDArray[np.float64]
) -> tuple[NDArray[np.int16], NDArray[np.float64]]:
    """With no board, one of each set of deals that differ only in the names of the suits."""
    renamed = HOLDING_INDEX[RENAMINGS[:, HOLDINGS[:, 0]], RENAMINGS[:, HOLDINGS[:, 1]]]
    twins = renamed[:, deals]  # [renaming, deal, player]
    first = np.lexsort(twins.T)[:, 0]
    merged, classes = np.unique(twins[first, np.arange(len(deals))], axis=0, return_inverse=True)
    totals = np.zeros(len(merged))
    np.add.at(totals, classes.ravel(), chances)
    return np.ascontiguousarray(merged), totals
