"""Fitness as a polynomial in the shares, at many points at once. An analysis spends its time here.

Eight strategies at six seats have 792 terms. Each is the product of two halves, of which there are
far fewer, and the terms of strategies that have all but died out are skipped.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.util.arrays import Floats, Ints
from arena_envs.jit.kernels import kernel
from arena_envs.jit.lanes import LANES, add_product, broadcast_float64, load, store

Indices: TypeAlias = NDArray[np.uint32]  # unsigned, so that Numba tests none for being negative

# A product of shares that is lost in rounding. An orbit that never settles would show any more.
_NEGLIGIBLE = 1e-18
_RUN = 8 * LANES  # points that share one list of the terms that matter

# A row of a list of terms: which weight is the term's, and which halves.
_TERM, _LEFT, _RIGHT = range(3)
_COLUMNS = 3


class Polynomial:
    """`factors` is [term, place]: the strategies whose shares a term multiplies. The number
    `strategies` pads a term of a lower degree. `weights` is [game, strategy, term]."""

    def __init__(self, factors: Ints, weights: Floats) -> None:
        strategies = weights.shape[1]
        even = np.pad(factors, [(0, 0), (0, factors.shape[1] % 2)], constant_values=strategies)
        halves, pairs = np.unique(even.reshape(2 * len(factors), -1), axis=0, return_inverse=True)
        self._halves, self._weights = halves.astype(np.uint32), weights
        terms = np.column_stack([np.arange(len(factors)), pairs.reshape(-1, 2)])
        self._terms = np.ascontiguousarray(terms, np.uint32)
        # The slope in a log share has each term as often as the term has that share.
        powers = ((factors == j).sum(axis=1) for j in range(strategies))
        self._slope_terms = [self._terms.repeat(power, axis=0) for power in powers]

    def values(self, shares: Floats, game: Ints) -> Floats:
        """[point, strategy]"""
        return np.asarray(self._sums([self._terms], shares, game)[0])

    def slopes(self, shares: Floats, game: Ints) -> Floats:
        """[point, i, j]: how i's value changes with the log of j's share."""
        return self._sums(self._slope_terms, shares, game).transpose(1, 2, 0)

    def _sums(self, lists: list[Indices], shares: Floats, game: Ints) -> Floats:
        """[list of terms, point, strategy]"""
        shares = np.ascontiguousarray(shares)
        sums = np.empty((len(lists), *shares.shape))
        for terms, own in zip(lists, sums, strict=True):
            _add_terms(terms, self._halves, self._weights, shares, game, own)
        return sums


@kernel
def _add_terms(
    terms: Indices, halves: Indices, weights: Floats, shares: Floats, game: Ints, sums: Floats
) -> None:
    """Neighbouring points of one game go through together, one to a lane."""
    strategies = shares.shape[1]
    lanes, totals = np.ones((strategies + 1) * LANES), np.empty((strategies + 3) * LANES)
    largest, bounds = np.empty(strategies + 1), np.empty(len(halves))
    room = np.empty(len(halves) * LANES + LANES)
    aligned = -np.int64(room.ctypes.data // 8) % LANES  # so that no load straddles cache lines
    products = room[aligned:]
    live_halves, live_terms = np.empty(len(halves), np.uint32), np.empty(terms.size, np.uint32)
    first = 0
    while first < len(shares):
        end = first + 1
        while end < len(shares) and end - first < _RUN and game[end] == game[first]:
            end += 1
        _find_largest(shares[first:end], largest)
        some_halves = live_halves[: _list_halves(halves, largest, bounds, live_halves)]
        some_terms = live_terms[: _list_terms(terms, bounds, live_terms)]
        own_weights = weights[game[first]]
        for start in range(first, end, LANES):
            stop = min(start + LANES, end)
            given, found = shares[start:stop], sums[start:stop]
            for point in range(len(given)):
                for i in range(strategies):
                    lanes[np.uint64(i * LANES + point)] = given[point, i]
            _multiply_halves(lanes, halves, some_halves, products)
            _add_up(products, some_terms, own_weights, totals)
            for point in range(len(found)):
                for i in range(strategies):
                    found[point, i] = totals[np.uint64(i * LANES + point)]
        first = end


@kernel
def _find_largest(shares: Floats, largest: Floats) -> None:
    """Each strategy's at any of these points, and then the 1 that pads."""
    points, strategies = shares.shape
    for i in range(strategies):
        largest[i] = 0.0
    largest[strategies] = 1.0
    for point in range(points):
        for i in range(strategies):
            largest[i] = shares[point, i] if shares[point, i] > largest[i] else largest[i]


@kernel
def _list_halves(halves: Indices, largest: Floats, bounds: Floats, live: Indices) -> int:
    """Those that may matter, and the most that each can be. Returns how many."""
    count = 0
    for half in range(len(halves)):
        bound = 1.0
        for place in range(halves.shape[1]):
            bound *= largest[halves[half, place]]
        matters = bound > _NEGLIGIBLE
        bounds[half], live[count] = bound * matters, half
        count += matters
    return count


@kernel
def _list_terms(terms: Indices, bounds: Floats, live: Indices) -> int:
    """The rows of those that may matter, end to end. Returns their whole length."""
    length = 0
    for term in range(len(terms)):
        if bounds[terms[term, _LEFT]] * bounds[terms[term, _RIGHT]] > _NEGLIGIBLE:
            live[length + _TERM] = terms[term, _TERM]
            live[length + _LEFT] = terms[term, _LEFT] * LANES
            live[length + _RIGHT] = terms[term, _RIGHT] * LANES
            length += _COLUMNS
    return length


@kernel
def _multiply_halves(lanes: Floats, halves: Indices, live: Indices, products: Floats) -> None:
    for half in live:
        product = broadcast_float64(1)
        for place in range(halves.shape[1]):
            product = product * load(lanes, halves[half, place] * LANES)
        store(products, half * LANES, product)


@kernel
def _add_up(products: Floats, live: Indices, weights: Floats, totals: Floats) -> None:
    """Four strategies at a time, whose totals fit in the registers even without AVX-512."""
    last = len(weights) - 1
    for i in range(0, len(weights), 4):
        of_a, of_b = weights[i], weights[min(i + 1, last)]
        of_c, of_d = weights[min(i + 2, last)], weights[min(i + 3, last)]
        a = b = c = d = broadcast_float64(0)
        for row in range(len(live) // _COLUMNS):
            at = row * _COLUMNS
            term = live[at + _TERM]
            value = load(products, live[at + _LEFT]) * load(products, live[at + _RIGHT])
            a = add_product(a, broadcast_float64(of_a[term]), value)
            b = add_product(b, broadcast_float64(of_b[term]), value)
            c = add_product(c, broadcast_float64(of_c[term]), value)
            d = add_product(d, broadcast_float64(of_d[term]), value)
        for place, total in enumerate((a, b, c, d), i):
            store(totals, place * LANES, total)
