"""The evolutionary analysis, from the command's start to its last picture."""

from collections.abc import Iterator

from benchmarks.harness import SCRATCH, Row, command_seconds, real_log


def measure() -> Iterator[Row]:
    if (log := real_log("ipoker")) is None:
        return
    command_seconds("analyze", log, "--bootstrap", 0)  # compiles
    yield Row(
        "analyze the iPoker hands: complete scheme, 200 draws",
        command_seconds("analyze", log, "--scheme", "complete", "--out", SCRATCH / "plots"),
        "s",
        target=60,
        note="with the four triangles, and every picture as PNG, SVG and PDF",
    )
