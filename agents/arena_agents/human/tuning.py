"""Making a person show a given VPIP, PFR and AGR, by leaning them toward some moves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_agents.human.network import FOLDS, RAISES
from arena_agents.human.play import LEANINGS_SHAPE, players_of
from arena_agents.human.population import Population
from arena_agents.human.trial import SEATS, hold_trial
from arena_envs.jit.records import Record

_ROUNDS = (1500,) * 8 + (4000, 4000, 8000, 8000, 16000)  # hands
_GAINS = np.array([2.0, 1.5, 1.2])
_MOST_STEP = 2.0
_LEAST_SHARE = 0.001
_COMPANY = 200
_COPIES = 2  # of the person at each table


class Targets(NamedTuple):
    vpip: float | None
    pfr: float | None
    agr: float | None

    @property
    def given(self) -> NDArray[np.bool_]:
        return np.array([target is not None for target in self])

    @property
    def scaled(self) -> NDArray[np.float64]:
        return _scaled(*(np.nan if target is None else target for target in self))


def _scaled(vpip: ArrayLike, pfr: ArrayLike, agr: ArrayLike) -> NDArray[np.float64]:
    """On the scale of logits, along the last axis."""
    shares = np.maximum(np.array([vpip, pfr]), _LEAST_SHARE)
    return np.stack([*np.log(shares / (1 - shares)), np.log(agr)], axis=-1)


def distances_from(targets: Targets, people: NDArray[Any]) -> NDArray[np.float64]:
    misses = _scaled(people["vpip"], people["pfr"], people["agr"]) - targets.scaled
    distances: NDArray[np.float64] = np.linalg.norm(misses[:, targets.given], axis=1)
    return distances


def _leanings(playing: float, raising: float, betting: float) -> NDArray[np.float64]:
    leanings = np.zeros(LEANINGS_SHAPE)
    leanings[0, :, FOLDS] = -playing
    leanings[0, :, RAISES] = raising
    leanings[1, :, RAISES] = betting
    leanings[1, :, FOLDS] = betting / 2
    return leanings


def tuned_leanings(population: Population, player: Record, targets: Targets) -> NDArray[np.float64]:
    """By stochastic approximation, in trials among the population. It is the same every time."""
    rng = np.random.default_rng(0)
    company = rng.choice(population.people, _COMPANY, p=population.seat_shares)
    players = np.append(players_of(population.network, company), player)
    knobs = np.zeros(len(targets))
    for seed, hands in enumerate(_ROUNDS):
        players[-1]["leanings"] = _leanings(*knobs)
        lineups = rng.integers(_COMPANY, size=(hands, SEATS))
        lineups[:, :_COPIES] = _COMPANY
        shown = hold_trial(population.network, players, rng.permuted(lineups, axis=1), seed)
        misses = np.nan_to_num(targets.scaled - _scaled(*shown)[-1])
        knobs += np.clip(_GAINS * misses, -_MOST_STEP, _MOST_STEP)
    return _leanings(*knobs)
