"""Reading PokerStars text, and GGPoker's dialect of it.

A line counts as an action only if it starts with a seated player's exact name and the rest is
exactly an action. Chat ends in a quotation mark, so it can never be one.
"""

import functools
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from arena.formats.draft import Draft, HandError, Refusal, excerpt, read_cards
from arena.formats.escapes import unescape
from arena.formats.money import cents
from arena.formats.sections import LONGEST_LINE, check_length, sections
from arena.formats.site import ReadOptions
from arena.formats.sites.stars.header import GGPOKER, hand_starts, read_header, read_origin
from arena.log.currencies import CHIPS
from arena_envs.engine import codes

_SEAT = re.compile(r"Seat (\d\d?): (.+) \((\S+) in chips(?:, [^()]*)?\)(.*)", re.A)
_ALL_IN = r"(?: and is all-in| and has reached the \S+ cap)?"
_WAGER = re.compile(rf"(calls|bets|raises|posts [a-z &]+?|straddle) (?:\S+ to )?(\S+){_ALL_IN}")
_CARDS = re.compile(r"(folds|shows|mucks) \[([^\]]*)\](?: \(.*\))?")
_CASH_OUT = re.compile(r"(Receives Cashout|Pays Cashout Risk) \((\S+)\)")
_STREET = re.compile(r"\*\*\* (FIRST |SECOND |THIRD )?(FLOP|TURN|RIVER) \*\*\*.*\[([^\]]*)\]")
_PAID = re.compile(
    r"(.+) (?:collected (\S+) from (?:main |side )?pot(?:[- ]\d+)?"
    r"|cashed out the hand for (\S+)(?: \| Cash Out Fee \S+)?)"
)
_UNCALLED = re.compile(r"Uncalled bet \((\S+)\) returned to (.+)")
_DEALT = re.compile(r"Dealt to (.+) \[([^\]]*)\]")
_PROMOTION = re.compile(r"Cash Drop to Pot ?: total (\S+)")
_TOTAL = re.compile(r"\s*Total pot (\S+)[^|\n]*\| Rake (\S+)(.*)")
_FEE = re.compile(r"\| ([A-Za-z ]+) (\S+)")
_MUCKED = re.compile(r"Seat (\d\d?): .* (?:mucked|showed) \[(\w\w(?: \w\w)*)\](?: and .*)?", re.A)
_SUMMARY = re.compile(r"\n\*\*\* SUMMARY \*\*\*[ \t]*(?:\n|$)")
_INDENT = re.compile(r"\n[ \t]+")

# What a line can say beyond the engine's kinds of action.
_NOTHING, _BOTH_BLINDS, _STRADDLES_TO, _SHOWS, _FOLDS_SHOWING, _CASHES_OUT = range(-6, 0)
_WAGERS = {
    "calls": codes.CALL,
    "bets": codes.BET,
    "raises": codes.RAISE,
    "straddle": _STRADDLES_TO,
    "posts straddle": codes.STRADDLE,
    "posts the ante": codes.ANTE,
    "posts small blind": codes.SMALL_BLIND,
    "posts big blind": codes.BIG_BLIND,
    "posts missed blind": codes.DEAD_BLIND,
    "posts dead blind": codes.DEAD_BLIND,
    "posts small & big blinds": _BOTH_BLINDS,
}
_RUNS = {None: 0, "FIRST ": 0, "SECOND ": 1, "THIRD ": 2}
_STREETS = {"FLOP": codes.FLOP, "TURN": codes.TURN, "RIVER": codes.RIVER}
_SITS_OUT = (": is sitting out", ": sits out")
_MOST_POSTS = 4 * codes.MAX_SEATS
_LONGEST_SUMMARY = 3 * codes.MAX_SEATS * LONGEST_LINE


def read_stars(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    zone = options.zone
    for line, text, is_hand in sections(pieces, hand_starts):
        rest = 0
        if is_hand:
            text = text.rstrip("\ufeff")  # where two files were joined
            summary = _SUMMARY.search(text)
            if summary is None:  # the site's e-mails indent every line
                text = _INDENT.sub("\n", text)
                summary = _SUMMARY.search(text)
            rest = summary.start() if summary else len(text)
            try:
                check_length(rest)
                draft = _read_hand(text[:rest], text[summary.end() :] if summary else "", zone)
            except HandError as error:
                yield error.at(line)
            else:
                draft.line = line
                yield draft
        counted = 0
        while (rest := text.find("\n*** HOLE CARDS ***", rest) + 1) > 0:
            line += text.count("\n", counted, rest)
            counted = rest
            yield Refusal(line, "cut off", "the hand's first line is missing or damaged")


def _read_hand(play: str, summary: str, zone: tzinfo) -> Draft:
    lines = [line for line in map(str.strip, play.split("\n")) if 0 < len(line) < LONGEST_LINE]
    lines += ["", ""]
    draft, button = read_header(lines[0], lines[1], zone)
    if "Hand cancelled" in lines:
        raise HandError("cancelled")
    if not summary:
        raise HandError("cut off", "it has no summary")
    seats, at = _read_seats(lines, some_sit_out=" out" in play)
    _read_play(draft, draft.seat_players(seats, button), iter(lines[at:-2]))
    _read_summary(draft, summary[:_LONGEST_SUMMARY])
    if "\\u" in play:
        _restore_names(draft)
    if draft.site == GGPOKER:
        draft.owner = "Hero" if "Hero" in draft.names else draft.owner
        draft.anonymous = sum(1 << i for i, name in enumerate(draft.names) if name != draft.owner)
    read_origin(draft, summary[:_LONGEST_SUMMARY])
    if draft.currency == CHIPS:
        draft.count_whole_chips()
    return draft


def _restore_names(draft: Draft) -> None:
    draft.names = [unescape(name) for name in draft.names]
    draft.owner = unescape(draft.owner)
    draft.table = unescape(draft.table)
    if len(set(draft.names)) < len(draft.names):
        raise HandError("impossible table", "a name comes twice")


def _read_seats(lines: list[str], some_sit_out: bool) -> tuple[list[tuple[int, str, int]], int]:
    """The number, name and stack of those dealt in, and the index of the line after them."""
    seats, at = [], 2
    sitting_out = []
    if some_sit_out:
        sitting_out = [line.rpartition(": ")[0] for line in lines if line.endswith(_SITS_OUT)]
    while at < 4 * codes.MAX_SEATS and (seat := _read_seat(lines[at])):
        number, name, stack, note = seat
        at += 1
        if not (note or name in sitting_out) or _takes_part(name, lines):
            seats.append((number, name, stack))
    if lines[at].startswith("Seat ") and "in chips" in lines[at] and lines[at][-1] != '"':
        raise HandError("unreadable line", excerpt(lines[at]))
    return seats, at


# At a ring table most stacks do not change from one hand to the next.
@functools.lru_cache(256)
def _read_seat(line: str) -> tuple[int, str, int, str] | None:
    match = _SEAT.match(line)
    return (int(match[1]), match[2], cents(match[3]), match[4]) if match else None


def _takes_part(name: str, lines: list[str]) -> bool:
    prefix = name + ": "
    return any(
        _read_action(line[len(prefix) :])[0] != _NOTHING
        for line in lines
        if line.startswith(prefix)
    )


@functools.lru_cache(1 << 15)
def _read_action(text: str) -> tuple[int, int, list[int]]:
    """The kind, amount and cards in what follows a player's name."""
    if text in ("folds", "checks"):
        return codes.FOLD if text == "folds" else codes.CHECK, 0, []
    if (match := _WAGER.fullmatch(text)) and match[1] in _WAGERS and text[-1] != '"':
        return _WAGERS[match[1]], cents(match[2]), []
    if match := _CARDS.fullmatch(text):
        return _FOLDS_SHOWING if match[1] == "folds" else _SHOWS, 0, read_cards(match[2])
    if match := _CASH_OUT.fullmatch(text):
        return _CASHES_OUT, cents(match[2]) * (-1 if match[1][0] == "P" else 1), []
    return _NOTHING, 0, []


def _read_play(draft: Draft, seats: dict[str, int], lines: Iterator[str]) -> None:
    entries, street = draft.entries, codes.PREFLOP
    for line in lines:
        name, _, action = line.rpartition(": ")
        seat = seats.get(name)
        if seat is not None:
            kind, amount, cards = _read_action(action)
            if kind >= 0:
                entries += (seat, street, kind, amount)
            elif kind == _CASHES_OUT:
                draft.cash_outs[seat] += amount
            elif kind == _BOTH_BLINDS:
                draft.post_both_blinds(seat, street, amount)
            elif kind == _STRADDLES_TO:
                added = max(amount - _live_posts(entries, seat), 0)
                entries += (seat, street, codes.STRADDLE, added)
            elif kind != _NOTHING:
                draft.reveal(seat, cards)
                draft.shown |= (len(cards) == 2) << seat
                if kind == _FOLDS_SHOWING:
                    entries += (seat, street, codes.FOLD, 0)
            if kind != _NOTHING:
                continue
        if line[-1] == '"':
            continue
        if line[0] == "*" and (match := _STREET.match(line)):
            street = _STREETS[match[2]]
            draft.deal_board(_RUNS[match[1]], codes.BOARD_SIZES[street - 1], read_cards(match[3]))
        elif not _read_remark(draft, seats, line) and seat is None and ' said, "' in line:
            # Chat that runs over several lines ends at its closing quotation mark.
            next((line for line in lines if line[-1] == '"'), None)


def _live_posts(entries: list[int], seat: int) -> int:
    """GGPoker states a straddle as a total, which includes the seat's blind or last straddle."""
    return sum(
        entries[at + 3]
        for at in range(0, min(len(entries), 4 * _MOST_POSTS), 4)
        if entries[at] == seat and codes.SMALL_BLIND <= entries[at + 2] <= codes.POSTED_BLIND
    )


def _read_remark(draft: Draft, seats: dict[str, int], line: str) -> bool:
    """Take in a line of the dealer's. False if it says nothing about money or cards."""
    if (" from " in line or " cashed " in line) and (match := _PAID.fullmatch(line)):
        if match[1] not in seats:
            return False
        if match[2]:
            draft.results[seats[match[1]]] += cents(match[2])
        else:
            draft.cash_outs[seats[match[1]]] += cents(match[3])
    elif (match := _UNCALLED.match(line)) and match[2] in seats:
        draft.uncalled = max(draft.uncalled, 0) + cents(match[1])
    elif line[-1] == "]" and (match := _DEALT.fullmatch(line)) and match[1] in seats:
        # A history that shows everyone's cards is nobody's own.
        draft.owner = match[1] if max(draft.cards) < 0 else ""
        draft.reveal(seats[match[1]], read_cards(match[2]))
    elif match := _PROMOTION.fullmatch(line):
        draft.promotion += cents(match[1])
    else:
        return False
    return True


def _read_summary(draft: Draft, summary: str) -> None:
    total = _TOTAL.match(summary, 0, LONGEST_LINE)
    if total is None:
        raise HandError("cut off", "its summary has no total pot")
    draft.total_pot, draft.rake = cents(total[1]), cents(total[2])
    fees = {name: cents(amount) for name, amount in _FEE.findall(total[3])}
    draft.fees = sum(fees.values())
    # GGPoker lists a tax even where it is taken from the winner's account and not from the pot.
    if "Tax" in fees and sum(draft.results) + draft.rake + draft.fees > draft.total_pot:
        draft.fees -= fees["Tax"]
    if " mucked [" in summary or " showed [" in summary:
        for line in summary.partition("\n*** ")[0].split("\n"):
            match = "ed [" in line and _MUCKED.fullmatch(line[:LONGEST_LINE].strip())
            if match and int(match[1]) in draft.numbers:
                draft.reveal(draft.numbers.index(int(match[1])), read_cards(match[2]))
