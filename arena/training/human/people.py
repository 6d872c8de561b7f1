"""From fitted styles to whole people: their volume, their bet sizes and their kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from arena.log.schema import ANONYMOUS
from arena.stats.styles import AGGRESSIVE_FROM, LOOSE_FROM, STYLES, style_of
from arena.training.human.evidence import Evidence
from arena.training.human.gradient import Pass
from arena.training.human.own_sizes import choose_sizes
from arena.training.human.styles import Styles
from arena.util.progress import progress
from arena_agents.human.network import STYLE_SIZE
from arena_agents.human.play import players_of
from arena_agents.human.population import KINDS, PERSON, Population
from arena_agents.human.trial import SEATS, hold_trial
from arena_envs.jit.records import Record

MOST_PEOPLE = 2000

_TELLING_SEATS = 200  # of a player, from which to judge what all of theirs tell
_SEATS_A_PASS = 2048
_TRIAL_HANDS, _REPEAT_HANDS = 4000, 2000  # for each person; a large room has many repeats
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
        # The owner is in every hand of the log, but is only one of its pool.
        others = hands[~is_owner & (styles.pools == styles.pools[row])]
        hands[row] = min(hands[row], others.max(initial=1))
    rows, hands = _thinned(hands, rng)
    people = np.zeros(len(rows), PERSON)
    people["hands"] = hands
    centres = styles.centres()
    people["style"] = centres[rows] + _doubts(network, evidence, styles, rng)[rows]
    raises_by = styles.rows[evidence.decisions["seat"]]
    people["sizes"] = choose_sizes(evidence.decisions, raises_by, centres, styles.pools, rows, rng)
    _measure(network, people, people, _TRIAL_HANDS, rng)
    return people, rows


def _doubts(
    network: Record, evidence: Evidence, styles: Styles, rng: np.random.Generator
) -> NDArray[np.float64]:
    """For each row, a draw of how far its true style is from the likeliest.

    This is Laplace's approximation. The fit's own Gaussians have no correlations, and so would
    scatter people too widely in the very directions that their hands pin down.
    """
    is_named = styles.players != ANONYMOUS
    shares = np.minimum(_TELLING_SEATS / np.bincount(styles.rows)[styles.rows], 1)
    chosen = np.flatnonzero((rng.random(len(shares)) < shares) & is_named[styles.rows])
    information = np.tile(np.eye(STYLE_SIZE), (len(is_named), 1, 1))  # the prior's
    centres = styles.centres()
    for start in range(0, len(chosen), _SEATS_A_PASS):
        part = chosen[start : start + _SEATS_A_PASS]
        rows, dice = styles.rows[part], rng.random(len(part))
        passed = Pass(network, evidence, evidence.seats.take(part), centres[rows], dice)
        slopes = passed.gradient().styles / np.sqrt(shares[part, None])
        np.add.at(information, rows, slopes[:, :, None] * slopes[:, None, :])
    noise = rng.standard_normal((len(is_named), STYLE_SIZE, 1))
    doubts = np.linalg.solve(np.linalg.cholesky(information).mT, noise)[..., 0]
    return np.where(is_named[:, None], doubts, 0.0)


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
    _measure(population.network, repeats, people[:size], _REPEAT_HANDS, rng)
    return people, rows


def _measure(
    network: Record,
    people: NDArray[Any],
    company: NDArray[Any],
    hands: int,
    rng: np.random.Generator,
) -> None:
    """Fill in what each shows, and their kind. `company` fills the seats where they are few."""
    with progress("Measuring the people", len(people)) as advance:
        for start in range(0, len(people), _TRIAL_GROUP):
            group = people[start : start + _TRIAL_GROUP]
            seated = np.concatenate([group, rng.choice(company, _TRIAL_GROUP - len(group))])
            orders = rng.permuted(np.tile(np.arange(_TRIAL_GROUP), (hands, 1)), axis=1)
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
