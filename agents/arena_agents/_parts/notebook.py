"""Room for notes on a fixed number of opponents, found by player id."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record, record_of

MAX_OPPONENTS = 512
_STRANGER = MAX_OPPONENTS  # one more set of notes, never written, stands for every stranger
_FREE = -1
# An id is tried at more indices than a table has seats, so rivals never oust each other.
_PROBES = 16


def new_notebook(*notes_shape: int) -> Record:
    return record_of(
        owners=np.full(MAX_OPPONENTS, _FREE),
        last_written=np.zeros(MAX_OPPONENTS, np.int64),
        writes=0,
        notes=np.zeros((MAX_OPPONENTS + 1, *notes_shape)),
    )


@inline_kernel
def find_notes(notebook: Record, player: int) -> int:
    """The player's index in `notebook.notes`, to read from."""
    for step in range(_PROBES):
        index = (player + step) % MAX_OPPONENTS
        if notebook.owners[index] == player:
            return index
    return _STRANGER


@inline_kernel
def open_notes(notebook: Record, player: int) -> int:
    """The same, to write to. A newcomer to a crowded notebook replaces someone long unseen."""
    index = find_notes(notebook, player)
    if index == _STRANGER:
        index = player % MAX_OPPONENTS
        for step in range(1, _PROBES):
            other = (player + step) % MAX_OPPONENTS
            if notebook.last_written[other] < notebook.last_written[index]:
                index = other
        notebook.owners[index] = player
        _wipe(notebook.notes[index])
    notebook.writes += 1
    notebook.last_written[index] = notebook.writes
    return index


@inline_kernel
def _wipe(notes: NDArray[Any]) -> None:
    for i in range(notes.size):
        notes.flat[i] = 0
