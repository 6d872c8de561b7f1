"""The error of a mean over matchups that were dealt the same cards, and so share their luck.

The deals are sorted into groups, alike in every matchup. The groups are independent, so the spread
of their totals over all the matchups allows for any correlation between those.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

GROUPS = 100


class Groups:
    """What each player of one matchup won in each group, in big blinds."""

    def __init__(self, seats: int) -> None:
        self._won = np.zeros((GROUPS, seats))
        self._hands = np.zeros(GROUPS)
        self._pieces = 0

    def add(self, won: NDArray[np.float64], hands: NDArray[np.int64]) -> None:
        """Take the next pieces of play, which go to the groups in turn."""
        groups = (self._pieces + np.arange(len(hands))) % GROUPS
        self._won[groups] += won
        self._hands[groups] += hands
        self._pieces += len(hands)

    @property
    def count(self) -> int:
        return min(self._pieces, GROUPS)

    def errors(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each group's part in the error of a weighted sum of the players' winrates."""
        won = self._won @ weights
        hands = self._hands.sum()
        residuals = won - self._hands * won.sum() / hands
        return np.asarray(100 * residuals / hands * np.sqrt(self.count / (self.count - 1)))


class SharedLuck:
    """One matchup's deals, grouped by whole sessions, and by parts of them."""

    def __init__(self, seats: int, learning: bool) -> None:
        self.learning = learning
        self.by_session = Groups(seats)
        self.by_part = Groups(seats)

    def add_session(self, won: NDArray[np.float64], hands: NDArray[np.int64]) -> None:
        """Both have a row for each part."""
        self.by_session.add(won.sum(axis=0, keepdims=True), hands.sum(keepdims=True))
        self.by_part.add(won, hands)


def error_of_mean(terms: Sequence[tuple[SharedLuck, NDArray[np.float64]]]) -> tuple[float, int]:
    """In bb/100, with its degrees of freedom. Each term has weights, and an interval of its own."""
    sessions = [luck.by_session.count for luck, _ in terms if luck.learning]
    if sessions and min(sessions) == min(luck.by_session.count for luck, _ in terms):
        sets = [[(luck.by_session, weights) for luck, weights in terms]]
    else:
        # Under --until, those without memory may have too few sessions to be grouped by them.
        # The two kinds' errors are then added, which is the worst case.
        sets = [
            [(luck.by_session, weights) for luck, weights in terms if luck.learning],
            [(luck.by_part, weights) for luck, weights in terms if not luck.learning],
        ]
    error = 0.0
    for members in filter(None, sets):
        errors = np.sum([groups.errors(weights) for groups, weights in members], axis=0)
        error += float(np.linalg.norm(errors))
    fewest = min(groups.count for members in sets for groups, _ in members)
    return error / len(terms), fewest - 1
