"""Lines to and from a pipe or a socket, where the other side is not trusted to keep up."""

import math
import os
import select
import time
from collections.abc import Callable
from typing import Protocol

from arena_envs.agent.faults import Crash, Flood, Timeout

LONGEST_LINE = 1 << 16
_MOST_UNSENT = 1 << 24
_LONGEST_WAIT = 0.1  # seconds between looks at whether the other side still lives


class File(Protocol):
    def fileno(self) -> int: ...


# Waits for at most so many seconds, or until one of the file descriptors has its poll event.
Wait = Callable[[dict[int, int], float], object]


def wait_for(events: dict[int, int], seconds: float) -> list[int]:
    """The file descriptors that are ready."""
    poll = select.poll()
    for descriptor, event in events.items():
        poll.register(descriptor, event)
    return [descriptor for descriptor, _ in poll.poll(1000 * max(0, seconds))]


class Lines:
    """A socket is both `source` and `sink`. Whoever opened them closes them."""

    def __init__(self, source: File, sink: File, wait: Wait = wait_for) -> None:
        self._source, self._sink, self._wait = source.fileno(), sink.fileno(), wait
        os.set_blocking(self._source, False)
        os.set_blocking(self._sink, False)
        self._received, self._unsent = bytearray(), bytearray()
        self._ended = False
        self.bytes_sent = 0

    def send(self, line: str, end: str = "\n") -> None:
        """It never blocks. What the other side has no room for goes while we wait for it."""
        self._unsent += (line + end).encode()
        self._write()
        if len(self._unsent) > _MOST_UNSENT:
            raise Timeout("it has stopped reading its input")

    def receive(self, seconds: float = math.inf) -> str:
        """The next line, without its end. Raises Timeout, Flood, or Crash if no more can come."""
        deadline = time.monotonic() + seconds
        while (end := self._received.find(b"\n")) < 0:
            if len(self._received) > LONGEST_LINE:
                raise Flood(f"it wrote more than {LONGEST_LINE:,} bytes without ending the line")
            if self._ended:
                raise Crash("it closed its output")
            left = deadline - time.monotonic()
            self._exchange(min(left, _LONGEST_WAIT))
            if left <= 0 and b"\n" not in self._received:
                raise Timeout(f"it gave no answer in {seconds:g} s")
        line = self._received[:end].decode(errors="replace")
        del self._received[: end + 1]
        return line.removesuffix("\r")

    def unread(self) -> str:
        """What has come and has not been received, without waiting for more."""
        self._read()
        return self._received.decode(errors="replace")

    def flush(self, seconds: float) -> None:
        """Give the other side so long to take what is unsent."""
        deadline = time.monotonic() + seconds
        while self._unsent and (left := deadline - time.monotonic()) > 0:
            self._wait({self._sink: select.POLLOUT}, min(left, _LONGEST_WAIT))
            self._write()

    def _exchange(self, seconds: float) -> None:
        events = {self._source: select.POLLIN}
        if self._unsent:
            events[self._sink] = events.get(self._sink, 0) | select.POLLOUT
        self._wait(events, seconds)
        self._write()
        self._read()

    def _read(self) -> None:
        if len(self._received) > LONGEST_LINE:
            return
        try:
            chunk = os.read(self._source, LONGEST_LINE + 1 - len(self._received))
        except BlockingIOError:
            return
        except ConnectionError:
            chunk = b""
        self._received += chunk
        self._ended = not chunk

    def _write(self) -> None:
        try:
            written = os.write(self._sink, self._unsent) if self._unsent else 0
        except BlockingIOError:
            return
        except ConnectionError:  # it shows when an answer is next due
            written = len(self._unsent)
        del self._unsent[:written]
        self.bytes_sent += written
