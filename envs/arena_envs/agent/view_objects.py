"""Making a View or a HandResult inside a kernel, which holds the interpreter's lock meanwhile."""

import ctypes
import sys
from typing import Any

import numpy as np

from arena_envs.agent.view import View
from arena_envs.jit import python_api as python
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.memory import address_of, record_at
from arena_envs.jit.records import Record


def _layout(kind: type[Any]) -> np.dtype[Any]:
    """Where an instance holds its slots, found by putting a mark in each."""
    slots = [name for each in kind.__mro__ for name in getattr(each, "__slots__", ())]
    marks = {name: object() for name in slots if not name.startswith("__")}
    instance = object.__new__(kind)
    for name, mark in marks.items():
        setattr(instance, name, mark)
    content = ctypes.string_at(id(instance), kind.__basicsize__)
    offsets = [content.index(id(mark).to_bytes(8, sys.byteorder)) for mark in marks.values()]
    return np.dtype({"names": list(marks), "formats": ["i8"] * len(marks), "offsets": offsets})


# The slots that both have are those of their base, and so in the same places.
_slots_at = record_at(_layout(View))


@inline_kernel
def new_result(result_class: int, snapshot: Record, size: int) -> int:
    """As `result_from`, for the first `size` bytes of a SNAPSHOT."""
    result = python.new_instance(result_class, 0)
    slots, table = _slots_at(result), snapshot.table
    slots._content = python.new_bytes(address_of(snapshot), size)
    slots.seat = python.new_int(snapshot.seat)
    slots.seats = python.new_int(table.seats)
    slots.street = python.new_int(table.street)
    slots.pot = python.new_int(table.pot)
    return int(result)


@inline_kernel
def new_view(view_class: int, snapshot: Record, size: int) -> int:
    """As `view_from`."""
    view = new_result(view_class, snapshot, size)
    slots, table = _slots_at(view), snapshot.table
    slots.to_call = python.new_int(table.to_call)
    slots.can_raise = python.new_bool(table.can_raise)
    slots.min_raise_to = python.new_int(table.min_raise_to)
    slots.max_raise_to = python.new_int(table.max_raise_to)
    return view
