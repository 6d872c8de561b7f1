"""Finding an agent's leaks: search on some deals, and measure on others."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena.experiment.against import enter_opponents, tables_against
from arena.experiment.entrants import Entrant, check_table
from arena.experiment.naming import AnyAgent, enter_agent
from arena.leaks.branching import MOST_BETS
from arena.leaks.examples import with_examples
from arena.leaks.measuring import measure
from arena.leaks.memory import audit, may_learn, refuse_learner
from arena.leaks.mends import CALL_INSTEAD, FOLD_INSTEAD
from arena.leaks.pace import DEFAULT_HANDS, default_hands
from arena.leaks.plan import LeaksPlan, Session
from arena.leaks.result import Leaks
from arena.leaks.search import choose_mends
from arena.log.writer import LogWriter
from arena.runner.contest import Task, Unit
from arena.runner.limits import MAX_WORKERS
from arena.runner.remarks import keep_remarks, keeping_last_remarks
from arena.runner.workers import Executor, open_executor
from arena.util.pools import Tick
from arena.util.progress import progress
from arena_envs.cores import usable_cores
from arena_envs.engine.codes import MAX_CHIPS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.sizes import Fractions, rising
from arena_envs.settings import Seed, Settings

_MOST_SEARCHED = 500_000  # hands, since their decisions are held in memory
_SEARCH_COST = 2  # of a hand, in measured hands
_AUDITED_SHARE = 0.005
_LEAST_AUDITED, _MOST_AUDITED = 100, 2000


class _Options(Settings):
    hands: Annotated[int, Field(ge=2, le=10**9)] | None
    bets: Annotated[Fractions, rising(MOST_BETS)]
    stack: Annotated[int, Field(ge=3, le=MAX_CHIPS)]
    seed: Seed
    workers: Annotated[int, Field(ge=1, le=MAX_WORKERS)] | None


def find_leaks(
    agent: AnyAgent,
    against: Any,
    *,
    seats: int = 2,
    hands: int | None = None,
    stack: int = 200,
    bets: str | Sequence[float | str] = "0.5,1",
    seed: int = 0,
    workers: int | None = None,
    out: str | Path | None = None,
) -> Leaks:
    """The spots in which an agent without memory would win more by another action.

    It plays each of the agents `against` in turn, whose copies fill the other seats, at blinds of 1
    and 2. Half of the `hands` choose the spots, and the rest measure them. By default there are
    400,000, or fewer for slow agents. `bets` are the sizes to try, as fractions of the pot. Hands
    that show each leak are added to the log `out`, if there is one.
    """
    options = _Options.checked(
        {"hands": hands, "bets": bets, "stack": stack, "seed": seed, "workers": workers}
    )
    config = TableConfig.checked({"seats": seats, "stack": options.stack})
    entrant, opponents = enter_agent(agent), enter_opponents(against)
    refuse_learner(entrant)
    check_table({each.name: each.blueprint for each in (entrant, *opponents)}, config)
    if out is not None:
        LogWriter(out).close()  # a folder that cannot be a log is refused before play
    tables = tables_against(entrant, opponents, config.seats)
    plan = LeaksPlan(tables, config, (FOLD_INSTEAD, CALL_INSTEAD, *options.bets), options.seed)
    with progress("leaks: trying the agents"):
        hands = options.hands or default_hands(plan)
        audited = max(_LEAST_AUDITED, min(int(_AUDITED_SHARE * hands), _MOST_AUDITED))
        audit(plan.players(0, 0), config, audited)

    searched = min(hands // 2, _MOST_SEARCHED)
    searches = plan.sessions(searched, first=0)
    cores = min(options.workers or usable_cores(), len(searches))
    work = _SEARCH_COST * _hands_in(searches) + _hands_in(plan.sessions(hands - searched, 0))
    with progress("leaks", work) as advance, open_executor(plan, cores, None) as execute:
        decisions = _play(execute, searches, lambda done: advance(_SEARCH_COST * done))
        mends = choose_mends(np.concatenate(decisions), plan.alternatives)
        trials = plan.sessions(hands - searched, len(searches), mends) if mends else []
        measured = measure(trials, np.stack(_play(execute, trials, advance))) if mends else []

    proven = [each for each in measured if each.is_proven]
    log = Path(out) if out is not None and proven else None
    notes = _notes_on_memory(entrant, opponents)
    if options.hands is None and hands < DEFAULT_HANDS:
        notes.append(f"Play was slow, so fewer hands were dealt. `--hands {hands}` repeats this.")
    return Leaks(
        agent=entrant.name,
        against=[each.name for each in opponents],
        hands=_hands_in(searches + trials),
        leaks=with_examples(proven, plan, trials, log) if log else [each.leak for each in proven],
        unproven=[each.leak for each in measured if not each.is_proven],
        notes=notes,
        log=log,
    )


def _hands_in(sessions: list[Session]) -> int:
    return sum(session.hands for session in sessions)


def _play(execute: Executor, sessions: list[Session], tick: Tick) -> list[NDArray[Any]]:
    tasks = (Task(Unit(session.hands, session), None, 0) for session in sessions)
    scores = []
    with keeping_last_remarks(None):
        for done in execute(tasks, tick):
            keep_remarks(done.remarks, None)
            scores.append(done.scores)
    return scores


def _notes_on_memory(agent: Entrant, opponents: list[Entrant]) -> list[str]:
    notes = []
    if may_learn(agent.blueprint):
        notes.append(
            f"{agent.name} is taken to have no memory, which cannot be checked in a program. "
            "If it learns as it plays, a mend may not gain what is stated."
        )
    notes += [
        f"{each.name} may learn as it plays. It hears only of the hands as they were played, so "
        "the gains leave out how it would adapt to a mend."
        for each in opponents
        if may_learn(each.blueprint)
    ]
    return notes
