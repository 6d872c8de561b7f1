"""Fitness as a polynomial in the shares, at many points at once. An analysis spends its time here.

Eight strategies at six seats have 792 terms. Each is the product of two halves, of which there are
far fewer, and the terms of strategies that have all but died out are skipped.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.util.arrays import Floats, Ints
from arena_envs.cores import usable_cores
from arena_envs.jit.kernels import kernel
from arena_envs.jit.lanes import LANES, add_product, broadcast_float64, load, store

Indices: TypeAlias = NDArray[np.uint32]  # unsigned, so that Numba tests none for being negative

# A product of shares below this is left out.
EXACT = 1e-18  # it is lost in rounding
ROUGH = 1e-12  # it is too small to move an orbit in the longest span, or to turn Newton's step

_RUN = 8 * LANES  # points that share one list of the terms that matter
_PIECE = 2_000_000  # points times terms that are worth a thread's while


class Polynomial:
    """`factors` is [term, place]: the strategies whose shares a term multiplies. The number
    `strategies` pads a term of a lower degree. `weights` is [game, strategy, term]."""

    def __init__(self, factors: Ints, weights: Floats) -> None:
        strategies = weights.shape[1]
        even = np.pad(factors, [(0, 0), (0, factors.shape[1] % 2)], constant_values=strategies)
        halves, pairs = np.unique(even.reshape(2 * len(factors), -1), axis=0, return_inverse=True)
        self._halves = halves.astype(np.uint32)
        self._pairs = pairs.reshape(-1, 2).astype(np.uint32)
        self._weights = weights
        # A term's slope in a log share is the term times that share's power.
        self._powers = (factors == np.arange(strategies)[:, None, None]).sum(axis=2, dtype=float)

    def values(self, shares: Floats, game: Ints, least: float) -> Floats:
        """[point, strategy]"""
        return self._sums(shares, game, np.ones((1, len(self._pairs))), least)[0]

    def slopes(self, shares: Floats, game: Ints) -> Floats:
        """[point, i, j]: how i's value changes with the log of j's share."""
        return self._sums(shares, game, self._powers, ROUGH).transpose(1, 2, 0)

    def _sums(self, shares: Floats, game: Ints, multiples: Floats, least: float) -> Floats:
        """[sum, point, strategy], where each sum takes its own multiple of each term."""
        shares = np.ascontiguousarray(shares)
        sums = np.empty((len(multiples), *shares.shape))
        # The pieces do not depend on the cores, so neither does the rounding.
        size = _PIECE // multiples.size + _RUN

        def fill(first: int) -> None:
            piece = slice(first, first + size)
            for multiple, own in zip(multiples, sums, strict=True):
                terms = self._halves, self._pairs, multiple, least
                _add_terms(*terms, self._weights, shares[piece], game[piece], own[piece])

        if len(shares) <= size:
            fill(0)
        else:
            with ThreadPoolExecutor(usable_cores()) as pool:
                list(pool.map(fill, range(0, len(shares), size)))
        return sums


@kernel
def _add_terms(
    halves: Indices,
    pairs: Indices,
    multiples: Floats,
    least: float,
    weights: Floats,
    shares: Floats,
    game: Ints,
    sums: Floats,
) -> None:
    """Neighbouring points of one game go through together, one to a lane."""
    strategies = shares.shape[1]
    lanes, totals = np.empty((strategies + 1) * LANES), np.empty((strategies + 3) * LANES)
    products, bounds = np.empty(len(halves) * LANES), np.empty(len(halves))
    largest, terms = np.empty(strategies + 1), np.empty(len(pairs), np.uint32)
    for i in range(strategies + 1):
        store(lanes, i * LANES, broadcast_float64(1))
    first = 0
    while first < len(shares):
        end = first + 1
        while end < len(shares) and end - first < _RUN and game[end] == game[first]:
            end += 1
        _bound_halves(shares[first:end], halves, least, largest, bounds)
        count = 0
        for term in range(len(pairs)):
            terms[count] = term
            bound = bounds[pairs[term, 0]] * bounds[pairs[term, 1]]
            count += (bound > least) & (multiples[term] != 0)
        for start in range(first, end, LANES):
            points = min(LANES, end - start)
            for point in range(points):
                for i in range(strategies):
                    lanes[i * LANES + point] = shares[start + point, i]
            _multiply_halves(lanes, halves, bounds, products)
            _add_up(products, terms[:count], pairs, multiples, weights[game[first]], totals)
            for point in range(points):
                for i in range(strategies):
                    sums[start + point, i] = totals[i * LANES + point]
        first = end


@kernel
def _bound_halves(
    shares: Floats, halves: Indices, least: float, largest: Floats, bounds: Floats
) -> None:
    """The most that each half can be at any of these points, or 0 if it never matters."""
    points, strategies = shares.shape
    for i in range(strategies):
        most = 0.0
        for point in range(points):
            most = shares[point, i] if shares[point, i] > most else most
        largest[i] = most
    largest[strategies] = 1.0
    for half in range(len(halves)):
        bound = 1.0
        for place in range(halves.shape[1]):
            bound *= largest[halves[half, place]]
        bounds[half] = bound if bound > least else 0.0


@kernel
def _multiply_halves(lanes: Floats, halves: Indices, bounds: Floats, products: Floats) -> None:
    for half in range(len(halves)):
        if bounds[half]:
            product = broadcast_float64(1)
            for place in range(halves.shape[1]):
                product = product * load(lanes, halves[half, place] * LANES)
            store(products, half * LANES, product)


@kernel
def _add_up(
    products: Floats,
    terms: Indices,
    pairs: Indices,
    multiples: Floats,
    weights: Floats,
    totals: Floats,
) -> None:
    """Four strategies at a time, whose totals fit in the processor's registers."""
    last = len(weights) - 1
    for i in range(0, len(weights), 4):
        of_a, of_b = weights[i], weights[min(i + 1, last)]
        of_c, of_d = weights[min(i + 2, last)], weights[min(i + 3, last)]
        a = b = c = d = broadcast_float64(0)
        for k in range(len(terms)):
            term = terms[k]
            left, right = pairs[term, 0] * LANES, pairs[term, 1] * LANES
            value = (
                load(products, left) * load(products, right) * broadcast_float64(multiples[term])
            )
            a = add_product(a, broadcast_float64(of_a[term]), value)
            b = add_product(b, broadcast_float64(of_b[term]), value)
            c = add_product(c, broadcast_float64(of_c[term]), value)
            d = add_product(d, broadcast_float64(of_d[term]), value)
        store(totals, i * LANES, a)
        store(totals, (i + 1) * LANES, b)
        store(totals, (i + 2) * LANES, c)
        store(totals, (i + 3) * LANES, d)
