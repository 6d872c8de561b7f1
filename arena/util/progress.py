"""Progress on standard error, for work that turns out to be long."""

import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0
_LINE_SECONDS = 10.0  # between lines, where standard error is a file

_outermost = threading.Lock()


@contextmanager
def progress(task: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yields `advance(amount)`, which any thread may call. Only the outermost task is shown."""
    if not _outermost.acquire(blocking=False):
        yield lambda amount: None
        return
    done, counting, finished = [0.0], threading.Lock(), threading.Event()

    def advance(amount: float) -> None:
        with counting:
            done[0] = min(done[0] + amount, total or math.inf)  # work may be rounded up

    show = _draw_bar if sys.stderr.isatty() else _write_lines
    painter = threading.Thread(target=show, args=(task, total, done, finished), daemon=True)
    painter.start()
    try:
        yield advance
    finally:
        finished.set()
        painter.join()
        _outermost.release()


def _draw_bar(task: str, total: float | None, done: list[float], finished: threading.Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        row = bar.add_task(escape(task), total=total)
        while not finished.wait(0.1):
            bar.update(row, completed=done[0])


def _write_lines(
    task: str, total: float | None, done: list[float], finished: threading.Event
) -> None:
    start, wait = time.monotonic(), 3 * _QUIET_SECONDS
    while not finished.wait(wait):
        share = f"{done[0] / total:.0%}" if total else f"{done[0]:,.0f}" if done[0] else "busy"
        print(
            f"{task}: {share} after {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True
        )
        wait = _LINE_SECONDS
