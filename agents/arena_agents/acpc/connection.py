"""The dealer's end of the connection to one bot."""

import socket
import time
from contextlib import ExitStack, suppress

from arena_envs.acpc import protocol
from arena_envs.acpc.protocol import MatchState, Move
from arena_envs.agent.faults import Crash, Flood, Illegal, Timeout
from arena_envs.agent.outside.lines import Lines
from arena_envs.agent.outside.process import SECONDS_TO_EXIT, Terms
from arena_envs.agent.outside.program import Program

_LOOPBACK = "127.0.0.1"
_MOST_IGNORED = 10_000  # lines, while one answer is due
_QUOTED = 100  # characters of a wrong line


class Connection:
    """Starts the bot's `process`, and lets it in when there is first something to tell it."""

    def __init__(self, program: Program, terms: Terms, seed: int) -> None:
        with ExitStack() as on_failure:
            self._socket = on_failure.enter_context(socket.create_server((_LOOPBACK, 0)))
            port = self._socket.getsockname()[1]
            self.process = program.start(terms, seed, _LOOPBACK, str(port), answers=False)
            on_failure.pop_all()
        self._lines: Lines | None = None

    def send(self, states: list[MatchState]) -> None:
        lines = self._lines or self._accept()
        for state in states:
            lines.send(str(state), protocol.LINE_END)

    def answer_to(self, state: MatchState) -> tuple[Move | None, str]:
        """The move, if it can be read, and its line. Like the real dealer, it ignores others."""
        assert self._lines is not None
        limit, asked, ignored = self.process.terms.time_limit, str(state), ""
        deadline = time.monotonic() + limit
        for _ in range(_MOST_IGNORED):
            try:
                line = self._lines.receive(deadline - time.monotonic())
            except Timeout:
                raise Timeout(f"it gave no answer to {asked} in {limit:g} s{ignored}") from None
            answered, move = protocol.read_answer(line)
            if answered == asked:
                return move, line
            ignored = f"; its last line was {line[:_QUOTED]!r}"
        raise Flood(f"it wrote {_MOST_IGNORED:,} lines that do not answer {asked}{ignored}")

    def _accept(self) -> Lines:
        self.process.await_start(self._socket)
        with self._socket as listener:
            self._socket, _ = listener.accept()
        protocol.send_at_once(self._socket)
        self._lines = Lines(self._socket, self._socket, self.process.wait)
        version = self._lines.receive(self.process.terms.start_limit)
        if not version.startswith("VERSION:2."):
            raise Illegal(f"it began with {version[:_QUOTED]!r}, and not with {protocol.VERSION}")
        return self._lines

    def close(self) -> None:
        """Hanging up is how a bot learns that the match is over."""
        with self._socket:
            try:
                if self._lines is None:
                    self.process.kill()
                elif not self.process.is_ended:
                    with suppress(Crash, OSError):
                        self._lines.flush(SECONDS_TO_EXIT)
                        self._socket.shutdown(socket.SHUT_WR)
            finally:
                self.process.close()
