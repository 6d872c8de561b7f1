"""Cutting a player's hands into blocks of time."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROLLING_DAYS = 30
_MOST_BLOCKS = 400
_BLOCKS_WITHOUT_DAYS = 60


@dataclass(frozen=True)
class Calendar:
    """Hands cut into blocks of time. Block `i` holds the hands `bounds[i]:bounds[i + 1]`."""

    bounds: NDArray[np.int64]
    days: NDArray[np.int64] | None  # each block's last, since 1970; None if hands are the clock

    @classmethod
    def of_hands(cls, hands: int) -> "Calendar":
        return cls(np.unique(np.linspace(0, hands, _BLOCKS_WITHOUT_DAYS + 1).astype(int)), None)

    @classmethod
    def of_days(cls, hands_by_day: Counter[int]) -> "Calendar":
        days = np.array(sorted(hands_by_day))
        ends = np.cumsum([hands_by_day[day] for day in days])
        kept = slice(None, None, -int(np.ceil(len(days) / _MOST_BLOCKS)))
        return cls(np.append(0, ends[kept][::-1]), days[kept][::-1])

    @property
    def hands(self) -> int:
        return int(self.bounds[-1])

    def window_starts(self) -> NDArray[Any]:
        """The first block of the rolling window that ends with each block."""
        if self.days is None:
            blocks = len(self.bounds) - 1
            return np.maximum(0, np.arange(blocks) + 1 - max(1, blocks // 4))
        return self.days.searchsorted(self.days - ROLLING_DAYS, "right")
