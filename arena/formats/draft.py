"""A hand as a file tells it, before the engine has checked it."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from arena.log.notes import Note
from arena_envs.cards.notation import CARD_NUMBERS, UNKNOWN
from arena_envs.engine import codes
from arena_envs.engine.codes import DEAD_BLIND, MAX_ACTIONS, MAX_CHIPS, MAX_SEATS, POSTED_BLIND

UNSTATED = -1
MAX_BOARDS = 3
MAX_NAME = 1000
# Stacks that carry over outgrow MAX_CHIPS. A table of these still adds up in 64 bits.
MAX_STACK = 100 * MAX_CHIPS
MAX_AMOUNT = MAX_SEATS * MAX_STACK

DAMAGE = "\ufffd"  # what a byte that cannot be decoded becomes
NOT_UTF8 = "not UTF-8"

# Kinds of entry beyond the engine's, for formats that leave the difference to the rules.
CHECK_OR_CALL, BET_OR_RAISE = 20, 21
CALL_TO = 22  # a call that is stated as the street's total
# A call, bet or raise, stated as the chips that it adds. An all-in's are the player's last.
PUTS_IN, ALL_IN = 23, 24

# What `Draft.results` holds.
WINNINGS, FINISHING_STACKS, NO_RESULTS = range(3)

_CARDS = {name.upper(): card for name, card in CARD_NUMBERS.items()}
_CARDS |= {name.replace("T", "10"): card for name, card in _CARDS.items()}
_CARDS |= dict.fromkeys(("X", "XX", "??"), UNKNOWN)

_SUMS = ("small_blind", "big_blind", "cap", "promotion", "fees", "rake", "total_pot", "uncalled")
_sums_of = attrgetter(*_SUMS)


class HandError(Exception):
    """Why a hand is left out: a reason that many hands can share, and this one's detail."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def at(self, line: int) -> "Refusal":
        return Refusal(line, self.reason, self.detail)


class Refusal(NamedTuple):
    line: int
    reason: str
    detail: str = ""


@dataclass(slots=True)
class Draft:
    """Money is in whole units of 10 ** -decimals. Seats run from the button's left to it."""

    site: str
    hand_id: str = ""
    line: int = 1
    table: str = ""
    table_size: int = 0
    time: int | None = None  # milliseconds since 1970, UTC
    unknown_zone: str = ""  # the name of a zone that had to be taken for the user's
    currency: str = ""
    decimals: int = 2
    small_blind: int = 0
    big_blind: int = 0
    min_bet: int = 0  # where it is not the big blind
    cap: int = 0
    promotion: int = 0
    fees: int = 0
    rake: int = UNSTATED
    total_pot: int = UNSTATED
    uncalled: int = UNSTATED
    uncalled_in_winnings: bool = False  # probably: the check decides
    fast_fold: bool = False
    unknown_stack: bool = False
    unknown_rake: bool = False
    loose_raises: bool = False  # as for a `Site`, where the hand's own may be unknown
    notes: tuple[Note, ...] = ()  # those that the check cannot find for itself
    owner: str = ""
    names: list[str] = field(default_factory=list)
    damaged_names: tuple[str, ...] = ()
    anonymous: int = 0  # a bit for each seat
    shown: int = 0  # likewise
    mucked: int = 0  # likewise, where that is all that says who gave up a showdown
    sitting_out: int = 0  # likewise, for those who paid an ante and then folded by leaving
    numbers: list[int] = field(default_factory=list)
    stacks: list[int] = field(default_factory=list)
    cards: list[int] = field(default_factory=list)  # two for each seat
    results: list[int] = field(default_factory=list)
    results_are: int = WINNINGS
    staked: list[int] = field(default_factory=list)  # what each put in, if the file says
    cash_outs: list[int] = field(default_factory=list)
    boards: list[list[int]] = field(default_factory=list)
    # Seat, street, kind and amount, over and over. A bet's or raise's amount is its total.
    entries: list[int] = field(default_factory=list)
    wording: list[str] = field(default_factory=list)  # of each entry, if the reader kept it
    second_reading: "Draft | None" = None  # of an ambiguous hand, for when the first is refused

    def seat_players(self, seats: list[tuple[int, str, int]], button: int) -> dict[str, int]:
        """Seat each (number, name, stack), and return each name's position."""
        count = len(seats)
        if not 2 <= count <= MAX_SEATS:
            raise HandError("impossible table", f"{count} players are dealt in")
        seats = sorted(seats)
        before = [seat for seat in seats if seat[0] <= button]
        self.numbers, self.names, self.stacks = map(
            list, zip(*seats[len(before) :], *before, strict=True)
        )
        check_seats(self.numbers, self.names)
        self.cards = [UNKNOWN] * (2 * count)
        self.results, self.cash_outs = [0] * count, [0] * count
        self.staked = [UNSTATED] * count
        return dict(zip(self.names, range(count), strict=True))

    def reveal(self, seat: int, cards: list[int]) -> None:
        """Add to what is known of a seat's hole cards."""
        if len(cards) > 2:
            raise HandError("another game", f"{len(cards)} hole cards")
        held = self.cards
        for card in cards:
            if card != UNKNOWN and card != held[2 * seat] and card != held[2 * seat + 1]:
                if held[2 * seat + 1] != UNKNOWN:
                    raise HandError("impossible cards", f"{self.names[seat]} has three cards")
                held[2 * seat + (held[2 * seat] != UNKNOWN)] = card

    def show(self, seat: int, cards: list[int]) -> None:
        """Turn cards up for the table. Both count as shown once both are known."""
        self.reveal(seat, cards)
        self.shown |= (bool(cards) and self.cards[2 * seat + 1] != UNKNOWN) << seat

    def deal_board(self, run: int, position: int, cards: list[int]) -> None:
        """Lay cards on a board from `position` on. A later run shares what came before them."""
        boards = self.boards
        if run == len(boards) and run < MAX_BOARDS:
            boards.append(boards[0][:position] if run else [])
        if run >= len(boards) or len(boards[run]) != position or position + len(cards) > 5:
            raise HandError("impossible cards", "the board is dealt out of order")
        boards[run] += cards

    def act(self, seat: int, street: int, kind: int, amount: int = 0) -> None:
        """Add a post or a decision. A bet or raise gives its total, the others what they add.

        The check takes a second small blind as dead, and a second big blind as posted.
        """
        self.entries += (seat, street, kind, amount)

    def post_both_blinds(self, seat: int, street: int, amount: int) -> None:
        """What a returning player pays: a live big blind, and the rest dead."""
        live = min(amount, self.big_blind)
        self.entries += (seat, street, DEAD_BLIND, amount - live)
        self.entries += (seat, street, POSTED_BLIND, live)

    def pass_preflop_of_bomb_pot(self) -> None:
        """Where antes lead straight to the flop, have the players check, as the engine expects."""
        fields = [self.entries[i::4] for i in range(4)]
        preflop = [entry for entry in zip(*fields, strict=True) if entry[1] == codes.PREFLOP]
        if not preflop or any(kind != codes.ANTE for _, _, kind, _ in preflop):
            return
        left = self.stacks.copy()
        for seat, _, _, amount in preflop:
            left[seat] -= amount
        first = 0 if left[1] else 2  # the turn passes from a big blind whom the ante left all-in
        with_chips = [seat for seat in (*range(first, len(left)), *range(first)) if left[seat]]
        for seat in reversed(with_chips) if len(with_chips) > 1 else ():
            self.entries[4 * len(preflop) : 4 * len(preflop)] = seat, codes.PREFLOP, codes.CHECK, 0
        self.notes += (Note.BOMB_POT,)

    def count_whole_chips(self, keep: int = 0) -> None:
        """Drop the decimals that no amount uses, but for the first `keep`."""
        amounts = self.entries[3::4]
        sums = {name: value for name in _SUMS if (value := getattr(self, name)) != UNSTATED}
        lists = (self.stacks, self.results, self.cash_outs, amounts)
        step = math.gcd(*sums.values(), *itertools.chain(*lists))
        if unused := max(n for n in range(self.decimals - keep + 1) if step % 10**n == 0):
            self.decimals, unit = self.decimals - unused, 10**unused
            self.staked = [amount // unit for amount in self.staked]  # UNSTATED stays as it is
            self.stacks, self.results, self.cash_outs, self.entries[3::4] = (
                [amount // unit for amount in amounts] for amounts in lists
            )
            for name, value in sums.items():
                setattr(self, name, value // unit)

    def check_limits(self) -> None:
        if self.second_reading:
            self.second_reading.check_limits()
        if len(self.entries) > 4 * (MAX_ACTIONS - self.sitting_out.bit_count()):
            raise HandError("too large", f"more than {MAX_ACTIONS:,} actions")
        amounts = itertools.chain(self.entries, self.results, self.staked, map(abs, self.cash_outs))
        if max(self.stacks) > MAX_STACK or max(amounts) > MAX_AMOUNT:
            raise HandError("too large", "a stack or an amount")
        self.check_table_limits()

    def check_table_limits(self) -> None:
        """Those on what is not a seat's or an action's."""
        if max(_sums_of(self)) > MAX_AMOUNT:
            raise HandError("too large", "a stack or an amount")
        if self.big_blind <= 0 or not 0 <= self.table_size <= 100:
            raise HandError("impossible table", "it has no big blind or too many seats")
        if max(len(self.hand_id), len(self.table), len(self.site), len(self.currency)) > MAX_NAME:
            raise HandError("too large", f"a name of more than {MAX_NAME:,} characters")


def check_seats(numbers: Sequence[int], names: Sequence[str]) -> None:
    if len(set(names)) < len(names) and DAMAGE in "".join(names):
        raise HandError(NOT_UTF8, "two names read alike; give the file's --encoding")
    if len(set(names)) < len(names) or len(set(numbers)) < len(names):
        raise HandError("impossible table", "a name or a seat comes twice")
    if min(numbers) < 0 or max(numbers) > 100:
        raise HandError("impossible table", "a seat's number is out of range")
    if "" in names or max(map(len, names)) > MAX_NAME:
        raise HandError("impossible table", f"a name needs 1 to {MAX_NAME:,} characters")


def read_cards(text: str) -> list[int]:
    """Cards with spaces between them, as in `Ah Kd`, `AH 10D` or `Ah XX`."""
    try:
        return [_CARDS[name] for name in text.upper().split()]
    except KeyError:
        raise HandError("impossible cards", excerpt(text)) from None


def excerpt(text: object) -> str:
    """A piece of a file, short and printable enough for a message."""
    return repr(str(text).strip()[:80])
