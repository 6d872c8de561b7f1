"""Reading Ignition's hands."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, tzinfo

from arena.formats.clock import milliseconds, on_clock
from arena.formats.draft import ALL_IN, Draft, HandError, Refusal, excerpt, read_cards
from arena.formats.money import cents, currency_of
from arena.formats.sections import LONGEST_LINE
from arena.formats.site import ReadOptions, matches
from arena.formats.sites.ignition import lines as ignition_lines
from arena.formats.sites.ignition.lines import PLAYER, Move, read_line
from arena.formats.text_hands import lines_of, read_hands
from arena_envs.engine import codes

IGNITION = "ignition"

hand_starts = matches(r"(?:Ignition|Bovada|Bodog)[\w. ]{0,10} Hand #\w")
_HEADER = re.compile(
    r"[^#]*#(\w+):? (?:(?:TBL|Zone Poker ID)#(\S+) )?(.*) - "
    r"(\d{4})-(\d\d?)-(\d\d?) (\d\d?):(\d\d):(\d\d)( UTC)?",
    re.A,
)
_NO_LIMIT_HOLDEM = re.compile(r"HOLDEM(?:ZonePoker)?(?: 1 on 1)? No Limit(?: \[MVS\])?")
_STAKES = re.compile(r"(?:Stakes:|RING -|ZONE -) (\$?[\d,.]*\d)-(\$?[\d,.]*\d)", re.A)
_SEAT = re.compile(rf"Seat (\d\d?): {PLAYER} \((\S+) in chips\)", re.A)
_BUTTON = re.compile(r"Set dealer[^\[\n]*\[(\d\d?)\]", re.A)
_STREET = re.compile(r"\*\*\* (FLOP|TURN|RIVER) \*\*\*.*\[([^\]]*)\]")
_TOTAL = re.compile(r"Total Pot ?\(([^\s()]+)\)(?: \| Rake ?\(([^\s()]+)\))?")

_OWNER = "Hero"
_SMALL_BLIND, _BIG_BLIND, _DEALER = "Small Blind", "Big Blind", "Dealer"
_HOLE_CARDS, _SUMMARY = "*** HOLE CARDS ***", "*** SUMMARY ***"
_STREETS = {"FLOP": codes.FLOP, "TURN": codes.TURN, "RIVER": codes.RIVER}
_TABLE_SIZES = (2, 6, 9)

Blinds = tuple[int, int]


def read_ignition(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    last_blinds: dict[str, Blinds] = {}

    def read_hand(text: str) -> Draft:
        play, summary_line, summary = text.partition(_SUMMARY)
        header, *lines = _lines(play + summary_line)
        draft = _read_header(header, options.zone)
        # Most headers have no stakes, and a hand may lack a whole blind to tell them by.
        blinds = last_blinds.get(draft.table) or _stated_blinds(options.path.name) or (0, 0)
        _read_hand(draft, lines, blinds)
        _read_summary(draft, summary[:LONGEST_LINE])
        last_blinds[draft.table] = (draft.small_blind, draft.big_blind)
        return draft

    return read_hands(pieces, hand_starts, read_hand, re.escape(_HOLE_CARDS))


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in lines_of(text)]


def _read_header(line: str, zone: tzinfo) -> Draft:
    if "Tournament #" in line:
        raise HandError("tournament")
    match = _HEADER.fullmatch(line)
    if match is None:
        raise HandError("unreadable line", excerpt(line))
    hand_id, table, game, *clock, in_utc = match.groups("")
    if not _NO_LIMIT_HOLDEM.fullmatch(game):
        raise HandError("another game", excerpt(game))
    draft = Draft(IGNITION, hand_id, fast_fold="Zone" in line)
    draft.table = f"Zone {table}" if draft.fast_fold else table
    draft.time = milliseconds(on_clock(tuple(clock), UTC if in_utc else zone))
    return draft


def _stated_blinds(text: str) -> Blinds | None:
    match = _STAKES.search(text)
    return (cents(match[1]), cents(match[2])) if match else None


def _read_hand(draft: Draft, lines: list[str], usual_blinds: Blinds) -> None:
    if _SUMMARY not in lines:
        raise HandError("cut off", "it has no summary")
    listed, play = [], []
    for line in lines:
        if seat := _SEAT.fullmatch(line):
            listed.append(seat)
        else:
            play.append(read_line(line))
    dealt_in = {move.position for move in play if isinstance(move, Move)}
    seats = _seat_players(draft, listed, dealt_in, _BUTTON.search("\n".join(lines)))
    draft.small_blind, draft.big_blind = _stated_blinds(lines[0]) or usual_blinds
    _read_play(draft, seats, play)
    if not draft.big_blind:
        raise HandError("unknown stakes", "nobody posts a whole big blind")


def _seat_players(
    draft: Draft, listed: list[re.Match[str]], dealt_in: set[str], button: re.Match[str] | None
) -> dict[str, int]:
    """Seat those who are dealt in, and return the index of each position."""
    numbers = {seat[2]: int(seat[1]) for seat in listed}
    if missing := dealt_in - numbers.keys():
        raise HandError("impossible table", f"{min(missing)} has no seat")
    playing = [seat for seat in listed if seat[2] in dealt_in]
    # A button on an empty seat may go unstated. It is somewhere before the first blind.
    first = _SMALL_BLIND if _SMALL_BLIND in dealt_in and len(playing) > 2 else _BIG_BLIND
    seats = draft.seat_players(
        [(int(seat[1]), seat[2], cents(seat[4])) for seat in playing],
        int(button[1]) if button else numbers.get(first, 0) - 1,
    )
    draft.currency = currency_of(playing[0][4])
    highest = max(numbers.values())
    draft.table_size = next((size for size in _TABLE_SIZES if size >= highest), highest)
    owners = [seats[seat[2]] for seat in playing if seat[3]]
    if len(owners) > 1:
        raise HandError("impossible table", "[ME] comes twice")
    if owners:
        draft.names[owners[0]] = draft.owner = _OWNER
    draft.anonymous = sum(1 << seat for seat in seats.values() if seat not in owners)
    return seats


def _read_play(draft: Draft, seats: dict[str, int], play: list[Move | str]) -> None:
    street, is_dealt = codes.PREFLOP, False
    for move in play:
        if isinstance(move, Move):
            if move.kind == ALL_IN and not is_dealt:
                move = move._replace(kind=_blind_of(move.position, len(seats)))
            _add_move(draft, seats[move.position], street, move)
        elif move == _HOLE_CARDS:
            is_dealt = True
        elif match := _STREET.match(move):
            street = _STREETS[match[1]]
            draft.deal_board(0, codes.BOARD_SIZES[street - 1], read_cards(match[2]))


def _blind_of(position: str, players: int) -> int:
    """A post that takes a player's last chip is written as a plain all-in."""
    if position == _BIG_BLIND:
        return codes.BIG_BLIND
    if position == _SMALL_BLIND or (position == _DEALER and players == 2):
        return codes.SMALL_BLIND
    return codes.POSTED_BLIND


def _add_move(draft: Draft, seat: int, street: int, move: Move) -> None:
    _, kind, amount, cards = move
    draft.reveal(seat, read_cards(cards))
    if kind == codes.SMALL_BLIND and amount < draft.stacks[seat]:
        draft.small_blind = amount
    if kind == codes.BIG_BLIND and amount < draft.stacks[seat]:
        draft.big_blind = amount
    match kind:
        case ignition_lines.HOLDS:
            pass
        case ignition_lines.SHOWS:
            draft.shown |= 1 << seat
        case ignition_lines.FOLDS_SHOWING:
            draft.shown |= 1 << seat
            draft.entries += (seat, street, codes.FOLD, 0)
        case ignition_lines.BOTH_BLINDS:
            draft.post_both_blinds(seat, street, amount)
        case ignition_lines.TAKES_BACK:
            draft.uncalled = max(draft.uncalled, 0) + amount
        case ignition_lines.WINS:
            draft.results[seat] += amount
        case _:
            draft.entries += (seat, street, kind, amount)


def _read_summary(draft: Draft, summary: str) -> None:
    """Zone Poker's is often empty, and only old ones state the rake."""
    first = next(iter(_lines(summary)), "")
    if total := _TOTAL.fullmatch(first):
        draft.total_pot = cents(total[1])
        if total[2]:
            draft.rake = cents(total[2])
    elif first.startswith("Total"):
        raise HandError("unreadable line", excerpt(first))
