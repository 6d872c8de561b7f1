"""Print us beside the peers, from one run: `make bench`, or `make bench ONLY="play cards"`.

A run of every topic also writes docs/studies/performance.md.
"""

import os

# Before NumPy loads, so that everything is measured on one thread unless it asks for more.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import importlib
import sys
from pathlib import Path

from arena.cli.output import print_table, warn
from benchmarks.harness import Row
from studies.page import hardware, table, write_page

PAGE = """\
# Performance

It takes about ten minutes; `make bench ONLY="play cards"` measures some topics and writes nothing.
The figures are from {hardware}. A shared machine's speed swings by up to
a factor of two, so trust a ratio more than a rate, and a ratio to about 25%.

Work is on one thread unless it says otherwise. Compiling is left out, and each side's best timing
stands. Random play is a uniform choice of fold, call or pot-sized raise at 100 big blinds, where a
free fold is a check. Ours goes through `arena.run`, scoring included. OpenSpiel is driven from
Python, with its cards and dice drawn beforehand, and always plays at random. Environments build
every observation, and only real decisions count. [Scale](scale.md) has long logs.

## Side by side

{compared}

## Alone

{alone}
"""


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cells(row: Row) -> dict[str, str]:
    cells = {"work": row.work, "ours": f"{_amount(row.ours)} {row.unit}", "note": row.note}
    if row.theirs is not None:
        cells["peer"] = row.peer
        cells["theirs"] = _amount(row.theirs)
        cells["ratio"] = f"{row.ours / row.theirs:.3g}×"
    if row.target is not None:
        cells["target"] = _target(row)
    return cells


def _target(row: Row) -> str:
    if row.theirs is None:
        goal = f"at most {_amount(row.target)}"
        missed = row.ours > row.target
    else:
        goal = f"{row.target:.3g}×"
        missed = row.ours / row.theirs < row.target
    return f"{goal} MISSED" if missed else goal


def _columns(rows: list[Row], names: list[str]) -> list[list[str]]:
    return [[cells.get(name, "") for name in names] for cells in map(_cells, rows)]


def _page(rows: list[Row]) -> str:
    def listed(chosen: list[Row], names: list[str]) -> str:
        return table([name.capitalize() for name in names], _columns(chosen, names))

    compared = [row for row in rows if row.theirs is not None]
    alone = [row for row in rows if row.theirs is None]
    return PAGE.format(
        hardware=hardware(),
        compared=listed(compared, ["work", "ours", "peer", "theirs", "ratio", "note"]),
        alone=listed(alone, ["work", "ours", "note"]),
    )


def main(only: list[str]) -> None:
    topics = [path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")]
    rows: list[Row] = []
    for topic in only or sorted(topics):
        warn(f"Measuring {topic}")
        rows += importlib.import_module(f"benchmarks.bench_{topic}").measure()
    names = ["work", "ours", "peer", "theirs", "ratio", "target", "note"]
    print_table(names, _columns(rows, names))
    if not only:
        write_page(__file__, _page(rows), name="performance", command="make bench")


if __name__ == "__main__":
    main(sys.argv[1:])
