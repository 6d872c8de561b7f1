"""Fitting a pool to a real log: style agents that are spread as its players are."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.population import (
    Person,
    blueprints_of,
    draw_habits,
    shift_log_odds,
    usual_sizes,
)
from arena.cardroom.session import Population, RoomSession
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.log.reader import open_log
from arena.log.schema import ANONYMOUS
from arena.stats.basics import COLUMNS, aggression_factor, basics_of
from arena_agents.style import LEAST_AGR, MOST_AGR
from arena_envs.engine.config import TableConfig
from arena_envs.settings import SettingError

FITTED = "like"  # stands where another person has the name of their share

_JITTER = 0.05  # so that two copies of one real player differ
_PILOTS, _PILOT_PLAYERS, _PILOT_HANDS = 2, 600, 60_000
_BANDS = 6  # a pilot's errors are averaged over this many quantiles of each statistic
_COUNTED = ("voluntary", "raised", "bets", "calls")


class Counts(NamedTuple):
    """One item for each player."""

    names: NDArray[np.object_]
    hands: NDArray[np.float64]
    voluntary: NDArray[np.float64]
    raised: NDArray[np.float64]
    bets: NDArray[np.float64]
    calls: NDArray[np.float64]

    def of(self, players: NDArray[Any]) -> "Counts":
        return Counts(*(column[players] for column in self))

    @property
    def styles(self) -> NDArray[np.float64]:
        """Rows of VPIP, PFR and AGR."""
        agr = np.clip(aggression_factor(self.bets, self.calls), LEAST_AGR, MOST_AGR)
        return np.column_stack([self.voluntary / self.hands, self.raised / self.hands, agr])


def count_play(batches: Iterable[Batch], names: list[str]) -> Counts:
    """The counts of the players with these names, in their order."""
    numbers = {name: number for number, name in enumerate(names)}
    totals = np.zeros((1 + len(_COUNTED), len(names)))
    for batch in batches:
        basics, named = basics_of(batch), batch["seat_player"] != ANONYMOUS
        players = batch["seat_player"][named]
        if batch.players is not names:
            players = np.array([numbers[name] for name in batch.players])[players]
        totals[0] += np.bincount(players, minlength=len(names))
        for total, field in zip(totals[1:], _COUNTED, strict=True):
            total += np.bincount(players, getattr(basics, field)[named], len(names))
    return Counts(np.array(names, object), *totals)


def real_players(pool: Pool, seed: int) -> tuple[Counts, Counts]:
    """The players of `pool.like` with enough hands: those to fit, and those held out."""
    assert pool.like is not None
    log = open_log(pool.like)
    counts = count_play(log.batches(COLUMNS, "Reading the players to fit"), log.players)
    known = np.random.default_rng(seed).permutation(np.flatnonzero(counts.hands >= pool.min_hands))
    if len(known) == 0:
        most = counts.hands.max(initial=0)
        cause = f"no player in {pool.like} has {pool.min_hands} hands; the most is {most:.0f}"
        raise SettingError(("like",), f"{cause}, so lower `min_hands`")
    held_out = int(pool.hold_out * len(known))
    return counts.of(known[held_out:]), counts.of(known[:held_out])


def fitted_people(
    real: Counts, count: int, pool: Pool, config: TableConfig, rng: np.random.Generator
) -> list[Person]:
    """Each takes after one real player, so VPIP, PFR and AGR stay related as they are there."""
    styles = real.styles
    errors = np.zeros_like(styles)
    for _ in range(_PILOTS):
        errors += _errors_in_pilot(styles, _corrected(styles, errors), config, rng)
    aims = _corrected(styles, errors)
    people = []
    for vpip, pfr, agr in aims[np.resize(rng.permutation(len(aims)), count)].tolist():
        vpip_shift, agr_shift = rng.normal(0, _JITTER * pool.spread, 2)
        own_vpip = shift_log_odds(vpip, vpip_shift)
        parameters = {
            "vpip": own_vpip,
            "pfr": own_vpip * (pfr / vpip) if vpip else 0.0,
            "agr": min(MOST_AGR, max(LEAST_AGR, agr * math.exp(agr_shift))),
        }
        people.append(Person(FITTED, "style", parameters | usual_sizes(pool.spread, rng)))
    return people


def _corrected(styles: NDArray[np.float64], errors: NDArray[np.float64]) -> NDArray[np.float64]:
    vpip, pfr, agr = (styles * np.exp(-errors)).T
    vpip = np.minimum(vpip, 1)
    return np.column_stack([vpip, np.minimum(pfr, vpip), np.clip(agr, LEAST_AGR, MOST_AGR)])


def _errors_in_pilot(
    styles: NDArray[np.float64],
    aims: NDArray[np.float64],
    config: TableConfig,
    rng: np.random.Generator,
) -> NDArray[np.float64]:
    """The log of what each player would show over what is wanted, from a short trial room.

    What a style agent shows depends a little on its company and on the table.
    """
    chosen = np.resize(rng.permutation(len(styles)), _PILOT_PLAYERS)
    people = [
        Person(FITTED, "style", {"vpip": vpip, "pfr": pfr, "agr": agr})
        for vpip, pfr, agr in aims[chosen].tolist()
    ]
    pool = Pool(players=_PILOT_PLAYERS, shares={"style": 1.0}, regular_volume=1.0, sitting=20)
    names = [str(number) for number in range(_PILOT_PLAYERS)]
    habits = draw_habits(pool, _PILOT_PLAYERS, rng)
    population = Population(
        names, [FITTED] * len(names), blueprints_of(people, pool, Path()), habits
    )
    seed = int(rng.integers(2**63))
    pilot = RoomSession(pool, config, population, seed, 0, 0, _PILOT_HANDS, _PILOT_HANDS)
    seen = count_play(pilot.batches(), names)

    errors = np.zeros_like(styles)
    fractions = [(seen.voluntary, seen.hands), (seen.raised, seen.hands), (seen.bets, seen.calls)]
    for column, (made, opportunities) in enumerate(fractions):
        wanted = styles[chosen, column]
        bands = np.array_split(np.argsort(wanted), _BANDS)
        ratios = [
            (made[band].sum() + 1) / (opportunities[band] @ wanted[band] + 1) for band in bands
        ]
        middles = [np.median(wanted[band]) for band in bands]
        errors[:, column] = np.interp(styles[:, column], middles, np.log(ratios))
    return errors
