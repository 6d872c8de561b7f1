"""A solution, as sentences and tables."""

from typing import Any

from arena.results.cells import RATE, Cell, counted
from arena.results.findings import Finding, Kind
from arena.results.table import Column, ResultTable, Row
from arena.solving.lines import Line
from arena.solving.solution import Solution
from arena_envs.cards.notation import RANKS

_CHART_RANKS = RANKS[::-1]
_KEYS = {"fold": "f", "check": "x", "call": "c", "all-in": "ai"}
RARE = 0.005  # a hand that keeps less of the heaviest one's weight is left off a chart


def summary_of(solution: Solution) -> dict[str, Any]:
    keys = ("value", "exploitability", "iterations", "seconds", "value_bounds")
    return {key: getattr(solution, key) for key in keys}


def findings_of(solution: Solution) -> list[Finding]:
    pot, value = solution.spot.pot, solution.value
    low, high = solution.value_bounds
    return [
        Finding(
            Kind.ANSWER,
            f"The first player's value is {value:,.5g}, or {value / pot:.1%} of the pot. "
            f"An equilibrium's is between {low:,.5g} and {high:,.5g}.",
        ),
        Finding(
            Kind.DETAIL,
            f"Exploitability is {solution.exploitability:.3g}% of the pot, after "
            f"{counted(solution.iterations, 'iteration')} in {solution.seconds:.3g} s.",
        ),
    ]


def actions_table(solution: Solution, line: Line) -> ResultTable:
    frequencies = solution.frequencies(line)
    keys = _keys(list(frequencies))
    return ResultTable(
        [Column.words("action"), Column.words("key"), Column.number("how often", form=RATE)],
        [
            {"action": action, "key": keys[action], "how often": frequency}
            for action, frequency in frequencies.items()
        ],
        solution.caption(line),
    )


def chart_table(solution: Solution, line: Line) -> ResultTable:
    chart, actions = solution.chart(line), solution.actions(line)
    keys, least = _keys(actions), RARE * chart["weight"].max()
    cells = []
    for _, hand in chart.iterrows():
        if hand["weight"] < least:
            cells.append(".")
            continue
        action = hand[actions].idxmax()
        percent = round(100 * hand[action])
        cells.append(keys[action] if percent == 100 else f"{keys[action]}:{percent}")
    size = len(_CHART_RANKS)
    rows: list[Row] = [
        {"rank": rank, **dict(zip(_CHART_RANKS, cells[i * size :], strict=False))}
        for i, rank in enumerate(_CHART_RANKS)
    ]
    return ResultTable(
        [Column("", lambda row: Cell(row["rank"])), *map(Column.words, _CHART_RANKS)],
        rows,
        "Each hand's usual action, with its percent if it mixes. Suited hands are top right.",
    )


def _keys(actions: list[str]) -> dict[str, str]:
    """Sizes count from the smallest: b1, b2 for bets and r1, r2 for raises."""
    sized = [action for action in actions if action not in _KEYS]
    return _KEYS | {action: f"{action[0]}{i}" for i, action in enumerate(sized, 1)}
