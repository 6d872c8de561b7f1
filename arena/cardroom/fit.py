"""Fitting a pool to a real log: its people, and the habits that go with each of them."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cardroom import fit_site
from arena.cardroom.population import Person, human_people
from arena.experiment.pool import Pool
from arena.log.reader import open_log
from arena.log.thinning import thinned
from arena.training.human.fit import fit_population, span_of
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError
from arena_envs.settings import SettingError

FITTED = "like"  # stands where another person has the name of their share

_MOST_HANDS = 200_000  # to fit the site to


class Fit(NamedTuple):
    people: list[Person]
    fitted: fit_site.FittedSite


def fit_pool(pool: Pool, table: TableConfig, count: int, rng: np.random.Generator) -> Fit:
    assert pool.like is not None
    try:
        log = open_log(pool.like)
        stop = span_of(log, pool.hold_out).stop
    except InputError as error:
        raise SettingError(("like",), str(error)) from None
    hands = thinned(log, fit_site.COLUMNS, _MOST_HANDS, "Reading the tables to fit", stop)
    site = fit_site.fit_site(pool, table, hands, rng)

    population, players = fit_population(
        [log], hold_out=pool.hold_out, seed=int(rng.integers(2**63))
    )
    is_owner = np.isin(players, log.heroes)
    is_other = ~is_owner & (population.people["hands"] >= (pool.min_hands or 0))
    if not is_other.any():
        most = population.people["hands"][~is_owner].max(initial=0)
        cause = f"no player in {pool.like} has {pool.min_hands} hands; the most is {most:.0f}"
        raise SettingError(("like",), f"{cause}, so lower `min_hands`")

    def drawn(rows: NDArray[np.bool_], number: int) -> list[Person]:
        some = population._replace(people=population.people[rows])
        return human_people(FITTED, some, number, rng, players[rows]) if number else []

    # An owner is one player, who seeks as large a share of the seats as in the log.
    owners = drawn(is_owner, min(int(is_owner.sum()), count - 1))
    others = drawn(is_other, count - len(owners))
    seats = hands["seat_player"]
    scale = sum(each.hands for each in others) / (~np.isin(seats, log.heroes)).sum()
    owners = [replace(each, hands=scale * (seats == each.real_player).sum()) for each in owners]
    return Fit(owners + others, site)


def fit_habits(
    habits: NDArray[Any], people: list[Person], pool: Pool, fitted: fit_site.FittedSite
) -> None:
    """Have each sit as their real player did. Other agents sit as anyone there does."""
    total_stays = np.append(0, np.cumsum(fitted.stays))
    usual_stay = fitted.stays.mean()
    for habit, person in zip(habits, people, strict=True):
        first, end = 0, len(fitted.sitters)
        if person.real_player is not None:
            own = np.searchsorted(fitted.sitters, [person.real_player, person.real_player + 1])
            first, end = own if own[0] < own[1] else (first, end)
        habit["sittings_from"], habit["sittings_to"] = first, end
        if fitted.site.plans_stays:
            # People leave only when a real table let someone go, which draws each one's stays about
            # half-way to the mean. Their rate of sitting down has to allow for that.
            own_stay = (total_stays[end] - total_stays[first]) / (end - first)
            habit["sitting"] = np.sqrt(own_stay * usual_stay)
    if pool.rebuy is None and fitted.rebuy is not None:
        habits["rebuy"] = fitted.rebuy
    if pool.regular_volume is None:
        hands = np.array([person.hands if person.agent == FITTED else np.nan for person in people])
        habits["volume"] = np.nan_to_num(hands, nan=np.nanmean(hands))
