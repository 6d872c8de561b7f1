"""bou's map: regions of situations, some split into parts, and the strategy for each part."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena_agents._loading.saved import load_agent, save_agent
from arena_agents.bou.situation import COORDINATES, FEATURES, STRATEGIES, nearest
from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record, new_record

MAX_REGIONS = 256
MAX_PARTS = 4

# A cell is one part of one region, numbered region * MAX_PARTS + part.
REGIONS = np.dtype(
    [
        ("count", "i8"),
        ("centres", "f4", (MAX_REGIONS, COORDINATES)),
        ("parts", "i8", (MAX_REGIONS,)),
        ("subsets", "f4", (MAX_REGIONS, COORDINATES)),  # 1 for what tells a region's parts apart
        ("part_centres", "f4", (MAX_REGIONS, MAX_PARTS, COORDINATES)),
        ("strategies", "i8", (MAX_REGIONS * MAX_PARTS,)),
    ],
    align=True,
)

_ROWS = {"centres": 1, "parts": 1, "subsets": 1, "part_centres": 1, "strategies": MAX_PARTS}
_EVERY_COORDINATE = np.ones(COORDINATES, np.float32)


@inline_kernel
def cell_of(regions: Record, point: NDArray[np.float32]) -> int:
    region = nearest(point, _EVERY_COORDINATE, regions.centres, regions.count)
    cell = region * MAX_PARTS
    if regions.parts[region] > 1:
        centres = regions.part_centres[region]
        cell += nearest(point, regions.subsets[region], centres, regions.parts[region])
    return cell


def save_regions(path: Path, regions: Record) -> None:
    arrays = {name: regions[name][: regions["count"] * rows] for name, rows in _ROWS.items()}
    save_agent(path, "bou", {"features": list(FEATURES)}, arrays)


def load_regions(path: Path) -> Record:
    """Kernels do not check bounds, so every shape and index is checked here."""
    settings, arrays = load_agent(path, "bou")
    regions, count = new_record(REGIONS), np.size(arrays.get("parts", ()))
    sound = settings.get("features") == list(FEATURES) and 0 < count <= MAX_REGIONS
    for name, rows in _ROWS.items():
        room, saved = regions[name][: count * rows], arrays.get(name, np.empty(0))
        sound = sound and saved.shape == room.shape and saved.dtype.kind == room.dtype.kind
        if sound:
            room[:] = saved
    regions["count"] = count
    if not (
        sound
        and np.isin(regions["parts"][:count], range(1, MAX_PARTS + 1)).all()
        and np.isin(regions["strategies"], range(len(STRATEGIES))).all()
    ):
        raise InputError(f"{path} is damaged: it does not hold a map of regions that bou can use")
    return regions
