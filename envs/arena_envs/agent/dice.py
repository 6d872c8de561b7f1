"""A Python agent's `rng`, which is keyed anew for each hand and seat.

Setting a generator's state from Python takes longer than a whole decision, so a kernel writes it.
"""

import ctypes
import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.generator import Generator
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import record_at
from arena_envs.jit.records import Record
from arena_envs.jit.streams import hand_key, subkey

_NO_HAND = -1
# The words of a PCG64. `spare` says whether half of its last number is still to be used.
_WORDS = ("state_high", "state_low", "step_high", "step_low", "spare")

DICE = np.dtype(
    [
        ("seed", "u8"),
        ("session", "u8"),
        ("hand_number", "i8"),  # with `seat`, what it was last keyed for
        ("seat", "i8"),
        *((word, "i8") for word in _WORDS),  # addresses
    ],
    align=True,
)

_word_at = record_at(np.dtype([("bits", "u8")]))


class Dice:
    """`record` is a DICE in an array of one."""

    def __init__(self, seed: int, session: int, copy: int) -> None:
        self.rng = rng = Generator(np.random.PCG64([seed, session, copy]))
        self.record = np.array([(seed, session, _NO_HAND, 0, *addresses_in(rng))], DICE)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.rng, self.record = state["rng"], state["record"].copy()
        self.record[list(_WORDS)] = addresses_in(self.rng)

    def turn_to(self, hand_number: int, seat: int) -> None:
        _turn_to(self.record, hand_number, seat)

    def forget_turn(self) -> None:
        self.record["hand_number"] = _NO_HAND


class DicePool:
    """Generators for hands that are played side by side: one for each table and player."""

    def __init__(self) -> None:
        self._keys = 0, 0
        self._by_player: dict[int, tuple[list[np.random.Generator], NDArray[Any]]] = {}

    def reset(self, seed: int, session: int) -> None:
        """For new hands at all the tables."""
        self._keys = seed, session
        for _, records in self._by_player.values():
            records["seed"], records["session"], records["hand_number"] = seed, session, _NO_HAND

    def rngs_at(
        self, games: NDArray[Any], tables: NDArray[np.intp], player: int
    ) -> list[np.random.Generator]:
        """Each goes on with the stream of the seat to act."""
        rngs, records = self._by_player.get(player, ([], np.zeros(0, DICE)))
        if len(rngs) < len(games):
            seeds = np.random.SeedSequence(0)  # shared, as hashing one is most of the cost
            more = [Generator(np.random.PCG64(seeds)) for _ in range(len(games) - len(rngs))]
            rows = [(*self._keys, _NO_HAND, 0, *addresses_in(rng)) for rng in more]
            rngs, records = rngs + more, np.append(records, np.array(rows, DICE))
            self._by_player[player] = rngs, records
        _turn_each(records, games, tables)
        return [rngs[table] for table in tables.tolist()]


def addresses_in(rng: np.random.Generator) -> tuple[int, ...]:
    """Those of its words, as a DICE ends."""
    return tuple(id(rng.bit_generator) + offset for offset in _offsets())


@functools.cache
def _offsets() -> tuple[int, ...]:
    """They differ by platform, so we put marks in a generator and look where they went."""
    marks = [0x1A2B3C4D + number for number in range(len(_WORDS))]
    state_high, state_low, step_high, step_low, spare = marks
    generator = np.random.PCG64(0)
    generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": state_high << 64 | state_low, "inc": step_high << 64 | step_low},
        "has_uint32": spare,
        "uinteger": 0,
    }
    content = ctypes.string_at(id(generator), type(generator).__basicsize__)
    return tuple(content.index(mark.to_bytes(8, sys.byteorder)) for mark in marks)


@inline_kernel
def turn_to(dice: Record, hand_number: int, seat: int) -> None:
    """Start this seat's stream, as the engine keys it, unless it is the one that is running."""
    if dice.hand_number == hand_number and dice.seat == seat:
        return
    dice.hand_number, dice.seat = hand_number, seat
    key = np.uint64(subkey(hand_key(dice.seed, dice.session, hand_number), seat))
    _word_at(dice.state_high).bits = _word_at(dice.state_low).bits = key
    _word_at(dice.step_high).bits = key >> np.uint64(63)
    _word_at(dice.step_low).bits = key << np.uint64(1) | np.uint64(1)
    _word_at(dice.spare).bits = 0


@kernel
def _turn_each(dice: NDArray[Any], games: NDArray[Any], tables: NDArray[np.intp]) -> None:
    for i in tables:
        turn_to(dice[i], games[i].table.hand_number, games[i].table.to_act)


@kernel
def _turn_to(dice: NDArray[Any], hand_number: int, seat: int) -> None:
    turn_to(dice[0], hand_number, seat)
