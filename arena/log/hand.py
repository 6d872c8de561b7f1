"""One hand of a log as plain objects, for code that handles hands one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from arena.log.batch import Batch
from arena.log.schema import CARD_ROW_WIDTHS, NO_TIME

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class LoggedEntry(NamedTuple):
    """An entry of a history, with `kind` as its code. `amount` is the chips that it added."""

    seat: int
    street: int
    kind: int
    amount: int


@dataclass(slots=True)
class Seat:
    player: str
    number: int
    stack: int
    card1: int = -1
    card2: int = -1
    shown: bool = False
    net: int = 0
    cash_out: int = 0
    anonymous: bool = False


@dataclass(slots=True)
class Hand:
    """The fields are the log's columns. Seats run from the left of the button to the button."""

    source: str
    hand_id: str
    small_blind: int
    big_blind: int
    max_seats: int
    seats: list[Seat]
    history: list[LoggedEntry]
    board: list[int] = field(default_factory=list)
    other_boards: list[int] = field(default_factory=list)  # five cards for each
    currency: str = "chips"
    decimals: int = 0
    rake: int = 0
    fees: int = 0
    promotion: int = 0
    table: str | None = None
    time: datetime | None = None
    notes: str | None = None
    session: int = 0
    hand_number: int = 0


_SEAT_FIELDS = list(Seat.__dataclass_fields__)
_PLAIN_FIELDS = [
    name
    for name in Hand.__dataclass_fields__
    if name not in ("seats", "history", "time", *CARD_ROW_WIDTHS)
]


def hands_of(batch: Batch) -> Iterator[Hand]:
    """The hands of a batch that has every column."""
    names = batch.table["seat_player"].combine_chunks().flatten().dictionary_decode().to_pylist()
    seats = list(map(Seat, names, *(batch[f"seat_{name}"].tolist() for name in _SEAT_FIELDS[1:])))
    columns = (batch[f"action_{name}"].tolist() for name in LoggedEntry._fields)
    entries = list(map(LoggedEntry, *columns))
    seat_at, entry_at = batch.seat_offsets.tolist(), batch.action_offsets.tolist()
    plain = zip(*(batch[name].tolist() for name in _PLAIN_FIELDS), strict=True)
    boards, others, times = (batch[name].tolist() for name in (*CARD_ROW_WIDTHS, "time"))
    for i, values in enumerate(plain):
        yield Hand(
            seats=seats[seat_at[i] : seat_at[i + 1]],
            history=entries[entry_at[i] : entry_at[i + 1]],
            board=[card for card in boards[i] if card >= 0],
            other_boards=[card for card in others[i] if card >= 0],
            time=None if times[i] == NO_TIME else _EPOCH + timedelta(milliseconds=times[i]),
            **dict(zip(_PLAIN_FIELDS, values, strict=True)),
        )
