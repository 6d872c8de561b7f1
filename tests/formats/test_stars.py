from datetime import UTC, datetime
from pathlib import Path

import pytest

from arena.formats.check.drafts import check_hands
from arena.formats.sections import MAX_HAND_CHARACTERS
from arena.formats.site import ReadOptions
from arena.formats.sites.stars.hands import read_stars
from arena_envs.cards.notation import format_cards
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


def test_a_hand_is_read_whole():
    hand = only_hand(STARS)
    assert nets(hand) == STARS_NETS
    assert (hand.source, hand.currency, hand.big_blind, hand.rake) == (
        "pokerstars",
        "EUR",
        1000,
        300,
    )
    assert hand.time == datetime(2023, 7, 4, 16, 30, tzinfo=UTC)
    assert hand.notes == "dead blind, posted blind"
    assert hand.history[2:4] == [(2, 0, codes.DEAD_BLIND, 500), (2, 0, codes.POSTED_BLIND, 1000)]
    cards = [(format_cards([s.card1, s.card2]), s.shown) for s in hand.seats]
    assert cards == [("????", False), ("AhAd", True), ("QsQd", True), ("JcJs", False)]


def test_a_cap_and_a_second_board_are_noted():
    hand = only_hand(CAPPED)
    assert hand.notes == "capped, run twice"
    assert [seat.stack for seat in hand.seats] == [4000, 4000]
    assert format_cards(hand.other_boards) == "2h7c9d3s4h"
    assert nets(hand) == {"kite": -50, "heron": -50}


def test_the_site_keeps_the_pot_of_a_player_who_cashed_out():
    cashed = "Zoë [x] cashed out the hand for €250 | Cash Out Fee €2.50"
    hand = only_hand(edited(STARS, "Zoë [x] collected €309 from main pot", cashed))
    assert nets(hand) == STARS_NETS | {"Zoë [x]": 15000}
    assert "cash-out" in hand.notes


def test_ggpoker():
    hand = only_hand(GG)
    assert nets(hand) == GG_NETS
    assert only_hand("GG" + GG) == hand
    assert (hand.source, hand.rake, hand.fees, hand.promotion) == ("ggpoker", 75, 25, 250)
    assert [seat.player for seat in hand.seats if not seat.anonymous] == ["Hero"]


@pytest.mark.parametrize(("collected", "fees"), [("$21.5", 25), ("$21.4", 35)])
def test_a_tax_counts_only_if_it_left_the_pot(collected, fees):
    assert only_hand(edited(GG, "Tax $0", "Tax $0.1", "$21.5", collected)).fees == fees


@pytest.mark.parametrize("straddles", [["$0.5"], ["$0.5", "$1"]])
def test_ggpoker_states_a_straddle_as_a_total(straddles):
    posts = "".join(f"Hero: straddle {total}\n" for total in straddles)
    call = {"$0.5": "$0.25", "$1": "$0.75"}[straddles[-1]]
    rest = {"$0.5": "$9.5", "$1": "$9"}[straddles[-1]]
    text = edited(GG, "*** HOLE", posts + "*** HOLE", "$9.75", rest)
    hand = only_hand(edited(text, "0a1b2c3d: folds", f"99ffee00: calls {call}\n0a1b2c3d: folds"))
    assert nets(hand) == GG_NETS
    assert hand.history[2] == (0, 0, codes.STRADDLE, 40)


def test_a_short_all_in_may_be_made_up_to_a_big_blind():
    flop = "Zoë [x]: bets €3 and is all-in\nkite: raises €7 to €10\nheron: raises €190 to €200"
    text = edited(
        STARS,
        "(€100 in", "(€103 in",
        "€100 and is all-in", "€100",
        "kite: bets €500\nheron: calls €200", flop,
        "Uncalled bet (€300) returned to kite", "kite: calls €190",
        "€710", "€713", "€398", "€392", "€309", "€318",
    )  # fmt: skip
    assert "irregular raise" in only_hand(text).notes
    assert "the minimum is 13.00" in only_refusal(edited(text, "€7 to €10", "€6 to €9"))


def test_the_sites_e_mails_indent_every_line():
    text = "*********** # 1 **************\n" + STARS
    assert only_hand(text.replace("\n", "\n ")) == only_hand(STARS)


@pytest.mark.parametrize("last", ["heron: cal", "heron", "*** FLO"])
def test_a_hand_that_stops_in_mid_line_does_not_take_the_next_with_it(last):
    hands, refusals = read(STARS[: STARS.index(last, 500) + len(last)] + CAPPED)
    assert hands == [only_hand(CAPPED)]
    assert [refusal.reason for refusal in refusals] == ["cut off"]


def test_a_home_game_for_play_money():
    text = edited(STARS, "€", "", " EUR", "", "900.50", "900", "6-max", "6-max (Play Money)")
    hand = only_hand(edited(text, "Hand #7001: ", "Home Game Hand #7001: {Club (A) #12} "))
    assert (hand.currency, hand.decimals, nets(hand)["kite"]) == ("chips", 0, 93)


def test_a_missing_small_blind():
    text = edited(GG, "Hero: posts small blind $0.1\n", "")
    assert only_hand(text).notes.startswith("no small blind")


def test_a_whole_blind_is_called_though_the_big_blind_is_short():
    text = CAPPED[: CAPPED.index("kite: calls $1")] + (
        "kite: calls $1\nUncalled bet ($0.50) returned to kite\n*** FLOP *** [2h 7c 9d]\n"
        "*** TURN *** [2h 7c 9d] [3s]\n*** RIVER *** [2h 7c 9d 3s] [Kh]\n"
        "kite collected $3 from pot\n*** SUMMARY ***\nTotal pot $3 | Rake $0\n"
    )
    hand = only_hand(edited(text, "($70 in", "($1.50 in", "big blind $2", "big blind $1.50"))
    assert nets(hand) == {"kite": 150, "heron": -150}
    assert "short big blind" in hand.notes


def test_the_second_clock_settles_the_hour_that_comes_twice():
    stamps = "2023/07/04 18:30:00 CET [2023/07/04 12:30:00 ET]"
    for hour in (5, 6):
        text = edited(STARS, stamps, f"2023/11/05 {hour}:30:00 UTC [2023/11/05 1:30:00 ET]")
        assert only_hand(text).time.hour == hour


@pytest.mark.parametrize(
    "chat",
    [
        "heron: folds",
        "x\nheron: folds\n",
        "heron collected €5 from pot",
        "*** SUMMARY ***",
        "*** FLOP *** [As Ks Qs]",
        "Hand cancelled",
        STARS.partition("\n")[0],
    ],
)
@pytest.mark.parametrize("speaker", ["kite", "wren: folds", "guest [observer]"])
def test_chat_is_never_an_action(speaker, chat):
    said = f'{speaker} said, "{chat}"\nheron: calls €30'
    assert only_hand(edited(STARS, "heron: calls €30", said)) == only_hand(STARS)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("#7001: ", "#7001: Tournament #5, $1+$0.10 USD", "tournament"),
        ("Hold'em No Limit", "Omaha Pot Limit", "another game"),
        ("Hold'em No Limit", "6+ Hold'em No Limit", "another game"),
        ("*** HOLE CARDS ***", "Hand cancelled", "cancelled"),
        ("*** SUMMARY ***", "", "cut off"),
        ("heron: calls €30\n", "", "out of turn; heron is to act"),
        ("heron: calls €30", "heron: calls €20", "there is 30.00 to call"),
        ("raises €20 to €30", "raises €5 to €15", "the minimum is 20.00"),
        ("bets €500", "bets €5,000", "the stack allows only 795.50"),
        ("(€300) returned", "(€301) returned", "300.00 was uncalled"),
        ("Total pot €710", "Total pot €711", "the actions give 710.00"),
        ("Rake €3", "Rake €2", "there is 708.00 to pay"),
        ("Zoë [x] collected", "kite collected", "kite gets 707.00, but can win only 400.00"),
        ("[Ah Ad]", "[Ah Qd]", "Qd is dealt twice"),
        ("*** RIVER *** [2h 7c 9d 3s] [Kh]", "", "the board does not match"),
        ("kite: calls €70", "kite: calls €70" + "\nx" * MAX_HAND_CHARACTERS, "too large"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(old, new, reason):
    assert reason in only_refusal(edited(STARS, old, new))


def test_a_hand_without_its_first_line_is_counted():
    hands, refusals = read(STARS + CAPPED.partition("\n")[2])
    assert len(hands) == 1
    assert [refusal.reason for refusal in refusals] == ["cut off"]


@pytest.mark.parametrize("size", [1, 97, 1500])
def test_it_does_not_matter_where_the_reads_end(size):
    text = "From: support\n\n" + (STARS + CAPPED.rstrip() + "\ufeff" + GG) * 2
    pieces = [text[i : i + size] for i in range(0, len(text), size)]
    options = ReadOptions(Path("sample"))
    whole, cut = (check_hands(list(read_stars(each, options))) for each in ([text], pieces))
    assert whole[0]["hand_id"].tolist() == ["7001", "7002", "RC55"] * 2
    assert cut[0].table == whole[0].table
    assert cut[1].hands["line"].tolist() == whole[1].hands["line"].tolist()
