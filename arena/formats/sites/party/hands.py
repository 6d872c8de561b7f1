"""Reading the hands of PartyPoker and 888.

A line that starts with a player's name and a colon is PartyPoker's chat. 888 writes none.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import takewhile

from arena.formats.draft import ALL_IN, FINISHING_STACKS, Draft, HandError, Refusal, excerpt
from arena.formats.money import currency_of, local_cents
from arena.formats.site import ReadOptions
from arena.formats.sites import _moves
from arena.formats.sites._moves import Move, Seat, add_moves, dealt_in, hand_lines
from arena.formats.sites.party.header import PARTYPOKER, Header, hand_starts, read_header
from arena.formats.sites.party.lines import BALANCE, MONEY, RAKE, read_line
from arena.formats.sites.party.newcomers import seat_newcomers
from arena.formats.text_hands import pass_over, read_hands
from arena.log.schema import UNKNOWN_STACK
from arena_envs.engine import codes

_SEAT = re.compile(rf"[Ss]eat ?(\d\d?): (.+?) \( *({MONEY}) *\)")
_JOINS = re.compile(r"(.+) has joined the table\.?")
_RUN_TOGETHER = re.compile(r" is sitting out(?=\w)")  # the Mac program leaves out a line end
_ANONYMOUS = re.compile(r"Player(?:\d|10)")
_DEAL = "** Dealing down cards **"
_BLINDS_IN_A_BUY_IN = 100
_NO_CONTEST = (codes.SMALL_BLIND, codes.FOLD)


def read_party(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    read_hand = functools.partial(_read_hand, zone=options.zone)
    return read_hands(pieces, hand_starts, read_hand, _moves.LANDMARK)


def _read_hand(text: str, zone: tzinfo) -> Draft:
    lines = hand_lines(_RUN_TOGETHER.sub(" is sitting out\n", text))
    above = list(takewhile(lambda line: not _SEAT.fullmatch(line), lines))
    header = read_header(above, zone)
    draft = header.draft
    written = list(filter(None, takewhile(bool, map(_SEAT.fullmatch, lines[len(above) :]))))
    if not written:
        raise HandError("cut off", "it lists no seat that can be read")
    listed = [(int(seat[1]), seat[2], local_cents(seat[3])) for seat in written]
    play = header.remarks + lines[len(above) + len(listed) :]
    joined = {match[1] for line in play if "joined" in line and (match := _JOINS.fullmatch(line))}
    names = joined | {name for _, name, _ in listed}
    moves = _read_play(play, names, has_chat=draft.site == PARTYPOKER)
    _check_ending(moves, has_code=written[0][3][-1].isalpha())
    moves = _under_listed_names(_with_true_posts(moves, draft.site), names)
    seats = _seat_players(header, listed, joined, moves)
    draft.currency = draft.currency or _currency(written[0][3])
    _find_blinds(draft, seats, moves, header.buy_in)
    add_moves(draft, seats, (move for move in moves if move.kind not in (RAKE, BALANCE)))
    if draft.site == PARTYPOKER:
        _read_results(draft, moves)
        hidden = [name for name in seats if name != draft.owner and _ANONYMOUS.fullmatch(name)]
        draft.anonymous = sum(1 << seats[name] for name in hidden)
    return draft


def _read_play(lines: list[str], names: set[str], has_chat: bool) -> list[Move]:
    moves: list[Move] = []
    deal = None  # how many moves come before it
    for line in lines:
        if has_chat and line.partition(":")[0] in names:
            continue
        if line == _DEAL:
            deal = len(moves) if deal is None else deal
        elif (said := read_line(line)) is not None:
            moves += said
        elif _moves.OPENING.match(line):
            break
        else:
            pass_over(line, names)
    if deal is None:  # 888 does not mark it for those who only watch
        opening = takewhile(lambda move: move.is_post or move.kind == codes.FOLD, moves)
        deal = max((i + 1 for i, move in enumerate(opening) if move.is_post), default=0)
    return _before_the_deal(moves[:deal]) + moves[deal:]


def _before_the_deal(moves: list[Move]) -> list[Move]:
    """A fold declines to post, and takes its player out of the hand. An all-in is a blind."""
    posts: list[Move] = []
    for move in moves:
        if move.kind == ALL_IN:
            has_small = any(post.kind == codes.SMALL_BLIND for post in posts)
            posts.append(move._replace(kind=codes.BIG_BLIND if has_small else codes.SMALL_BLIND))
        elif move.kind != codes.FOLD or move.name in dealt_in(posts):
            posts.append(move)
    return posts


def _check_ending(moves: list[Move], has_code: bool) -> None:
    """Nothing marks the end of a hand but its payments."""
    paid = [move for move in moves if move.kind in (_moves.WINS, BALANCE)]
    if not paid:
        raise HandError("cut off", "nobody is paid")
    if has_code and paid[-1].kind == _moves.WINS and paid[-1].line.rstrip(".")[-1].isdigit():
        raise HandError("cut off", f"it ends in {excerpt(paid[-1].line)}")
    if not any(move.kind >= 0 and move.kind not in _NO_CONTEST for move in moves):
        raise HandError("cancelled", "nobody posts the big blind")


def _with_true_posts(moves: list[Move], site: str) -> list[Move]:
    """On PartyPoker a second small blind is live."""
    small_blinds = [i for i, move in enumerate(moves) if move.kind == codes.SMALL_BLIND]
    for i in small_blinds[1:] if site == PARTYPOKER else ():
        moves[i] = moves[i]._replace(kind=codes.POSTED_BLIND)
    return moves


def _under_listed_names(moves: list[Move], names: set[str]) -> list[Move]:
    """An anonymous heads-up table may hide a player's name only until the cards are dealt."""
    if len(names) != 2:
        return moves
    deciding = {move.name for move in moves if move.is_decision}
    strangers, silent = deciding - names, names - deciding
    if len(strangers) != 1 or len(silent) != 1 or dealt_in(moves) != names | strangers:
        return moves
    (listed,) = silent
    return [move._replace(name=listed) if move.name in strangers else move for move in moves]


def _seat_players(
    header: Header, listed: list[Seat], joined: set[str], moves: list[Move]
) -> dict[str, int]:
    draft, playing = header.draft, dealt_in(moves)
    seats = [seat for seat in listed if seat[1] in playing]
    if newcomers := (joined & playing) - {name for _, name, stack in seats if stack}:
        seats = seat_newcomers(seats, newcomers, moves, header.button, draft.table_size)
        draft.unknown_stack = any(stack == UNKNOWN_STACK for _, _, stack in seats)
    if unseated := playing - {name for _, name, _ in seats}:
        raise HandError("impossible table", f"{min(unseated)} has no seat")
    return draft.seat_players(seats, header.button)


def _currency(amount: str) -> str:
    sign = re.sub(r"[\d.,'\s]", "", amount)
    return sign[-3:] if sign[-3:].isalpha() and len(sign) >= 3 else currency_of(sign)


def _find_blinds(draft: Draft, seats: dict[str, int], moves: list[Move], buy_in: int) -> None:
    """The posts tell them best: 888 heads a table of $0.10/$0.25 with $0.12/$0.25."""
    whole: dict[int, int] = {}
    for move in moves:
        if move.is_post and move.amount < draft.stacks[seats[move.name]]:
            whole.setdefault(move.kind, move.amount)
    usual_big_blind = draft.big_blind or buy_in // _BLINDS_IN_A_BUY_IN
    draft.big_blind = draft.big_blind or whole.get(codes.BIG_BLIND, usual_big_blind)
    usual_small_blind = draft.small_blind or draft.big_blind // 2
    draft.small_blind = whole.get(codes.SMALL_BLIND, usual_small_blind)


def _read_results(draft: Draft, moves: list[Move]) -> None:
    """An exported hand of PartyPoker's ends in balances, and any other in what is won."""
    draft.rake = next((move.amount for move in moves if move.kind == RAKE), draft.rake)
    balances = {move.name: move.amount for move in moves if move.kind == BALANCE}
    if not balances:
        draft.uncalled_in_winnings = True
    elif missing := set(draft.names) - balances.keys():
        raise HandError("cut off", f"its summary has no balance for {min(missing)}")
    else:
        draft.results = [balances[name] for name in draft.names]
        draft.results_are = FINISHING_STACKS
