"""Putting the faults that the check finds into words."""

from decimal import Decimal

from arena.formats.check import records
from arena.formats.check.records import Stated
from arena.formats.draft import (
    ALL_IN,
    BET_OR_RAISE,
    CALL_TO,
    CHECK_OR_CALL,
    PUTS_IN,
    Draft,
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


def explain(draft: Draft, hand: Stated) -> Refusal:
    if hand["fault"] == records.UNFINISHED and draft.unknown_stack and _is_run_out(draft):
        return Refusal(draft.line, "all-in with unknown stacks", "the size of the call is unknown")
    reason, template = _FAULTS[hand["fault"]]
    culprit, due = int(hand["culprit"]), int(hand["due"])
    words = {"due": _amount(draft, due), "found": _amount(draft, int(hand["found"]))}
    if "{entry}" in template:
        words["entry"] = _describe_entry(draft, culprit)
    if "{player}" in template:
        words["player"] = draft.names[culprit]
    if "{due_player}" in template:
        words["due_player"] = draft.names[due]
    if "{card}" in template:
        words["card"] = CARD_NAMES[due]
    return Refusal(draft.line, reason, template.format(**words))


def _is_run_out(draft: Draft) -> bool:
    """Whether the whole board is dealt, though the betting stops before the river."""
    last_street = max(draft.entries[1::4], default=codes.PREFLOP)
    return last_street < codes.RIVER and any(len(board) == 5 for board in draft.boards)


def _describe_entry(draft: Draft, index: int) -> str:
    seat, _, kind, amount = draft.entries[4 * index : 4 * index + 4]
    verb = _VERBS.get(kind, "posts {}").format(_amount(draft, amount))
    as_written = f" ({excerpt(draft.wording[index])})" if any(draft.wording[index:][:1]) else ""
    return f"{draft.names[seat]} {verb}{as_written}"


def _amount(draft: Draft, units: int) -> str:
    return f"{Decimal(units).scaleb(-draft.decimals):f}"
