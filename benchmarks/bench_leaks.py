"""How long `arena leaks` takes by default, on every core."""

from collections.abc import Iterator

from benchmarks.harness import SCRATCH, Row, command_seconds

_ABOUT_A_MINUTE = 90


def measure() -> Iterator[Row]:
    options = ("--against", "shark", "--out", SCRATCH / "leaks")
    command_seconds("leaks", "aggressive", "--hands", 100, *options)  # to compile
    for kind, agent in {"compiled": "aggressive", "Python": "studies.luck_agents:BlackBox"}.items():
        seconds = command_seconds("leaks", agent, *options)
        yield Row(f"leaks of a {kind} agent", seconds, "s", target=_ABOUT_A_MINUTE)
