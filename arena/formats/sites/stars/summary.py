"""The summary of a PokerStars hand: the pot and the rake, and what the play may have left out."""

import functools
import re
from collections.abc import Iterator

from arena.formats.draft import UNSTATED, Draft, HandError, read_cards
from arena.formats.money import cents
from arena.formats.sections import LONGEST_LINE
from arena.formats.sites.stars.header import GGPOKER
from arena.formats.sites.stars.lines import NOTHING, SIDE_PAYMENT, Meanings, side_payments
from arena.formats.text_hands import lines_of, pass_over
from arena.log.currencies import CHIPS

_FLAGS = re.ASCII | re.IGNORECASE
_TOTAL = re.compile(r"Total pot:? (\S+)([^|]*)(.*)", _FLAGS)
_DEDUCTION = re.compile(r"\| ?([a-z ]+):? ([^\s|]+)", _FLAGS)
_SEAT = re.compile(r"\n[ \t]*Seat (\d\d?): (.*)", _FLAGS)
_KNOWN = re.compile(r'Seat \d|\*|(?:\w+ )?Board|.* said, "', _FLAGS)
_SIDE_PAYMENT = re.compile(r"Cashout|[Ii]nsurance|AII ")
_CARDS = re.compile(r".* (?:mucked|showed) \[([\w?]{1,3}(?: [\w?]{1,3})*)\](?: and .*)?", _FLAGS)
_WON = re.compile(r" (?:won|collected) \(([^\s()]+)\)", _FLAGS)
# Most summaries only repeat the play. This marks one that may not.
_ODD_LINE = re.compile(r"\n(?!Seat |Board |\n|$)")


def read_summary(draft: Draft, seats: dict[str, int], summary: str, meanings: Meanings) -> None:
    first, _, _ = (summary := summary.lstrip()).partition("\n")
    draft.total_pot, draft.rake, draft.fees, tax = _read_total(first[:LONGEST_LINE])
    if not any(draft.results) and not any(draft.cash_outs):
        _read_winners(draft, summary)
    if "ed [" in summary:
        _read_cards(draft, summary)
    if _ODD_LINE.search(summary) or (draft.site == GGPOKER and _SIDE_PAYMENT.search(summary)):
        _read_payments(draft, seats, summary, meanings)
    paid = sum(draft.results)
    # GGPoker lists a tax even where it is taken from the winner's account and not from the pot.
    if tax and paid + draft.rake + draft.fees > draft.total_pot:
        draft.fees -= tax
    if draft.rake == UNSTATED and draft.currency != CHIPS and paid >= draft.total_pot:
        raise HandError("unknown rake", "the summary states none, and the whole pot is paid out")


@functools.lru_cache(1 << 12)
def _read_total(line: str) -> tuple[int, int, int, int]:
    """The pot, the rake, all other deductions, and the tax among them."""
    total = _TOTAL.match(line)
    if total is None:
        raise HandError("cut off", "its summary has no total pot")
    taken = {name.lower(): cents(amount) for name, amount in _DEDUCTION.findall(total[3])}
    rake = taken.pop("rake", UNSTATED)
    return cents(total[1]), rake, sum(taken.values()), taken.get("tax", 0)


def _own_part(summary: str) -> str:
    """A hand that has lost its first line may follow."""
    return summary.partition("\nTable '")[0]


def _fates(draft: Draft, summary: str) -> Iterator[tuple[int, str]]:
    """Each seat, and what its line says after the name."""
    for number, said in _SEAT.findall(_own_part(summary)):
        if int(number) in draft.numbers:
            seat = draft.numbers.index(int(number))
            yield seat, said[:LONGEST_LINE].removeprefix(draft.names[seat]).rstrip()


def _read_winners(draft: Draft, summary: str) -> None:
    """Some converters name them only here."""
    for seat, fate in _fates(draft, summary):
        draft.results[seat] = sum(map(cents, _WON.findall(fate)))


def _read_cards(draft: Draft, summary: str) -> None:
    if summary.count("ed [") == draft.shown.bit_count() and "mucked [" not in summary:
        return  # the play has shown them all
    for seat, fate in _fates(draft, summary):
        if cards := _CARDS.fullmatch(fate):
            draft.reveal(seat, read_cards(cards[1]))


def _read_payments(draft: Draft, seats: dict[str, int], summary: str, meanings: Meanings) -> None:
    """A cash-out or insurance counts once, whether it stands in the play, here, or in both."""
    stated = [0] * len(seats)
    # After a blank line may come the footer of an e-mail.
    own_lines = len(lines_of(summary.partition("\n\n")[0]))
    for index, line in enumerate(lines_of(_own_part(summary))[1:], 1):
        kind, name, amount, _ = meanings[line] or (NOTHING, None, 0, line)
        if kind == SIDE_PAYMENT and name in seats:
            stated[seats[name]] += amount
        elif kind != NOTHING and (index < own_lines or name in seats) and not _KNOWN.match(line):
            pass_over(line, seats)
    for seat, fate in _fates(draft, summary):
        stated[seat] = stated[seat] or side_payments(fate)
    draft.cash_outs = [played or late for played, late in zip(draft.cash_outs, stated, strict=True)]
