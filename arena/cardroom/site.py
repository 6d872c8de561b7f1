"""A card room apart from its people: the stakes, how full the tables are, and their pace."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.pace import Pace, usual_pace
from arena.experiment.pool import Pool
from arena_envs.engine.config import TableConfig
from arena_envs.engine.state import RULES

_FAST_FOLD_TABLES = 8  # how many tables a fast-fold crowd could fill

# One real player's stay at one table. Where `stack` or `hands` is 0, or `top_up` is NaN, the
# settings decide.
SITTING = np.dtype(
    [
        ("stack", "i8"),  # on sitting down, at the site's first stakes
        ("buy_in", "i8"),  # what they refill to
        ("hands", "i8"),
        ("top_up", "f8"),  # as in HABITS
        ("posts", "?"),  # a blind to join
    ],
    align=True,
)
# Who is dealt into one hand, and for what. With 0 `seats`, people come and go as they please.
LINE_UP = np.dtype([("seats", "i1"), ("newcomers", "i1"), ("stakes", "i1")])


class RealTables(NamedTuple):
    """How real table sessions filled and emptied, one after the other."""

    lives: NDArray[np.int64]  # in hands
    line_ups: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Site:
    table: TableConfig
    fast_fold: bool
    crowd: int  # how many share a table; each hand is dealt to a few of a larger crowd
    pace: Pace | None  # with none, the time that a hand takes has nothing to do with its play
    real_tables: RealTables | None = None
    other_stakes: tuple[TableConfig, ...] = ()
    plans_stays: bool = False  # people leave when the real tables say, the most overdue first
    sittings: NDArray[Any] = field(default_factory=lambda: np.zeros(0, SITTING))

    @property
    def rules(self) -> NDArray[Any]:
        """The RULES for each `stakes` of a LINE_UP. The first are those of `table`."""
        tables = (self.table, *self.other_stakes)
        return np.array([table.new_game()["rules"] for table in tables], RULES)

    @property
    def at_once(self) -> float:
        """How many hands a table's crowd could play at a time."""
        return self.crowd / self.table.seats


def plain_site(pool: Pool, table: TableConfig) -> Site:
    """As the settings have it."""
    fast_fold, crowd = pool.usual("fast_fold"), table.seats
    if fast_fold:
        most = max(pool.players // 4, min(pool.players, 2 * table.seats))
        crowd = min(_FAST_FOLD_TABLES * table.seats, most)
    return Site(table, fast_fold, crowd, usual_pace() if pool.is_timed else None)
