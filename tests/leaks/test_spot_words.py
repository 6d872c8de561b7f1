"""Every condition's words, read as a bot's author would read them, against what it matches."""

import itertools
import operator
import re

import numpy as np
import pytest

from arena.leaks.conditions import conditions_on, owing
from arena.leaks.features import FEATURES, describe
from arena_agents import blueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.cards.made_hands import MADE_HANDS
from arena_envs.engine.config import TableConfig

RANKS = {"ten": 8, "jack": 9, "queen": 10, "king": 11}
BLINDS = {"small blind", "big blind"}


def raisers(view, street):
    bets = (entry for entry in view.history if entry.kind in ("bet", "raise"))
    return [entry.seat for entry in bets if entry.street == street]


def plain_phrases(view):
    now, preflop, before = (raisers(view, each) for each in (view.street, 0, view.street - 1))
    kinds = [entry.kind for entry in view.history if entry.street == view.street]
    ranks, suits = [card.rank for card in view.board], [card.suit for card in view.board]
    first, second = view.hole
    paired, suited = first.rank == second.rank, first.suit == second.suit
    order = [(view.button + i) % view.seats for i in range(1, view.seats + 1)]
    is_last = [seat for seat in order if view.in_hand[seat]][-1] == view.seat
    allows_flush = any(suits.count(suit) >= 3 for suit in suits)
    strong_draw = bool({"flush draw", "open-ended"} & set(view.draws))
    street = ["", "preflop", "flop", "turn"][view.street]
    return {
        "with no bet to call": not view.to_call,
        "facing a blind or a raise": view.to_call > 0,
        "facing a bet or a raise": view.to_call > 0,
        "first into the pot": not now and "call" not in kinds,
        "after limpers": not now and "call" in kinds,
        "facing a blind but no raise": not now,
        "facing one raise": len(now) == 1,
        "facing one raise or more": len(now) >= 1,
        "facing a three-bet": len(now) == 2,
        "facing a three-bet or more": len(now) >= 2,
        "facing a four-bet or more": len(now) >= 3,
        "facing a bet but no raise": "raise" not in kinds,
        "facing a raise": "raise" in kinds,
        "first to act": not kinds,
        "when checked to": "check" in kinds,
        "in position": is_last,
        "out of position": not is_last,
        "in the blinds": view.position in BLINDS,
        "outside the blinds": view.position not in BLINDS,
        "in the cutoff or on the button": view.position in ("cutoff", "button"),
        "in early position or the hijack": view.position in ("early", "hijack"),
        "in early position": view.position == "early",
        "against one player": sum(view.in_hand) == 2,
        "against several players": sum(view.in_hand) > 2,
        "after no raise before the flop": not preflop,
        "after one raise before the flop": len(preflop) == 1,
        "after a three-bet before the flop": len(preflop) >= 2,
        "after at most one raise before the flop": len(preflop) <= 1,
        "after one raise or more before the flop": len(preflop) >= 1,
        "as the last raiser before the flop": preflop[-1:] == [view.seat],
        "when it was not the last raiser before the flop": preflop[-1:] != [view.seat],
        f"after the {street} was checked through": not before,
        f"after a bet on the {street}": bool(before),
        f"after it made the {street}'s last bet or raise": before[-1:] == [view.seat],
        f"after it called the {street}'s last bet or raise": before[-1:] not in ([], [view.seat]),
        "on a paired board": len(set(ranks)) < len(ranks),
        "on an unpaired board": len(set(ranks)) == len(ranks),
        "on a board that allows a flush": allows_flush,
        "on a board that allows no flush": not allows_flush,
        "with a pocket pair": paired,
        "without a pocket pair": not paired,
        "with suited cards": suited,
        "with unpaired offsuit cards": not paired and not suited,
        "with a pocket pair or suited cards": paired or suited,
        "with an ace": 12 in (first.rank, second.rank),
        "without an ace": 12 not in (first.rank, second.rank),
        "with less than a pair": view.made_hand == "nothing",
        "with a pair or better": view.made_hand != "nothing",
        "with one pair": view.made_hand.endswith("pair") and view.made_hand != "two pair",
        "with no draw": not view.draws,
        "with a draw": bool(view.draws),
        "with a flush draw": "flush draw" in view.draws,
        "with a straight draw": bool({"gutshot", "open-ended"} & set(view.draws)),
        "with a flush draw or an open-ended one": strong_draw,
        "with neither a flush draw nor an open-ended one": not strong_draw,
    }


def reader_of(words):
    """A test of a view, for a phrase with a number or a name in it."""
    if found := re.fullmatch(r"(?:in|on) the (.*)", words):
        return lambda view: view.position == found[1]
    if found := re.fullmatch(r"at pot odds (of|worse than) (\S+) to 1.*", words):
        compare = operator.ge if found[1] == "of" else operator.lt
        return lambda view: compare(view.pot, float(found[2]) * view.to_call)
    if found := re.fullmatch(r"with (a|both cards below a) (ten|jack|queen|king).*", words):
        compare = operator.ge if found[1] == "a" else operator.lt
        return lambda view: compare(max(card.rank for card in view.hole), RANKS[found[2]])
    if numbers := [float(each) for each in re.findall(r"\d[\d.]*", words)]:
        low, high = [0, *numbers] if "less than" in words else [*numbers, np.inf][:2]
        if "pot" in words:
            return lambda view: low <= view.pot / view.big_blind < high
        return lambda view: low <= view.strength < high
    hands = re.findall("|".join(MADE_HANDS), words)
    if "less than" in words:
        return lambda view: view.made_hand < hands[0]
    highest = MADE_HANDS[-1] if "or better" in words else hands[-1]
    return lambda view: hands[0] <= view.made_hand <= highest


@pytest.mark.parametrize("lineup", [["gambler", "aggressive"], ["gambler", "fish", "random"] * 3])
def test_the_words_say_exactly_what_a_condition_matches(lineup):
    game = TableConfig(seats=len(lineup)).new_game()
    features, readers, streets = np.zeros(FEATURES, np.uint8), {}, set()

    def ask(agent, view):
        describe(game["table"], game["pockets"][view.seat], 0, features)
        owes, phrases = view.to_call > 0, plain_phrases(view)
        listed = conditions_on(view.street, owes).values()
        for feature, values, words in [owing(view.street, owes), *itertools.chain(*listed)]:
            if words not in phrases and words not in readers:
                readers[words] = reader_of(words)
            said = phrases[words] if words in phrases else readers[words](view)
            assert said == (features[feature] in values), f"{words}\n{view}"
        streets.add((view.street, owes))
        return agent.act(view)

    players = [Player(name, blueprint(name, {})) for name in lineup]
    with Driver(players, ask=ask, stepwise=True) as driver:
        game["agents"][: len(lineup)] = driver.seated
        for hand in range(600 // len(lineup)):
            list(driver.play_hand(game, 0, 0, hand))
    assert {street for street, _ in streets} == {0, 1, 2, 3}
