"""Each player's hands, winnings and basic counts, summed a batch at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.stats import basics
from arena.stats.intervals import SUMS, t_quantile, winrate_of
from arena_envs.jit.kernels import inline_kernel, kernel

COLUMNS = (*basics.COLUMNS, "seat_net", "big_blind", "currency", "decimals", "sample", "learning")

# Below this, the spread of a player's results hangs on whether they have met a big pot yet.
FEWEST_HANDS = 100

_ACCOUNT = np.dtype(
    [(name, "i8") for name in ("hands", "dealt", "played", "raised", "bets", "calls", "sessions")]
    + [("sample", "i8"), ("sample_hands", "f8"), ("sample_won", "f8")]
)


class Ledger:
    """`accounts` has a row for each player. Its `sessions` are those in which an agent learned."""

    def __init__(self, players: int, vpip: basics.Vpip) -> None:
        self.accounts = np.zeros(players, _ACCOUNT)
        self._sums = np.zeros(players, SUMS)
        self._vpip = vpip
        # For each currency and number of decimals: each player's hands, then net in that unit.
        self._purses: dict[tuple[str, int], NDArray[np.float64]] = {}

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
            if unit not in self._purses:
                self._purses[unit] = np.zeros((2, len(self.accounts)))
            seats = batch.seat_offsets, batch["seat_player"], batch["seat_net"]
            _pay(alike, *seats, self._purses[unit])
            left &= ~alike

    def money(self) -> tuple[NDArray[np.float64], NDArray[Any]]:
        """Each player's net and its currency: NaN and None for one who played in several."""
        finest = max((decimals for _, decimals in self._purses), default=0)
        net, currency = np.zeros(len(self.accounts)), np.full(len(self.accounts), None)
        mixed = np.zeros(len(self.accounts), bool)
        for (name, decimals), (hands, won) in sorted(self._purses.items()):
            net += won * 10 ** (finest - decimals)
            mixed |= (hands > 0) & currency.astype(bool) & (currency != name)
            currency[hands > 0] = name
        currency[mixed] = None
        return np.where(mixed, np.nan, net / 10**finest), currency

    def winrates(self) -> tuple[NDArray[np.float64], ...]:
        """bb/100 and the ends of its 95% interval, which are NaN where none would be honest."""
        sums = self._sums.copy()
        _close_all(self.accounts, sums)
        winrate, sessions = winrate_of(sums), self.accounts["sessions"]
        # Sessions with memory are few and heavy: they set the degrees of freedom.
        samples = np.where(sessions > 0, sessions, sums["samples"])
        enough = (samples > 1) & (sums["hands"] >= FEWEST_HANDS)
        reach = winrate.se * t_quantile(np.where(enough, samples - 1, np.nan))
        return winrate.bb_per_100, winrate.bb_per_100 - reach, winrate.bb_per_100 + reach


@inline_kernel
def _close(account: Any, sums: Any) -> None:
    hands, won = account.sample_hands, account.sample_won
    sums.samples += hands > 0
    sums.hands += hands
    sums.won += won
    sums.hands_squared += hands * hands
    sums.won_squared += won * won
    sums.won_hands += won * hands


@kernel
def _close_all(accounts: NDArray[Any], sums: NDArray[Any]) -> None:
    for player in range(len(accounts)):
        _close(accounts[player], sums[player])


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
            if account.hands == 0 or account.sample != samples[hand]:
                _close(account, sums[players[seat]])
                account.sample, account.sample_hands, account.sample_won = samples[hand], 0.0, 0.0
                account.sessions += learning[hand]
            account.sample_hands += 1
            account.sample_won += nets[seat] / big_blinds[hand]
            account.hands += 1
            account.dealt += dealt[seat]
            account.played += played[seat]
            account.raised += raised[seat]
            account.bets += bets[seat]
            account.calls += calls[seat]


@kernel
def _pay(
    chosen: NDArray[Any],
    offsets: NDArray[Any],
    players: NDArray[Any],
    nets: NDArray[Any],
    purse: NDArray[np.float64],
) -> None:
    for hand in range(len(chosen)):
        for seat in range(offsets[hand], offsets[hand + 1]):
            if chosen[hand] and players[seat] >= 0:
                purse[0, players[seat]] += 1
                purse[1, players[seat]] += nets[seat]
