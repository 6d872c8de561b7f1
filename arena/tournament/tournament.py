"""A tournament as a contest: rounds of sessions, until the schedule or the precision is reached."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.experiment.file import MAX_SESSIONS
from arena.luck.audit import misstatement
from arena.results.table import Row
from arena.runner.contest import Round, Unit
from arena.runner.standings import Standings, in_order
from arena.stats.intervals import LEAST_DEALS, LEAST_SESSIONS
from arena.tournament.ranking import cross_table, ranking
from arena.tournament.schedule import LEARNER_REPEATS, Matchup, Schedule, Stretch
from arena.tournament.scores import MatchupScores
from arena.tournament.session import TournamentPlan
from arena_envs.agent.faults import AgentError
from arena_envs.agent.outside.forked import ForkedBlueprint
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.errors import InputError

MAX_CURVES = 120

# An early look could stop on a spread that is too small by chance.
_FIRST_LOOK_DEALS = 2000
GROWTH_BETWEEN_LOOKS = 1.25


@dataclass(frozen=True)
class Precision:
    """Play each matchup until its intervals reach no further than `width`, or to `max_hands`."""

    width: float
    max_hands: int


class Tournament:
    def __init__(self, schedule: Schedule, precision: Precision | None) -> None:
        if precision and precision.max_hands < schedule.session_hands:
            raise InputError(
                f"--max-hands {precision.max_hands:,} is less than one session of "
                f"{schedule.session_hands:,} hands; raise it, or lower --hands"
            )
        self.schedule, self.precision = schedule, precision
        self.plan = TournamentPlan(schedule)
        self._audits: dict[str, NDArray[np.float64]] = {}
        self.by_matchup = [MatchupScores(schedule, matchup) for matchup in schedule.matchups]

    def files(self) -> dict[str, str]:
        return {}

    def rounds(self) -> Iterator[Round]:
        schedule = self.schedule
        # The first round counts in what a change of agents has left, to be cut as in a fresh run.
        played = dict(self._deals_by_session())
        while True:
            repeats = [self._next_repeats(each) for each in self.by_matchup]
            sessions = sorted({*played, *schedule.sessions(repeats)})
            deals = len(sessions) * schedule.experiment.hands - sum(played.values())
            if not deals:
                return
            units = map(self._unit, schedule.units(sessions, played))
            yield Round(deals * schedule.rotations, units)
            played = {}

    def _deals_by_session(self) -> Iterator[tuple[int, int]]:
        for place, scores in enumerate(self.by_matchup):
            for session, _ in scores.sessions:
                yield session, self.schedule.experiment.hands
            if scores.open_deals:
                session = self.schedule.numbering.session(place, len(scores.sessions))
                yield session, scores.open_deals

    def _unit(self, stretches: list[Stretch]) -> Unit:
        pieces = tuple(stretch.deals * self.schedule.rotations for stretch in stretches)
        return Unit(sum(pieces), stretches, pieces)

    def _next_repeats(self, scores: MatchupScores) -> range:
        schedule, played = self.schedule, len(scores.sessions)
        if self.precision is None:
            return range(played, schedule.repeats)
        enough_deals = math.ceil(_FIRST_LOOK_DEALS / schedule.experiment.hands)
        least = LEARNER_REPEATS if scores.matchup.learning else enough_deals
        look = max(least, schedule.experiment.repeats or 1)
        begun = played + 1 if scores.open_deals else played
        while look < begun or (look == played and not self._is_precise(scores)):
            look = math.ceil(look * GROWTH_BETWEEN_LOOKS)
        allowed = self.precision.max_hands // schedule.session_hands
        return range(played, min(look, allowed, self._most_repeats))

    @property
    def _most_repeats(self) -> int:
        return MAX_SESSIONS // self.schedule.numbering.longest_step

    def _is_precise(self, scores: MatchupScores) -> bool:
        assert self.precision is not None
        rates = map(scores.winrate, np.eye(scores.seats))
        return all(rate.high - rate.bb_per_100 <= self.precision.width for rate in rates)

    def add(self, scores: NDArray[Any]) -> None:
        for score in scores:
            self.by_matchup[self.schedule.numbering.place_of(score["session"])].add(score)
            if "audit" in score.dtype.names:
                self._hold_to_statements(score)

    def _hold_to_statements(self, score: Any) -> None:
        names = self.schedule.matchup_of(score["session"]).names
        for name, audit in zip(names, score["audit"], strict=False):
            self._audits[name] = self._audits.get(name, 0) + audit
            if audit.any() and (found := misstatement(self._audits[name])):
                raise AgentError(
                    f"the agent {name!r} does not play as its probabilities state: {found}. "
                    "`aivat` would give a wrong winrate, so mend them, or use `chance`"
                )

    def standings(self) -> Standings:
        rows: dict[str, list[Row]] = {"results": [], "sessions": [], "curves": []}
        for number, scores in enumerate(self.by_matchup):
            matchup = {"matchup": scores.matchup.names}
            rows["results"] += [matchup | row for row in scores.results()]
            rows["sessions"] += [matchup | row for row in scores.session_results()]
            if number < MAX_CURVES:
                rows["curves"] += [matchup | row for row in scores.curves()]
        rows["ranking"] = ranking(self.by_matchup)
        rows["cross_table"] = cross_table(
            self.by_matchup, [row["agent"] for row in rows["ranking"]]
        )
        experiment = self.schedule.experiment
        reduces_luck = experiment.duplicate or experiment.variance_reduction != "none"
        return in_order(Standings(rows, list(self._notes()), reduces_luck))

    def _notes(self) -> Iterator[str]:
        bare = [scores for scores in self.by_matchup if not scores.has_interval]
        lone = [each for each in bare if each.matchup.learning and each.samples < LEAST_SESSIONS]
        if lone:
            yield (
                "No interval where an agent has memory, or stacks carry over: the whole session is "
                "then one sample, and there was a single session. Set `repeats` to 30 or so."
            )
        if len(bare) > len(lone):
            yield f"No interval from fewer than {LEAST_DEALS} deals: it would not be honest."
        if self.precision and (
            short := sum(not self._is_precise(each) for each in self.by_matchup)
        ):
            cap, option = self.precision.max_hands, "--max-hands"
            if (most := self._most_repeats * self.schedule.session_hands) < cap:
                cap, option = most, "--hands"
            yield (
                f"{short} of {len(self.by_matchup)} matchups reached the cap of {cap:,} hands "
                f"before ±{self.precision.width:g} bb/100. {option} raises it."
            )
        if self.schedule.experiment.variance_reduction == "aivat" and any(
            isinstance(blueprint, ForkedBlueprint) and blueprint.inner.states_probabilities
            for matchup in self.schedule.matchups
            for blueprint in matchup.blueprints
        ):
            yield (
                "Under `faults`, `aivat` leaves in the luck of your own agents' dice: "
                "their probabilities do not allow for faults."
            )
        if unbatched := next(filter(None, map(_why_not_in_batches, self.schedule.matchups)), None):
            yield unbatched
        if len(self.by_matchup) > MAX_CURVES:
            yield f"Bankroll curves are kept for the first {MAX_CURVES} matchups."


def _why_not_in_batches(matchup: Matchup) -> str | None:
    """For a matchup in which an agent's `act_many` goes unused."""
    able = [
        entrant.name
        for entrant in matchup.entrants
        if isinstance(entrant.blueprint, PythonBlueprint) and entrant.blueprint.acts_for_many
    ]
    if not able or matchup.is_played_in_waves:
        return None
    cause = "stacks carry over"
    for name, blueprint in zip(matchup.names, matchup.blueprints, strict=True):
        if isinstance(blueprint, ForkedBlueprint):
            cause = "`faults` holds each decision to its rules"
        elif blueprint.remembers:
            is_class = isinstance(blueprint, PythonBlueprint)
            cause = f"{name} " + ("does not say `remembers = False`" if is_class else "has memory")
        elif not blueprint.plays_side_by_side:
            is_class = isinstance(blueprint, PythonBlueprint)
            cause = f"{name} " + ("takes no batches" if is_class else "plays one hand at a time")
    return (
        f"In {' v '.join(matchup.names)}, {able[0]} was asked one decision at a time and not in "
        f"batches, since {cause}."
    )
