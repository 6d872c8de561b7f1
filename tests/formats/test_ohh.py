import json

import pytest

from arena_envs.cards.notation import format_cards
from tests.formats.open_samples import OHH, OHH_NETS, ohh, ohh_hand, ohh_round
from tests.formats.samples import edited, nets, only_hand, read

BLINDS = (0, "Post SB", 0.1), (1, "Post BB", 0.25)


def pot(amount, *wins, **fields):
    listed = [{"player_id": who, "win_amount": won} | dict(*more) for who, won, *more in wins]
    return {"amount": amount, "rake": 0, "player_wins": listed} | fields


def preflop(won, winner, *actions):
    return ohh_hand(rounds=[ohh_round("Preflop", [], *actions)], pots=[pot(won, (winner, won))])


def all_in(*rounds, pots):
    shove = ohh_round("Preflop", [], *BLINDS, (2, "Fold"), (0, "Raise", 49.9), (1, "Call", 20.25))
    shows = ohh_round(
        "Showdown", [], (0, "Shows Cards", ["Ts", "Td"]), (1, "Shows Cards", ["Kc", "Jd"])
    )
    flop, turn = ohh_round("Flop", ["2h", "7c", "9d"]), ohh_round("Turn", ["3s"])
    return ohh(ohh_hand(rounds=[shove, shows, flop, turn, *rounds], pots=pots))


def test_a_hand_is_read_whole():
    hand = only_hand(OHH)
    assert nets(hand) == OHH_NETS
    assert (hand.source, hand.hand_id, hand.table) == ("marsh club", "88", "Reeds")
    assert (hand.currency, hand.decimals, hand.big_blind, hand.rake) == ("EUR", 2, 25, 30)
    assert format_cards([hand.seats[0].card1, hand.seats[0].card2]) == "TsTd"


@pytest.mark.parametrize("raised, called", [(3, 2.75), (3, 3), (2.9000000000000004, "2.75")])
def test_amounts_may_be_totals(raised, called):
    assert only_hand(ohh(ohh_hand(raised, called))) == only_hand(OHH)


@pytest.mark.parametrize("raised, added", [(2.9, 100), (3, 90)])
def test_a_hand_that_is_legal_either_way_follows_the_others(raised, added):
    steal = preflop(0.5, 0, *BLINDS, (2, "Fold"), (0, "Raise", 1), (1, "Fold"))
    (first, _), _ = read(ohh(steal, ohh_hand(raised)))
    assert first.history[3].amount == added


@pytest.mark.parametrize(
    "text",
    [
        ohh(ohh_hand(), ohh_hand(), indent=None).replace("\n\n", "\n"),
        ohh(ohh_hand(), ohh_hand(), indent=None).replace("\n\n", ""),
        ohh(ohh_hand(), ohh_hand()).replace('id": 0', 'id": 0.0').replace('id": 1', 'id": "1"'),
        json.dumps([{"id": 1, "ohh": ohh_hand(), "more": {}}] * 2),
    ],
)
def test_any_layout_gives_the_same_hands(text):
    assert read(text) == ([only_hand(OHH)] * 2, [])


@pytest.mark.parametrize("names", [("iPoker", ""), ("Some Skin", "iPoker Network")])
def test_a_site_with_its_own_reader_keeps_its_name(names):
    hand = only_hand(ohh(ohh_hand(site_name=names[0], network_name=names[1])))
    assert hand.source == "ipoker"


def test_flags():
    hand = only_hand(ohh(ohh_hand(flags=["Anonymous", "Fast"])))
    assert [seat.anonymous for seat in hand.seats] == [False, True, True]
    assert hand.notes == "fast-fold"


@pytest.mark.parametrize(
    "posts", [[(2, "Post Dead", 0.35)], [(2, "Post Dead", 0.1), (2, "Post Extra Blind", 0.25)]]
)
def test_a_returning_player_posts_dead_and_live(posts):
    hand = preflop(0.7, 2, *BLINDS, *posts, (2, "Raise", 1), (0, "Fold"), (1, "Fold"))
    assert nets(only_hand(ohh(hand))) == {"wren": -10, "kite": -25, "heron": 35}


def test_a_big_blind_ante_and_the_sites_money_stay_in_the_pot():
    extras = (1, "Post Ante", 0.25), (None, "Add to Pot", 1), (2, "Added Chips", 9)
    hand = preflop(1.85, 2, *extras, *BLINDS, (2, "Raise", 1), (0, "Fold"), (1, "Fold"))
    assert nets(only_hand(ohh(hand))) == {"wren": -10, "kite": -50, "heron": 160}


def test_a_bomb_pot():
    antes = ohh_round("Preflop", [], *[(player, "Post Ante", 1) for player in range(3)])
    flop = ohh_round("Flop", ["2h", "7c", "9d"], (0, "Bet", 2), (1, "Fold"), (2, "Fold"))
    hand = only_hand(ohh(ohh_hand(rounds=[antes, flop], pots=[pot(3, (0, 3))])))
    assert nets(hand) == {"wren": 200, "kite": -100, "heron": -100}


def test_a_street_that_comes_again_is_a_second_run():
    rivers = ohh_round("River", ["Kh"]), ohh_round("River", ["2h", "7c", "9d", "3s", "4h"])
    hand = only_hand(all_in(*rivers, pots=[pot(41, (0, 20), (1, 20), rake=0.75, jackpot=0.25)]))
    assert nets(hand) == {"wren": -50, "kite": -50, "heron": 0}
    assert (hand.notes, hand.rake, hand.fees) == ("run twice", 75, 25)


def test_thirds_add_up():
    antes = ohh_round("Preflop", [], *[(i, "Post Ante", 1) for i in range(4)])
    checks = [(i, "Check") for i in range(3)]
    flop = ohh_round("Flop", ["Ah", "Kh", "Qh"], (3, "Fold"), *checks)
    rounds = [antes, flop, ohh_round("Turn", ["Jh"], *checks), ohh_round("River", ["Th"], *checks)]
    pots = [pot(4, *[(i, 4 / 3) for i in range(3)])]
    hand = only_hand(ohh(ohh_hand(rounds=rounds, pots=pots)))
    assert (hand.decimals, sorted(nets(hand).values())) == (4, [-10000, 3333, 3333, 3334])


def test_a_player_who_cashes_out_is_not_paid_twice():
    pots = [pot(41, (0, 41, {"cashout_amount": 33, "cashout_fee": 0.3}))]
    assert nets(only_hand(all_in(ohh_round("River", ["4h"]), pots=pots)))["wren"] == 1250


def test_a_pot_may_count_the_uncalled_bet():
    assert only_hand(ohh(ohh_hand(pots=[pot(10, (0, 9.7), rake=0.3)]))) == only_hand(OHH)


@pytest.mark.parametrize(
    "bad, refusal",
    [
        (ohh(ohh_hand(tournament=True)), "tournament"),
        (ohh(ohh_hand(tournament_info={"tournament_number": "7"})), "tournament"),
        (edited(OHH, "Holdem", "Omaha"), "another game: 'Omaha NL'"),
        (edited(OHH, '"NL"', '"FL"'), "another game: 'Holdem FL'"),
        (ohh(ohh_hand(called=2)), "illegal action: kite calls 2.00, but there is 2.75 to call"),
        (edited(OHH, "5.7", "5.8"), "money does not add up"),
        (ohh(preflop(1, 0, *BLINDS, (0, "Tip", 2))), "unreadable action: 'Tip' of 2"),
        (edited(OHH, '"Fold"\n', '"Flod"\n'), "illegal action: wren puts in 2.90 out of turn"),
        (OHH[:900], "damaged JSON"),
        (OHH[20:], "cut off: the hand's first line is missing"),
    ],
)
def test_a_bad_hand_costs_no_other(bad, refusal):
    hands, (found,) = read(f"{OHH}\n{bad}\n{OHH}")
    assert hands == [only_hand(OHH)] * 2
    assert f"{found.reason}: {found.detail}".startswith(refusal)
    assert 0 < found.line - OHH.count("\n") - 1 <= bad.count("\n")
