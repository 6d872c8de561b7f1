"""A fixed number of pages for notes on opponents, found by player id."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record, record_of

PAGES = 512
_BLANK = PAGES  # one more page, never written on, stands for every stranger
_FREE = -1
# An id is sought on this many pages, more than a table has seats, so rivals never oust each other.
_REACH = 16


def new_notebook(*page_shape: int) -> Record:
    return record_of(
        owners=np.full(PAGES, _FREE),
        last_written=np.zeros(PAGES, np.int64),
        writes=0,
        pages=np.zeros((PAGES + 1, *page_shape)),
    )


@inline_kernel
def page_to_read(notebook: Record, player: int) -> int:
    for step in range(_REACH):
        page = (player + step) % PAGES
        if notebook.owners[page] == player:
            return page
    return _BLANK


@inline_kernel
def page_to_write(notebook: Record, player: int) -> int:
    """The player's page. A newcomer to a crowded notebook takes that of someone long unseen."""
    page = page_to_read(notebook, player)
    if page == _BLANK:
        page = player % PAGES
        for step in range(1, _REACH):
            other = (player + step) % PAGES
            if notebook.last_written[other] < notebook.last_written[page]:
                page = other
        notebook.owners[page] = player
        _wipe(notebook.pages[page])
    notebook.writes += 1
    notebook.last_written[page] = notebook.writes
    return page


@inline_kernel
def _wipe(page: NDArray[Any]) -> None:
    for i in range(page.size):
        page.flat[i] = 0
