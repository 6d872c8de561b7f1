"""The words in which a statistic is declared.

A hand is read as a run of moments: one for each decision, and one for each seat when the hand is
over. A moment is a set of these tags, held in one integer.
"""

from enum import IntEnum, auto


class Tag(IntEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[int]) -> int:
        return 1 << count

    # When. The streets are in the order of their codes, as are the actions below.
    PREFLOP = auto()
    FLOP = auto()
    TURN = auto()
    RIVER = auto()
    POSTFLOP = auto()
    HAND = auto()  # the hand is over

    # What the player did.
    FOLDS = auto()
    CHECKS = auto()
    CALLS = auto()
    BETS = auto()
    RAISES = auto()
    SMALL = auto()  # a minimum raise before the flop, or a bet of under 30% of the pot after it
    LARGE = auto()  # a raise to over 3.5 times the bet before the flop, or a bet of the pot or more

    # How many bets and raises came before on this street. Blinds and straddles are not bets.
    NO_BET = auto()
    ONE_BET = auto()
    TWO_BETS = auto()
    THREE_BETS = auto()

    # The rest of the spot.
    CALLERS = auto()  # somebody has called the last bet, or limped if there is none
    CAN_RAISE = auto()  # has more than the call, and an opponent has more than the bet
    OWES = auto()
    IN_POSITION = auto()  # last to act after the flop among those who still have chips
    ACTED = auto()  # earlier on this street
    CHECKED = auto()  # earlier on this street
    OPENER = auto()  # made this street's first bet, or the first raise before the flop
    RERAISER = auto()  # made the second
    LATE = auto()  # in the cut-off, on the button or in the small blind
    BLIND = auto()
    STEAL = auto()  # the first raise came from a late seat, with everybody before it folded
    LEAD = auto()  # raised last before the flop, and bet unraised on each street since
    CBET = auto()  # this street's first bet came from the player with the lead
    DONK_SPOT = auto()  # the last street's last aggressor has chips and has not acted yet
    DONKED = auto()  # is that aggressor, and the first bet came before they could act
    LEAD_CHECKED = auto()  # the player with the lead has checked on this street
    MISSED_CBET = auto()  # had the lead on the last street, which was checked round
    PROBE_SPOT = auto()  # an opponent did, and has not acted yet

    # The seat; these are on all of a player's moments.
    EARLY = auto()
    HIJACK = auto()
    CUTOFF = auto()
    BUTTON = auto()
    SMALL_BLIND = auto()
    BIG_BLIND = auto()

    # The whole hand; these come only with HAND.
    DECIDED = auto()  # had a decision before the flop
    VOLUNTARY = auto()  # called or raised before the flop
    RAISED_PREFLOP = auto()
    PAID_FOR_FLOP = auto()  # called or raised before the flop, and saw it
    SAW_FLOP = auto()
    SAW_TURN = auto()
    SAW_RIVER = auto()
    SHOWDOWN = auto()
    WON = auto()  # was paid some of the pot
    ALL_IN = auto()
    POSTED = auto()  # a blind out of turn, or a dead one
    SHORT_STACK = auto()  # began with under 60 big blinds
    FULL_STACK = auto()  # began with 100 big blinds or more
    SHORT_HANDED = auto()  # four players or fewer were dealt in
