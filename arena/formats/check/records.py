"""The records in which a batch of drafts goes through the kernel that checks them."""

from typing import Any, TypeAlias

import numpy as np

from arena.formats.draft import MAX_BOARDS
from arena.log.notes import Note

Stated: TypeAlias = Any  # a record of what a file says: HAND, SEAT or STATED_ENTRY

# What the file says about a hand. These are fields of a Draft.
STATED = (
    "line",
    "table_size",
    "cap",
    "fast_fold",
    "unknown_stack",
    "unknown_rake",
    "loose_raises",
    "small_blind",
    "big_blind",
    "min_bet",
    "promotion",
    "fees",
    "rake",
    "total_pot",
    "uncalled",
    "uncalled_in_winnings",
    "shown",
    "mucked",
    "sitting_out",
    "results_are",
    "anonymous",
    "decimals",
)
# The rules that the hand's source bends. These are fields of a Site.
BENT_RULES = ("loose_raises", "reopens_freely", "bounties")
# What the check finds. With a fault, `culprit` is the entry or seat, and `due` what was right.
_FOUND = ("fault", "culprit", "due", "found", "notes", "history_size")

_NUMBERS = dict.fromkeys((*STATED, "time", "seats", "entries", *BENT_RULES, *_FOUND))

HAND = np.dtype(
    [(name, "i8") for name in _NUMBERS] + [("boards", "i1", (MAX_BOARDS, 5))],
    align=True,
)
SEAT = np.dtype(
    [(name, "i8") for name in ("number", "stack", "result", "staked", "cash_out", "net")]
    + [("card1", "i1"), ("card2", "i1")],
    align=True,
)
STATED_ENTRY = np.dtype([(name, "i8") for name in ("seat", "street", "kind", "amount")])

(
    SOUND,
    REFUSED,  # before the check, which passes it by
    NO_CHIPS,
    REPEATED_CARD,
    WRONG_BOARD,
    LATE_POST,
    ABOVE_STACK,
    HAND_OVER,
    WRONG_STREET,
    OUT_OF_TURN,
    WRONG_CALL,
    CANNOT_RAISE,
    SMALL_RAISE,
    UNFINISHED,
    WRONG_STAKE,
    WRONG_UNCALLED,
    WRONG_POT,
    WRONG_PAYOUT,
    WRONG_WINNER,
    PAID_TWICE,
    UNKNOWN_WINNER,
) = range(21)

NOTE_BITS = {note: 1 << bit for bit, note in enumerate(Note)}  # of `notes`
# The ways in which the check finds that a site has bent the rules.
HAS_DEAD_BLIND = NOTE_BITS[Note.DEAD_BLIND]
HAS_POSTED_BLIND = NOTE_BITS[Note.POSTED_BLIND]
NO_SMALL_BLIND = NOTE_BITS[Note.NO_SMALL_BLIND]
SHORT_BIG_BLIND = NOTE_BITS[Note.SHORT_BIG_BLIND]
IRREGULAR_RAISE = NOTE_BITS[Note.IRREGULAR_RAISE]
