"""Reading Winamax text.

There is no chat, so every line is the dealer's, and one with an amount in it must be understood.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from itertools import dropwhile, takewhile
from operator import attrgetter

from arena.formats.clock import find_zone, milliseconds, on_clock
from arena.formats.draft import DAMAGE, UNSTATED, Draft, HandError, Refusal, excerpt, read_cards
from arena.formats.money import currency_of, local_cents
from arena.formats.site import ReadOptions, Site, matches
from arena.formats.sites import _moves
from arena.formats.sites._moves import Move, Seat, add_moves, dealt_in, hand_lines
from arena.formats.text_hands import pass_over, read_hands
from arena.log.currencies import CHIPS
from arena_envs.engine import codes

WINAMAX = "winamax"

_hand_starts = matches(r"Winamax Poker - (?:Tournament|[^\n]{1,100} - HandId)")
_HEADER = re.compile(
    r"Winamax Poker - (.+) - HandId: #([\w-]+) - (.+) \((?:[^/]+/)?([^/]+)/([^/]+)\) - "
    r"(\d{4})/(\d\d?)/(\d\d?) (\d\d?):(\d\d):(\d\d) ?(\S*)",
    re.A,
)
_TABLE = re.compile(r"Table:? '(.*)' (\d\d?)-max(?: \((.*)\))? Seat #(\d\d?) is the button", re.A)
_SEAT = re.compile(r"Seat (\d\d?): (.+) \(([^()]*)\)", re.A)
_PROMOTION = re.compile(r"(?:Escape|Hold-up|Splash|Drop) to Pot: total (.+)", re.I)
_STREET = re.compile(r"\*\*\* (FLOP|TURN|RIVER) \*\*\*.*\[([^\]]*)\]")
_DEALT = re.compile(r"Dealt to (.+) \[([^\]]*)\]")
_SHOWS = re.compile(r"(.+) shows \[([^\]]*)\](?: \(.*\))?")
_MONEY = r"[^\w\s]?\d[\d.,]*\s?[^\w\s]?"
_COLLECTS = re.compile(rf"(.+) collected ({_MONEY}) from (?:main |side )?pot(?: \d+)?")
_ACTION = re.compile(
    rf"(.+) (?:(folds|checks)|(calls|bets|raises|posts [a-z ]+) (?:{_MONEY} to )?({_MONEY}))"
    r"(?: and is all-in| out of position)*"
)
_TOTAL = re.compile(r"Total pot ([^|]+) \| (?:Rake ([^|]+)|No rake)")
# What the summary says of a seat has been said before.
_RESTATED = re.compile(rf"Seat \d\d?: .+ (?:won {_MONEY}|and lost)(?: with .*)?|Board: \[.*\]")
_ANONYMOUS = re.compile(r"Incognito ?\d+")

_SUMMARY, _OUT_OF_POSITION = "*** SUMMARY ***", " out of position"
_FAST_FOLD = ("go fast", "hold-up", "escape")
_KINDS = {
    "folds": codes.FOLD,
    "checks": codes.CHECK,
    "calls": codes.CALL,
    "bets": codes.BET,
    "raises": codes.RAISE,
    "posts ante": codes.ANTE,
    "posts small blind": codes.SMALL_BLIND,
    "posts big blind": codes.BIG_BLIND,
    "posts straddle": codes.STRADDLE,
    "posts dead blind": codes.DEAD_BLIND,
}


def read_winamax(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    read_hand = functools.partial(_read_hand, zone=options.zone)
    return read_hands(pieces, _hand_starts, read_hand, _moves.LANDMARK)


def _read_hand(text: str, zone: tzinfo) -> Draft:
    header, *lines = hand_lines(text)
    draft = _read_header(header, zone)
    if _SUMMARY not in lines:
        raise HandError("cut off", "it has no summary")
    button, end = _read_table(draft, lines[0]), lines.index(_SUMMARY)
    listed: list[Seat] = []
    moves: list[Move] = []
    for line in lines[1:end]:
        if not moves and (seat := _SEAT.fullmatch(line)):
            listed.append((int(seat[1]), seat[2], local_cents(seat[3] or "0")))
        elif move := _read_move(line):
            moves.append(move)
        elif promotion := _PROMOTION.fullmatch(line):
            draft.promotion += local_cents(promotion[1])
        else:
            pass_over(line, [name for _, name, _ in listed])
    playing = dealt_in(moves)
    seats = draft.seat_players([seat for seat in listed if seat[1] in playing], button)
    add_moves(draft, seats, _by_the_rules(moves, draft.big_blind))
    _read_summary(draft, lines[end + 1 :], [name for _, name, _ in listed])
    for name, seat_index in seats.items():
        draft.anonymous |= bool(name != draft.owner and _ANONYMOUS.fullmatch(name)) << seat_index
    return draft


def _read_header(line: str, zone: tzinfo) -> Draft:
    if line.startswith("Winamax Poker - Tournament"):
        raise HandError("tournament")
    match = _HEADER.fullmatch(line)
    if match is None:
        raise HandError("unreadable line", excerpt(line))
    kind, hand_id, game, small_blind, big_blind, *clock, zone_name = match.groups()
    if game.lower() != "holdem no limit":
        raise HandError("another game", excerpt(game))
    draft = Draft(WINAMAX, hand_id, fast_fold=kind.lower().startswith(_FAST_FOLD))
    draft.small_blind, draft.big_blind = local_cents(small_blind), local_cents(big_blind)
    # Old files are not UTF-8, and the site has no other sign than the euro's to lose.
    draft.currency = currency_of(big_blind.replace(DAMAGE, "€"))
    draft.unknown_zone = "" if find_zone(zone_name) else zone_name
    draft.time = milliseconds(on_clock(tuple(clock), find_zone(zone_name) or zone))
    return draft


def _read_table(draft: Draft, line: str) -> int:
    """Returns the button's seat number."""
    match = _TABLE.fullmatch(line)
    if match is None:
        raise HandError("unreadable line", excerpt(line))
    draft.table, draft.table_size = match[1], int(match[2])
    if match[3] == "play money":
        draft.currency = CHIPS
    return int(match[4])


@functools.lru_cache(1 << 14)
def _read_move(line: str) -> Move | None:
    if (match := _ACTION.fullmatch(line)) and (verb := match[2] or match[3]) in _KINDS:
        return Move(line, match[1], _KINDS[verb], local_cents(match[4] or "0"))
    if match := _COLLECTS.fullmatch(line):
        return Move(line, match[1], _moves.WINS, local_cents(match[2]))
    for pattern, kind in (_STREET, _moves.BOARD), (_DEALT, _moves.DEALT), (_SHOWS, _moves.SHOWS):
        if match := pattern.fullmatch(line):
            name = match[1].lower() if kind == _moves.BOARD else match[1]
            return Move(line, name, kind, cards=tuple(read_cards(match[2])))
    return None


def _posts_in_order(posts: list[Move], big_blind: int) -> list[Move]:
    """The blinds, and then what is paid out of position.

    The two lines of a returning player may share the sum in any way. One big blind of it is live.
    """
    late = [post for post in posts if _OUT_OF_POSITION in post.line]
    ordered = [post for post in posts if _OUT_OF_POSITION not in post.line]
    ordered.sort(key=attrgetter("kind"))
    for name, last in {post.name: post for post in late}.items():
        own = [post for post in late if post.name == name]
        paid = sum(post.amount for post in own)
        live = min(paid, big_blind) if any(post.kind == codes.BIG_BLIND for post in own) else 0
        parts = {codes.DEAD_BLIND: paid - live, codes.POSTED_BLIND: live}
        ordered += [Move(last.line, name, kind, amount) for kind, amount in parts.items() if amount]
    return ordered


def _by_the_rules(moves: list[Move], big_blind: int) -> Iterator[Move]:
    """The site counts a dead blind into its poster's raises before the flop."""
    posts = _posts_in_order(list(takewhile(attrgetter("is_post"), moves)), big_blind)
    yield from posts
    dead = {post.name: post.amount for post in posts if post.kind == codes.DEAD_BLIND}
    for move in dropwhile(attrgetter("is_post"), moves):
        if move.kind == _moves.BOARD:
            dead.clear()
        if move.kind == codes.RAISE and move.name in dead:
            yield move._replace(amount=move.amount - dead[move.name])
        else:
            yield move


def _read_summary(draft: Draft, lines: list[str], names: list[str]) -> None:
    for line in takewhile(lambda line: not _moves.OPENING.match(line), lines):
        if total := _TOTAL.fullmatch(line):
            # The total is what was collected: after the rake, and with the uncalled bet.
            draft.rake = local_cents(total[2] or "0")
            draft.total_pot = local_cents(total[1])
        elif not _RESTATED.fullmatch(line):
            pass_over(line, names)
    if draft.rake == UNSTATED:
        raise HandError("cut off", "its summary has no total pot")


SITE = Site(
    name="Winamax",
    marks=_hand_starts,
    read=read_winamax,
    suffixes=(".txt",),
    sources=(WINAMAX,),
    unique_ids=True,
    loose_raises=True,
)
