"""Models of a log's players: how each folds, calls and raises, by what they face and hold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from arena.training.bou.deals import UNSEEN, Evidence
from arena_agents._parts.coarse import CALLS, LEVELS, MOVES

_PRIOR_CASES = 4.0  # how many of a player's own cases weigh as much as the pool's habits
_ASSUMED_CORRELATION = 0.8  # between strength and aggression, for cards that were never seen
_OPEN_SHARE = 0.95


class Opponents(NamedTuple):
    probabilities: NDArray[np.float32]  # by player, what is faced, level of strength and move
    raise_sizes: NDArray[np.float64]  # by player, before and after the flop, in pots


def fit_opponents(evidence: Evidence) -> Opponents:
    """A player's cards count only if nearly all are known: those shown down are the strong ones."""
    made = evidence.moves.sum(axis=2)
    pool = _shrunk(made.sum(axis=0), _even_probabilities(made.shape[1]))
    guessed = _by_strength(_shrunk(made, pool))
    seen = evidence.moves[:, :, :UNSEEN]
    plays_open = seen.sum(axis=(1, 2, 3)) >= _OPEN_SHARE * made.sum(axis=(1, 2))
    probabilities = _shrunk(seen * plays_open[:, None, None, None], guessed)
    log_sizes, cases = evidence.raises[..., 0], evidence.raises[..., 1]
    usual = log_sizes.sum(axis=0) / np.maximum(cases.sum(axis=0), 1)
    sizes = np.exp((log_sizes + _PRIOR_CASES * usual) / (cases + _PRIOR_CASES))
    return Opponents(np.ascontiguousarray(probabilities, np.float32), sizes)


def _even_probabilities(facings: int) -> NDArray[np.float64]:
    probabilities = np.full((facings, len(MOVES)), 1 / 3)
    probabilities[[0, 2]] = (0, 0.5, 0.5)  # nothing to call, so no reason to fold
    return probabilities


def _shrunk(counts: NDArray[Any], prior: NDArray[Any]) -> NDArray[Any]:
    total = counts.sum(axis=-1, keepdims=True)
    shares: NDArray[Any] = (counts + _PRIOR_CASES * prior) / (total + _PRIOR_CASES)
    return shares


def _by_strength(shares: NDArray[Any]) -> NDArray[Any]:
    """Spread the moves' shares over strength: mostly the weakest fold and the strongest raise."""
    cuts = ndtri(np.clip(shares.cumsum(axis=-1)[..., None, : CALLS + 1], 0, 1))
    aggression = _ASSUMED_CORRELATION * ndtri((np.arange(LEVELS) + 0.5) / LEVELS)
    below = ndtr((cuts - aggression[:, None]) / np.sqrt(1 - _ASSUMED_CORRELATION**2))
    return np.asarray(np.diff(below, axis=-1, prepend=0, append=1))
