"""The course of a PokerStars hand: seats, posts, cards, bets and payments."""

from typing import Any

from arena.formats.draft import Draft, HandError
from arena.formats.sites.stars import lines
from arena.formats.sites.stars.lines import BOARD, COLLECTS, SEAT, SITS_OUT, Meaning
from arena.formats.text_hands import pass_over
from arena_envs.cards.notation import UNKNOWN
from arena_envs.engine import codes

_Seat = tuple[int, str, int]  # number, name and stack

_MOST_POSTS = 4 * codes.MAX_SEATS
_MOVES = (lines.BOTH_BLINDS, lines.STRADDLES_TO, lines.FOLDS_SHOWING, lines.SHOWS)


def read_play(draft: Draft, button: int, said: list[Meaning]) -> dict[str, int]:
    """Returns each player's seat."""
    listed, away = [], [name for kind, name, _, _ in said if kind == SITS_OUT]
    for kind, name, value, _ in said:
        if kind != SEAT:
            break
        listed.append(value)
        if name:
            away.append(name)
    seats = draft.seat_players(_dealt_in(listed, away, said) if away else listed, button)
    entries, street = draft.entries, codes.PREFLOP
    cashed_out = []
    for kind, name, value, line in said[len(listed) :]:
        if kind >= 0 and name in seats:
            entries += (seats[name], street, kind, value)
        elif kind == BOARD:
            street, run, place, cards = value
            draft.deal_board(run, place, cards)
        elif kind == SITS_OUT:
            pass
        elif name not in seats:
            _add_remark(draft, kind, value, line)
        elif kind == COLLECTS:
            draft.results[seats[name]] += value
        elif kind == lines.TAKES_BACK:
            draft.uncalled = max(draft.uncalled, 0) + value
        elif kind == lines.CASHES_OUT:
            cashed_out.append((name, value))
        else:
            _add_other_move(draft, seats[name], street, kind, value)
    for name, amount in cashed_out:
        # PokerStars buys the player's whole claim on the pot.
        if draft.results[seats[name]] or draft.cash_outs[seats[name]]:
            raise HandError("money does not add up", f"{name} cashes out, and is paid again")
        draft.cash_outs[seats[name]] = amount
    return seats


def _dealt_in(listed: list[_Seat], away: list[str | None], said: list[Meaning]) -> list[_Seat]:
    """Someone who is said to be away may play the hand all the same."""
    return [seat for seat in listed if seat[1] not in away or _takes_part(seat[1], said)]


def _takes_part(player: str, said: list[Meaning]) -> bool:
    return any(kind >= 0 or kind in _MOVES for kind, name, _, _ in said if name == player)


def _add_remark(draft: Draft, kind: int, value: Any, line: str) -> None:
    """A line that is about none of the players."""
    if kind == lines.PROMOTION:
        draft.promotion += value
    elif kind == lines.FAULTY:
        raise value
    else:
        pass_over(line, draft.names)


def _add_other_move(draft: Draft, seat: int, street: int, kind: int, value: Any) -> None:
    match kind:
        case lines.DEALT:
            # A history that shows everyone's cards is nobody's own.
            if max(value, default=UNKNOWN) != UNKNOWN:
                draft.owner = draft.names[seat] if max(draft.cards) == UNKNOWN else ""
            draft.reveal(seat, value)
        case lines.SHOWS | lines.FOLDS_SHOWING:
            draft.reveal(seat, value)
            draft.shown |= (len(value) == 2 and UNKNOWN not in value) << seat
            if kind == lines.FOLDS_SHOWING:
                draft.act(seat, street, codes.FOLD)
        case lines.BOTH_BLINDS:
            draft.post_both_blinds(seat, street, value)
        case lines.STRADDLES_TO:
            draft.act(seat, street, codes.STRADDLE, max(value - _live_posts(draft, seat), 0))
        case lines.SIDE_PAYMENT:
            draft.cash_outs[seat] += value
        case lines.BET_AND_MUCK_FOLDS:
            # A bettor who was only called has no turn left, and gives up the showdown.
            if _last_raiser(draft) != seat:
                draft.act(seat, street, codes.FOLD)


def _live_posts(draft: Draft, seat: int) -> int:
    """GGPoker states a straddle as a total, which includes the seat's blind or last straddle."""
    entries = draft.entries
    return sum(
        entries[at + 3]
        for at in range(0, min(len(entries), 4 * _MOST_POSTS), 4)
        if entries[at] == seat and codes.SMALL_BLIND <= entries[at + 2] <= codes.POSTED_BLIND
    )


def _last_raiser(draft: Draft) -> int:
    last_round = draft.entries[-4 * codes.MAX_SEATS :]
    moves = zip(last_round[-4::-4], last_round[-2::-4], strict=True)
    return next((seat for seat, kind in moves if kind in (codes.BET, codes.RAISE)), codes.NOBODY)
