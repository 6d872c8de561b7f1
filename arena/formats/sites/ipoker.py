"""Reading iPoker's XML: one <session> of <game>s in each file."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from xml.etree import ElementTree

from arena.formats.clock import milliseconds, on_clock
from arena.formats.draft import ALL_IN, UNSTATED, Draft, HandError, Refusal, excerpt
from arena.formats.money import currency_of, local_cents
from arena.formats.sections import check_length, sections
from arena.formats.site import ReadOptions, Site, matches
from arena.log.currencies import CHIPS
from arena_envs.cards.notation import CARD_NUMBERS, UNKNOWN
from arena_envs.engine import codes

IPOKER = "ipoker"

_KINDS = {
    "0": codes.FOLD,
    "1": codes.SMALL_BLIND,
    "2": codes.BIG_BLIND,
    "3": codes.CALL,
    "4": codes.CHECK,
    "5": codes.BET,
    "6": ALL_IN,
    "7": ALL_IN,
    "15": codes.ANTE,
    "23": codes.RAISE,
}
_SITTING_OUT = ("8", "9")
_STREETS = {"0": 0, "1": 0, "2": codes.FLOP, "3": codes.TURN, "4": codes.RIVER}
_POSITIONS = {"Flop": 0, "Turn": 3, "River": 4}
_RUNS = {"": 0, "board1": 0, "board2": 1, "board3": 2}
_CARDS = {name[1].upper() + name[0]: card for name, card in CARD_NUMBERS.items()}
_CARDS |= {name[0] + "10": card for name, card in _CARDS.items() if name[1] == "T"}
_CARDS["X"] = UNKNOWN
# The Italian and Russian clients translate "NL".
_GAME_TYPE = re.compile(
    r"Hold'?em (?:NL|No Limit|SL|БЛ)(?: +([^/]+)/([^/]+?))?(?: *[/(].*)?", re.IGNORECASE
)
_ANONYMOUS = re.compile(r"Player \d+")
_YEAR_FIRST = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)[ T](\d\d?):(\d\d)(?::(\d\d))?", re.A)
_DAY_FIRST = re.compile(r"(\d\d?)[-.](\w{1,3})[-.](\d{4}) (\d\d?):(\d\d)(?::(\d\d))?", re.A)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_NUMBERS = {name: str(number) for number, name in enumerate(_MONTHS.split(), 1)}
_starts = matches(r"<(?:game|session|root)[\s>]")


def read_ipoker(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    """The hands of one session, or of several joined."""
    general: dict[str, str] | HandError = HandError("cut off", "the <session> is missing")
    for line, text, has_start in sections(pieces, _starts):
        end = 0
        if text.startswith(("<session", "<root")):
            try:
                settings = _parse(text[text.find("<general") :], "</general>")
                general = {child.tag: " ".join((child.text or "").split()) for child in settings}
            except HandError as error:
                general = error
        elif has_start:
            end = text.find("</game>") + 1
            try:
                draft = _read_game(_parse(_closed(text), "</game>"), general, options.zone)
            except HandError as error:
                yield error.at(line)
            except KeyError as error:
                yield Refusal(line, "unreadable hand", f"{excerpt(*error.args)} is missing or new")
            else:
                draft.line = line
                yield draft
        if (has_start or line == 1) and (lost := text.find("</game>", end)) >= 0:
            yield Refusal(line + text.count("\n", 0, lost), "cut off", "its <game> is missing")


def _closed(game: str) -> str:
    """A file's last hand may be whole but for its closing tag. The check tells."""
    return game + "</game>" if game.rstrip().endswith("</round>") else game


def _parse(text: str, closing_tag: str) -> ElementTree.Element:
    """Parse one element alone.

    Damage then costs one hand and not the file, and no DOCTYPE is read, so no entity is expanded.
    """
    end = text.find(closing_tag)
    check_length(len(text) if end < 0 else end)
    if end < 0:
        raise HandError("cut off", f"{closing_tag} is missing")
    try:
        return ElementTree.fromstring(text[: end + len(closing_tag)])
    except ElementTree.ParseError as error:
        raise HandError("damaged XML", str(error).rpartition(": line")[0]) from None


def _read_game(
    game: ElementTree.Element, general: dict[str, str] | HandError, zone: tzinfo
) -> Draft:
    if isinstance(general, HandError):
        raise HandError(general.reason, general.detail)
    draft = _read_table(general)
    draft.hand_id = game.attrib["gamecode"]
    draft.time = _read_time(game.findtext("general/startdate", "").strip(), zone)
    actions = {action.get("player") for action in game.iter("action") if _is_move(action)}
    players = [player.attrib for player in game.iter("player") if player.get("name") in actions]
    for idle in game.iter("player"):
        if idle.get("name") not in actions and local_cents(idle.get("win") or "0"):
            raise HandError("money does not add up", f"{idle.get('name')} wins without playing")
    buttons = [player.attrib for player in game.iter("player") if player.get("dealer") == "1"]
    seats = draft.seat_players(
        [(_number(one["seat"]), one["name"], local_cents(one["chips"])) for one in players],
        _number(buttons[0]["seat"]) if buttons else 0,
    )
    for player in players:
        seat = seats[player["name"]]
        draft.results[seat] = local_cents(player.get("win") or "0")
        draft.staked[seat] = local_cents(player["bet"])
        draft.anonymous |= bool(_ANONYMOUS.fullmatch(player["name"])) << seat
    draft.owner = general["nickname"] if general.get("nickname") in seats else ""
    _read_rounds(draft, seats, game)
    _accept_plain_sums(draft)
    draft.uncalled_in_winnings = _is_before_uncalled_bets(general)
    if not draft.big_blind:
        posts = dict(zip(draft.entries[-2::-4], draft.entries[::-4], strict=True))
        draft.small_blind = posts.get(codes.SMALL_BLIND, 0)
        draft.big_blind = posts.get(codes.BIG_BLIND, 0)
    if draft.currency == CHIPS:
        draft.count_whole_chips()
    return draft


def _read_table(general: dict[str, str]) -> Draft:
    if any(tag.startswith("tournament") and text for tag, text in general.items()):
        raise HandError("tournament")
    game_type = _GAME_TYPE.fullmatch(general["gametype"][:100])
    if game_type is None:
        raise HandError("another game", excerpt(general["gametype"]))
    draft = Draft(IPOKER, table=general.get("tablename", ""))
    small, big = game_type[1] or general.get("smallblind"), game_type[2] or general.get("bigblind")
    if small and big:
        draft.small_blind, draft.big_blind = local_cents(small), local_cents(big)
    code = general.get("tablecurrency") or currency_of(big or "")
    code = general.get("currency", CHIPS) if code == CHIPS else code
    draft.currency = code if general.get("mode", "real") == "real" else CHIPS
    draft.table_size = _number(general.get("tablesize") or "0")
    return draft


def _is_before_uncalled_bets(general: dict[str, str]) -> bool:
    """Clients before version 20 count an uncalled bet into `win`, unless they say otherwise."""
    if stated := general.get("uncalled_bet_enabled"):
        return stated.lower() != "true"
    version = general.get("client_version", "").partition(".")[0]
    return not version.isdecimal() or _number(version) < 20


def _accept_plain_sums(draft: Draft) -> None:
    """From 2017 to 2019 `bet` adds up the actions as written, though a raise's is a total."""
    sums = [0] * len(draft.names)
    for seat, amount in zip(draft.entries[::4], draft.entries[3::4], strict=True):
        sums[seat] += amount
    for seat, kind in zip(draft.entries[::4], draft.entries[2::4], strict=True):
        if kind == codes.RAISE and draft.staked[seat] == sums[seat]:
            draft.staked[seat] = UNSTATED


def _is_move(action: ElementTree.Element) -> bool:
    return action.get("type") not in _SITTING_OUT


def _read_rounds(draft: Draft, seats: dict[str, int], game: ElementTree.Element) -> None:
    entries: list[tuple[tuple[int, int, int], tuple[int, int, int, int]]] = []
    folded = left = 0
    for betting_round in sorted(game.iter("round"), key=lambda one: one.get("no", "")):
        street = _STREETS[betting_round.attrib["no"]]
        for element in betting_round:
            fields = element.attrib
            if element.tag == "action" and _is_move(element):
                seat, kind = seats[fields["player"]], _KINDS[fields["type"]]
                order = street, _number(fields.get("no", "0")), len(entries)
                entries.append((order, (seat, street, kind, local_cents(fields["sum"]))))
                folded |= (kind == codes.FOLD) << seat
            elif element.tag == "action" and fields.get("player") in seats:
                left |= 1 << seats[fields["player"]]
            elif element.tag == "cards":
                cards = [_CARDS[name] for name in (element.text or "").upper().split()]
                if fields["type"] != "Pocket":
                    run, position = _RUNS[fields.get("board", "")], _POSITIONS[fields["type"]]
                    draft.deal_board(run, position, cards)
                elif fields["player"] in seats:
                    draft.reveal(seats[fields["player"]], cards)
    # Some clients write a round's actions out of order.
    _add_entries(draft, [entry for _, entry in sorted(entries)])
    if left:
        played = {seat for _, (seat, _, kind, _) in entries if kind != codes.ANTE}
        draft.sitting_out = left & ~sum(1 << seat for seat in played)
        folded |= draft.sitting_out
    if len(seats) - folded.bit_count() > 1:
        known = sum(1 << seat for seat in seats.values() if draft.cards[2 * seat + 1] != UNKNOWN)
        draft.shown = known & ~folded


def _add_entries(draft: Draft, entries: list[tuple[int, int, int, int]]) -> None:
    """A blind after the big one is a returning player's. What exceeds a big blind is dead."""
    big_blind = 0
    for seat, street, kind, amount in entries:
        if big_blind and kind in (codes.SMALL_BLIND, codes.BIG_BLIND):
            live = min(amount, max(big_blind, draft.big_blind))
            if amount > live:
                draft.entries += (seat, street, codes.DEAD_BLIND, amount - live)
            kind, amount = codes.POSTED_BLIND, live
        elif kind == codes.BIG_BLIND:
            big_blind = amount
        draft.entries += (seat, street, kind, amount)


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise HandError("unreadable hand", f"{excerpt(text)} is not a number")
    return int(text)


def _read_time(text: str, zone: tzinfo) -> int:
    if match := _YEAR_FIRST.fullmatch(text):
        return milliseconds(on_clock(match.groups("0"), zone))
    if match := _DAY_FIRST.fullmatch(text):
        day, month, year, *clock = match.groups("0")
        if (month := _MONTH_NUMBERS.get(month.lower(), month)).isdecimal():
            return milliseconds(on_clock((year, month, day, *clock), zone))
    raise HandError("unreadable time", excerpt(text))


SITE = Site(
    name="iPoker",
    marks=matches(r"<session[\s>]|<game gamecode"),
    read=read_ipoker,
    suffixes=(".xml",),
    sources=(IPOKER,),
    unique_ids=True,
    loose_raises=True,
    reopens_freely=True,
)
