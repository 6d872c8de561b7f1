"""One hand of a log as plain objects, for code that handles hands one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from arena.log.batch import Batch
from arena.log.schema import CARD_ROW_WIDTHS, NO_TIME

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Move(NamedTuple):
    """An action or a forced post. `seat` indexes the hand's seats; `amount` is what it added."""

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
    moves: list[Move]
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
    if name not in ("seats", "moves", "time", *CARD_ROW_WIDTHS)
]


def batch_of(hands: Sequence[Hand]) -> Batch:
    seats = [seat for hand in hands for seat in hand.seats]
    moves = chain.from_iterable(move for hand in hands for move in hand.moves)
    actions = np.fromiter(moves, np.int64).reshape(-1, len(Move._fields))
    columns: dict[str, Any] = {
        name: [getattr(hand, name) for hand in hands] for name in [*_PLAIN_FIELDS, "time"]
    }
    columns |= {f"seat_{name}": [getattr(seat, name) for seat in seats] for name in _SEAT_FIELDS}
    columns |= {f"action_{name}": actions[:, i] for i, name in enumerate(Move._fields)}
    for name, width in CARD_ROW_WIDTHS.items():
        rows = [[*getattr(hand, name), *[-1] * width][:width] for hand in hands]
        columns[name] = np.array(rows, np.int8).reshape(-1, width)
    players: dict[str, int] = {}
    columns["seat_player"] = [players.setdefault(seat.player, len(players)) for seat in seats]
    return Batch.of(
        list(players),
        np.cumsum([0, *(len(hand.seats) for hand in hands)]),
        np.cumsum([0, *(len(hand.moves) for hand in hands)]),
        **columns,
    )


def hands_of(batch: Batch) -> Iterator[Hand]:
    """The hands of a batch that has every column."""
    names = batch.table["seat_player"].combine_chunks().flatten().dictionary_decode().to_pylist()
    seats = list(map(Seat, names, *(batch[f"seat_{name}"].tolist() for name in _SEAT_FIELDS[1:])))
    moves = list(map(Move, *(batch[f"action_{name}"].tolist() for name in Move._fields)))
    seat_at, move_at = batch.seat_offsets.tolist(), batch.action_offsets.tolist()
    plain = zip(*(batch[name].tolist() for name in _PLAIN_FIELDS), strict=True)
    boards, others, times = (batch[name].tolist() for name in (*CARD_ROW_WIDTHS, "time"))
    for i, values in enumerate(plain):
        yield Hand(
            seats=seats[seat_at[i] : seat_at[i + 1]],
            moves=moves[move_at[i] : move_at[i + 1]],
            board=[card for card in boards[i] if card >= 0],
            other_boards=[card for card in others[i] if card >= 0],
            time=None if times[i] == NO_TIME else _EPOCH + timedelta(milliseconds=times[i]),
            **dict(zip(_PLAIN_FIELDS, values, strict=True)),
        )
