"""Keeping a user's compiled agent off the real table: each call is handed a copy.

A guard takes the place of the agent's functions, and its record that of the agent's parameters.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.state import (
    CHOICES,
    MAX_CHOICES,
    POCKET,
    TABLE,
    Choices,
    Pocket,
    Table,
    copy_table,
)
from arena_envs.jit.calls import call_at, function_address
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import copy_bytes, record_at
from arena_envs.jit.records import NOTHING, Record, addresses_of
from arena_envs.jit.streams import STREAM, Stream

_FUNCTIONS = ("act", "probabilities", "learn")
_GUARD = np.dtype([(name, "i8") for name in (*_FUNCTIONS, "params", "copies")], align=True)
_COPIES = np.dtype([("pocket", POCKET), ("table", TABLE), ("stream", "u8")], align=True)
_POCKET_BYTES = POCKET.itemsize

_copies_at = record_at(_COPIES)


class Guards:
    """For agents that one thread plays. The engine holds only addresses, so keep this alive."""

    def __init__(self, count: int) -> None:
        self._guards, self._copies = np.zeros(count, _GUARD), np.zeros(1, _COPIES)

    @property
    def last_stream(self) -> int:
        """The state of the dice before the last call of `act`."""
        return int(self._copies["stream"][0])

    def stand_before(self, seated: NDArray[Any]) -> None:
        """Change each SEATED so that the engine calls its guard."""
        self._guards["params"] = seated["params"]
        self._guards["copies"] = addresses_of(self._copies)
        seated["params"] = addresses_of(self._guards)
        for name, guard in zip(_FUNCTIONS, guard_addresses(), strict=True):
            self._guards[name] = seated[name]
            seated[name] = np.where(seated[name], guard, 0)


@functools.cache
def guard_addresses() -> tuple[int, int, int]:
    shared = (TABLE, POCKET, _GUARD, NOTHING)  # the memory is only passed on
    return (
        function_address(_act, (*shared, STREAM), returns_action=True),
        function_address(_probabilities, (*shared, CHOICES)),
        function_address(_learn, shared),
    )


@inline_kernel
def _copied(table: Table, pocket: Pocket, guard: Record) -> Record:
    copies = _copies_at(guard.copies)
    copy_table(table, copies.table)
    copy_bytes(pocket, copies.pocket, _POCKET_BYTES)
    return copies


@kernel
def _act(table: Table, pocket: Pocket, guard: Record, memory: Record, stream: Stream) -> int:
    copies = _copied(table, pocket, guard)
    copies.stream = stream.state
    return int(call_at(guard.act, (copies.table, copies.pocket, guard.params, memory, stream)))


@kernel
def _probabilities(
    table: Table, pocket: Pocket, guard: Record, memory: Record, choices: Choices
) -> None:
    copies = _copied(table, pocket, guard)
    call_at(guard.probabilities, (copies.table, copies.pocket, guard.params, memory, choices))
    if not 0 <= choices.size <= MAX_CHOICES:
        raise ValueError("it wrote to `choices`, which is only for offer()")


@kernel
def _learn(table: Table, pocket: Pocket, guard: Record, memory: Record) -> None:
    copies = _copied(table, pocket, guard)
    call_at(guard.learn, (copies.table, copies.pocket, guard.params, memory))
