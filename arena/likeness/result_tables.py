"""What `arena likeness` finds, as tables and as JSON."""

from typing import Any

from arena.likeness.result import AUC, TESTS, Likeness
from arena.results.cells import COUNT, RATE, Cell, number, number_cell
from arena.results.table import Column, ResultTable, Row


def likeness_document(found: Likeness) -> dict[str, Any]:
    return {
        "tests": found.test_rows,
        "tells": found.tell_rows,
        "showdown": found.showdown,
        "findings": found.findings,
    }


def tests_table(found: Likeness) -> ResultTable:
    columns = [
        Column("on", lambda row: Cell(TESTS[row["test"]])),
        Column.number("AUC", "auc", AUC),
        Column.interval(form=AUC),
        Column.number("control", form=AUC),
        Column.interval(key="control_ci95", form=AUC),
        Column("compared", lambda row: Cell(" and ".join(number(n, COUNT) for n in row["rows"]))),
    ]
    return ResultTable(columns, found.test_rows, "AUC: 0.5 is a guess, and 1 is certainty")


def tells_table(found: Likeness, test: str) -> ResultTable:
    def side(name: str, key: str) -> Column:
        def cell(row: Row) -> Cell:
            if row[f"{key}_quartiles"] is None:
                return number_cell(row[key], RATE)
            return Cell(" / ".join(number(each, ".3g") for each in row[f"{key}_quartiles"]))

        return Column(name, cell)

    columns = [
        Column.words("what differs", "description"),
        side(found.names[0], "log"),
        side(found.names[1], "against"),
    ]
    rows = [row for row in found.tell_rows if row["test"] == test]
    return ResultTable(columns, rows, f"On {TESTS[test]} (three figures are quartiles)")
