"""The outcome of a comparison, as sentences, a table and JSON."""

import math
from typing import Any

from arena.comparing.comparison import Comparison
from arena.results.cells import counted, interval, number
from arena.results.findings import Finding, Kind
from arena.results.table import Column, ResultTable, Row, ci95


def comparison_document(comparison: Comparison) -> dict[str, Any]:
    return _figures(vars(comparison)) | {
        "verdict": comparison.verdict,
        "against": opponents_table(comparison).rows,
        "notes": comparison.notes,
    }


def opponents_table(comparison: Comparison) -> ResultTable:
    columns = [
        Column.words("opponent"),
        Column.number("new less old", "difference"),
        Column.interval(),
        Column.count("hands"),
        Column.count("differing"),
    ]
    rows = [{"opponent": row["opponent"]} | _figures(row) for row in comparison.rows]
    return ResultTable(columns, rows, "By opponent, in bb/100")


def findings_of(comparison: Comparison) -> list[Finding]:
    new = comparison.new
    old = comparison.old
    hands = counted(comparison.hands, "hand")
    if not comparison.differing:
        return [Finding(Kind.ANSWER, f"No difference: {new} and {old} won the same in {hands}.")]
    detail = f"Each played {hands}, of which {comparison.differing:,} came out differently."
    if math.isnan(comparison.low):
        return [Finding(Kind.TOO_LITTLE_DATA, f"Undecided. {detail}")]
    answer = f"{new} is {comparison.verdict} than {old}"
    if comparison.verdict == "undecided":
        answer = f"Undecided whether {new} is better or worse than {old}"
    doubt = interval(comparison.low, comparison.high)
    figures = f"{number(comparison.difference)} bb/100 (95% interval {doubt})"
    return [Finding(Kind.ANSWER, f"{answer}: {figures}."), Finding(Kind.DETAIL, detail)]


def gate_sentence(comparison: Comparison, require: str, margin: float | None) -> str:
    """Whether `--require` is met, and what that leaves open."""
    is_met = comparison.meets(require, margin)
    if margin is not None:
        reason = f"a loss of over {margin:g} bb/100 is {'' if is_met else 'not '}ruled out"
    elif is_met and comparison.verdict == "undecided" and comparison.differing:
        reason = "no loss is shown, though none is ruled out; --margin asks for that"
    else:
        reason = f"the verdict is {comparison.verdict}"
    return f"--require {require} is {'met' if is_met else 'not met'}: {reason}."


def _figures(row: Row) -> Row:
    return {
        "difference": row["difference"],
        "ci95": ci95(row["low"], row["high"]),
        "se": row["se"],
        "hands": row["hands"],
        "differing": row["differing"],
    }
