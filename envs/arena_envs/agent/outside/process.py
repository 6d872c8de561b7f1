"""A bot's process: started in a Unix session of its own, heard out, and always ended."""

import math
import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path
from typing import Any, NoReturn, Protocol, Self

from arena_envs.agent.faults import Crash, Fault, Timeout
from arena_envs.agent.outside.keeper import kill_family, start_keeper
from arena_envs.agent.outside.lines import File, Lines, wait_for
from arena_envs.agent.remarks import keep_output
from arena_envs.errors import printable

SECONDS_TO_EXIT = 1.0
_SHORT_WAIT = 0.002
_PIPE_BYTES = 1 << 16
_LAST_BYTES, _LAST_LINES = 2000, 12  # of its standard error, for a fault's message

# Our ends of all pipes. A forked bot closes them, or the others would never see their input end.
_our_ends: weakref.WeakSet[Any] = weakref.WeakSet()


@dataclass(frozen=True)
class Terms:
    """What a bot is called, and its seconds for an answer and to start."""

    name: str = "bot"
    time_limit: float = math.inf
    start_limit: float = math.inf


class _Child(Protocol):
    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


# Starts a child on these as its input, its output and its standard error.
_Start = Callable[[FileIO, FileIO, FileIO], _Child]


class Process:
    """Make one with `run` or `fork`. `lines` leads to its input and from its output."""

    def __init__(self, start: _Start, terms: Terms) -> None:
        self.terms, self._last_words = terms, b""
        self.ready_at = 0.0  # time before this was spent on starting
        with ExitStack() as ours, ExitStack() as theirs:
            its_input, self._input = _pipe(theirs, ours)
            output, its_output = _pipe(ours, theirs)
            self._errors, its_errors = _pipe(ours, theirs)
            _our_ends.update([self._input, output, self._errors])
            self._child = start(its_input, its_output, its_errors)
            ours.callback(_kill, self._child)
            theirs.close()
            keeper = start_keeper(self._child.pid)
            _our_ends.add(keeper.stdin)
            self._end = weakref.finalize(self, _end, os.getpid(), keeper, ours.pop_all())
        os.set_blocking(self._errors.fileno(), False)
        self.lines = Lines(output, self._input, self.wait)

    @classmethod
    def run(
        cls,
        words: Sequence[str],
        folder: Path,
        terms: Terms,
        environment: Mapping[str, str] | None = None,
        answers: bool = True,
    ) -> Self:
        """A program. Unless it `answers` on standard output, that joins its standard error."""

        def start(its_input: FileIO, output: FileIO, errors: FileIO) -> _Child:
            try:
                return subprocess.Popen(
                    words,
                    stdin=its_input,
                    stdout=output if answers else errors,
                    stderr=errors,
                    cwd=folder,
                    env={**os.environ, **(environment or {})},
                    start_new_session=True,
                )
            except OSError as error:
                raise Crash(f"{words[0]} cannot be started: {error.strerror}") from None

        return cls(start, terms)

    @classmethod
    def fork(cls, serve: Callable[[FileIO, FileIO], None], terms: Terms) -> Self:
        """A copy of this process that calls `serve(input, output)`. What it prints is kept."""

        def start(its_input: FileIO, output: FileIO, errors: FileIO) -> _Child:
            if pid := os.fork():
                return _Forked(pid)
            _live_apart(lambda: serve(its_input, output), errors)

        return cls(start, terms)

    def wait(self, events: dict[int, int], seconds: float) -> None:
        """A `Wait` for its `Lines`, which takes in its standard error and raises if it has died."""
        listening = {} if self._errors.closed else {self._errors.fileno(): select.POLLIN}
        ready = wait_for(events | listening, seconds)
        if not listening.keys().isdisjoint(ready):
            self._hear()
        # Its children may hold the pipes open. It may also have answered just before it died.
        if events.keys().isdisjoint(ready) and self._has_exited() and not wait_for(events, 0):
            raise Crash("it has ended")

    def await_start(self, connection: File | None = None) -> None:
        """Until it connects to a listening socket, or else reads or writes for the first time."""
        deadline = time.monotonic() + self.terms.start_limit
        events = {connection.fileno(): select.POLLIN} if connection else {}
        while not (wait_for(events, 0) if connection else self._has_begun()):
            if time.monotonic() > deadline:
                sign = "connected" if connection else "read its input"
                raise Timeout(f"it had not {sign} {self.terms.start_limit:g} s after its start")
            self.wait(events, _SHORT_WAIT)
            self.ready_at = time.monotonic()

    def _has_begun(self) -> bool:
        import fcntl
        import termios

        waiting = int.from_bytes(
            fcntl.ioctl(self._input, termios.FIONREAD, bytes(4)), sys.byteorder
        )
        return waiting < self.lines.bytes_sent or bool(self.lines.unread())

    @contextmanager
    def ended_by_fault(self) -> Iterator[None]:
        """A Fault in this block kills it, so that no late answer can come, and gains the cause."""
        try:
            yield
        except Fault as fault:
            cause = str(fault)
            if isinstance(fault, Crash) and self._exits_within(SECONDS_TO_EXIT):
                cause = _how_it_ended(self._child.wait())
            self.kill()
            if last := self._last_words.decode(errors="replace").splitlines()[-_LAST_LINES:]:
                cause += ". Its standard error ends:"
                cause += "".join(f"\n  {printable(line)}" for line in last)
            raise type(fault)(cause) from None
        except KeyboardInterrupt:
            self.kill()
            raise

    @property
    def is_ended(self) -> bool:
        return not self._end.alive

    def close(self) -> None:
        """Close its input, give it a moment to exit, and then kill whatever is left."""
        if self.is_ended:
            return
        try:
            with suppress(Crash):
                self.lines.flush(SECONDS_TO_EXIT)
            self._input.close()
            self._exits_within(SECONDS_TO_EXIT)
        finally:
            self.kill()

    def kill(self) -> None:
        try:
            self._hear()
        finally:
            self._end()

    def _has_exited(self) -> bool:
        return self._child.poll() is not None

    def _exits_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self._has_exited() and time.monotonic() < deadline:
            with suppress(Crash):
                self.wait({}, _SHORT_WAIT)
        return self._has_exited()

    def _hear(self) -> None:
        if self._errors.closed:
            return
        if said := self._errors.read(_PIPE_BYTES):
            self._last_words = (self._last_words + said)[-_LAST_BYTES:]
            keep_output(self.terms.name, said)
        elif said is not None:
            self._errors.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self.terms.name!r} is a running process, which cannot be copied")


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[FileIO, FileIO]:
    source, sink = os.pipe()
    return reader.enter_context(FileIO(source, "r")), writer.enter_context(FileIO(sink, "w"))


def _kill(child: _Child) -> None:
    kill_family(child.pid)
    child.wait()


def _end(owner: int, keeper: "subprocess.Popen[bytes]", ending: ExitStack) -> None:
    if os.getpid() == owner:  # a forked copy of us has no say
        ending.close()
        with keeper:
            keeper.kill()


def _how_it_ended(status: int) -> str:
    if status < 0:
        return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"it exited with status {status}"


class _Forked:
    """As much of a Popen as is needed."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self._status: int | None = None

    def poll(self) -> int | None:
        return self._reap(os.WNOHANG)

    def wait(self) -> int:
        return self._reap(0) or 0

    def _reap(self, options: int) -> int | None:
        if self._status is None:
            pid, status = os.waitpid(self.pid, options)
            self._status = os.waitstatus_to_exitcode(status) if pid else None
        return self._status


def _live_apart(work: Callable[[], None], errors: FileIO) -> NoReturn:
    """The life of a forked child, which must never return into its parent's code."""
    try:
        os.setsid()
        for end in list(_our_ends):
            end.close()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(errors.fileno(), 1)
        os.dup2(errors.fileno(), 2)
        with open(2, "w", buffering=1, errors="backslashreplace", closefd=False) as printed:
            sys.stdout = sys.stderr = printed
            work()
    finally:
        os._exit(0)
