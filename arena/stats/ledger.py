"""Each player's hands, winnings and basic counts, summed a batch at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.stats import basics
from arena.stats.intervals import Winrate, winrate_of
from arena.stats.samples import RUNNING_SUMS, add_hand, closed
from arena_envs.jit.kernels import kernel

COLUMNS = (*basics.COLUMNS, "seat_net", "big_blind", "currency", "decimals", "sample", "learning")

_ACCOUNT = np.dtype(
    [(name, "i8") for name in ("hands", "dealt", "played", "raised", "bets", "calls")]
)


class Ledger:
    """`accounts` has a row for each player."""

    def __init__(self, players: int, vpip: basics.Vpip) -> None:
        self.accounts = np.zeros(players, _ACCOUNT)
        self._sums = np.zeros(players, RUNNING_SUMS)
        self._vpip = vpip
        # For each currency and number of decimals: each player's hands, then net in that unit.
        self._by_unit: dict[tuple[str, int], NDArray[np.float64]] = {}

    def add(self, batch: Batch) -> None:
        facts = basics.basics_of(batch)
        played, dealt = facts.vpip(self._vpip)
        _post(
            batch.seat_offsets,
            (batch["sample"], batch["learning"], batch["big_blind"]),
            (batch["seat_player"], batch["seat_net"]),
            (dealt, played, facts.raised, facts.bets, facts.calls),
            self.accounts,
            self._sums,
        )
        currencies, decimals = batch["currency"], batch["decimals"]
        left = np.ones(len(batch), bool)
        while left.any():
            first = left.argmax()
            alike = (currencies == currencies[first]) & (decimals == decimals[first])
            unit = currencies[first], int(decimals[first])
            if unit not in self._by_unit:
                self._by_unit[unit] = np.zeros((2, len(self.accounts)))
            seats = batch.seat_offsets, batch["seat_player"], batch["seat_net"]
            _add_nets(alike, *seats, self._by_unit[unit])
            left &= ~alike

    def money(self) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """Each player's net and its currency: NaN and None for one who played in several."""
        finest = max((decimals for _, decimals in self._by_unit), default=0)
        net, currency = np.zeros(len(self.accounts)), np.full(len(self.accounts), None)
        mixed = np.zeros(len(self.accounts), bool)
        for (name, decimals), (hands, won) in sorted(self._by_unit.items()):
            net += won * 10 ** (finest - decimals)
            mixed |= (hands > 0) & currency.astype(bool) & (currency != name)
            currency[hands > 0] = name
        currency[mixed] = None
        return np.where(mixed, np.nan, net / 10**finest), currency

    def winrates(self) -> Winrate:
        """An array in each field, with an item for each player."""
        return winrate_of(closed(self._sums))


@kernel
def _post(
    offsets: NDArray[Any],
    hand_columns: tuple[NDArray[Any], ...],
    seat_columns: tuple[NDArray[Any], ...],
    facts: tuple[NDArray[Any], ...],
    accounts: NDArray[Any],
    sums: NDArray[Any],
) -> None:
    samples, learning, big_blinds = hand_columns
    players, nets = seat_columns
    dealt, played, raised, bets, calls = facts
    for hand in range(len(samples)):
        for seat in range(offsets[hand], offsets[hand + 1]):
            if players[seat] < 0:
                continue
            account = accounts[players[seat]]
            won = nets[seat] / big_blinds[hand]
            add_hand(sums[players[seat]], samples[hand], learning[hand], won)
            account.hands += 1
            account.dealt += dealt[seat]
            account.played += played[seat]
            account.raised += raised[seat]
            account.bets += bets[seat]
            account.calls += calls[seat]


@kernel
def _add_nets(
    chosen: NDArray[Any],
    offsets: NDArray[Any],
    players: NDArray[Any],
    nets: NDArray[Any],
    hands_and_nets: NDArray[np.float64],
) -> None:
    for hand in range(len(chosen)):
        for seat in range(offsets[hand], offsets[hand + 1]):
            if chosen[hand] and players[seat] >= 0:
                hands_and_nets[0, players[seat]] += 1
                hands_and_nets[1, players[seat]] += nets[seat]
