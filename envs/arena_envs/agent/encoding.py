"""The observation, as environments and trained agents both see it, beside their menu.

Saved agents depend on this layout: a change needs a new environment version and file format.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena_envs.agent import compact
from arena_envs.agent.pocket import strength
from arena_envs.engine.codes import ANTE, BET, CALL, CHECK, MAX_CHIPS, MAX_SEATS, RAISE
from arena_envs.engine.sizes import BET_SIZES, MASKED, BetSizes, write_menu
from arena_envs.engine.state import Pocket, Table
from arena_envs.jit.hints import select, short_range, small
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record

BIG_BLINDS_PER_UNIT = 100

_FIXED_PARTS = {
    "hole": 52,
    "board": 52,
    "turn_and_river": 2,
    "street": 4,
    "position": MAX_SEATS,
    "pot": 1,
    "to_call": 1,
    "pot_odds": 1,
    "min_raise_to": 1,
    "max_raise_to": 1,
    "seated": MAX_SEATS,
    "in_hand": MAX_SEATS,
    "stacks": MAX_SEATS,
    "bets": MAX_SEATS,
    "committed": MAX_SEATS,
}
_IN_CHIPS = ("pot", "to_call", "min_raise_to", "max_raise_to", "stacks", "bets", "committed")
(
    _BOARD,
    _TURN_AND_RIVER,
    _STREET,
    _POSITION,
    _POT,
    _TO_CALL,
    _POT_ODDS,
    _MIN_RAISE_TO,
    _MAX_RAISE_TO,
    _SEATED,
    _IN_HAND,
    _STACKS,
    _BETS,
    _COMMITTED,
    _HISTORY,
) = np.cumsum(list(_FIXED_PARTS.values())).tolist()
_WHO, _CALLED, _RAISED, _SIZE, _SLOT_WIDTH = range(5)
_WHO_VALUES = (np.arange(1, MAX_SEATS + 1) * (1 / MAX_SEATS)).astype(np.float32)
_CALLED_VALUES = np.isin(range(ANTE), (CHECK, CALL)).astype(np.float32)  # by kind
_RAISED_VALUES = np.isin(range(ANTE), (BET, RAISE)).astype(np.float32)

ENCODING = np.dtype(
    [
        ("compact", "?"),
        ("history", "i8"),
        ("hand_strength", "?"),
        ("sizes", BET_SIZES),
    ],
    align=True,
)


class Encoding(BetSizes):
    """What a network sees and what it can do. The layout is the same at every table size."""

    compact: bool = Field(False, description="sum up the cards and the betting, as a player would")
    history: int = Field(10, ge=0, le=64, description="the decisions kept for each street")
    hand_strength: bool = Field(False, description="end the observation with hand strength")

    @cached_property
    def layout(self) -> dict[str, slice]:
        """Where each part of the observation is."""
        widths = _FIXED_PARTS | {"history": 4 * self.history * _SLOT_WIDTH}
        if self.hand_strength:
            widths["hand_strength"] = 1
        if self.compact:
            widths = compact.PARTS
        edges = pairwise([0, *np.cumsum(list(widths.values())).tolist()])
        return {name: slice(*edge) for name, edge in zip(widths, edges, strict=True)}

    @cached_property
    def size(self) -> int:
        return int(max(part.stop for part in self.layout.values()))

    def upper_bounds(self) -> NDArray[np.float32]:
        bounds = np.ones(self.size, np.float32)
        for name in () if self.compact else _IN_CHIPS:
            bounds[self.layout[name]] = MAX_SEATS * MAX_CHIPS
        return bounds

    def record(self) -> Record:
        record = new_record(ENCODING)
        record["compact"] = self.compact
        record["history"] = self.history
        record["hand_strength"] = self.hand_strength
        record["sizes"] = self.sizes_record()
        return record


@inline_kernel
def _places_left(seats: int, start: int, seat: int) -> int:
    return int(small(seat - start + select(seat < start, seats, 0)))


@inline_kernel
def _write_history(table: Table, me: int, slots: int, out: NDArray[np.float32]) -> None:
    """A street with more decisions than slots keeps its latest ones."""
    seats = table.seats
    pot = street = used = 0
    for i in short_range(table.history_size if slots else 0):
        entry = table.history[i]
        pot += entry.amount
        kind, size = small(entry.kind), entry.amount / pot
        if kind >= ANTE:
            continue
        used, street = select(entry.street == street, used, 0), entry.street
        first = _HISTORY + street * slots * _SLOT_WIDTH
        if used == slots:  # the oldest makes room
            used -= 1
            for j in short_range(used * _SLOT_WIDTH):
                out[np.uint64(first + j)] = out[np.uint64(first + j + _SLOT_WIDTH)]
        at = first + used * _SLOT_WIDTH
        used += 1
        out[np.uint64(at + _WHO)] = _WHO_VALUES[_places_left(seats, me, entry.seat)]
        out[np.uint64(at + _CALLED)] = _CALLED_VALUES[kind]
        out[np.uint64(at + _RAISED)] = _RAISED_VALUES[kind]
        out[np.uint64(at + _SIZE)] = size


@kernel
def write_observation(
    table: Table, pocket: Pocket, encoding: Record, out: NDArray[np.float32]
) -> None:
    """Fill `out` with what the owner of `pocket` may see."""
    for i in range(len(out)):
        out[i] = 0
    if encoding.compact:
        compact.write_compact(table, pocket, out)
        return
    seats, me, unit = table.seats, pocket.seat, 1 / (BIG_BLINDS_PER_UNIT * table.big_blind)
    out[pocket.cards[0]] = out[pocket.cards[1]] = 1
    for i in short_range(table.board_size):
        out[_BOARD + table.board[i]] = 1
        if i >= 3:
            out[_TURN_AND_RIVER + i - 3] = (table.board[i] + 1) * (1 / 52)
    out[_STREET + table.street] = 1
    out[_POSITION + _places_left(seats, table.button, me)] = 1
    out[_POT] = table.pot * unit
    if table.to_act == me:
        out[_TO_CALL] = table.to_call * unit
        out[_POT_ODDS] = table.to_call / (table.pot + table.to_call)
        if table.can_raise:
            out[_MIN_RAISE_TO] = table.min_raise_to * unit
            out[_MAX_RAISE_TO] = table.max_raise_to * unit
    for seat in short_range(seats):
        place = _places_left(seats, me, seat)
        out[_SEATED + place] = 1
        out[_IN_HAND + place] = table.in_hand >> seat & 1
        out[_STACKS + place] = table.stacks[seat] * unit
        out[_BETS + place] = table.bets[seat] * unit
        out[_COMMITTED + place] = table.committed[seat] * unit
    _write_history(table, me, encoding.history, out)
    if encoding.hand_strength:
        out[len(out) - 1] = strength(table, pocket)


@inline_kernel
def write_decision(
    table: Table,
    pocket: Pocket,
    encoding: Record,
    observation: NDArray[np.float32],
    menu: NDArray[np.int64],
    mask: NDArray[np.int8],
) -> None:
    """Fill the observation, and if it is this seat's turn, the menu and a mask of zeros."""
    write_observation(table, pocket, encoding, observation)
    if table.to_act == pocket.seat:
        write_menu(table, encoding.sizes, menu)
        for i in short_range(len(menu)):
            mask[i] = menu[i] != MASKED
