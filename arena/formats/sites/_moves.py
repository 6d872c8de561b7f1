"""A hand's lines as moves, for sites where only the moves tell who was dealt in."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from arena.formats.draft import Draft, HandError, excerpt
from arena.formats.text_hands import lines_of
from arena_envs.engine import codes

# What a line can say beyond the kinds of a draft's entries.
BOTH_BLINDS, BOARD, DEALT, HOLDS, SHOWS, WINS, CASHES_OUT = range(-7, 0)

# Every hand has this line, and so have most other sites'.
LANDMARK = r"^[ \t]*(?:Table.*)?Seat #?\d+ is the button"
# What stands above it. It trails the hand before if its own start is damaged or another site's.
OPENING = re.compile(r"#Game No|Game #\w+ starts|\*\*\*.* Game |.+-.+\d:\d\d:\d\d")

_MOST_LINES = 2 * codes.MAX_ACTIONS
_STREETS = {"flop": codes.FLOP, "turn": codes.TURN, "river": codes.RIVER}

Seat = tuple[int, str, int]  # its number, and the player's name and stack


class Move(NamedTuple):
    line: str
    name: str  # the player's, or for BOARD the street's
    kind: int
    amount: int = 0
    cards: tuple[int, ...] = ()

    @property
    def is_post(self) -> bool:
        return self.kind == BOTH_BLINDS or codes.ANTE <= self.kind <= codes.DEAD_BLIND

    @property
    def is_decision(self) -> bool:
        return self.kind >= 0 and not self.is_post


def hand_lines(text: str) -> list[str]:
    """Pasted hands have no-break spaces, and old files end in zero bytes."""
    lines = lines_of(text.replace("\xa0", " ").replace("\0", "\n"))
    if len(lines) > _MOST_LINES:
        raise HandError("too large", f"a hand of more than {_MOST_LINES:,} lines")
    return lines


def dealt_in(moves: Iterable[Move]) -> set[str]:
    """Those who sit out or wait for the blinds are listed like the rest, but never move."""
    return {move.name for move in moves if move.is_post or move.is_decision}


def add_moves(draft: Draft, seats: dict[str, int], moves: Iterable[Move]) -> None:
    street = codes.PREFLOP
    for move in moves:
        if move.kind == BOARD:
            street = _STREETS[move.name]
            _deal(draft, street, list(move.cards))
        elif move.name in seats:
            _add_move(draft, seats[move.name], street, move)
        else:
            raise HandError("impossible table", f"the player has no seat: {excerpt(move.line)}")


def _deal(draft: Draft, street: int, cards: list[int]) -> None:
    """A street that comes again belongs to the next run of the board."""
    position = codes.BOARD_SIZES[street - 1]
    earlier = [board for board in draft.boards if len(board) > position]
    if any(card in board for board in earlier for card in cards):
        raise HandError("impossible cards", "a street is dealt twice")
    draft.deal_board(len(earlier), position, cards)


def _add_move(draft: Draft, seat: int, street: int, move: Move) -> None:
    if move.kind == WINS:
        draft.results[seat] += move.amount
    elif move.kind == CASHES_OUT:
        draft.cash_outs[seat] += move.amount
    elif move.kind == BOTH_BLINDS:
        draft.post_both_blinds(seat, street, move.amount)
        draft.wording += (move.line, move.line)
    elif move.kind >= 0:
        draft.act(seat, street, move.kind, move.amount)
        draft.wording.append(move.line)
    else:
        if move.kind == DEALT:
            # A history that shows everyone's cards is nobody's own.
            draft.owner = move.name if max(draft.cards) < 0 else ""
        draft.reveal(seat, list(move.cards))
        draft.shown |= (move.kind == SHOWS and len(move.cards) == 2) << seat
