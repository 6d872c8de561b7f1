"""Reading one hand from its rows. Every live amount is the player's total for the street."""

from dataclasses import dataclass, field
from datetime import tzinfo

from arena.formats.check.refusals import MONEY
from arena.formats.clock import iso_time
from arena.formats.draft import BET_OR_RAISE, CALL_TO, Draft, HandError, excerpt
from arena.formats.money import cents
from arena.formats.sites.pokernow import wording
from arena.formats.sites.pokernow.rows import Row, cards_in
from arena.formats.text_hands import pass_over
from arena.log.currencies import CHIPS
from arena.log.notes import Note
from arena_envs.engine import codes

POKERNOW = "pokernow"

_TABLE_SIZE = 10
_STREETS = {"flop": codes.FLOP, "turn": codes.TURN, "river": codes.RIVER}


@dataclass
class Game:
    """What the rest of the log says about a hand."""

    table: str
    zone: tzinfo
    names: dict[str, str]  # by id
    owner: str
    has_fee: bool  # the host has had one taken, for which there is no row
    blinds: dict[int, str] = field(default_factory=dict)  # the last amount of each kind of post


def read_hand(rows: list[Row], game: Game) -> Draft:
    draft = _read_frame(rows, game)
    stacks = next((row for row in rows if wording.STACKS.fullmatch(row.words)), None)
    if stacks is None:
        raise HandError("cut off", "it lists no stacks")
    seated = _read_seats(stacks, game.names)
    play = _Play(draft, game, draft.seat_players(seated, _button(rows, seated, game.names)))
    for row in rows[1:]:
        if row is not stacks:
            play.read(row)
    play.finish()
    if "." not in stacks.words:
        draft.count_whole_chips()
    return draft


def _read_frame(rows: list[Row], game: Game) -> Draft:
    start = wording.START.fullmatch(rows[0].words)
    if start is None:
        raise HandError("cut off", "the hand's first line is missing or damaged")
    number, hand_id, variant = start.groups()
    if not wording.NO_LIMIT_HOLDEM.fullmatch(variant):
        raise HandError("another game", excerpt(variant.removeprefix("(").removesuffix(")")))
    if not any(row.words == f"-- ending hand #{number} --" for row in rows):
        raise HandError("cut off", f"hand #{number} has no end")
    time = iso_time(rows[0].at, game.zone)
    return Draft(
        POKERNOW,
        # Older logs only count each game's hands from 1.
        hand_id or f"{time // 1000}-{number}",
        line=rows[0].line,
        table=game.table,
        table_size=_TABLE_SIZE,
        time=time,
        currency=CHIPS,
        small_blind=cents(game.blinds.get(codes.SMALL_BLIND, "0")),
        big_blind=cents(game.blinds.get(codes.BIG_BLIND, "0")),
    )


def _read_seats(row: Row, names: dict[str, str]) -> list[tuple[int, str, int]]:
    seats = wording.SEAT.findall(row.words)
    if not len(seats) == len(row.players) == row.words.count("|") + 1:
        raise HandError("unreadable line", excerpt(row.entry))
    return [
        (int(number or place), names[player.id], cents(stack))
        for place, ((number, stack), player) in enumerate(zip(seats, row.players, strict=True), 1)
    ]


def _button(rows: list[Row], seated: list[tuple[int, str, int]], names: dict[str, str]) -> int:
    """The dealer's seat. A dead button is just before whoever is first after the flop."""
    numbers = {name: number for number, name, _ in seated}

    def seats_in(rows: list[Row]) -> list[int]:
        found = (names.get(player.id) for row in rows for player in row.players)
        return [numbers[name] for name in found if name in numbers]

    if dealer := seats_in(rows[:1]):
        return dealer[0]
    small, big = (
        seats_in([row for row in rows if row.words.startswith(f"@ posts a {size} blind")])
        for size in ("small", "big")
    )
    if blinds := (big if len(seated) == 2 else small + big):
        return blinds[0] - 1
    # A bomb pot has no blinds, but everyone is in.
    acts = [r for r in rows if wording.PASS.fullmatch(r.words) or wording.WAGER.fullmatch(r.words)]
    return next(iter(seats_in(acts)), 1) - 1


class _Play:
    """Adds a hand's rows to its draft, one after another."""

    def __init__(self, draft: Draft, game: Game, seats: dict[str, int]) -> None:
        self._draft, self._game, self._seats = draft, game, seats
        self._street = codes.PREFLOP
        self._has_bet = True
        self._posted = [0] * len(seats)  # live
        self._bounties = [0] * len(seats)  # received

    def read(self, row: Row) -> None:
        if self._read_betting(row) or self._read_cards(row) or self._read_payment(row):
            return
        if wording.STACKS.fullmatch(row.words):
            raise HandError("unreadable line", f"a second list of stacks, on line {row.line}")
        if not wording.ASIDE.fullmatch(row.words):
            try:
                pass_over(row.words)
            except HandError as error:
                raise HandError(error.reason, excerpt(row.entry)) from None

    def finish(self) -> None:
        draft = self._draft
        if not draft.big_blind:
            raise HandError("unknown stakes", "nobody has yet posted a whole big blind")
        draft.pass_preflop_of_bomb_pot()
        if not self._game.has_fee:
            draft.rake = 0

    def _seat(self, row: Row, which: int = 0) -> int:
        if len(row.players) <= which:
            raise HandError("unreadable line", excerpt(row.entry))
        player = row.players[which]
        seat = self._seats.get(self._game.names.get(player.id, ""))
        if seat is None:
            raise HandError("impossible table", f"{excerpt(player.nickname)} has no seat")
        return seat

    def _read_betting(self, row: Row) -> bool:
        draft = self._draft
        if match := wording.PASS.fullmatch(row.words):
            kind = codes.FOLD if match[1] == "folds" else codes.CHECK
            draft.act(self._seat(row), self._street, kind)
        elif match := wording.WAGER.fullmatch(row.words):
            # The first logs have `calls with` for a street's first bet too.
            is_call = match[1] == "calls" and (self._has_bet or match[2] != " with")
            kind = CALL_TO if is_call else BET_OR_RAISE
            draft.act(self._seat(row), self._street, kind, cents(match[3]))
            self._has_bet = True
        elif match := wording.POST.fullmatch(row.words):
            self._post(row, wording.POSTS[match[1]], cents(match[2]))
        elif match := wording.BOMB_POT.fullmatch(row.words):
            self._post(row, codes.ANTE, cents(match[1]))
        return match is not None

    def _post(self, row: Row, kind: int, amount: int) -> None:
        draft, seat = self._draft, self._seat(row)
        if kind in (codes.SMALL_BLIND, codes.BIG_BLIND):
            name = "small_blind" if kind == codes.SMALL_BLIND else "big_blind"
            is_short = row.words.endswith("all in") and amount < getattr(draft, name)
            if not is_short:
                setattr(draft, name, amount)
        if kind not in (codes.ANTE, codes.DEAD_BLIND):
            amount = max(amount - self._posted[seat], 0)
            self._posted[seat] += amount
        draft.act(seat, self._street, kind, amount)

    def _read_cards(self, row: Row) -> bool:
        draft = self._draft
        if match := wording.STREET.fullmatch(row.words):
            street, second = _STREETS[match[1].lower()], match[2]
            draft.deal_board(int(bool(second)), codes.BOARD_SIZES[street - 1], cards_in(match[3]))
            if not second:
                self._street, self._has_bet = street, False
            elif second == "board" and street == codes.FLOP:
                draft.notes += (Note.DOUBLE_BOARD,)
        elif match := wording.SHOW.fullmatch(row.words):
            draft.show(self._seat(row), cards_in(match[1]))
        elif (match := wording.OWN_CARDS.fullmatch(row.words)) and self._game.owner:
            draft.owner = self._game.owner
            draft.reveal(self._seats[draft.owner], cards_in(match[1]))
        return match is not None

    def _read_payment(self, row: Row) -> bool:
        draft = self._draft
        if match := wording.WIN.fullmatch(row.words):
            draft.results[self._seat(row)] += cents(match[1])
            if match[2]:
                draft.show(self._seat(row), cards_in(match[2]))
        elif match := wording.UNCALLED.fullmatch(row.words):
            draft.uncalled = max(draft.uncalled, 0) + cents(match[1])
        elif match := wording.BOUNTY.fullmatch(row.words):
            draft.cash_outs[self._seat(row)] -= cents(match[1])
            draft.cash_outs[self._seat(row, 1)] += cents(match[1])
            self._bounties[self._seat(row, 1)] += cents(match[1])
        elif match := wording.BOUNTY_SUM.fullmatch(row.words):
            received = self._bounties[self._seat(row)]
            if cents(match[1]) != received:
                raise HandError(MONEY, f"the payments do not come to {excerpt(row.entry)}")
        return match is not None
