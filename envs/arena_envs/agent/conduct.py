"""How an agent behaved: its faults by kind, and its time."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

FAULT_KINDS = ("timeout", "crash", "flood", "illegal", "error")

# A `Conduct` as a run's scores hold it.
CONDUCT = np.dtype([("decisions", "i8"), ("seconds", "f8"), ("faults", "i8", len(FAULT_KINDS))])


@dataclass(slots=True)
class Conduct:
    decisions: int = 0  # those that were timed, as none is inside the compiled loop
    seconds: float = 0.0
    faults: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FAULT_KINDS, 0))

    def take(self) -> tuple[int, float, list[int]]:
        """As a CONDUCT. It then counts from nothing again."""
        stored = (self.decisions, self.seconds, list(self.faults.values()))
        self.decisions, self.seconds, self.faults = 0, 0.0, dict.fromkeys(FAULT_KINDS, 0)
        return stored

    def add(self, stored: Any) -> None:
        self.decisions += int(stored["decisions"])
        self.seconds += float(stored["seconds"])
        for kind, count in zip(FAULT_KINDS, stored["faults"].tolist(), strict=True):
            self.faults[kind] += count

    def columns(self) -> dict[str, Any]:
        """For its row of the results."""
        return {
            "faults": {kind: count for kind, count in self.faults.items() if count},
            "seconds_per_decision": self.seconds / self.decisions if self.decisions else math.nan,
        }
