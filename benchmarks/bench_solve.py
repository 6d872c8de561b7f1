"""The solver, on the spots for which postflop-solver's times are known."""

import json
from collections.abc import Iterator

import arena
from benchmarks.harness import SHARED, Row

SPOTS = SHARED / "cases" / "spots.json"
_REPEATS = {"river": 20, "turn": 2, "flop": 1}


def measure() -> Iterator[Row]:
    if not SPOTS.exists():
        return
    for case in json.loads(SPOTS.read_text())["spots"]:
        tries = range(_REPEATS[case["name"]])
        seconds = min(arena.solve(case["spot"], accuracy=0.1, workers=1).seconds for _ in tries)
        yield Row(
            f"solve a {case['name']} to 0.1% of the pot",
            60 / seconds,
            "spots/min",
            "postflop-solver",
            60 / case["peer_seconds_to_0.1"],
            target=1 / 3,
            note=f"{seconds:.3g} s, and ours goes on to 0.05%; the peer's time is a recorded one",
        )
