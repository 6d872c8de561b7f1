from datetime import UTC, datetime
from itertools import pairwise

import pytest

from arena.export.exporting import export_hands
from arena.formats.importing import import_hands
from arena.log.reader import open_log
from arena_envs.cards.notation import CARD_NAMES
from tests.formats.samples import (
    IGNITION,
    IGNITION_NETS,
    ZONE,
    edited,
    nets,
    only_hand,
    only_refusal,
    read,
)
from tests.formats.test_importing import stored, unpack

WALK = """\
Bovada Hand #903 TBL#77 HOLDEM No Limit - 2023-03-04 21:20:00
Seat 2: Dealer [ME] ($80 in chips)
Seat 5: Big Blind ($90 in chips)
Dealer  [ME] : Small Blind $0.50
Big Blind : Big blind $1
*** HOLE CARDS ***
Dealer  [ME] : Card dealt to a spot [7d 2c]
Big Blind : Card dealt to a spot [Jd 4c]
Dealer  [ME] : Folds
Big Blind : Showdown(High Card)
Big Blind : Hand result $1.50
*** SUMMARY ***
Total Pot($1.50)
"""
SHORT_BLIND = """\
Bovada Hand #904 TBL#77 HOLDEM No Limit - 2023-03-04 21:21:00
Seat 2: Dealer [ME] ($80 in chips)
Seat 5: Big Blind ($0.30 in chips)
Dealer  [ME] : Small Blind $0.50
Big Blind : All-in $0.30
Dealer  [ME] : Return uncalled portion of bet $0.20
*** HOLE CARDS ***
Dealer  [ME] : Card dealt to a spot [7d 2c]
Big Blind : Card dealt to a spot [Jd 4c]
*** FLOP *** [As Ks 9h]
*** TURN *** [As Ks 9h] [8d]
*** RIVER *** [As Ks 9h 8d] [3c]
Big Blind : Showdown [As Ks Jd 9h 8d] (High Card)
Dealer  [ME] : Mucks [7d 2c] (High Card)
Big Blind : Hand result $0.57
*** SUMMARY ***
"""


def test_a_ring_hand_with_a_side_pot_and_a_dead_blind():
    hand = only_hand(IGNITION)
    assert nets(hand) == IGNITION_NETS
    assert (hand.source, hand.hand_id, hand.table, hand.max_seats) == ("ignition", "901", "77", 9)
    assert (hand.small_blind, hand.big_blind, hand.rake, hand.currency) == (50, 100, 300, "USD")
    assert hand.time == datetime(2023, 3, 4, 21, 15, 9, tzinfo=UTC)
    assert hand.notes == "dead blind, posted blind"


def test_every_card_is_known_but_only_some_were_shown():
    seats = only_hand(IGNITION).seats
    cards = [CARD_NAMES[seat.card1] + CARD_NAMES[seat.card2] for seat in seats]
    assert cards == ["8c3d", "AhAd", "QsQd", "JcJs"]
    assert [seat.shown for seat in seats] == [False, True, True, False]
    shows = edited(IGNITION, "Folds (timeout)", "Folds & shows [8c 3d]")
    assert only_hand(shows).seats[0].shown
    assert not any(seat.shown for seat in only_hand(WALK).seats)


def test_only_the_owner_is_a_player(tmp_path):
    assert [seat.anonymous for seat in only_hand(IGNITION).seats] == [True, True, False, True]
    (tmp_path / "hands.txt").write_text(IGNITION + ZONE)
    import_hands(tmp_path / "hands.txt", tmp_path / "log")
    log = open_log(tmp_path / "log")
    assert [log.players[owner] for owner in log.heroes] == ["Hero"]


def test_zone_players_leave_before_their_turn():
    hand = only_hand(ZONE)
    assert nets(hand) == {"Hero": -10, "Big Blind": -75, "Dealer": 77}
    assert (hand.notes, hand.rake, hand.table) == ("fast-fold", 8, "Zone 12")


def test_a_walk_pays_only_the_small_blind():
    assert nets(only_hand(WALK)) == {"Big Blind": 50, "Hero": -50}


def test_the_button_may_be_on_an_empty_seat():
    dead = ("Dealer : Set dealer [7]", "Set dealer", "Dealer", "UTG+2")
    assert [seat.number for seat in only_hand(edited(IGNITION, *dead)).seats] == [9, 1, 4, 7]


def test_stakes_without_a_whole_blind_come_from_the_table_or_the_file(tmp_path):
    assert only_refusal(SHORT_BLIND) == "unknown stakes: nobody posts a whole big blind"
    (_, hand), _ = read(WALK + SHORT_BLIND)
    assert (hand.big_blind, nets(hand)) == (100, {"Big Blind": 27, "Hero": -30})
    file = tmp_path / "HH20230304-212100 - 5 - RING - $0.50-$1 - HOLDEM - NL - TBL No.77.txt"
    file.write_text(SHORT_BLIND)
    import_hands(file, tmp_path / "log")
    assert stored(tmp_path / "log")[0].big_blind == 100


@pytest.mark.parametrize(
    "changes",
    [
        ("Ignition", "Bodog.eu"),
        ("Ignition", "Bodog UK"),
        ("Ignition", "Bodog88"),
        ("Calls", "Call", "Folds (timeout)", "Fold(timeout)", "Hand result", "Hand Result"),
        ("Small Blind $", "Ante/Small Blind $", "Big blind", "Big blind/Bring in"),
        ("Set dealer", "Set dealer/Bring in spot", "($71)", "($71) | Rake ($3)"),
        ("\n", " \r\n"),
    ],
)
def test_other_wordings_give_the_same_hand(changes):
    assert only_hand(edited(IGNITION, *changes)) == only_hand(IGNITION)


def test_newer_files_state_the_stakes_and_hide_folded_cards():
    info = " UTC\nTable Info: Version: 1, Type: MVS, Stakes: $0.50-$1, Table: 00AB-0\n"
    newer = ("Limit -", "Limit [MVS] -", ":00\n", ":00" + info)
    assert only_hand(edited(SHORT_BLIND, *newer)).big_blind == 100
    hand = only_hand(edited(WALK, *newer, "Big Blind : Card dealt to a spot [Jd 4c]\n", ""))
    assert (hand.seats[0].card1, hand.seats[0].net) == (-1, 50)


def test_play_money_is_chips():
    hand = only_hand(edited(WALK, "$0.50", "5", "$1.50", "15", "$1", "10", "$", "1,0"))
    assert (hand.currency, hand.decimals, hand.seats[0].stack) == ("chips", 0, 1090)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("TBL#77 HOLDEM No Limit", "HOLDEM Tournament #5 TBL#1, Turbo- Level 1 (10/20)", "tourn"),
        ("HOLDEM No Limit", "OMAHA Pot Limit", "another game: 'OMAHA Pot Limit'"),
        ("No Limit", "Fixed Limit", "another game: 'HOLDEM Fixed Limit'"),
        ("Seat re-join", "Dealer : Cashout $9", "unreadable line: 'Dealer : Cashout $9'"),
        ("Seat re-join", "Dealer : Straddle 200", "unreadable line: 'Dealer : Straddle 200'"),
        ("Seat re-join", "Hand result $3", "unreadable line: 'Hand result $3'"),
        ("Raises $2 to $3", "Raises $2", "unreadable line: 'UTG [ME] : Raises $2'"),
        ("($71)", "($71) | Jackpot ($1)", "unreadable line: 'Total Pot($71) | Jackpot ($1)'"),
        ("($71)", "($72)", "money does not add up: the pot is said to be 72.00"),
        ("bet $30", "bet $29", "money does not add up: 29.00 is returned"),
        ("Big Blind : Hand result", "Dealer : Hand result", "money does not add up: Dealer gets"),
        ("Dealer : Calls $3\n", "", "illegal action: Small Blind folds out of turn"),
        ("Seat 7: Dealer ($30 in chips)\n", "", "impossible table: Dealer has no seat"),
        ("[Jc Js]", "[Jc Qd]", "impossible cards: Qd is dealt twice"),
        ("*** SUMMARY ***", "", "cut off: it has no summary"),
    ],
)
def test_refusals(old, new, reason):
    text = edited(IGNITION, old, new)
    assert only_refusal(text).startswith(reason)


def test_damage_costs_one_hand_and_is_reported():
    cut = IGNITION[: IGNITION.index("*** TURN")]
    headless = WALK.partition("\n")[2]
    hands, refusals = read(cut + ZONE + headless + WALK)
    assert [hand.hand_id for hand in hands] == ["902", "903"]
    assert [(one.line, one.reason) for one in refusals] == [
        (1, "cut off"),
        ((cut + ZONE).count("\n") + 5, "cut off"),
    ]


def test_real_nets_lead_to_the_next_stacks(shared, tmp_path):
    files = list(unpack(shared, "ignition", tmp_path).rglob("* RING *"))
    result = import_hands(files, tmp_path / "log")
    assert (result.imported, result.skipped) == (630, [])
    text = "".join(file.read_text() for file in files)
    written = text.split("Bovada Hand #")[1:]
    with_deposit = {hand.split()[0] for hand in written if "Table deposit" in hand}
    agreed = 0
    for hand, following in pairwise(sorted(stored(tmp_path / "log"), key=lambda hand: hand.table)):
        # No hand is written while the owner sits out, and then the blinds skip a seat.
        if hand.table != following.table or hand.seats[1].number != following.seats[0].number:
            continue
        stacks = {seat.number: seat.stack for seat in following.seats}
        for seat in hand.seats:
            if stacks.get(seat.number) == seat.stack + seat.net:
                agreed += 1
            elif seat.number in stacks:
                assert with_deposit & {hand.hand_id, following.hand_id}, hand.hand_id
    assert agreed > 2000


@pytest.mark.parametrize("kind", ["phh", "pokerstars"])
def test_an_export_keeps_known_cards_apart_from_shown_ones(tmp_path, kind):
    (tmp_path / "hands.txt").write_text(IGNITION + ZONE + WALK)
    import_hands(tmp_path / "hands.txt", tmp_path / "log")
    export_hands(tmp_path / "log", kind, tmp_path / "out.phhs")
    import_hands(tmp_path / "out.phhs", tmp_path / "again")
    first, again = ([hand.seats for hand in stored(tmp_path / log)] for log in ("log", "again"))
    assert first == again
