"""The numbers that the engine and the log share. Stored logs depend on them: never renumber."""

MAX_SEATS = 10
MAX_ACTIONS = 2048
MAX_CHIPS = 10**15  # ten such stacks still add up exactly in a float

PREFLOP, FLOP, TURN, RIVER = range(4)
STREETS = ("preflop", "flop", "turn", "river")
BOARD_SIZES = (0, 3, 4, 5)

# The kinds of entry in a hand's history. Those from ANTE on are forced posts, not decisions.
FOLD, CHECK, CALL, BET, RAISE = range(5)
ANTE = 5  # not part of a bet, but an all-in player wins only as much of it as they matched
SMALL_BLIND = 6
BIG_BLIND = 7
STRADDLE = 8
POSTED_BLIND = 9  # a live blind out of turn, as from a player who has just sat down
DEAD_BLIND = 10  # goes whole to the main pot, as a big blind ante does
KINDS = (
    "fold",
    "check",
    "call",
    "bet",
    "raise",
    "ante",
    "small blind",
    "big blind",
    "straddle",
    "posted blind",
    "dead blind",
)

# Compiled code holds a decision in one integer: one of these, or the total to bet or raise to.
FOLD_ACTION = -1
CALL_ACTION = 0

NOBODY = -1
