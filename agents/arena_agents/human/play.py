"""One person's probabilities at the table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.human.holding import CARD_FEATURES, describe_holding
from arena_agents.human.network import (
    ALL_IN,
    FIRST_SIZE_ROW,
    FOLD_OPTION,
    MOVE_OPTIONS,
    OUTPUT_ROWS,
    OUTPUTS,
    RAISE_OPTION,
    WIDTH,
    odds_of,
    run_network,
)
from arena_agents.human.population import PERSON
from arena_agents.human.situation import (
    SITUATION_FEATURES,
    describe_situation,
    new_betting,
    read_betting,
)
from arena_agents.human.sizes import BANDS, SIZES_A_BAND, spot_of, total_of
from arena_envs.agent.choices import offer
from arena_envs.agent.pocket import strength
from arena_envs.cards.holdings import starting_hand
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, PREFLOP
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

# Added to the logit of each move: before the flop or after, then in an unraised pot or a raised.
LEANINGS_SHAPE = (2, 2, MOVE_OPTIONS)

PLAYER = np.dtype(
    [
        ("style_bias", "f4", (2, WIDTH)),
        ("sizes", PERSON["sizes"]),
        ("leanings", "f4", LEANINGS_SHAPE),
        # What was worked out for the last situation, which may be asked about for other holdings.
        ("key", "u8"),
        ("outputs", "f4", (OUTPUTS,)),
        ("totals", "i8", (BANDS, SIZES_A_BAND)),
    ],
    align=True,
)

# The logs hold too few huge bets to teach that a hand of this strength is never folded.
_NUTS = 0.99
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

_new_scratch = local_record(
    np.dtype(
        [
            ("situation", "f4", (SITUATION_FEATURES,)),
            ("cards", "f4", (CARD_FEATURES,)),
            ("odds", "f4", (OUTPUT_ROWS,)),
        ]
    )
)


def players_of(network: Record, people: NDArray[Any]) -> NDArray[Any]:
    """A PLAYER for each PERSON."""
    players = np.zeros(len(people), PLAYER)
    players["sizes"] = people["sizes"]
    stages = network["stages"]
    # Not by BLAS, whose last bits depend on the processor and on the number of people.
    styles = np.einsum("ps,gsw->pgw", people["style"], stages["style"], dtype=np.float64)
    players["style_bias"] = styles + stages["first_bias"]
    return players


@inline_kernel
def _mixed(key: Any, value: int) -> Any:
    key = (key + np.uint64(value)) * _MULTIPLIER
    return key ^ key >> np.uint64(32)


@inline_kernel
def _situation_key(table: Table) -> Any:
    key = _mixed(np.uint64(table.big_blind), 256 * table.seats + 16 * table.button + table.to_act)
    for seat in range(table.seats):
        key = _mixed(key, table.starting_stacks[seat])
    for i in range(table.history_size):
        entry = table.history[i]
        key = _mixed(key, 256 * entry.amount + 16 * entry.seat + entry.kind)
    for i in range(table.board_size):
        key = _mixed(key, table.board[i])
    return key


@kernel
def _size_up(table: Table, network: Record, player: Record) -> None:
    """All that does not depend on the hole cards."""
    betting, features = new_betting(), _new_scratch().situation
    read_betting(table, betting)
    describe_situation(table, betting, features)
    stage = int(table.street != PREFLOP)
    run_network(network.stages[stage], features, player.style_bias[stage], player.outputs)
    for move in (FOLD_OPTION, RAISE_OPTION):
        leaning = player.leanings[stage, int(betting.raises > 0), move]
        player.outputs[(move - 1) * CARD_FEATURES] += leaning
    spot = spot_of(table, betting)
    for band in range(BANDS if table.can_raise else 0):
        for i in range(SIZES_A_BAND):
            player.totals[band, i] = total_of(table, player.sizes[spot, band, i])


@inline_kernel
def _describe_cards(table: Table, pocket: Pocket, network: Record, cards: NDArray[Any]) -> None:
    first, second = pocket.cards[0], pocket.cards[1]
    if table.street == PREFLOP:
        hand = starting_hand(first, second)
        for i in range(CARD_FEATURES):
            cards[i] = network.starting_hands[i, hand]
    else:
        board = table.board[: table.board_size]
        values = describe_holding(first, second, board, strength(table, pocket))
        for i in range(CARD_FEATURES):
            cards[i] = values[i]


@inline_kernel
def _offer_raises(
    table: Table, player: Record, odds: NDArray[Any], chance: float, choices: Choices
) -> None:
    whole = 1.0
    for row in range(FIRST_SIZE_ROW, OUTPUT_ROWS):
        whole += odds[row]
    share = chance / whole
    for band in range(BANDS):
        band_odds = odds[FIRST_SIZE_ROW + band - 1] if band else 1.0
        for i in range(SIZES_A_BAND):
            offer(choices, player.totals[band, i], share * band_odds / SIZES_A_BAND)
    offer(choices, table.max_raise_to, share * odds[FIRST_SIZE_ROW + ALL_IN - 1])


@kernel
def probabilities(
    table: Table, pocket: Pocket, network: Record, player: Record, choices: Choices
) -> None:
    key = _situation_key(table)
    if key != player.key:
        _size_up(table, network, player)
        player.key = key
    scratch = _new_scratch()
    cards, odds = scratch.cards, scratch.odds
    _describe_cards(table, pocket, network, cards)
    for row in range(OUTPUT_ROWS):
        logit = np.float32(0)
        for i in range(CARD_FEATURES):
            logit += player.outputs[row * CARD_FEATURES + i] * cards[i]
        odds[row] = odds_of(logit)
    has_nuts = table.street != PREFLOP and strength(table, pocket) >= _NUTS
    folds = odds[FOLD_OPTION - 1] if table.to_call and not has_nuts else 0.0
    raises = odds[RAISE_OPTION - 1] if table.can_raise else 0.0
    whole = 1.0 + folds + raises
    offer(choices, FOLD_ACTION, folds / whole)
    offer(choices, CALL_ACTION, 1 / whole)
    _offer_raises(table, player, odds, raises / whole, choices)
