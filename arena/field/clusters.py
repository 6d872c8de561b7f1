"""The map of playing styles, its groups, and whether there are real gaps between them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from arena.field.census import NAMES
from arena.stats.styles import FISH, GAMBLER, ROCK, SHARK, style_of
from arena.util.arrays import Floats

Labels = NDArray[np.int64]

# Choices that come up often enough to settle within a few hundred hands. No result is among them.
STYLE = [
    *("vpip", "pfr", "raise_share", "three_bet", "call_open"),
    *("aggression", "aggression_frequency", "bet_flop", "fold_to_bet"),
]
MOST_GROUPS = 8
MOST_CLUSTERED = 3000  # Ward's method takes memory in the square of this
FEWEST_TO_JUDGE = 20

_SAME_STYLE = 0.25  # about 8 points apart on each of STYLE; used where players are too few to judge
_NEARLY_BEST = 0.9
_GAP_LEVEL = 0.01  # strict, since the groups were cut where the players happen to be sparse

# The words for each style, and for its very tight or very loose players.
_WORDS = {
    ROCK: ("tight-passive (rock)", "very tight, passive (rock)"),
    SHARK: ("tight-aggressive (TAG, shark)", "very tight, aggressive (nit)"),
    FISH: ("loose-passive (fish)", "very loose, passive (whale)"),
    GAMBLER: ("loose-aggressive (LAG, gambler)", "very loose, aggressive (maniac)"),
}
_VERY_TIGHT_BELOW = 0.16  # VPIP
_VERY_LOOSE_FROM = 0.55


def style_points(rates: Floats) -> Floats:
    """On the arcsine scale a rate is as noisy at 5% as at 50%."""
    points: Floats = np.arcsin(np.sqrt(rates[:, [NAMES.index(name) for name in STYLE]]))
    return points


@dataclass(frozen=True)
class Grouping:
    """Groups are numbered from the tightest. Those with no gap between them share an island."""

    labels: Labels
    centres: Floats
    islands: Labels

    def nearest(self, points: Floats) -> Labels:
        distances = [((points - centre) ** 2).sum(1) for centre in self.centres]
        labels: Labels = np.array(distances).argmin(0)
        return labels


def find_groups(points: Floats, groups: int | None = None) -> Grouping:
    """The clusters of Ward (1963), after which each player moves to the nearest centre.

    The silhouette (Rousseeuw, 1987) likes to lump neighbouring groups, so the finest cut is taken
    that scores nearly best or has a gap round every group. A continuum gets the best-scoring cut.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    if not np.ptp(points, axis=0).any():
        return _grouping(points, np.zeros(len(points), np.int64))
    distances = pdist(points)
    tree = linkage(distances, "ward")

    def cut_into(count: int) -> Grouping:
        labels = fcluster(tree, count, "maxclust")
        centres = np.array([points[labels == k].mean(0) for k in np.unique(labels)])
        return _grouping(points, KMeans(len(centres), init=centres, n_init=1).fit_predict(points))

    if groups is not None:
        return cut_into(groups)
    if len(points) < FEWEST_TO_JUDGE:
        return _grouping(points, fcluster(linkage(distances, "average"), _SAME_STYLE, "distance"))
    cuts, square = [cut_into(k) for k in range(2, MOST_GROUPS + 1)], squareform(distances)
    scores = [silhouette_score(square, cut.labels, metric="precomputed") for cut in cuts]
    good = [
        cut
        for cut, score in zip(cuts, scores, strict=True)
        if cut.islands.any() and (score >= _NEARLY_BEST * max(scores) or _all_apart(cut))
    ]
    return good[-1] if good else cuts[int(np.argmax(scores))]


def _all_apart(grouping: Grouping) -> bool:
    return len(set(grouping.islands)) == len(grouping.centres)


def _grouping(points: Floats, labels: Labels) -> Grouping:
    from scipy.sparse.csgraph import connected_components

    members = sorted((labels == k for k in np.unique(labels)), key=lambda m: points[m, 0].mean())
    joined = np.eye(len(members), dtype=bool)
    for a, b in combinations(range(len(members)), 2):
        joined[a, b] = not _has_gap(points[members[a]], points[members[b]])
    centres = np.array([points[member].mean(0) for member in members])
    return Grouping(np.argmax(members, axis=0), centres, connected_components(joined, False)[1])


def _has_gap(first: Floats, second: Floats) -> bool:
    """Whether players are clearly sparser somewhere between two centres than at either."""
    from scipy.stats import binom

    start, line = first.mean(0), second.mean(0) - first.mean(0)
    along = (np.vstack([first, second]) - start) @ line / (line @ line)

    # Small groups can never pass the test below, however far apart they lie.
    low, high = np.split(along, [len(first)])
    if min(len(low), len(high)) >= 3 and high.min() - low.max() > 4 * max(
        np.ptp(low), np.ptp(high)
    ):
        return True

    def near(place: float) -> int:
        return int(np.count_nonzero(abs(along - place) < 0.18))

    peak, valley = min(near(0), near(1)), min(map(near, (0.4, 0.5, 0.6)))
    return bool(binom.cdf(valley, valley + peak, 0.5) < _GAP_LEVEL)


@dataclass(frozen=True)
class StyleMap:
    """Classical scaling (Torgerson, 1952), turned so that looser players are to the right."""

    origin: Floats
    axes: Floats
    kept: float  # the share of the squared distances between players that the map shows

    def place(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.axes


def draw_up_map(points: Floats) -> StyleMap:
    # For Euclidean distances the scaling's axes are the principal ones, which need no n × n matrix.
    origin = points.mean(0)
    spreads, vectors = np.linalg.eigh((points - origin).T @ (points - origin))
    axes = vectors[:, -2:]
    turn = np.arctan2(*(axes[STYLE.index("vpip")] * spreads[-2:])[::-1])
    axes = axes @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    if axes[STYLE.index("raise_share"), 1] + axes[STYLE.index("aggression"), 1] < 0:
        axes[:, 1] *= -1
    return StyleMap(origin, axes, spreads[-2:].sum() / spreads.sum() if spreads.any() else 1.0)


def describe(vpip: float, aggression: float, seats: float) -> str:
    """A style in poker's words. `aggression` is the share of bets among bets and calls."""
    six_handed = vpip * (seats / 6) ** 0.75  # everybody plays more hands at a shorter table
    usual, extreme = _WORDS[style_of(six_handed, aggression, 1 - aggression)]
    return usual if _VERY_TIGHT_BELOW <= six_handed < _VERY_LOOSE_FROM else extreme
