"""From fitted styles to whole people: their volume, their bet sizes and their kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from arena.stats.styles import AGGRESSIVE_FROM, LOOSE_FROM, STYLES, style_of
from arena.training.human.evidence import Evidence
from arena.training.human.own_sizes import choose_sizes
from arena.training.human.styles import Styles
from arena.util.progress import progress
from arena_agents.human.play import players_of
from arena_agents.human.population import KINDS, PERSON, Population
from arena_agents.human.trial import SEATS, hold_trial
from arena_envs.jit.records import Record

MOST_PEOPLE = 2000

_TRIAL_HANDS = 4000  # for each person
_TRIAL_GROUP = 120  # people, who fit in the processor's cache
_VPIP_MARGIN, _AGR_MARGIN = 0.025, 1.25
_JITTER = 0.3  # styles spread by about 1


def people_of(
    network: Record, evidence: Evidence, styles: Styles, owners: list[int], rng: np.random.Generator
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """At most MOST_PEOPLE PERSONs, and their rows in `styles`."""
    hands = np.bincount(styles.rows, minlength=len(styles.players)).astype(float)
    is_owner = np.isin(styles.players, owners)
    for row in np.flatnonzero(is_owner):
        hands[row] = min(hands[row], hands[~is_owner & (styles.pools == styles.pools[row])].max())
    rows, hands = _thinned(hands, rng)
    people = np.zeros(len(rows), PERSON)
    people["hands"] = hands
    everyone = styles.sample(np.arange(len(styles.players)))
    people["style"] = everyone[rows]
    raises_by = styles.rows[evidence.decisions["seat"]]
    people["sizes"] = choose_sizes(evidence.decisions, raises_by, everyone, styles.pools, rows, rng)
    _measure(network, people, rng)
    return people, rows


def _thinned(
    hands: NDArray[np.float64], rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Who is kept, in a random order, and their hands. A few visitors stand for all of them."""
    rows = rng.permutation(np.flatnonzero(hands))
    if len(rows) <= MOST_PEOPLE:
        return rows, hands[rows]
    least = brentq(lambda at: np.minimum(hands / at, 1).sum() - MOST_PEOPLE, 0.5, hands.sum())
    reached = np.floor(np.minimum(hands[rows] / least, 1).cumsum() + 0.5)
    rows = rows[np.diff(reached, prepend=0) > 0]
    return rows, np.maximum(hands[rows], least)


def draw_people(
    population: Population, count: int, rng: np.random.Generator
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """PERSONs who all differ, and the rows that they come from, each as likely as any other."""
    size = len(population.people)
    rows = np.resize(rng.permutation(size), count)
    people = population.people[rows]
    repeats = people[size:]
    repeats["style"] += rng.normal(0, _JITTER, repeats["style"].shape)
    _measure(population.network, repeats, rng, company=people[:size])
    return people, rows


def _measure(
    network: Record, people: NDArray[Any], rng: np.random.Generator, company: Any = None
) -> None:
    """Fill in what each shows, and their kind. `company` fills the seats where they are few."""
    company = people if company is None else company
    with progress("Measuring the people", len(people)) as advance:
        for start in range(0, len(people), _TRIAL_GROUP):
            group = people[start : start + _TRIAL_GROUP]
            seated = np.concatenate([group, rng.choice(company, _TRIAL_GROUP - len(group))])
            orders = rng.permuted(np.tile(np.arange(_TRIAL_GROUP), (_TRIAL_HANDS, 1)), axis=1)
            lineups = orders.reshape(-1, SEATS)
            lineups = lineups[(lineups < len(group)).any(axis=1)]
            seed = int(rng.integers(2**62))
            shown = hold_trial(network, players_of(network, seated), lineups, seed)
            for name, values in shown._asdict().items():
                group[name] = values[: len(group)]
            advance(len(group))
    for person in people:
        vpip, agr = float(person["vpip"]), float(person["agr"])
        person["kind"] = KINDS.index(STYLES[style_of(vpip, agr, 1.0)])
    vpip_gaps = np.abs(people["vpip"] - LOOSE_FROM)
    agr_gaps = np.abs(np.log(people["agr"] / AGGRESSIVE_FROM))
    people["is_clear"] = (vpip_gaps > _VPIP_MARGIN) & (agr_gaps > np.log(_AGR_MARGIN))
