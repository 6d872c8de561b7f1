"""The table as it stood at each decision of a batch."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.schema import DEEPEST_KNOWN_STACK
from arena.log.walk import Deals, Histories, deals_of, histories_of, load_deal, load_history
from arena.util.text_buffer import TextBuffer, put, put_decimal, put_number
from arena_envs.cards.made_hands import made_hand_of
from arena_envs.engine.codes import ANTE, BET, CALL, CHECK, FOLD, MAX_SEATS, RAISE
from arena_envs.engine.replay import (
    Replay,
    board_is_known,
    new_replay,
    next_entry,
    play_entry,
    reach_entry,
)
from arena_envs.engine.rivals import effective_stack
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

SPOT = np.dtype(
    [
        ("seat", "i8"),  # an index into the batch's `seat_*` columns
        ("text_start", "i4"),  # where the betting so far is in the text
        ("text_size", "i4"),
        ("raises", "i2"),
        *((name, "i1") for name in ("street", "players_in", "made_hand", "kind")),
    ],
    align=True,
)

# The amounts that the player saw, and then those of their action.
SEEN_AMOUNTS = (
    *("pot_bb", "bet_bb", "to_call_bb", "min_raise_to_bb", "stack_bb", "effective_stack_bb"),
    *(f"stack_{seat}_bb" for seat in range(MAX_SEATS)),
)
ACTION_AMOUNTS = ("amount_bb", "raise_to_bb")
_POT, _BET, _TO_CALL, _MIN_RAISE_TO, _STACK, _EFFECTIVE_STACK, _STACKS = range(7)
_AMOUNT, _RAISE_TO = len(SEEN_AMOUNTS), len(SEEN_AMOUNTS) + 1


class Spots(NamedTuple):
    """Each has an item for each decision."""

    records: NDArray[Any]  # of SPOT
    amounts: dict[str, NDArray[np.float64]]  # in big blinds, and NaN where there is none
    betting: pa.Array


def spots_of(batch: Batch, text: TextBuffer) -> Spots:
    """`text` is room to work in."""
    names = (*SEEN_AMOUNTS, *ACTION_AMOUNTS)
    spots = np.zeros(np.count_nonzero(batch["action_kind"] < ANTE), SPOT)
    amounts = np.empty((len(names), len(spots)))
    _read_spots(new_replay(), histories_of(batch), deals_of(batch), text, spots, amounts)
    offsets = np.append(0, spots["text_size"].cumsum()).astype(np.int32)
    content = np.empty(offsets[-1], np.uint8)
    _gather(text, spots, content)
    betting = pa.StringArray.from_buffers(len(spots), pa.py_buffer(offsets), pa.py_buffer(content))
    return Spots(spots, dict(zip(names, amounts, strict=True)), betting)


@inline_kernel
def _stack_in_big_blinds(table: Table, chips: int) -> float:
    return np.inf if chips > DEEPEST_KNOWN_STACK else float(chips / table.big_blind)


@inline_kernel
def _note_amounts(table: Table, entry: Record, amounts: NDArray[np.float64], row: int) -> None:
    me, big_blind = table.to_act, table.big_blind
    for seat in range(table.seats):
        amounts[_STACKS + seat, row] = _stack_in_big_blinds(table, table.stacks[seat])
    for seat in range(table.seats, MAX_SEATS):
        amounts[_STACKS + seat, row] = np.nan
    total = table.bets[me] + entry.amount
    amounts[_POT, row] = table.pot / big_blind
    amounts[_BET, row] = table.bets[me] / big_blind
    amounts[_TO_CALL, row] = table.to_call / big_blind
    amounts[_MIN_RAISE_TO, row] = table.min_raise_to / big_blind if table.can_raise else np.nan
    amounts[_STACK, row] = amounts[_STACKS + me, row]
    amounts[_EFFECTIVE_STACK, row] = _stack_in_big_blinds(table, effective_stack(table, me))
    amounts[_AMOUNT, row] = entry.amount / big_blind
    amounts[_RAISE_TO, row] = total / big_blind if entry.kind >= BET else np.nan


@inline_kernel
def _made_hand(table: Table, pocket: Pocket) -> int:
    first, second = int(np.int64(pocket.cards[0])), int(np.int64(pocket.cards[1]))
    if min(first, second) < 0 or not board_is_known(table):
        return -1
    return made_hand_of(first, second, table.board[: table.board_size])


@kernel
def _put_entry(text: TextBuffer, table: Table, entry: Record) -> None:
    """As `2:r2.5`, given the table just before it."""
    put_number(text, int(np.int64(entry.seat)))
    if entry.kind == FOLD or entry.kind == CHECK:
        put(text, b":f" if entry.kind == FOLD else b":x")
        return
    chips = entry.amount
    if entry.kind == RAISE:
        put(text, b":r")
        chips += table.bets[entry.seat]
    else:
        put(text, b":c" if entry.kind == CALL else b":b" if entry.kind == BET else b":p")
    units, decimals = round(100 * (chips / table.big_blind)), 2
    while decimals and units % 10 == 0:
        units, decimals = units // 10, decimals - 1
    put_decimal(text, units, decimals)


@kernel
def _read_spots(
    replay: Replay,
    histories: Histories,
    deals: Deals,
    text: TextBuffer,
    spots: NDArray[Any],
    amounts: NDArray[np.float64],
) -> None:
    table, row = replay.table, 0
    text.size = 0
    for hand in range(len(histories.big_blind)):
        load_history(replay, histories, hand)
        load_deal(replay, deals, hand)
        start, street, raises = text.size, table.street, 0
        while reach_entry(replay):
            entry = next_entry(replay)
            if table.street > street:
                street, raises = table.street, 0
                put(text, b" /")
            if entry.kind < ANTE:
                spot = spots[row]
                _note_amounts(table, entry, amounts, row)
                spot.street, spot.players_in = street, count_bits(table.in_hand)
                spot.made_hand = _made_hand(table, replay.pockets[entry.seat])
                spot.seat = histories.seat_offsets[hand] + entry.seat
                spot.kind, spot.raises = entry.kind, raises
                spot.text_start, spot.text_size = start, text.size - start
                raises += entry.kind >= BET
                row += 1
            if text.size > start:
                put(text, b" ")
            _put_entry(text, table, entry)
            play_entry(replay)


@kernel
def _gather(text: TextBuffer, spots: NDArray[Any], content: NDArray[np.uint8]) -> None:
    size = np.uint64(0)
    for spot in spots:
        start = np.uint64(spot.text_start)
        for i in range(np.uint64(spot.text_size)):
            content[size + np.uint64(i)] = text.bytes[start + np.uint64(i)]
        size += np.uint64(spot.text_size)
