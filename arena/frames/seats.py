"""The seats table, a batch at a time. A column is one line here, and one in docs/tables.md."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.frames import labels
from arena.frames.all_ins import VALUER, Payments
from arena.frames.labels import HOLDING_NAMES, labelled
from arena.frames.outcomes import POT_TYPES, adjusted_nets, outcomes_of
from arena.log.batch import Batch
from arena.log.caveats import has_unknown_rake
from arena.log.reader import Log
from arena.log.schema import DEEPEST_KNOWN_STACK
from arena.log.walk import DEAL_COLUMNS, HISTORY_COLUMNS
from arena.stats.catalogue import OPPORTUNITIES, STATISTICS, usual_spelling
from arena.stats.counting import OpportunityCounts
from arena_envs.cards.notation import STARTING_HANDS
from arena_envs.engine.codes import STREETS
from arena_envs.engine.positions import POSITIONS
from arena_envs.errors import InputError, suggest
from arena_envs.jit.records import Record, new_record

LOG_COLUMNS = (
    *("hand_id", "time", "table", "currency", "decimals", "small_blind", "notes"),
    *("sample", "learning", "seat_shown", *HISTORY_COLUMNS, *DEAL_COLUMNS, *Payments._fields),
)


class Seats:
    """Some seats of a batch with LOG_COLUMNS. A column is worked out only when it is asked for.

    Row `i` is item `seats[i]` of the batch's `seat_*` columns, and belongs to hand `hands[i]`.
    """

    def __init__(self, batch: Batch, seats: NDArray[Any], valuer: Record | None = None) -> None:
        self.batch, self.seats = batch, seats
        self.hands = batch.hand_of_seat[seats]
        self._valuer = new_record(VALUER) if valuer is None else valuer

    def __len__(self) -> int:
        return len(self.seats)

    def __getitem__(self, column: str) -> Any:
        """An array of Arrow's for text, times and what may be null, and else one of NumPy's."""
        return COLUMNS[column](self)

    def table(self, columns: Sequence[str]) -> pa.Table:
        """Of COLUMNS, statistics and their opportunities."""
        counts = self._counts(name for name in columns if name not in COLUMNS)
        return pa.table({name: counts[name] if name in counts else self[name] for name in columns})

    def stored(self, column: str) -> pa.Array:
        return self.batch.table[column].chunk(0).take(self.hands)

    def of_hand(self, column: str) -> NDArray[Any]:
        return np.asarray(self.batch[column][self.hands])

    def of_seat(self, column: str) -> NDArray[Any]:
        return np.asarray(self.batch[column][self.seats])

    def outcome(self, field: str) -> NDArray[Any]:
        return np.asarray(self._outcomes[field][self.seats])

    def in_money(self, amounts: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(amounts / self._units)

    def in_big_blinds(self, amounts: NDArray[Any]) -> NDArray[np.float64]:
        return np.asarray(amounts / self._big_blinds)

    @cached_property
    def holdings(self) -> NDArray[Any]:
        return np.asarray(labels.holdings_of(self.batch)[self.seats])

    @cached_property
    def adjusted_nets(self) -> NDArray[np.float64]:
        return adjusted_nets(self.batch, self.hands, self.seats, self._valuer)

    @cached_property
    def _outcomes(self) -> NDArray[Any]:
        return outcomes_of(self.batch)

    @cached_property
    def _units(self) -> NDArray[Any]:
        return np.asarray((10.0 ** self.batch["decimals"])[self.hands])

    @cached_property
    def _big_blinds(self) -> NDArray[Any]:
        return self.of_hand("big_blind")

    def _counts(self, columns: Iterable[str]) -> dict[str, NDArray[Any]]:
        names = dict.fromkeys(column.removesuffix(OPPORTUNITIES) for column in columns)
        if not names:
            return {}
        rows = np.full(self.batch.seat_offsets[-1], -1)
        rows[self.seats] = np.arange(len(self))
        counts = OpportunityCounts([STATISTICS[name] for name in names], len(self))
        counts.add(self.batch, rows)
        found = {}
        for i, name in enumerate(names):
            kind = np.int16 if STATISTICS[name].every_action else bool
            found[name] = counts.done[:, i].astype(kind)
            found[name + OPPORTUNITIES] = counts.opportunities[:, i].astype(np.int16)
        return found


def batches_in(log: Log, task: str) -> Iterator[Batch]:
    if not log.stored_hands:
        raise InputError(f"{log.folder}: this log holds no hands")
    return log.batches(LOG_COLUMNS, task)


def seats_in(log: Log, task: str, players: Sequence[int] | None = None) -> Iterator[Seats]:
    """Those of these players, or all, in time order."""
    valuer = new_record(VALUER)
    for batch in batches_in(log, task):
        seats = np.arange(batch.seat_offsets[-1])
        if players is not None:
            seats = seats[np.isin(batch["seat_player"], players)]
        if len(seats):
            yield Seats(batch, seats, valuer)


def find_column(given: str) -> str:
    """The name of a column, a statistic or its opportunities, also as a tracker spells it."""
    name = given.lower()
    if name in COLUMNS:
        return name
    stem = name.removesuffix(OPPORTUNITIES)
    if (statistic := usual_spelling(stem)) in STATISTICS:
        return statistic + name.removeprefix(stem)
    raise InputError(
        f"{given!r} is no column or statistic; {suggest(name, [*COLUMNS, *STATISTICS])}"
    )


def _stack_bb(seats: Seats) -> NDArray[np.float64]:
    stacks = seats.of_seat("seat_stack")
    return np.where(stacks > DEEPEST_KNOWN_STACK, np.inf, seats.in_big_blinds(stacks))


def _rake(seats: Seats) -> NDArray[np.float64]:
    taken = seats.in_money(seats.of_hand("rake") + seats.of_hand("fees"))
    return np.where(has_unknown_rake(seats.batch)[seats.hands], np.nan, taken)


# These are alike for all the seats of a hand.
HAND_COLUMNS: dict[str, Callable[[Seats], Any]] = {
    "source": lambda s: s.stored("source"),
    "hand_id": lambda s: s.stored("hand_id"),
    "time": lambda s: s.stored("time"),
    "month": lambda s: labels.months(s.batch).take(s.hands),
    "table": lambda s: s.stored("table"),
    "currency": lambda s: s.stored("currency"),
    "stakes": lambda s: labels.stakes(s.batch).take(s.hands),
    "big_blind": lambda s: s.in_money(s.of_hand("big_blind")),
    "seats": lambda s: s.batch.seats[s.hands],
    "board": lambda s: labels.boards(s.batch["board"]).take(s.hands),
    "pot_type": lambda s: labelled(s.outcome("pot_type"), POT_TYPES),
    "pot": lambda s: s.in_money(s.outcome("pot")),
    "pot_bb": lambda s: s.in_big_blinds(s.outcome("pot")),
    "players_at_end": lambda s: s.outcome("players_at_end"),
    "rake": _rake,
    "notes": lambda s: s.stored("notes"),
}
COLUMNS: dict[str, Callable[[Seats], Any]] = HAND_COLUMNS | {
    "player": lambda s: labelled(s.of_seat("seat_player"), s.batch.players),
    "seat": lambda s: s.seats - s.batch.seat_offsets[s.hands],
    "position": lambda s: labelled(s.outcome("position"), POSITIONS),
    "stack_bb": _stack_bb,
    "cards": lambda s: labelled(s.holdings, HOLDING_NAMES),
    "hand": lambda s: labels.starting_hands(s.holdings),
    "street": lambda s: labelled(s.outcome("last_street"), STREETS),
    "showdown": lambda s: s.outcome("showdown"),
    "shown": lambda s: s.of_seat("seat_shown"),
    "net": lambda s: s.in_money(s.of_seat("seat_net")),
    "net_bb": lambda s: s.in_big_blinds(s.of_seat("seat_net")),
    "adjusted": lambda s: s.in_money(s.adjusted_nets),
    "adjusted_bb": lambda s: s.in_big_blinds(s.adjusted_nets),
    "rake_paid": lambda s: _rake(s) * s.outcome("rake_share"),
}

# The columns of text whose values are the same in every log, and those values in their order.
CHOICES: dict[str, Sequence[str]] = {
    "pot_type": POT_TYPES,
    "position": POSITIONS,
    "cards": HOLDING_NAMES,
    "hand": STARTING_HANDS,
    "street": STREETS,
}
TEXT_COLUMNS = (
    *("source", "hand_id", "time", "month", "table", "currency", "stakes", "board", "notes"),
    *("player", *CHOICES),
)
