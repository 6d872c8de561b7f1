"""`arena.compare`: is the new version better?"""

from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from arena.comparing.comparison import Comparison
from arena.comparing.differences import MeanDifference
from arena.comparing.pairing import Pairing
from arena.experiment.against import enter_opponents, tables_against
from arena.experiment.entrants import Entrant, check_table
from arena.experiment.file import MAX_SESSIONS, Experiment
from arena.experiment.naming import AnyAgent, enter_agent
from arena.results.table import Row
from arena.runner.limits import DEFAULT_COMPARED_HANDS, DEFAULT_MAX_HANDS, MAX_WORKERS
from arena.runner.playing import play_out
from arena.stats.intervals import LEAST_DEALS, LEAST_SESSIONS
from arena.tournament.schedule import LEARNER_REPEATS, Schedule
from arena.tournament.tournament import Precision
from arena_envs.engine.codes import MAX_CHIPS, MAX_SEATS
from arena_envs.errors import InputError
from arena_envs.settings import Seed, SettingError, Settings

_MAX_HANDS = 10**9


class _Options(Settings):
    seats: Annotated[int, Field(ge=2, le=MAX_SEATS)]
    hands: Annotated[int, Field(ge=1, le=_MAX_HANDS)]
    until: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None
    max_hands: Annotated[int, Field(ge=1, alias="max-hands")]
    sessions: Annotated[int, Field(ge=LEAST_SESSIONS, le=MAX_SESSIONS)] | None
    stack: Annotated[int, Field(ge=3, le=MAX_CHIPS)]
    seed: Seed
    workers: Annotated[int, Field(ge=1, le=MAX_WORKERS)] | None


def compare(
    new: AnyAgent,
    old: AnyAgent,
    against: Any,
    *,
    seats: int = 2,
    hands: int = DEFAULT_COMPARED_HANDS,
    until: float | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    sessions: int | None = None,
    stack: int = 200,
    seed: int = 0,
    workers: int | None = None,
) -> Comparison:
    """Play both versions against each opponent, on the same cards and with the same dice.

    Each is an AGENT, as docs/agents.md lists them. `against` is a list of agents, or their names
    with commas. The keywords are the options of `arena compare`.
    """
    given = {"seats": seats, "hands": hands, "until": until, "max-hands": max_hands}
    given |= {"sessions": sessions, "stack": stack, "seed": seed, "workers": workers}
    with chdir(Path.cwd()):  # an agent may change it
        with _as_option():
            options = _Options.checked(given)
        versions = {
            "new": enter_agent(new, is_version=True),
            "old": enter_agent(old, is_version=True),
        }
        opponents = enter_opponents(against)
        with _as_option():
            pairing = _pairing(versions, opponents, options)
        play_out(pairing, None, False, options.workers, None)
    rows = [
        {"opponent": opponent.name} | _figures(difference)
        for opponent, difference in zip(opponents, pairing.against_each(), strict=True)
    ]
    overall = pairing.overall()
    return Comparison(
        versions["new"].name,
        versions["old"].name,
        **_figures(overall),
        rows=rows,
        notes=list(_notes(overall, options)),
    )


@contextmanager
def _as_option() -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        raise InputError(f"--{error}") from None


def _pairing(versions: dict[str, Entrant], opponents: list[Entrant], options: _Options) -> Pairing:
    if options.until and options.max_hands < options.hands:
        raise SettingError(("max-hands",), f"it is less than the {options.hands:,} of --hands")
    agents = [*versions.values(), *opponents]
    learning = any(each.blueprint.remembers for each in agents)
    sessions = min(options.sessions or (LEARNER_REPEATS if learning else 1), options.hands)
    experiment = Experiment.checked(
        {
            "agents": list(versions),
            "table": {"seats": options.seats, "stack": options.stack},
            "hands": options.hands // sessions,
            "repeats": sessions,
            "seed": options.seed,
        }
    )
    check_table({each.name: each.blueprint for each in agents}, experiment.table)
    new, old = (
        # An opponent may go by the same name.
        _schedule(experiment, replace(version, name=f"{version.name} ({role})"), opponents)
        for role, version in versions.items()
    )
    precision = Precision(options.until, options.max_hands) if options.until else None
    return Pairing(new, old, options.stack / experiment.table.big_blind, precision)


def _schedule(experiment: Experiment, version: Entrant, opponents: Sequence[Entrant]) -> Schedule:
    tables = tables_against(version, opponents, experiment.table.seats)
    # The other corrections learn as they go, so hands that were played alike would not cancel.
    # With fixed weights they would, but save a quarter of the hands in several times the time.
    changes = {
        "matchups": [[each.name for each in table] for table in tables],
        "variance_reduction": "all-in",
    }
    entrants = {each.name: each for each in [version, *opponents]}
    return Schedule(experiment.model_copy(update=changes), entrants)


def _figures(difference: MeanDifference) -> Row:
    rate = difference.winrate()
    return {
        "difference": rate.bb_per_100,
        "se": rate.se,
        "low": rate.low,
        "high": rate.high,
        "hands": difference.hands,
        "differing": difference.differing,
    }


def _notes(overall: MeanDifference, options: _Options) -> Iterator[str]:
    if 0 < overall.differing < LEAST_DEALS or overall.hands < LEAST_DEALS:
        yield f"An interval needs {LEAST_DEALS} hands that come out differently; raise --hands."
    if options.until and not overall.is_within(options.until):
        yield f"Play reached its cap before ±{options.until:g} bb/100. --max-hands raises it."
