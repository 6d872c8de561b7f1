"""The lines of protocol 2.0.0. Nothing here knows the rules."""

import re
import socket
from typing import NamedTuple

from arena_envs.cards.notation import format_cards, parse_cards
from arena_envs.engine.codes import BOARD_SIZES
from arena_envs.errors import InputError

VERSION = "VERSION:2.0.0"
LINE_END = "\r\n"
FOLD, CALL, RAISE = "fcr"

_CARDS = r"(?:[2-9TJQKA][cdhs])*"
_MATCH_STATE = re.compile(
    rf"MATCHSTATE:(\d):(\d{{1,19}}):((?:[fc/]|r\d{{1,19}})*):({_CARDS}(?:\|{_CARDS})+)"
    rf"((?:/{_CARDS}){{0,3}})",
    re.A,
)
_MOVE = re.compile(r"([fc])|r(-?\d{1,19})", re.A)
_STATE_FIELDS = 5
# The real dealer also takes capitals, `k` for a check and `b` for a bet.
_OTHER_LETTERS = str.maketrans("FCKkRBb", "fcccrrr")


class Move(NamedTuple):
    kind: str
    total: int = 0  # of a raise: all that the player has then put in, over the whole hand

    def __str__(self) -> str:
        return f"{RAISE}{self.total}" if self.kind == RAISE else self.kind


class MatchState(NamedTuple):
    """A hand so far, as the player at `position` sees it."""

    position: int
    hand: int
    betting: str
    holes: tuple[tuple[int, ...], ...]  # by position; empty where hidden
    board: tuple[int, ...]

    def __str__(self) -> str:
        streets = [
            self.board[BOARD_SIZES[street] : BOARD_SIZES[street + 1]]
            for street in range(self.betting.count("/"))
        ]
        cards = "/".join(["|".join(map(format_cards, self.holes)), *map(format_cards, streets)])
        return f"MATCHSTATE:{self.position}:{self.hand}:{self.betting}:{cards}"


def is_comment(line: str) -> bool:
    return line.startswith(("#", ";"))


def read_state(line: str) -> MatchState:
    match = _MATCH_STATE.fullmatch(line.strip())
    if match is None:
        raise InputError("it is not MATCHSTATE:position:hand:betting:cards")
    position, hand, betting, holes, board = match.groups()
    parse_cards(re.sub("[|/]", "", holes + board))  # none may come twice
    state = MatchState(
        int(position),
        int(hand),
        betting,
        tuple(tuple(parse_cards(hole)) for hole in holes.split("|")),
        tuple(parse_cards(board.replace("/", ""))),
    )
    if any(len(hole) not in (0, 2) for hole in state.holes):
        raise InputError("a player of hold'em has two cards")
    if state.position >= len(state.holes) or not state.holes[state.position]:
        raise InputError(f"it has no cards for position {state.position}")
    street = betting.count("/")
    if street != board.count("/") or len(state.board) != BOARD_SIZES[street]:
        raise InputError("its board does not match its streets")
    return state


def read_moves(betting: str) -> list[Move]:
    return [_move(match) for match in _MOVE.finditer(betting)]


def answer(state: MatchState, move: Move) -> str:
    return f"{state}:{move}"


def read_answer(line: str) -> tuple[str, Move | None]:
    """The state that a line answers, and its move if that can be read."""
    fields = line.strip().split(":", _STATE_FIELDS)
    match = _MOVE.match("".join(fields[_STATE_FIELDS:]).translate(_OTHER_LETTERS))
    return ":".join(fields[:_STATE_FIELDS]), _move(match) if match else None


def _move(match: re.Match[str]) -> Move:
    return Move(match[1]) if match[1] else Move(RAISE, int(match[2]))


def send_at_once(connection: socket.socket) -> None:
    """Otherwise TCP holds short lines back, and each decision waits tens of milliseconds."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
