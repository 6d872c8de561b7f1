"""PokerStars' layout as GGPoker, trackers, converters and other sites write it."""

from dataclasses import replace

import pytest

from arena.formats.draft import HandError
from arena.formats.money import cents
from arena_envs.engine import codes
from tests.formats.samples import (
    CAPPED,
    GG,
    GG_NETS,
    STARS,
    STARS_NETS,
    edited,
    nets,
    only_hand,
    only_refusal,
    read,
)

STEAL = """\
PokerStars Hand #7010:  Hold'em No Limit ($1/$2 USD) - 2021/03/04 09:05:07 ET
Table 'Tern' 6-max Seat #3 is the button
Seat 1: wren ($50 in chips)
Seat 2: kite ($60 in chips)
Seat 3: heron ($70 in chips)
wren: posts small blind $1
kite: posts big blind $2
*** HOLE CARDS ***
Dealt to heron [Th 9h]
heron: raises $4 to $6
wren: folds
kite: calls $4
*** FLOP *** [2h 7c 9d]
kite: checks
heron: bets $8
kite: folds
Uncalled bet ($8) returned to heron
heron collected $12.40 from pot
*** SUMMARY ***
Total pot $13 | Rake $0.60
Board [2h 7c 9d]
Seat 3: heron (button) collected ($12.40)
"""
UNCALLED = "Uncalled bet ($8) returned to heron\n"
FIRST_LINE = STEAL.partition("\n")[0]
RISK = "Hero: Pays Cashout Risk ($2)\n"


@pytest.mark.parametrize(
    "edits",
    [
        (FIRST_LINE, FIRST_LINE.upper()),
        ("raises", "Raises", "folds", "FOLDS", "SUMMARY", "Summary", "Total pot", "TOTAL POT"),
        ("*** FLOP *** [2h 7c 9d]", "*** Flop *** [2H 7C 9D]", "[Th 9h]", "[10h 9h]"),
        ("2021/03/04 09:05:07 ET", "2021/3/4 - 9:5:7 (ET)"),
        ("09:05:07 ET", "16:05:07 GMT+2"),
        ("Total pot $13 | Rake", "Total pot: $13 | Rake:", "Board", "Board:"),
        ("Total pot $13", "Total pot $12.40"),
        ("Total pot $13 | Rake $0.60", "Total pot $13"),
        (UNCALLED, "", "$12.40", "$20.40", "$13", "$21"),
        (UNCALLED, "", "$12.40", "$20.40", "$13", "$20.40"),
        ("heron collected $12.40 from pot\n", ""),
        ("Hold'em No Limit (", "8-Game (Hold'em No Limit, "),
        ("Dealt to heron", "Dealt to wren [XX XX]\nDealt to heron"),
        ("*** SUMMARY", "heron: shows [XX XX]\n*** SUMMARY"),
        ("Seat 3: heron (b", "Seat 1: wren mucked [XX XX]\nSeat 3: heron (b"),
        ("kite: checks", "wren: Table deposit $50\nkite: checks"),
        ("kite: checks", "$100 joins the table at seat #5\n44 leaves the table\nkite: checks"),
        ("($12.40)\n", "($12.40)\n\nThis e-mail cost $0 to send.\n"),
    ],
    ids=lambda edits: edits[1][:30],
)
def test_loose_text_is_the_same_hand(edits):
    assert only_hand(edited(STEAL, *edits)) == only_hand(STEAL)
    assert nets(only_hand(STEAL)) == {"wren": -100, "kite": -600, "heron": 640}


def test_no_break_spaces_are_spaces_unless_in_a_name():
    first, _, rest = STEAL.partition("\n")
    assert only_hand(f"{first}\n" + rest.replace(" ", "\xa0")) == only_hand(STEAL)
    assert "red\xa0kite" in nets(only_hand(edited(STEAL, "kite", "red\xa0kite")))


def test_one_card_of_two_is_not_a_shown_hand():
    hand = only_hand(edited(STEAL, "*** SUMMARY", "kite: shows [XX As]\n*** SUMMARY"))
    assert (hand.seats[1].card1, hand.seats[1].card2, hand.seats[1].shown) == (51, -1, False)


@pytest.mark.parametrize(("returned", "pot"), [("$1", "$2"), ("$2", "$1"), (None, "$3")])
def test_a_walk_however_the_blind_comes_back(returned, pot):
    text = STEAL[: STEAL.index("heron: raises")] + "heron: folds\nwren: folds\n"
    text += f"Uncalled bet ({returned}) returned to kite\n" if returned else ""
    text += f"kite collected {pot} from pot\n*** SUMMARY ***\nTotal pot {pot} | Rake $0\n"
    assert nets(only_hand(text)) == {"wren": -100, "kite": 100, "heron": 0}


@pytest.mark.parametrize(
    ("line", "net"),
    [
        ("Hero: Pays All-in Insurance premium ($3)", 850),
        ("Hero: pay premium of all-in insurance ($3)", 850),
        ("Hero: Receives All-in Insurance compensation ($0.5)", 1200),
    ],
)
@pytest.mark.parametrize("before", ["*** FLOP", "*** SHOWDOWN", "*** SUMMARY", "\n\n"])
def test_insurance_counts_wherever_it_stands(line, net, before):
    place = f"\n{line}{before}" if before == "\n\n" else f"{line}\n{before}"
    hand = only_hand(edited(GG, RISK, "", before, place))
    assert nets(hand) == GG_NETS | {"Hero": net}


@pytest.mark.parametrize("in_play", ["", RISK])
def test_the_summary_may_repeat_a_payment(in_play):
    fate = "Tax $0\nSeat 2: Hero showed [As Ac] and won ($21.5), Cashout Risk ($2)"
    assert nets(only_hand(edited(GG, RISK, in_play, "Tax $0", fate))) == GG_NETS


@pytest.mark.parametrize(
    "line", ["kite: tips the dealer $1", "guest: calls $8", "Bonus added 20", "kite: bets $1 more"]
)
@pytest.mark.parametrize("before", ["wren: posts", "kite: checks", "Board", "Seat 3: heron (b"])
def test_an_unknown_line_with_an_amount_refuses_the_hand(line, before):
    assert only_refusal(edited(STEAL, before, f"{line}\n{before}")) == f"unreadable line: {line!r}"


def test_a_player_is_not_lost_with_a_damaged_seat():
    text = edited(GG, "($25 in chips)", "(in chips)")
    assert only_refusal(text) == "unreadable line: '0a1b2c3d: folds'"


@pytest.mark.parametrize(
    "amount",
    ["$1,234.5", "€12,34,567", "7", "0.07", "$1\x005", "1,23", "1234,567", "1.234", "$", "-1"],
)
def test_compiled_amounts_are_those_of_the_other_readers(amount):
    text = edited(GG, "($25 in", f"({amount} in")
    try:
        expected = [cents(amount)]
    except HandError:
        expected = []
    assert [hand.seats[2].stack for hand in read(text)[0]] == expected


@pytest.mark.parametrize(("stack", "decimals"), [("50", 0), ("50.5", 1), ("50.25", 2)])
def test_play_money_has_the_decimals_that_it_needs(stack, decimals):
    edits = ("$", "", " USD", "", "12.40", "12", "0.60", "1", "(50 in", f"({stack} in")
    hand, unit = only_hand(edited(STEAL, *edits)), 10**decimals
    assert (hand.decimals, hand.big_blind, hand.rake) == (decimals, 2 * unit, unit)
    assert (hand.seats[0].stack, nets(hand)["heron"]) == (float(stack) * unit, 6 * unit)


def test_a_refused_hand_leaves_the_others_of_its_block_alone(monkeypatch):
    text = (STARS + edited(GG, "[As Ac]", "[As Zz]") + STEAL + edited(CAPPED, "$90", "9" * 30)) * 3
    whole = read(text)
    assert whole[0] == [only_hand(STARS), only_hand(STEAL)] * 3 and len(whole[1]) == 6
    monkeypatch.setattr("arena.formats.sites.stars.hands.BLOCK_BYTES", 1)
    assert read(text) == whole


def test_bet_and_muck():
    called = "heron: Bet & Muck $8\nkite: calls $8\nheron: Bet & Muck folds\nkite: shows [2c 3c]\n"
    streets = "*** TURN *** [Js]\nkite: checks\nheron: checks\n*** RIVER *** [Qs]\nkite: checks\n"
    text = STEAL[: STEAL.index("heron: bets")] + "heron: checks\n" + streets
    end = "kite collected $29 from pot\n*** SUMMARY ***\nTotal pot $29 | Rake $0\n"
    raised = edited(called, "calls $8", "raises $8 to $16")
    for play, last in ((called, codes.CALL), (raised, codes.FOLD)):
        hand = only_hand(text + play + end)
        assert (nets(hand)["kite"], hand.history[-1][2]) == (1500, last)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (STARS, "*** SUMMARY", "Zoë [x] cashed out the hand for €1\n*** SUMMARY"),
        (STARS, "collected €309 from main pot", "cashed out the hand for €9\nZoë [x] " * 2),
        (GG, "Pays Cashout Risk ($2)", "Receives Cashout ($15)"),
    ],
    ids=["and cashes out", "two cash-outs", "ggpoker"],
)
def test_nobody_is_paid_twice(text, old, new):
    assert only_refusal(edited(text, old, new)).startswith("money does not add up")


def test_winnings_before_an_unstated_rake_are_refused():
    text = edited(STEAL, " | Rake $0.60", "", "$12.40", "$13")
    assert only_refusal(text).startswith("unknown rake")


@pytest.mark.parametrize(
    "maker",
    ["Acme Poker Hand", "Acme Poker Game", "ACMEPoker Hand", "Poker Game", "Full Moon Hand"],
)
def test_another_site_is_never_taken_for_ours(maker):
    other = edited(STEAL, "PokerStars Hand", maker)
    hands, refusals = read(other + CAPPED + other)
    assert hands == [only_hand(CAPPED)]
    assert [refusal.reason for refusal in refusals] == ["another site"] * 2


def test_an_unknown_zone_does_not_cost_the_hand():
    hand = only_hand(edited(STARS, "CET [2023/07/04 12:30:00 ET]", "XYT"))
    assert (hand.time.hour, nets(hand)) == (18, STARS_NETS)
    assert only_hand(edited(STARS, "CET", "XYT")) == replace(hand, time=only_hand(STARS).time)
