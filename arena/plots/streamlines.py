"""Choosing trajectories that cover a picture evenly."""

import numpy as np

from arena.evolution.game import Games
from arena.evolution.orbits import trajectories
from arena.util.arrays import Floats

STEP = 0.008  # between the points of a line, in a picture about one unit wide
_LONGEST = 3.0
_CANDIDATES = 360


def paths(games: Games, corners: Floats, starts: Floats) -> list[Floats]:
    """The trajectories from these mixes, as evenly spaced points in the picture."""
    times = np.sinh(np.linspace(0, 4.5, 700)) * 1.5 / games.scale[0]
    found = []
    for path in trajectories(games, starts, times) @ corners:
        travelled = np.append(0, np.cumsum(np.hypot(*np.diff(path, axis=0).T)))
        marks = np.arange(0, min(travelled[-1], _LONGEST) + 1e-12, STEP)
        found.append(np.column_stack([np.interp(marks, travelled, axis) for axis in path.T]))
    return found


def evenly_spaced(games: Games, corners: Floats, gap: float) -> list[Floats]:
    """The longest first; each later line is kept where it has room, and ends as it nears one."""
    from scipy.spatial import KDTree

    # Powers push the starts to the edges and corners, so that lines begin where the flow does.
    mixes = games.spread(_CANDIDATES)
    starts = games.normalised(mixes ** np.resize([1, 2, 4], len(mixes))[:, None] + 3e-4)
    lines: list[Floats] = []
    drawn = KDTree([[9.0, 9.0]])
    for path in sorted(paths(games, corners, starts), key=len, reverse=True):
        room = drawn.query(path)[0]
        if room.max() < gap:
            continue
        widest = room.argmax()
        crowded = np.flatnonzero(room < gap / 7)
        first = crowded[crowded < widest].max(initial=-1) + 1
        line = _one_lap(path[first : crowded[crowded > widest].min(initial=len(path))], gap / 4)
        if len(line) * STEP > 2 * gap:
            lines.append(line)
            drawn = KDTree(np.vstack(lines))
    return lines


def _one_lap(line: Floats, gap: float) -> Floats:
    """Cut a line where it comes back to itself."""
    near = np.linalg.norm(line[:, None] - line, axis=2) < gap
    returns = np.tril(near, -int(4 * gap / STEP) - 2).any(axis=1)
    return line[: returns.argmax() + 3] if returns.any() else line
