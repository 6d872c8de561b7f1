"""Putting the faults that the check finds into words."""

from decimal import Decimal

from arena.formats.check import records
from arena.formats.check.packing import Packed
from arena.formats.check.records import Stated
from arena.formats.draft import (
    ALL_IN,
    BET_OR_RAISE,
    CALL_TO,
    CHECK_OR_CALL,
    PUTS_IN,
    Refusal,
    excerpt,
)
from arena_envs.cards.notation import CARD_NAMES
from arena_envs.engine import codes

ILLEGAL, MONEY = "illegal action", "money does not add up"

_FAULTS = {
    records.NO_CHIPS: ("impossible table", "{player} has no chips"),
    records.REPEATED_CARD: ("impossible cards", "{card} is dealt twice"),
    records.WRONG_BOARD: ("impossible cards", "the board does not match the streets played"),
    records.LATE_POST: (ILLEGAL, "{entry} after the betting has begun"),
    records.ABOVE_STACK: (ILLEGAL, "{entry}, but the stack allows only {due}"),
    records.HAND_OVER: (ILLEGAL, "{entry} when the betting is over"),
    records.WRONG_STREET: (ILLEGAL, "{entry} on the wrong street; {due_player} is still to act"),
    records.OUT_OF_TURN: (ILLEGAL, "{entry} out of turn; {due_player} is to act"),
    records.WRONG_CALL: (ILLEGAL, "{entry}, but there is {due} to call"),
    records.CANNOT_RAISE: (ILLEGAL, "{entry}, but the betting is not reopened to this player"),
    records.SMALL_RAISE: (ILLEGAL, "{entry}, but the minimum is {due}"),
    records.UNFINISHED: ("cut off", "{due_player} is still to act"),
    records.WRONG_STAKE: (MONEY, "{player} is said to put in {found}, but the actions give {due}"),
    records.WRONG_UNCALLED: (MONEY, "{found} is returned, but {due} was uncalled"),
    records.WRONG_POT: (MONEY, "the pot is said to be {found}, but the actions give {due}"),
    records.WRONG_PAYOUT: (MONEY, "{found} is paid out, but there is {due} to pay"),
    records.WRONG_WINNER: (MONEY, "{player} gets {found}, but can win only {due}"),
    records.PAID_TWICE: (MONEY, "{player} wins and is paid {found} in all, from a pot of {due}"),
    records.UNKNOWN_WINNER: ("unknown winner", "the showdown has neither cards nor results"),
}
_VERBS = {
    codes.FOLD: "folds",
    codes.CHECK: "checks",
    codes.CALL: "calls {}",
    codes.BET: "bets {}",
    codes.RAISE: "raises to {}",
    CHECK_OR_CALL: "checks or calls",
    BET_OR_RAISE: "bets or raises to {}",
    CALL_TO: "calls to a total of {}",
    PUTS_IN: "puts in {}",
    ALL_IN: "is all-in for {}",
}


def explain(packed: Packed, index: int) -> Refusal:
    hand, names, entries = packed.hands[index], packed.names_of(index), packed.entries_of(index)
    line, culprit, due = int(hand["line"]), int(hand["culprit"]), int(hand["due"])
    if hand["fault"] == records.UNFINISHED and hand["unknown_stack"] and _is_run_out(hand, entries):
        return Refusal(line, "all-in with unknown stacks", "the size of the call is unknown")
    reason, template = _FAULTS[hand["fault"]]
    words = {"due": _amount(hand, due), "found": _amount(hand, hand["found"])}
    if "{entry}" in template:
        seat, _, kind, amount = entries[culprit].tolist()
        verb = _VERBS.get(kind, "posts {}").format(_amount(hand, amount))
        wording = "".join(packed.columns["wording"][index][culprit:][:1])
        words["entry"] = f"{names[seat]} {verb}" + (f" ({excerpt(wording)})" if wording else "")
    if "{player}" in template:
        words["player"] = names[culprit]
    if "{due_player}" in template:
        words["due_player"] = names[due]
    if "{card}" in template:
        words["card"] = CARD_NAMES[due]
    return Refusal(line, reason, template.format(**words))


def _is_run_out(hand: Stated, entries: Stated) -> bool:
    """Whether the whole board is dealt, though the betting stops before the river."""
    return bool(hand["boards"][0, 4] >= 0 and (entries["street"] < codes.RIVER).all())


def _amount(hand: Stated, units: int) -> str:
    return f"{Decimal(int(units)).scaleb(-int(hand['decimals'])):f}"
