"""The conditions that a spot is made of. Each is some values of one feature, and words for them."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arena.leaks.features import (
    ODDS_EDGES,
    POT_EDGES,
    STRENGTH_EDGES,
    VALUES,
    Betting,
    Feature,
    Hole,
    Lead,
)
from arena_envs.cards.made_hands import Draw, MadeHand
from arena_envs.engine.codes import FLOP, PREFLOP, RIVER, STREETS
from arena_envs.engine.positions import Position

Phrases = Iterator[tuple[str, Iterable[int]]]

_HIGH_CARDS = {8: "ten", 9: "jack", 10: "queen", 11: "king"}
_ACE = 12
# The made hands at which a condition may begin or end.
_MADE_HANDS = {
    MadeHand.UNDERPAIR: "an underpair",
    MadeHand.BOTTOM_PAIR: "bottom pair",
    MadeHand.MIDDLE_PAIR: "middle pair",
    MadeHand.TOP_PAIR: "top pair",
    MadeHand.OVERPAIR: "an overpair",
    MadeHand.TWO_PAIR: "two pair",
    MadeHand.TRIPS: "trips",
    MadeHand.SET: "a set",
    MadeHand.STRAIGHT: "a straight",
    MadeHand.FLUSH: "a flush",
    MadeHand.FULL_HOUSE: "a full house",
}


class Condition(NamedTuple):
    feature: Feature
    values: frozenset[int]
    words: str


def on_street(street: int) -> Condition:
    words = "before the flop" if street == PREFLOP else f"on the {STREETS[street]}"
    return Condition(Feature.STREET, frozenset([street]), words)


def owing(street: int, owes: bool) -> Condition:
    """The least that a spot says of the betting."""
    if not owes:
        return Condition(
            Feature.BETTING, frozenset(range(Betting.OWES_BLIND)), "with no bet to call"
        )
    words = "facing a blind or a raise" if street == PREFLOP else "facing a bet or a raise"
    return Condition(Feature.BETTING, frozenset(_from(Betting.OWES_BLIND)), words)


@functools.cache
def conditions_on(street: int, owes: bool) -> dict[Feature, list[Condition]]:
    """All that can narrow a spot on this street, with or without something to call."""
    phrases = {
        Feature.BETTING: _betting(street, owes),
        Feature.POT: _between(POT_EDGES, "in a pot of", " bb"),
    }
    if street == PREFLOP:
        phrases[Feature.HOLE] = _holes()
        phrases[Feature.HIGH_CARD] = _high_cards()
    else:
        phrases[Feature.ACTS_LAST] = _no_or_yes("out of position", "in position")
        phrases[Feature.MULTIWAY] = _no_or_yes("against one player", "against several players")
        phrases[Feature.PREFLOP_RAISES] = _pot_types()
        phrases[Feature.RAISED_PREFLOP] = _no_or_yes(
            "when it was not the last raiser before the flop", "as the last raiser before the flop"
        )
        phrases[Feature.PAIRED_BOARD] = _no_or_yes("on an unpaired board", "on a paired board")
        phrases[Feature.SUITED_BOARD] = _no_or_yes(
            "on a board that allows no flush", "on a board that allows a flush"
        )
        phrases[Feature.MADE_HAND] = _made_hands()
    if street > FLOP:
        phrases[Feature.LAST_STREET] = _leads(STREETS[street - 1])
    if PREFLOP < street < RIVER:
        phrases[Feature.DRAWS] = _draws()
    if owes:
        phrases[Feature.ODDS] = _odds()
    phrases[Feature.POSITION] = _positions()
    phrases[Feature.STRENGTH] = _between(STRENGTH_EDGES, "with a hand strength of", "")
    return {
        feature: [Condition(feature, frozenset(values), words) for words, values in listed]
        for feature, listed in sorted(phrases.items())
    }


def _from(least: int) -> range:
    return range(least, VALUES)


def _no_or_yes(no: str, yes: str) -> Phrases:
    yield no, [False]
    yield yes, [True]


def _between(edges: tuple[float, ...], opening: str, unit: str) -> Phrases:
    for reached, edge in enumerate(edges, 1):
        yield f"{opening} less than {edge:g}{unit}", range(reached)
        yield f"{opening} {edge:g}{unit} or more", _from(reached)
    for (first, low), (stop, high) in itertools.combinations(enumerate(edges, 1), 2):
        yield f"{opening} {low:g} to under {high:g}{unit}", range(first, stop)


def _betting(street: int, owes: bool) -> Phrases:
    if street == PREFLOP and owes:
        yield "first into the pot", [Betting.OWES_BLIND]
        yield "after limpers", [Betting.LIMPERS]
        yield "facing a blind but no raise", [Betting.OWES_BLIND, Betting.LIMPERS]
        yield "facing one raise", [Betting.ONE_BET]
        yield "facing one raise or more", _from(Betting.ONE_BET)
        yield "facing a three-bet", [Betting.TWO_BETS]
        yield "facing a three-bet or more", _from(Betting.TWO_BETS)
        yield "facing a four-bet or more", _from(Betting.MORE_BETS)
    elif owes:
        yield "facing a bet but no raise", [Betting.ONE_BET]
        yield "facing a raise", _from(Betting.TWO_BETS)
    elif street > PREFLOP:
        yield "first to act", [Betting.FIRST_TO_ACT]
        yield "when checked to", [Betting.CHECKED_TO]


def _positions() -> Phrases:
    blinds = {Position.SMALL_BLIND, Position.BIG_BLIND}
    yield "in the small blind", [Position.SMALL_BLIND]
    yield "in the big blind", [Position.BIG_BLIND]
    yield "on the button", [Position.BUTTON]
    yield "in the cutoff", [Position.CUTOFF]
    yield "in the hijack", [Position.HIJACK]
    yield "in early position", [Position.EARLY]
    yield "in the blinds", blinds
    yield "outside the blinds", set(Position) - blinds
    yield "in the cutoff or on the button", [Position.CUTOFF, Position.BUTTON]
    yield "in early position or the hijack", [Position.EARLY, Position.HIJACK]


def _pot_types() -> Phrases:
    yield "after no raise before the flop", [0]
    yield "after one raise before the flop", [1]
    yield "after a three-bet before the flop", [2]
    yield "after at most one raise before the flop", [0, 1]
    yield "after one raise or more before the flop", [1, 2]


def _leads(street: str) -> Phrases:
    yield f"after the {street} was checked through", [Lead.NOBODY]
    yield f"after it made the {street}'s last bet or raise", [Lead.AGENT]
    yield f"after it called the {street}'s last bet or raise", [Lead.OPPONENT]
    yield f"after a bet on the {street}", [Lead.AGENT, Lead.OPPONENT]


def _odds() -> Phrases:
    for reached, edge in enumerate(ODDS_EDGES, 1):
        yield f"at pot odds worse than {edge:g} to 1", range(reached)
        yield f"at pot odds of {edge:g} to 1 or better", _from(reached)


def _holes() -> Phrases:
    yield "with a pocket pair", [Hole.PAIR]
    yield "with suited cards", [Hole.SUITED]
    yield "with unpaired offsuit cards", [Hole.OFFSUIT]
    yield "without a pocket pair", [Hole.OFFSUIT, Hole.SUITED]
    yield "with a pocket pair or suited cards", [Hole.PAIR, Hole.SUITED]


def _high_cards() -> Phrases:
    yield "with an ace", [_ACE]
    yield "without an ace", range(_ACE)
    for rank, name in _HIGH_CARDS.items():
        yield f"with a {name} or a higher card", _from(rank)
        yield f"with both cards below a {name}", range(rank)


def _made_hands() -> Phrases:
    yield "with less than a pair", [MadeHand.NOTHING]
    yield "with a pair or better", _from(MadeHand.UNDERPAIR)
    yield "with one pair", range(MadeHand.UNDERPAIR, MadeHand.TWO_PAIR)
    for hand, name in _MADE_HANDS.items():
        yield f"with {name}", [hand]
        yield f"with {name} or better", _from(hand)
        yield f"with less than {name}", range(hand)
    for low, high in itertools.combinations(_MADE_HANDS, 2):
        yield f"with anything from {_MADE_HANDS[low]} to {_MADE_HANDS[high]}", range(low, high + 1)


def _draws() -> Phrases:
    straight = Draw.GUTSHOT | Draw.OPEN_ENDED
    yield "with no draw", [0]
    yield "with a draw", _from(Draw.GUTSHOT)
    yield "with a flush draw", _from(Draw.FLUSH_DRAW)
    yield "with a straight draw", [draws for draws in range(VALUES) if draws & straight]
    yield "with a flush draw or an open-ended one", _from(Draw.OPEN_ENDED)
    yield "with neither a flush draw nor an open-ended one", range(Draw.OPEN_ENDED)
