"""Adding up a matchup's scores into winrates and curves, in memory that hands do not grow."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.results.table import Row
from arena.stats.intervals import Winrate, degrees_of_freedom, t_quantile, winrate_of
from arena.stats.samples import sums_of_totals
from arena.tournament.play_deals import CORRECTED, CURVE_POINTS, RAW
from arena.tournament.schedule import Matchup, Schedule
from arena.tournament.shared_deals import SharedLuck
from arena_envs.agent.conduct import Conduct


class MatchupScores:
    """One matchup's results in big blinds. A sample is a deal, or a session if anyone learns."""

    def __init__(self, schedule: Schedule, matchup: Matchup) -> None:
        experiment = schedule.experiment
        self.matchup, self.seats = matchup, experiment.table.seats
        self._big_blind, self._session_deals = experiment.table.big_blind, experiment.hands
        self._rotations = schedule.rotations
        self.kind = RAW if experiment.variance_reduction == "none" else CORRECTED
        self.sample_hands = schedule.session_hands if matchup.learning else schedule.rotations
        self.samples = 0
        self.sessions: list[tuple[int, NDArray[np.float64]]] = []
        self._won = np.zeros((2, self.seats))
        self._products = np.zeros((2, self.seats, self.seats))
        self._squares = np.zeros(self.seats)
        self._points = min(CURVE_POINTS, experiment.hands)
        self._curve_sums = np.zeros((2, self._points, self.seats))  # of values and of squares
        self._conduct = [Conduct() for _ in matchup.players]
        self.shared = SharedLuck(self.seats, matchup.learning) if experiment.shared_deals else None
        self._begin_session()

    def _begin_session(self) -> None:
        self.open_deals, self._session_won = 0, np.zeros((2, self.seats))
        self._session_curve = np.zeros((self._points, self.seats))
        self._session_parts = np.zeros((self._points, self.seats))  # corrected, if it is

    def add(self, score: Any) -> None:
        """Take the next stretch. A session's stretches come in order."""
        seats, big_blind = self.seats, float(self._big_blind)
        if "conduct" in score.dtype.names:
            for conduct, stored in zip(self._conduct, score["conduct"], strict=True):
                conduct.add(stored)
        won = score["won"][:, :seats] / big_blind
        self._won += won
        self._squares += score["squares"][:seats] / big_blind**2
        if self.matchup.learning:
            self.samples += 1
            self._products += won[:, :, None] * won[:, None, :]
        else:
            self.samples += int(score["deals"])
            lower = score["products"][:, :seats, :seats] / big_blind**2
            self._products += lower + np.tril(lower, -1).transpose(0, 2, 1)
        self.open_deals += int(score["deals"])
        self._session_won += won
        self._session_curve += score["curve"][: self._points, :seats] / big_blind
        if self.shared:
            curve = score["curve" if self.kind == RAW else "corrected_curve"]
            self._session_parts += curve[: self._points, :seats] / big_blind
        if self.open_deals == self._session_deals:
            if self.shared:
                hands = np.diff(self._deals_by_point(), prepend=0) * self._rotations
                self.shared.add_session(self._session_parts, hands)
            bankroll = self._session_curve.cumsum(axis=0) / self._rotations
            self._curve_sums += (bankroll, bankroll**2)
            self.sessions.append((int(score["session"]), self._session_won))
            self._begin_session()

    def _deals_by_point(self) -> NDArray[np.int64]:
        """How many have been played at each point of a session's curve."""
        return -(-np.arange(1, self._points + 1) * self._session_deals // self._points)

    @property
    def hands(self) -> int:
        return self.samples * self.sample_hands

    @property
    def degrees(self) -> float:
        """Of freedom, which all the matchup's winrates share. NaN if they have no interval."""
        return float(degrees_of_freedom(self._sums(np.zeros(self.seats), RAW)))

    @property
    def has_interval(self) -> bool:
        return not np.isnan(self.degrees)

    def _sums(self, weights: NDArray[np.float64], kind: int) -> NDArray[Any]:
        won = float(weights @ self._won[kind])
        squares = float(weights @ self._products[kind] @ weights)
        return sums_of_totals(
            self.samples, self.sample_hands, won, squares, sessions=self.matchup.learning
        )

    def winrate(self, weights: NDArray[np.float64], kind: int | None = None) -> Winrate:
        """Of a weighted sum of the players' results, such as one player's or a difference."""
        sums = self._sums(weights, self.kind if kind is None else kind)
        return Winrate(*map(float, winrate_of(sums)))

    def weights(self, agent: str) -> NDArray[np.float64]:
        """Those that average an agent's seats."""
        sits = np.array(self.matchup.names, object) == agent
        return np.asarray(sits / sits.sum())

    def _hand_variances(self) -> NDArray[np.float64]:
        return np.asarray(self._squares / self.hands - (self._won[RAW] / self.hands) ** 2).clip(0)

    def results(self) -> Iterator[Row]:
        for player, alone in enumerate(np.eye(self.seats)):
            best, raw = self.winrate(alone), self.winrate(alone, RAW)
            if self.matchup.learning:
                plain_variance = raw.se**2 * self.hands
            else:
                plain_variance = 100**2 * self._hand_variances()[player]
            yield (
                {"player": self.matchup.players[player], "hands": self.hands}
                | best._asdict()
                | {f"raw_{name}": value for name, value in raw._asdict().items()}
                | {"worth_hands": plain_variance / best.se**2 if best.se > 0 else np.nan}
                | self._conduct[player].columns()
            )

    def session_results(self) -> Iterator[Row]:
        hands = self._session_deals * self._rotations
        for session, won in self.sessions:
            for player, name in enumerate(self.matchup.players):
                best, raw = 100 * won[[self.kind, RAW], player] / hands
                row = {"session": session, "player": name, "hands": hands}
                yield row | {"bb_per_100": best, "raw_bb_per_100": raw}

    def curves(self) -> Iterator[Row]:
        """Each player's mean bankroll over a session, in true big blinds, with a 95% band."""
        count = len(self.sessions)
        hands = self._deals_by_point()
        mean, mean_square = self._curve_sums / count
        if not self.has_interval:
            reach = np.full_like(mean, np.nan)
        elif self.matchup.learning:
            variance = np.maximum(mean_square - mean**2, 0) / (count - 1)
            reach = t_quantile(self.degrees) * np.sqrt(variance)
        else:
            se = np.array([self.winrate(alone, RAW).se for alone in np.eye(self.seats)]) / 100
            reach = t_quantile(self.degrees) * se * np.sqrt(hands[:, None] * hands[-1])
        for player, name in enumerate(self.matchup.players):
            middle, half = mean[:, player], reach[:, player]
            row = {"player": name, "hand": hands, "bankroll": middle}
            yield row | {"low": middle - half, "high": middle + half}
