"""Each agent's faults and time for a decision, over a whole run."""

import math
import statistics
from collections import Counter, defaultdict

from arena.log.roster import agent_of
from arena.results.cells import Cell, counted
from arena.results.table import Column, ResultTable, Row
from arena.runner.remarks import FAULTS_FOLDER
from arena.runner.standings import Standings


def conduct_table(standings: Standings) -> ResultTable:
    """A row for each agent that was timed or had a fault."""
    faults: dict[str, Counter[str]] = defaultdict(Counter)
    times: dict[str, list[float]] = defaultdict(list)
    for row in standings.rows["results"]:
        agent = agent_of(row["player"])
        if not math.isnan(row["seconds_per_decision"]):
            times[agent].append(row["seconds_per_decision"])
        if row["faults"] or agent in times:
            faults[agent].update(row["faults"])
    rows: list[Row] = [
        {
            "agent": agent,
            "faults": dict(kinds),
            "seconds_per_decision": statistics.fmean(times[agent] or [math.nan]),
        }
        for agent, kinds in faults.items()
    ]
    columns = [
        Column.words("agent"),
        Column.number("seconds a decision", "seconds_per_decision", ".6f"),
        Column("faults", lambda row: Cell(_by_kind(row["faults"]))),
    ]
    return ResultTable(columns, rows, note="A time is the mean over the agent's matchups.")


def fault_notes(standings: Standings, is_kept: bool) -> list[str]:
    counts = [sum(row["faults"].values()) for row in conduct_table(standings).rows]
    faulty = [count for count in counts if count]
    if not faulty:
        return []
    note = (
        f"{counted(len(faulty), 'agent')} had {counted(sum(faulty), 'fault')}. "
        "A decision with a fault was played as a check or a fold."
    )
    if is_kept:
        note += f" The first few are in {FAULTS_FOLDER}/ in the run's folder, with their hands."
    return [note]


def _by_kind(faults: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in faults.items()) or "none"
