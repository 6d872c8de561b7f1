"""The outcome of a comparison, and the gate that it makes."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from arena.results.table import Row
from arena_envs.errors import InputError, suggest

if TYPE_CHECKING:
    import pandas as pd

_REQUIREMENTS = ("better", "not-worse")


@dataclass
class Comparison:
    """NEW less OLD in bb/100. `low` and `high` bound a 95% interval, and are NaN without one.

    Each version played `hands`, of which `differing` came out differently for the two.
    """

    new: str
    old: str
    difference: float
    se: float
    low: float
    high: float
    hands: int
    differing: int
    rows: list[Row] = field(repr=False)
    notes: list[str]

    @cached_property
    def against(self) -> "pd.DataFrame":
        """The same figures for each opponent."""
        import pandas as pd

        return pd.DataFrame(self.rows)

    @property
    def verdict(self) -> str:
        if self.low > 0:
            return "better"
        return "worse" if self.high < 0 else "undecided"

    def meets(self, require: str, margin: float | None = None) -> bool:
        """`not-worse` is any verdict but `worse`. With a margin, a larger loss is ruled out."""
        check_requirement(require, margin)
        if require == "better":
            return self.verdict == "better"
        if margin is None:
            return self.verdict != "worse"
        return self.low >= -margin


def check_requirement(require: str | None, margin: float | None) -> None:
    if require is not None and require not in _REQUIREMENTS:
        raise InputError(f"--require: {require!r} is not known; {suggest(require, _REQUIREMENTS)}")
    if margin is not None and require != "not-worse":
        raise InputError("--margin goes with --require not-worse")
    if margin is not None and not 0 <= margin < math.inf:
        raise InputError(f"--margin is the loss that you accept, 0 bb/100 or more, not {margin:g}")
