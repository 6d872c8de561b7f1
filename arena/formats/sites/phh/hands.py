"""Reading PHH hands.

Fields that start with `_` are the format's room for extensions. Ours carry what it has no place
for, such as rake and second boards; export/phh_writer.py writes them.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime, time, tzinfo
from decimal import Decimal
from typing import Any

from arena.formats import draft as drafts
from arena.formats.clock import find_zone, milliseconds
from arena.formats.draft import Draft, HandError, Refusal, excerpt, read_cards
from arena.formats.money import currency_of
from arena.formats.sections import check_length, sections
from arena.formats.site import ReadOptions
from arena.formats.sites.ipoker import IPOKER
from arena.formats.sites.phh.fields import Fields
from arena.log.currencies import CHIPS
from arena_envs.cards.notation import UNKNOWN
from arena_envs.engine import codes

PHH = "phh"

# A line such as `[1]` is no heading inside a long string, or as an item of an array.
_START = re.compile(
    r"""
    ^[ \t\ufeff]* (?:
        \[ (?!_) (?P<name>[\w"'\ -]{1,100}) \] [ \t]* (?:\#.*)? $ (?!(?:\s|\#.*){0,400}+ [\],])
        | \w+ \ *=\ * (?P<quotes>"{3}|'{3}) (?s:.{0,20000}?) (?P=quotes)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_CONTENT = re.compile(r"^[ \t]*[\"']?\w+[\"']?[ \t]*=", re.MULTILINE)
_MAIL_HEADER = re.compile(r"\s*(?:[\w-]+: .*\n(?:[ \t]+\S.*\n)*)+")
_SITES = {"ipoker network": IPOKER}
_POSTS = {codes.KINDS[kind]: kind for kind in range(codes.ANTE, len(codes.KINDS))}


def read_phh(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    """The hands in a text. The path gives an id to those that have none of their own."""
    path = options.path.absolute()
    # A file's name need not be valid text.
    stem, folder = (
        name[:90].encode(errors="replace").decode() for name in (path.stem, path.parent.name)
    )
    for line, text, has_start in sections(pieces, _starts):
        heading = _START.match(text) if has_start else None
        first_key = None if heading or line > 1 else _first_key(text)
        if not heading and not first_key:
            continue
        try:
            check_length(len(text))
            start = heading.end() if heading else first_key.start() if first_key else 0
            fields = Fields(_load(text[start:], line + text.count("\n", 0, start)))
            draft = _read_hand(fields, options.zone)
        except HandError as error:
            yield error.at(line)
            continue
        if not draft.hand_id:
            draft.hand_id = f"{stem}/{heading['name'] if heading else 1}"
        elif draft.site == PHH and heading is None and "/" not in draft.hand_id:
            # Sets of single files count from 1 again in each folder.
            draft.hand_id = f"{folder}/{draft.hand_id}"
        draft.line = line
        draft.second_reading = _with_dead_posts(draft) or _with_whole_blind_called(draft)
        yield draft


def _with_dead_posts(draft: Draft) -> Draft | None:
    """PHH cannot say that a late post is dead, as a small blind, or one beside a big blind, is."""
    if codes.POSTED_BLIND not in draft.entries[2::4]:
        return None
    other = replace(draft, entries=[], wording=[])
    for at in range(0, len(draft.entries), 4):
        seat, street, kind, amount = draft.entries[at : at + 4]
        if kind != codes.POSTED_BLIND:
            other.act(seat, street, kind, amount)
        elif amount < draft.big_blind:
            other.act(seat, street, codes.DEAD_BLIND, amount)
        else:
            other.post_both_blinds(seat, street, amount)
    return other


def _with_whole_blind_called(draft: Draft) -> Draft | None:
    """Nor can it say that a big blind which is all-in for less is called in full."""
    kinds, amounts = draft.entries[2::4], draft.entries[3::4]
    if codes.BIG_BLIND not in kinds or amounts[kinds.index(codes.BIG_BLIND)] >= draft.big_blind:
        return None
    if drafts.CHECK_OR_CALL not in kinds:
        return None
    entries, at = draft.entries.copy(), 4 * kinds.index(drafts.CHECK_OR_CALL)
    entries[at + 2 : at + 4] = drafts.CALL_TO, min(draft.big_blind, draft.stacks[entries[at]])
    return replace(draft, entries=entries)


def _first_key(text: str) -> re.Match[str] | None:
    """Above it may stand an e-mail's header, with lines such as ` charset=utf-8`."""
    header = _MAIL_HEADER.match(text)
    return _CONTENT.search(text, header.end() if header else 0)


def _starts(text: str) -> Iterator[int]:
    return (match.start() for match in _START.finditer(text) if match["name"])


def _load(text: str, line: int) -> dict[str, Any]:
    # tomllib's time grows with the square of the dots in a key.
    if text.count(".") > 2500:
        raise HandError("too large", "more than 2,500 decimal points")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        cause = re.sub(r"(?<=at line )\d+", lambda at: str(int(at[0]) + line - 1), str(error))
        raise HandError("damaged TOML", cause[:200]) from None


def _read_hand(fields: Fields, zone: tzinfo) -> Draft:
    if fields.text("variant") != "NT":
        raise HandError("another game", f"variant {excerpt(fields.text('variant'))}")
    venue = fields.text("venue", PHH).lower() or PHH
    draft = Draft(_SITES.get(venue, venue), fields.text("hand", ""), table=fields.text("table", ""))
    draft.currency = fields.text("currency", "") or currency_of(fields.text("currency_symbol", ""))
    actions = [(text, _words(text)) for text in fields.items("actions", str)]
    bets = [words[2] for _, words in actions if len(words) == 3 and words[1] == "cbr"]
    draft.decimals = fields.choose_unit(bets, at_least=0 if draft.currency == CHIPS else 2)
    _read_seats(draft, fields)
    _read_posts(draft, fields)
    draft.wording = [""] * (len(draft.entries) // 4)
    _read_actions(draft, fields, actions)
    _read_results(draft, fields)
    if "year" in fields.values:
        _read_time(draft, fields, zone)
    return draft


def _words(action: str) -> list[str]:
    return action.replace(" cc # uncallable raise to ", " cbr ").partition("#")[0].split()


def _read_seats(draft: Draft, fields: Fields) -> None:
    stacks = fields.amounts("starting_stacks")
    draft.unknown_stack = Decimal("inf") in fields.values["starting_stacks"]
    count = fields.seats = len(stacks)
    given = fields.per_seat("players", str)
    names = [name or f"p{seat + 1}" for seat, name in enumerate(given or [""] * count)]
    draft.seat_players(list(zip(range(count), names, stacks, strict=True)), count)
    numbers = fields.per_seat("seats", int)
    wraps = sum(numbers[i - 1] >= number for i, number in enumerate(numbers))
    usable = wraps == 1 and all(0 < number < 100 for number in numbers)
    draft.numbers = numbers if usable else list(range(1, count + 1))
    draft.table_size = fields.number("seat_count", 0)
    draft.owner = fields.text("_owner", "")
    draft.anonymous = sum(hide << i for i, hide in enumerate(fields.per_seat("_anonymous", bool)))
    draft.anonymous |= sum((not name) << i for i, name in enumerate(given))
    draft.fast_fold = fields.values.get("_fast_fold") is True
    draft.cap = fields.amount("_cap", 0)


def _read_posts(draft: Draft, fields: Fields) -> None:
    count = len(draft.names)
    antes, blinds = fields.amounts("antes"), fields.amounts("blinds_or_straddles", signed=True)
    order = [1, 0] if count == 2 else list(range(count))  # heads-up, the lists are reversed
    draft.min_bet = fields.amount("min_bet")
    small, big = (0, blinds[0]) if blinds[1] <= 0 < blinds[0] else (abs(blinds[0]), blinds[1])
    draft.small_blind = fields.amount("_small_blind", small)
    draft.big_blind = big if big > 0 else draft.min_bet
    # An ante that is not trimmed goes whole to the main pot, whoever can match it.
    trimmed = fields.values.get("ante_trimming_status") is True
    is_even = min(antes) == max(antes) < min(draft.stacks)
    ante = codes.ANTE if trimmed or is_even else codes.DEAD_BLIND
    most = sorted(antes)[-2 if trimmed else -1]
    posts = [(seat, ante, min(antes[order[seat]], most)) for seat in range(count)]
    for i, blind in enumerate(blinds):
        kind = codes.SMALL_BLIND if i == 0 and small else codes.STRADDLE
        kind = codes.BIG_BLIND if i <= 1 and kind == codes.STRADDLE else kind
        posts.append((order[i], codes.POSTED_BLIND if blind < 0 else kind, abs(blind)))
    if "_posts" in fields.values:
        draft.big_blind = draft.min_bet
        posts = [_read_post(fields, text) for text in fields.items("_posts", str)]
    left = draft.stacks.copy()
    for seat, kind, amount in posts:
        if paid := min(amount, left[seat]):
            draft.entries += (seat, codes.PREFLOP, kind, paid)
            left[seat] -= paid


def _read_post(fields: Fields, text: str) -> tuple[int, int, int]:
    player, _, rest = text.partition(" ")
    kind, _, amount = rest.rpartition(" ")
    if kind not in _POSTS:
        raise HandError("unreadable action", excerpt(text))
    return fields.seat(player), _POSTS[kind], fields.units("_posts", amount)


def _cards(text: str) -> list[int]:
    names = re.findall("..?", text.replace("10", "T"))
    return [UNKNOWN if "?" in name else read_cards(name)[0] for name in names]


def _read_actions(draft: Draft, fields: Fields, actions: list[tuple[str, list[str]]]) -> None:
    board: list[int] = []
    seen = 0  # how much of the board the last decision saw
    withheld = 0  # who showed `????`, when that was not just to put off showing
    for text, words in actions:
        kind, amount = None, 0
        match words:
            case [player, "f"]:
                kind = codes.FOLD
            case [player, "cc"]:
                kind = drafts.CHECK_OR_CALL
            case [player, "cbr", total]:
                kind, amount = drafts.BET_OR_RAISE, fields.units("actions", total)
            case ["d", "dh", player, cards]:
                draft.reveal(fields.seat(player), _cards(cards))
            case ["d", "db", cards]:
                board += _cards(cards)
            case [player, "sm", cards]:
                seat, shown = fields.seat(player), [] if cards == "-" else _cards(cards)
                draft.reveal(seat, shown)
                draft.shown |= (UNKNOWN not in shown and draft.cards[2 * seat + 1] >= 0) << seat
                is_known = draft.cards[2 * seat + 1] != UNKNOWN
                withheld |= (UNKNOWN in shown and (len(board) >= 5 or is_known)) << seat
            case [player, "sm"]:
                draft.mucked |= 1 << fields.seat(player)
            case [_, *_]:
                raise HandError("unreadable action", excerpt(text))
        if kind is not None:
            seen = min(len(board), 5)
            draft.entries += (fields.seat(player), max(seen - 2, 0), kind, amount)
            draft.wording.append(text)
    draft.mucked |= withheld & ~draft.shown
    draft.deal_board(0, 0, board[:5])
    for run, start in enumerate(range(5, len(board), max(5 - seen, 1)), 1):
        draft.deal_board(run, seen, board[start : start + max(5 - seen, 1)])
    for seat, is_shown in enumerate(fields.per_seat("_shown", bool)):
        draft.shown |= (is_shown and draft.cards[2 * seat + 1] != UNKNOWN) << seat
    for text in fields.items("_other_boards", str, []):
        draft.deal_board(len(draft.boards), 0, _cards(text))


def _read_results(draft: Draft, fields: Fields) -> None:
    draft.rake = fields.amount("_rake", drafts.UNSTATED)
    draft.fees, draft.promotion = fields.amount("_fees", 0), fields.amount("_promotion", 0)
    if "_cash_outs" in fields.values:
        draft.cash_outs = fields.amounts("_cash_outs", signed=True)
    if "finishing_stacks" in fields.values and not draft.unknown_stack:
        draft.results = fields.shares("finishing_stacks", before="starting_stacks")
        draft.results_are = drafts.FINISHING_STACKS
    elif "winnings" in fields.values and any(winnings := fields.shares("winnings")):
        draft.results = winnings
    else:
        draft.results_are = drafts.NO_RESULTS
    is_unstated = draft.results_are == drafts.NO_RESULTS and draft.rake == drafts.UNSTATED
    draft.unknown_rake = is_unstated or fields.values.get("_unknown_rake") is True


def _read_time(draft: Draft, fields: Fields, zone: tzinfo) -> None:
    names = [fields.text("time_zone", ""), fields.text("time_zone_abbreviation", "")]
    clock = next(filter(None, map(find_zone, filter(None, names))), None)
    draft.unknown_zone = "" if clock else names[0] or names[1]
    hour = fields.values.get("time", time())
    try:
        day = date(fields.number("year", 0), fields.number("month", 1), fields.number("day", 1))
        hour = time.fromisoformat(hour) if isinstance(hour, str) else hour
        draft.time = milliseconds(datetime.combine(day, hour, clock or zone))
    except (ValueError, TypeError, OverflowError) as error:
        raise HandError("unreadable time", excerpt(error)) from None
