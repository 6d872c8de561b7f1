from datetime import UTC, datetime

import pytest

from arena.log.schema import UNKNOWN_STACK
from arena_envs.cards.notation import CARD_NAMES
from tests.formats.samples import edited, nets, only_hand, only_refusal, read
from tests.formats.site_samples import (
    EIGHT88,
    EIGHT88_NETS,
    PARTY,
    PARTY_EXPORT,
    PARTY_EXPORT_NETS,
    PARTY_NETS,
)

WHEN = datetime(2023, 3, 4, 21, 20, tzinfo=UTC)
WALK = EIGHT88.partition("tern posts")[0] + (
    "** Dealing down cards **\nheron folds\ntern folds\nwren folds\n"
    "** Summary **\nkite 2 did not show his hand\nkite 2 collected [ $1 ]\n"
)


def seat_of(hand, name):
    return next(seat for seat in hand.seats if seat.player == name)


def test_888_leaves_the_rake_and_the_uncalled_bet_unstated():
    hand = only_hand(EIGHT88)
    assert (nets(hand), hand.rake, hand.notes) == (EIGHT88_NETS, 250, "dead blind, posted blind")
    assert (hand.source, hand.hand_id, hand.table) == ("888poker", "7001", "Lowland")
    assert (hand.max_seats, hand.currency, hand.time) == (6, "USD", WHEN)
    mucked = seat_of(hand, "kite 2")
    assert (CARD_NAMES[mucked.card1], mucked.shown) == ("Kc", False)
    assert seat_of(hand, "heron").shown


def test_party_counts_an_uncalled_bet_below_the_rake_into_the_winnings():
    hand = only_hand(PARTY)
    assert (nets(hand), hand.rake, hand.notes) == (PARTY_NETS, 100, None)
    assert (hand.source, hand.table, hand.max_seats) == ("partypoker", "4411 (No DP)", 6)
    assert (hand.small_blind, hand.big_blind, hand.time) == (10, 25, WHEN)


def test_an_exported_hand_has_balances_and_hides_the_opponents():
    hand = only_hand(PARTY_EXPORT)
    assert (nets(hand), hand.rake, hand.notes) == (PARTY_EXPORT_NETS, 100, "cash-out")
    assert (hand.currency, hand.time, seat_of(hand, "Player1").cash_out) == ("USD", WHEN, 900)
    assert [seat.player for seat in hand.seats if not seat.anonymous] == ["Hero"]


def test_the_site_keeps_the_pot_of_a_winner_who_cashed_out():
    text = edited(PARTY_EXPORT, "9c, 9h", "7c, 7d", "Hero balance $34.10", "Hero balance $15")
    assert nets(only_hand(text)) == PARTY_EXPORT_NETS | {"Hero": -1000}


@pytest.mark.parametrize(
    "edits",
    [
        ("888poker", "Cassava"),
        ("888poker", "888.de"),
        ("***** 888poker", "**** LuckyAcePoker.com"),
        ("Holdem", "Holdem Jackpot table"),
        ("** Dealing down cards **\n", ""),
        ("heron collected", "First runout heron collected"),
        ("$1,064", "1\xa0064 $", "$0.50", "0,50 $", "[$1 + $1]", "[1 $ + 1 $]"),
        ("Ah, Qd", "Eh, Dd", "Jd", "Knd"),
        ("[$1 + $1]", "[$1 + $0]\ntern posts big blind [$1]"),
        ("kite 2 posts", "snipe folds\nkite 2 posts", "Seat 9: ", "Seat 7: snipe ( $9 )\nSeat 9: "),
    ],
)
def test_other_wordings_of_888_give_the_same_hand(edits):
    assert only_hand(edited(EIGHT88, *edits)) == only_hand(EIGHT88)


@pytest.mark.parametrize(
    "edits",
    [
        ("$25 USD NL", "$0.10/$0.25 USD NL"),
        (" USD", ""),
        ("heron wins ", "heron\xa0wins\xa0", "pair of Queens.", "pair of Queens.\0\0"),
        ("Seat 6", "seat6", "Seat 3", "seat 3", "(Real Money)", "( Real Money )"),
        (" - Saturday, March", "-Saturday,March", "raises [$0.75 USD]", "raises[ $0,75 USD ]"),
        ("sitting out\n", "sitting out"),
        ("*****\n", "*****\nsnipe has left the table.\n"),
        ("16:20:00 EST", "22:20:00 CET"),
        ("16:20:00 EST", "21:20:00 XYZT"),
        ("tern folds", "tern: ***** Hand History for Game 5 *****\ntern folds"),
        ("tern folds", "owl7 has joined the table.\nowl7: 5 more hands\ntern folds"),
    ],
)
def test_other_wordings_of_party_give_the_same_hand(edits):
    assert only_hand(edited(PARTY, *edits)) == only_hand(PARTY)


@pytest.mark.parametrize("collected", ["$1", "$1.50"])
def test_a_walk_pays_the_same_with_or_without_the_uncalled_half(collected):
    hand = only_hand(edited(WALK, "[ $1 ]", f"[ {collected} ]"))
    assert (nets(hand)["kite 2"], hand.rake) == (50, 0)


@pytest.mark.parametrize(
    ("text", "currency"),
    [
        (edited(EIGHT88, "$", "€"), "EUR"),
        (edited(EIGHT88, "888poker", "888poker.ca-on"), "CAD"),
        (edited(EIGHT88, "$", "", "Real Money", "Practice Play"), "chips"),
        (edited(PARTY, "$", "€", "USD", "EUR"), "EUR"),
        (edited(PARTY, " USD", "", "Real Money", "Play Money"), "chips"),
        (edited(PARTY_EXPORT, "$", "£"), "GBP"),
    ],
    ids=lambda value: value[:5],
)
def test_currencies(text, currency):
    assert only_hand(text).currency == currency


def test_fast_fold_tables_are_noted():
    assert "fast-fold" in only_hand(edited(EIGHT88, "888poker", "888poker Snap Poker")).notes
    assert only_hand(edited(PARTY, "USD NL", "USD fastforward NL")).notes == "fast-fold"


def test_a_street_dealt_again_is_a_second_run():
    paid = "First runout heron collected [ $44 ]\nSecond runout kite 2 collected [ $44 ]"
    again = "** Dealing turn ** [ Ks ]\n** Dealing river ** [ 4d ]\n** Summary"
    hand = only_hand(edited(EIGHT88, "heron collected [ $88 ]", paid, "** Summary", again))
    assert [CARD_NAMES[card] for card in hand.other_boards] == ["Qs", "7h", "2c", "Ks", "4d"]
    assert nets(hand) == EIGHT88_NETS | {"heron": 0, "kite 2": 0}


@pytest.mark.parametrize(
    ("post", "call"), [("small blind [$0.10 USD]", "0.65"), ("big blind + dead [0,35 $]", "0.50")]
)
def test_what_a_late_poster_has_left_to_call(post, call):
    text = edited(
        PARTY,
        *("** Dealing down", f"tern posts {post}.\n** Dealing down"),
        *("tern folds", f"tern calls [${call} USD]"),
        *("$9.65 USD]", "$9.65 USD]\ntern folds"),
    )
    assert nets(only_hand(text))["tern"] == (-85 if "dead" in post else -75)


def test_a_short_big_blind_does_not_set_the_stakes():
    text = edited(
        PARTY,
        *("$1,025 USD", "$0.20 USD", "kite 2 folds\n", ""),
        *("kite 2 posts big blind [$0.25 USD].", "kite 2 is all-In  [$0.20 USD]"),
    )
    hand = only_hand(text)
    assert (hand.big_blind, nets(hand)["kite 2"]) == (25, -20)


@pytest.mark.parametrize("listing", ["", "Seat 4: kite 2 ( $0 USD )\n"])
def test_a_player_who_joins_and_posts_has_an_unknown_stack(listing):
    joins = listing + "kite 2 has joined the table.\n"
    hand = only_hand(edited(PARTY, "Seat 4: kite 2 ( $1,025 USD )\n", joins))
    assert (nets(hand), hand.notes) == (PARTY_NETS, "unknown stack")
    assert (hand.seats[1].number, hand.seats[1].stack) == (4, UNKNOWN_STACK)


def test_an_all_in_tells_a_newcomers_stack():
    text = edited(PARTY, "Seat 3: wren ( $10.45 USD )\n", "")
    joined = edited(text, "wren posts", "wren has joined the table.\nwren posts")
    assert only_hand(joined) == only_hand(PARTY)
    assert only_refusal(text) == "impossible table: wren has no seat"


def test_a_name_that_is_hidden_only_until_the_deal():
    text = PARTY.partition("Seat 6")[0] + (
        "Seat 1: heron ( $25 USD )\nSeat 2: Player2 ( $30 USD )\n"
        "Player2 posts small blind [$0.10 USD].\nheron posts big blind [$0.25 USD].\n"
        "** Dealing down cards **\ntern raises [$0.65 USD]\nheron folds\ntern wins $1 USD\n"
    )
    assert nets(only_hand(text)) == {"heron": -25, "Player2": 25}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (edited(EIGHT88, "No Limit Holdem", "Pot Limit Omaha"), "another game: 'Pot Limit Omaha'"),
        (edited(PARTY, "NL Texas", "Texas"), "another game"),
        (edited(PARTY, "NL Texas", "NL Double"), "another game"),
        (edited(PARTY_EXPORT, "(NL)", "(PL)"), "another game"),
        (edited(EIGHT88, "Table Lowland", "Tournament #5 $1 + $0.10 - Table #1"), "tournament"),
        (edited(PARTY, "$25 USD NL Texas Hold'em", "NL Hold'em Trny:5 Level:1"), "tournament"),
        (edited(PARTY_EXPORT, "Texas", "Tourney Texas"), "tournament"),
        (edited(PARTY, "8001 *****", "8001 ***** (Poker Stars)"), "another site"),
        (edited(EIGHT88, "888poker", "Elsewhere"), "another site"),
        (edited(WALK, "kite 2 posts big blind [$1]", "kite 2 folds"), "cancelled"),
        (EIGHT88.partition("heron collected")[0], "cut off: nobody is paid"),
        (PARTY.partition("5 USD from the main")[0], "cut off: it ends in 'heron wins $20.0'"),
        (PARTY_EXPORT.partition("Player2 balance")[0], "cut off: its summary has no balance"),
        (edited(PARTY_EXPORT, "$29.90", "$30"), "money does not add up"),
        (edited(EIGHT88, "heron collected", "kite 2 collected"), "money does not add up"),
        (edited(EIGHT88, "calls [$3]", "calls [$2]"), "illegal action: kite 2 calls 2.00 ('kite"),
        (edited(EIGHT88, "** Summary", "** Dealing river ** [ 3s ]\n** Summary"), "impossible c"),
        (EIGHT88.partition("Seat 1")[0], "cut off: it lists no seat"),
        (EIGHT88 + "tern folds\n" * 5000, "too large"),
        (edited(EIGHT88, "04 03 2023", "04 13 2023"), "unreadable time"),
    ],
    ids=lambda value: value[:14],
)
def test_refusals(text, reason):
    assert only_refusal(text).startswith(reason)


def test_hands_of_both_sites_in_one_file_with_a_title_lost():
    lost = edited(PARTY, "Hand History", "Hand Hi")
    hands, refusals = read(EIGHT88.strip() + "\ufeff" + PARTY_EXPORT + lost + PARTY)
    assert [nets(hand) for hand in hands] == [EIGHT88_NETS, PARTY_EXPORT_NETS, PARTY_NETS]
    assert [refusal.reason for refusal in refusals] == ["cut off"]
