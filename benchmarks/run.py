"""Print us beside the peers, from one run: `make bench`, or `make bench ONLY="play cards"`."""

import os

# Before NumPy loads, so that everything is measured on one thread unless it asks for more.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import importlib
import sys
from pathlib import Path

from arena.cli.output import print_table, warn
from benchmarks.harness import Row


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cells(row: Row) -> list[str]:
    ours = f"{_amount(row.ours)} {row.unit}"
    if row.theirs is None:
        goal = "" if row.target is None else f"at most {_amount(row.target)}"
        missed = row.target is not None and row.ours > row.target
        return [row.work, ours, "", "", "", goal + " MISSED" * missed, row.note]
    ratio = row.ours / row.theirs
    goal = "" if row.target is None else f"{row.target:.3g}×" + " MISSED" * (ratio < row.target)
    return [row.work, ours, row.peer, _amount(row.theirs), f"{ratio:.3g}×", goal, row.note]


def main(only: list[str]) -> None:
    topics = [path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")]
    rows: list[Row] = []
    for topic in only or sorted(topics):
        warn(f"Measuring {topic}")
        rows += importlib.import_module(f"benchmarks.bench_{topic}").measure()
    print_table(["work", "ours", "peer", "theirs", "ratio", "target", "note"], map(_cells, rows))


if __name__ == "__main__":
    main(sys.argv[1:])
