"""Work on a pool, with outcomes in order, that Ctrl-C stops even inside an agent's loop."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from arena_envs.jit.checked import stop_loops_on

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Tick = Callable[[int], None]  # told of work done, such as hands; it raises to stop the work

_INTERRUPT_SECONDS = 2


def in_order(
    items: Iterable[Item],
    submit: Callable[[Item], Any],
    ahead: Callable[[], int],
    interrupt_work: Callable[[], None] | None = None,
) -> Iterator[tuple[Item, Any]]:
    """Only a few items are ever out, so memory does not grow with the run."""
    pending: deque[tuple[Item, Any]] = deque()

    def oldest() -> tuple[Item, Any]:
        item, future = pending[0]
        try:
            outcome = future.result()
        except KeyboardInterrupt as interrupt:
            if interrupt_work and not hasattr(interrupt, "__notes__"):
                interrupt_work()
                _pass_on_notes(future, interrupt)
            raise
        pending.popleft()
        return item, outcome

    for item in items:
        pending.append((item, submit(item)))
        if len(pending) > ahead():
            yield oldest()
    while pending:
        yield oldest()


def _pass_on_notes(future: Any, interrupt: KeyboardInterrupt) -> None:
    """The item that the run was waiting for says which agent held it up, if one did."""
    if wait([future], _INTERRUPT_SECONDS).done:
        for note in getattr(future.exception(), "__notes__", ()):
            interrupt.add_note(note)


class Threads:
    def __init__(self, count: int) -> None:
        self._count, self._stopping = count, threading.Event()
        self._pool = ThreadPoolExecutor(
            count, initializer=stop_loops_on, initargs=(self._stopping,)
        )

    def map(
        self, work: Callable[[Item, Tick], Outcome], items: Iterable[Item], tick: Tick
    ) -> Iterator[Outcome]:
        """`work` reports its progress to a tick, which is also where it is stopped."""

        def tick_or_stop(hands: int) -> None:
            if self._stopping.is_set():
                raise CancelledError
            tick(hands)

        def submit(item: Item) -> Any:
            return self._pool.submit(work, item, tick_or_stop)

        outcomes = in_order(items, submit, lambda: 3 * self._count, self._stopping.set)
        return (outcome for _, outcome in outcomes)

    def close(self) -> None:
        self._stopping.set()
        self._pool.shutdown(cancel_futures=True)
