"""Making a person show a given VPIP, PFR and AGR, by leaning them toward some moves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_agents.human.network import FOLD_OPTION, RAISE_OPTION
from arena_agents.human.play import LEANINGS_SHAPE, players_of
from arena_agents.human.population import Population
from arena_agents.human.trial import SEATS, Shown, hold_trial
from arena_envs.jit.records import Record

_ROUGH_ROUNDS = (1500,) * 12  # the hands in each
_FINE_ROUNDS = (3000, 4000, 6000, 10_000, 15_000)
_GAINS = np.array([1.3, 1.0, 1.0])  # the step for each logit by which a target is missed
_FINE_PACE = 0.6
_MOST_STEP = 2.0
_MOST_ANSWER = 1.0
_LEAST_SHARE = 0.001
_COMPANY = 200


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


def _leanings(knobs: NDArray[np.float64], answers: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each has an item for each target. `answers` apply only against a bet or raise."""
    leanings = np.zeros(LEANINGS_SHAPE)
    (preflop, postflop), (playing, raising, betting) = leanings, knobs
    preflop[:, FOLD_OPTION] = -playing
    preflop[:, RAISE_OPTION] = raising
    postflop[:, RAISE_OPTION] = betting
    playing, raising, folding = answers
    preflop[1, FOLD_OPTION] -= playing
    preflop[1, RAISE_OPTION] += raising
    postflop[1, FOLD_OPTION] = folding
    return leanings


def tuned_leanings(population: Population, player: Record, targets: Targets) -> NDArray[np.float64]:
    """By stochastic approximation, with the same result every time.

    What someone shows depends on how often others bet. So the knobs meet the targets among the
    population, and the answers to a bet bring the player near them among its own copies too.
    """
    rng = np.random.default_rng(0)
    company = rng.choice(population.people, _COMPANY, p=population.seat_shares)
    players = np.append(players_of(population.network, company), player)
    knobs, answers = np.zeros((2, len(targets)))
    usual_pfr = company["pfr"].mean()

    def trial(hands: int, among_copies: bool = False) -> Shown:
        players[-1]["leanings"] = _leanings(knobs, answers)
        lineups = rng.integers(_COMPANY, size=(hands, SEATS))
        lineups[:, : SEATS if among_copies else 1] = _COMPANY
        return hold_trial(population.network, players, lineups, int(rng.integers(2**62)))

    def steps(shown: Shown) -> NDArray[np.float64]:
        misses = np.nan_to_num(targets.scaled - _scaled(*shown)[-1])
        return np.asarray(_GAINS * misses).clip(-_MOST_STEP, _MOST_STEP)

    for hands in _ROUGH_ROUNDS:
        among_others, among_copies = trial(hands), trial(hands // 3, among_copies=True)
        knobs += steps(among_others)
        # Before the flop, its copies leave it more raises to answer only if it raises a lot.
        more = np.tanh(np.log(among_others.pfr[-1] / usual_pfr))
        answers += np.array([more, more, 1]) * (steps(among_copies) - steps(among_others))
        answers.clip(-_MOST_ANSWER, _MOST_ANSWER, out=answers)
    for hands in _FINE_ROUNDS:
        knobs += _FINE_PACE * steps(trial(hands))
    return _leanings(knobs, answers)
