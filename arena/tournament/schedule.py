"""Who meets whom, and how sessions are cut into units of work."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.experiment.entrants import Entrant
from arena.experiment.file import MAX_HANDS, MAX_SESSIONS, Experiment
from arena.tournament.numbering import Numbering, in_turn
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.outside.program import OutsideBlueprint
from arena_envs.agent.referee import as_seated
from arena_envs.agent.session import numbered
from arena_envs.errors import suggest
from arena_envs.settings import SettingError

MAX_MATCHUPS = 10_000
LEARNER_REPEATS = 30

# A unit is one file of the log, and what an interruption loses.
_UNITS_WANTED = 32
_SMALLEST_UNIT, _LARGEST_UNIT, _PYTHON_UNIT = 1 << 14, 1 << 18, 1 << 11
# Users' agents may be slow, so theirs are smaller. Many short sessions still make only a few.
_MANY_SESSIONS, _FEW_UNITS = 100, 8


@dataclass(frozen=True)
class Matchup:
    entrants: tuple[Entrant, ...]
    players: tuple[str, ...]  # the entrants' names, numbered where one sits more than once
    learning: bool  # something carries over between hands, so a session is one sample
    blueprints: tuple[Blueprint, ...]  # the entrants', as they are seated under `faults`

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @cached_property
    def in_python(self) -> bool:
        return not all(isinstance(each, CompiledBlueprint) for each in self.blueprints)

    @cached_property
    def has_users(self) -> bool:
        return any(entrant.is_users for entrant in self.entrants)

    @cached_property
    def is_played_in_waves(self) -> bool:
        side_by_side = all(each.plays_side_by_side for each in self.blueprints)
        return self.in_python and side_by_side and not self.learning

    @cached_property
    def can_be_cut(self) -> bool:
        """Whether a session may be shared among units, each of which may make its agents anew."""
        outside = any(isinstance(each, OutsideBlueprint) for each in self.blueprints)
        return not (self.learning or outside)


class Stretch(NamedTuple):
    """The deals from `start` up to `stop` of one session."""

    session: int
    start: int
    stop: int

    @property
    def deals(self) -> int:
        return self.stop - self.start


class Schedule:
    """Unless `session_numbers` says otherwise, the matchups take turns from session 0 on."""

    def __init__(self, experiment: Experiment, entrants: dict[str, Entrant]) -> None:
        self.experiment = experiment
        seats, listed = experiment.table.seats, isinstance(experiment.matchups, list)
        self.matchups = [_matchup(table, experiment) for table in _tables(experiment, entrants)]
        self.players = list(dict.fromkeys(name for each in self.matchups for name in each.players))
        self.rotations = seats if experiment.duplicate else 1
        self.shuffles_seats = seats > 2 and (experiment.duplicate or not listed)
        learning = any(matchup.learning for matchup in self.matchups)
        self.repeats = experiment.repeats or (LEARNER_REPEATS if learning else 1)
        self.session_hands = experiment.hands * self.rotations
        sessions = self.repeats * len(self.matchups)
        if sessions > MAX_SESSIONS:
            raise SettingError(
                ("repeats",), f"{sessions:,} sessions; the limit is {MAX_SESSIONS:,}"
            )
        if (hands := sessions * self.session_hands) > MAX_HANDS:
            raise SettingError(("hands",), f"{hands:,} hands in all; the limit is {MAX_HANDS:,}")
        numbers = experiment.session_numbers or in_turn(len(self.matchups))
        if len(numbers) != len(self.matchups):
            cause = f"it lists {len(numbers)} for {len(self.matchups)} matchups; leave it out"
            raise SettingError(("session_numbers",), cause)
        self.renumber(Numbering(numbers))

    def renumber(self, numbering: Numbering) -> None:
        if self.repeats > (most := MAX_SESSIONS // numbering.longest_step):
            raise SettingError(("repeats",), f"its session numbers leave room for {most:,}")
        self.numbering = numbering

    def matchup_of(self, session: int) -> Matchup:
        return self.matchups[self.numbering.place_of(session)]

    def dealt_as(self, session: int) -> int:
        """The number by which a session's cards and dice are keyed."""
        return self.numbering.repeat_of(session) if self.experiment.shared_deals else session

    def sessions(self, repeats: Sequence[range]) -> list[int]:
        """The sessions that make up a range of repeats for each matchup."""
        number = self.numbering.session
        return sorted(
            number(place, repeat) for place, each in enumerate(repeats) for repeat in each
        )

    def units(self, sessions: Sequence[int], played: Mapping[int, int]) -> Iterator[list[Stretch]]:
        """Cut without regard to the number of workers, so that the log does not depend on it.

        `played` has the deals of each session that a log holds from before a change of agents.
        """
        hands = len(sessions) * self.session_hands
        size = max(_SMALLEST_UNIT, min(hands // _UNITS_WANTED, _LARGEST_UNIT)) // self.rotations
        least = min(hands // _FEW_UNITS, _PYTHON_UNIT) if len(sessions) > _MANY_SESSIONS else 0
        users_size = max(least, min(hands // _UNITS_WANTED, _SMALLEST_UNIT)) // self.rotations
        unit: list[Stretch] = []
        deals, most = 0, size
        for stretch in self._stretches(sessions, played, size):
            allowed = users_size if self.matchup_of(stretch.session).has_users else size
            if unit and deals + stretch.deals > min(most, allowed):
                yield unit
                unit, deals, most = [], 0, size
            unit.append(stretch)
            deals, most = deals + stretch.deals, min(most, allowed)
        if unit:
            yield unit

    def _stretches(
        self, sessions: Iterable[int], played: Mapping[int, int], size: int
    ) -> Iterator[Stretch]:
        deals = self.experiment.hands
        for session in sessions:
            matchup = self.matchup_of(session)
            longest = _PYTHON_UNIT if matchup.in_python else size
            pieces = -(-deals // longest) if matchup.can_be_cut else 1
            for i in range(pieces):
                start = max(deals * i // pieces, played.get(session, 0))
                stop = deals * (i + 1) // pieces
                if start < stop:
                    yield Stretch(session, start, stop)


def _matchup(entrants: Sequence[Entrant], experiment: Experiment) -> Matchup:
    blueprints = tuple(as_seated(entrant.blueprint, experiment.faults) for entrant in entrants)
    learning = experiment.table.carry_over or any(each.remembers for each in blueprints)
    players = numbered([entrant.name for entrant in entrants])
    return Matchup(tuple(entrants), players, learning, blueprints)


def _tables(experiment: Experiment, entrants: dict[str, Entrant]) -> list[Sequence[Entrant]]:
    seats, field = experiment.table.seats, list(entrants.values())
    tables: Iterable[Sequence[Entrant]]
    if isinstance(experiment.matchups, list):
        tables = _listed(experiment.matchups, seats, entrants)
    elif experiment.matchups == "all-profiles":
        tables = itertools.combinations_with_replacement(field, seats)
    elif len(field) >= seats:
        tables = itertools.combinations(field, seats)
    else:
        tables = [(field * math.ceil(seats / len(field)))[:seats]]
    chosen = list(itertools.islice(tables, MAX_MATCHUPS + 1))
    if len(chosen) > MAX_MATCHUPS:
        raise SettingError(("matchups",), f"more matchups than the limit of {MAX_MATCHUPS:,}")
    return chosen


def _listed(
    matchups: list[list[str]], seats: int, entrants: dict[str, Entrant]
) -> Iterator[list[Entrant]]:
    """The name of a swept agent stands for each of its variants in turn."""
    variants = {name: [entrant] for name, entrant in entrants.items()}
    for entrant in entrants.values():
        if entrant.listed_name not in entrants:
            variants.setdefault(entrant.listed_name, []).append(entrant)
    for i, names in enumerate(matchups):
        if len(names) != seats:
            cause = f"it lists {len(names)} for a table of {seats} seats; set table.seats to match"
            raise SettingError(("matchups", i), cause)
        for j, name in enumerate(names):
            if name not in variants:
                cause = f"{name!r} is not under `agents`; {suggest(name, variants)}"
                raise SettingError(("matchups", i, j), cause)
        distinct = list(dict.fromkeys(names))
        for chosen in itertools.product(*(variants[name] for name in distinct)):
            yield [chosen[distinct.index(name)] for name in names]
