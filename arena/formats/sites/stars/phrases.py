"""The wording of PokerStars text and its dialects: each kind of line, and how it may be put.

Words match in any case. `{name}` and `{any}` stand for any text, and `{ignored}` for an amount
that is not needed. Within a table the first match counts, and the commonest phrases come first.
"""

from itertools import product

from arena.formats.sites.stars.matching import phrase_table
from arena_envs.engine import codes

# The kinds of line beyond the engine's kinds of action. NOTHING moves no money and no cards.
NOTHING, SEAT, SEAT_WITH_REMARK, SITS_OUT, PROMOTION, NEXT_HAND = range(30, 36)
DEALT, SHOWS, FOLDS_SHOWING, BET_AND_MUCK_FOLDS, BOTH_BLINDS, STRADDLES_TO = range(36, 42)
TAKES_BACK, COLLECTS, CASHES_OUT, IS_CHARGED, IS_PAID = range(42, 47)
BOARD = 50  # plus the street, plus 4 for each earlier run of the board


def _each(*parts: str | tuple[str, ...]) -> list[str]:
    """Every phrase that takes one choice from each part."""
    choices = [(part,) if isinstance(part, str) else part for part in parts]
    return ["".join(words) for words in product(*choices)]


def _wager(*verbs: str) -> list[str]:
    all_in = ("", " and is all-in", " and has reached the {ignored} cap", " and is all in")
    return _each(verbs, " {amount}", all_in)


_RUNS = {"": 0, "FIRST ": 0, "SECOND ": 1, "THIRD ": 2}
_STREETS = {"FLOP": codes.FLOP, "TURN": codes.TURN, "RIVER": codes.RIVER}
_EXCUSES = ("", " (disconnect)", " (timeout)")
_DESCRIBED = ("", " ({any})")
# GGPoker's EV Cashout and All-in Insurance.
_CHARGES = ("Pays Cashout Risk", "Pays All-in Insurance premium", "pay premium of all-in insurance")
_PAYMENTS = (
    "Receives Cashout",
    "Receives All-in Insurance compensation",
    "get {any}compensation of all-in insurance",
)

# Lines that begin with the dealer's words, whatever the name in them holds.
DEALER_FIRST = phrase_table(
    (SEAT, ["Seat {number}: {name} ({amount} in chips)"]),
    (NOTHING, ["*** HOLE CARDS ***", "*** SHOW DOWN ***"]),
    *(
        (BOARD + 4 * run + street, [f"*** {ordinal}{name} ***{{any}}[{{cards}}]"])
        for (ordinal, run), (name, street) in product(_RUNS.items(), _STREETS.items())
    ),
    (TAKES_BACK, ["Uncalled bet ({amount}) returned to {name}"]),
    (DEALT, ["Dealt to {name} [{cards}]"]),
    (SEAT_WITH_REMARK, _each("Seat {number}: {name} ({amount} in chips", (")", ", "), "{any}")),
    (PROMOTION, _each("Cash Drop to Pot", (" ", ""), ": total {amount}")),
)

# What follows a player's name and a colon.
MOVES = phrase_table(
    (codes.FOLD, _each("folds", _EXCUSES)),
    (codes.CHECK, _each("checks", _EXCUSES)),
    (codes.CALL, _wager("calls")),
    (codes.BET, _wager("bets", "Bet & Muck")),
    (codes.SMALL_BLIND, _wager("posts small blind")),
    (codes.BIG_BLIND, _wager("posts big blind")),
    (codes.RAISE, _wager("raises {ignored} to", "raises to", "raises", "Bet & Muck {ignored} to")),
    (NOTHING, ["doesn't show hand", "mucks hand"]),
    (SITS_OUT, ["sits out", "is sitting out"]),
    (SHOWS, _each(("shows", "mucks"), " [{cards}]", _DESCRIBED)),
    (FOLDS_SHOWING, _each("folds [{cards}]", _DESCRIBED)),
    (codes.ANTE, _wager("posts the ante", "posts ante")),
    (BOTH_BLINDS, _wager("posts small & big blinds", "posts small and big blinds")),
    (codes.DEAD_BLIND, _wager("posts missed blind", "posts dead blind")),
    (codes.POSTED_BLIND, _wager("posts")),
    (codes.STRADDLE, _wager("posts straddle")),
    (STRADDLES_TO, _wager("straddle")),
    (BET_AND_MUCK_FOLDS, ["Bet & Muck folds"]),
    (IS_CHARGED, _each(_CHARGES, " ({amount})")),
    (IS_PAID, _each(_PAYMENTS, " ({amount})")),
    # A deposit comes into play with the next hand. What insurance costs has a line of its own.
    (NOTHING, ["Table deposit {ignored}", "get an all-in insurance ({any})"]),
)

_POTS = ("pot", "main pot", "side pot", "side pot-{number}", "side pot {number}", "the pot")
_NEWS = (
    *("leaves the table", "joins the table at seat #{number}", "is sitting out", "has returned"),
    *("is connected", "is disconnected", "will be allowed to play after the button"),
    *_each("has timed out", ("", " while disconnected", " while being disconnected")),
    *_each("was removed from the table", ("", " for failing to post")),
    *_each("has {ignored} seconds ", ("left ", ""), "to ", ("act", "reconnect")),
)
# The other lines of the play. News may be of someone unseated, whose name looks like an amount.
REMARKS = phrase_table(
    (COLLECTS, _each("{name} collected {amount} from ", _POTS)),
    (NOTHING, _each("{any} ", _NEWS)),
    (
        CASHES_OUT,
        _each("{name} cashed out the hand for {amount}", ("", " | Cash Out Fee {ignored}")),
    ),
    (SHOWS, _each("{name} shows [{cards}]", _DESCRIBED)),
    (NOTHING, ["Dealt to {word}"]),
)

# The lines of the summary after the total pot.
SUMMARY = phrase_table(
    (SEAT, ["Seat {number}: {name}"]),
    (NOTHING, ["Board{any}", "{word} Board{any}", "*{any}", '{any} said, "{any}']),
    (NEXT_HAND, ["Table '{any}"]),
)

# A seat's line of the summary, from after the name to any closing bracket.
FATES = phrase_table(
    (COLLECTS, _each("{any} ", ("collected", "won"), " ({amount})")),
    (SHOWS, _each("{any} ", ("showed", "mucked"), " [{cards}]")),
    (IS_CHARGED, _each("{any}", (*_CHARGES, "Cashout Risk", "AII Premium"), " ({amount})")),
    (IS_PAID, _each("{any}", (*_PAYMENTS, "EV Cashout", "AII Payout"), " ({amount})")),
)
