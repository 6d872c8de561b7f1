"""Choosing each person's bet sizes from the raises in the logs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.training.human.gradient import Floats
from arena_agents.human.sizes import BAND_STARTS, BANDS, FLOP_BET, SIZE, SIZES_A_BAND, SPOTS

# Beside one of a person's own raises in the very spot and band, the weight of:
_OTHER_STREET = 0.5  # one of their bets in that band on another street
_OTHER_BAND = 0.1  # one in that spot but another band, so that whoever has one size keeps to it
_FALLBACK = 0.3  # what they have without these: the raises of others, or then their other bands

_CANDIDATES = 30  # raises by others, of which the one by the most similar person is borrowed


def choose_sizes(
    decisions: NDArray[Any],
    made_by: NDArray[np.int64],
    styles: Floats,
    pools: NDArray[Any],
    rows: NDArray[np.int64],
    rng: np.random.Generator,
) -> NDArray[Any]:
    """The `sizes` of those in `rows`. `made_by` gives each decision's row in `styles`."""
    is_sized = (decisions["band"] >= 0) & (decisions["band"] < BANDS)
    raises, made_by = decisions[is_sized], made_by[is_sized]
    sizes = np.zeros((len(rows), SPOTS, BANDS, SIZES_A_BAND), SIZE)
    for spot, band in np.ndindex(SPOTS, BANDS):
        cell = sizes[:, spot, band]
        same_spot, same_band = raises["spot"] == spot, raises["band"] == band
        if len(alike := np.flatnonzero(same_spot & same_band)):
            candidates = rng.choice(alike, (*cell.shape, _CANDIDATES))
            nearest = _most_similar(made_by[candidates], rows, styles, pools)
            cell[...] = raises["size"][np.take_along_axis(candidates, nearest, axis=2)[..., 0]]
        else:
            cell["thousandths"] = round(1000 * BAND_STARTS[spot, band - 1]) if band else 0
        is_bet = (raises["spot"] >= FLOP_BET) & (spot >= FLOP_BET)
        in_band = same_band * np.select([same_spot, is_bet], [1, _OTHER_STREET])
        for weights in (_OTHER_BAND * same_spot, in_band):
            _use_own(cell, raises["size"], weights, made_by, rows, rng)
    return sizes


def _most_similar(
    others: NDArray[np.int64], rows: NDArray[np.int64], styles: Floats, pools: NDArray[Any]
) -> NDArray[np.int64]:
    """Along the last axis of `others`. Sites differ in their buttons, so the pool comes first."""
    own = rows[:, None, None]
    distances = np.linalg.norm(styles[others] - styles[own], axis=-1)
    return np.lexsort((distances, pools[others] != pools[own]))[..., :1]


def _use_own(
    cell: NDArray[Any],
    sizes: NDArray[Any],
    weights: NDArray[np.float64],
    made_by: NDArray[np.int64],
    rows: NDArray[np.int64],
    rng: np.random.Generator,
) -> None:
    """Put people's own raises in place of those in `cell`, spread from small to large."""
    order = np.flatnonzero(weights)
    order = order[np.lexsort((sizes["thousandths"][order], made_by[order]))]
    reached = np.append(0, weights[order].cumsum())
    start = reached[np.searchsorted(made_by[order], rows, "left")][:, None]
    end = reached[np.searchsorted(made_by[order], rows, "right")][:, None]
    places = (rng.random((len(rows), 1)) + np.arange(SIZES_A_BAND)) / SIZES_A_BAND
    dice = start + places * (end - start + _FALLBACK)
    is_own = dice < end
    cell[is_own] = sizes[order[np.searchsorted(reached, dice[is_own], "right") - 1]]
