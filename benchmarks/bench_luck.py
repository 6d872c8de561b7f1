"""What removing luck costs and gains for each second, and the speed of the exploiter."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import arena
from arena.exploit.bound import exploitability
from benchmarks.harness import Row, rate

_MIXTURES = ["aggressive", "optimistic", "conservative"]


def _python(kind: str) -> dict[str, Any]:
    bot = {"type": f"studies.luck_agents:{kind}"}
    return {"agents": {"bot": bot, "optimistic": {"type": "optimistic"}}}


# The experiment, and its hands when raw and when corrected.
_TABLES: dict[str, tuple[dict[str, Any], int, int]] = {
    "heads-up": ({"agents": _MIXTURES[:2]}, 2_000_000, 400_000),
    "six seats": ({"agents": _MIXTURES, "table": {"seats": 6}}, 600_000, 18_000),
    "Python agent": (_python("OpenBook"), 30_000, 12_000),
}
_TARGETS = {("heads-up", "chance"): 1}  # the least that a second may be worth, in raw play


def _play(experiment: dict[str, Any], hands: int) -> tuple[float, float]:
    """Hands a second on one core, and the precision (1 / variance) that a second buys."""
    standings = arena.run(experiment, hands=hands, workers=1, log=False)
    variance = float(np.mean(standings.results["se"] ** 2))
    return standings.hands / standings.seconds, 1 / (variance * standings.seconds)


def measure() -> Iterator[Row]:
    for name, (experiment, raw_hands, hands) in _TABLES.items():
        raw_speed, raw_precision = _play(experiment, raw_hands)
        seats = experiment.get("table", {}).get("seats", 2)
        for method in ("none", "chance", "aivat"):
            deals = (raw_hands if method == "none" else hands) // seats
            changes = {"duplicate": True, "variance_reduction": method}
            speed, precision = _play(experiment | changes, deals)
            work = "duplicate" if method == "none" else f"duplicate + {method}"
            note = f"a second is worth {precision / raw_precision:.2g} of raw play"
            yield Row(f"{work}, {name}", speed, "hands/s", note=note)
            if target := _TARGETS.get((name, method)):
                worth = raw_speed * precision / raw_precision
                yield Row(
                    f"{work}, {name}", worth, "raw hands' worth/s", "raw play", raw_speed, target
                )
    speed = rate(lambda: exploitability("conservative", method="local", hands=1000).hands)
    yield Row("exploit, a mixture agent", speed, "hands/s")
