from datetime import UTC, datetime

import pytest

from tests.formats.samples import edited, nets, only_hand, only_refusal, read
from tests.formats.site_samples import WINAMAX, WINAMAX_NETS

BLINDS = "wren posts small blind 0.50€\n", "kite 2 posts big blind 1€\n"


def test_a_dead_blind_is_taken_out_of_a_raise_and_the_uncalled_bet_out_of_the_pot():
    hand = only_hand(WINAMAX)
    assert (nets(hand), hand.rake, hand.notes) == (WINAMAX_NETS, 100, "dead blind, posted blind")
    assert (hand.source, hand.hand_id, hand.table) == ("winamax", "90-1-1677964800", "Lowland 02")
    assert (hand.currency, hand.time) == ("EUR", datetime(2023, 3, 4, 21, 20, tzinfo=UTC))
    assert [seat.player for seat in hand.seats if seat.anonymous] == ["Incognito 5"]
    assert [seat.player for seat in hand.seats if seat.shown] == ["kite 2", "tern"]


@pytest.mark.parametrize(
    "edits",
    [
        ("".join(BLINDS), "".join(reversed(BLINDS))),
        ("0.50€ out of", "1.50€ out of", "1€ out of", "0€ out of"),
        ("(0€)", "()"),
        ("][", "] ["),
        ("tern bets ", "tern\xa0bets\xa0"),
        ("0.50€", "0,50 €"),
    ],
)
def test_other_wordings_give_the_same_hand(edits):
    assert only_hand(edited(WINAMAX, *edits)) == only_hand(WINAMAX)


def test_an_old_file_needs_no_encoding_for_its_euro_signs():
    assert only_hand(WINAMAX.encode("cp1252")) == only_hand(WINAMAX)
    assert only_refusal(edited(WINAMAX, "wren", "Zoë").encode("cp1252")).startswith("not UTF-8")


def test_a_small_blind_out_of_position_is_dead_alone_too():
    hand = only_hand(edited(WINAMAX, "tern posts big blind 1€ out of position\n", ""))
    assert (nets(hand), hand.notes) == (WINAMAX_NETS, "dead blind")


@pytest.mark.parametrize("kind", ["ESCAPE", "HOLD-UP"])
def test_the_site_adds_to_a_fast_fold_pot(kind):
    text = edited(
        WINAMAX,
        *("CashGame", f'{kind} "Lowland"'),
        *("*** ANTE", f"{kind.capitalize()} to Pot: total 10€\n*** ANTE"),
        *(" 18", " 28"),
    )
    hand = only_hand(text)
    assert (nets(hand), hand.promotion) == (WINAMAX_NETS | {"kite 2": 1900}, 1000)
    assert hand.notes.endswith("promotion, fast-fold")


def test_antes():
    antes = "".join(f"{name} posts ante 0.25€\n" for name in WINAMAX_NETS)
    text = edited(
        WINAMAX,
        *("(0.50€/", "(0.25€/0.50€/"),
        *("wren posts", antes + "wren posts"),
        *("(9€)", "(9.25€)"),
        *(" 18", " 19"),
    )
    assert nets(only_hand(text)) == {"wren": -75, "kite 2": 975, "tern": -975, "Incognito 5": -25}


def test_play_money():
    assert only_hand(edited(WINAMAX, "real money", "play money")).currency == "chips"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (edited(WINAMAX, "Holdem no limit", "Omaha pot limit"), "another game: 'Omaha pot limit'"),
        (edited(WINAMAX, "CashGame", 'Tournament "Owl" buyIn: 1€ level: 1'), "tournament"),
        ("Winamax Poker - Tournament summary : Owl(5)\nPlayer : wren\n", "tournament"),
        (WINAMAX.partition("*** SUMMARY")[0], "cut off"),
        (WINAMAX.partition("Total pot")[0], "cut off"),
        (edited(WINAMAX, "Rake 1€", "Rake 2€"), "money does not add up"),
        (edited(WINAMAX, "Rake 1€", "Rake 1€ | Fee 1€"), "unreadable line"),
        (edited(WINAMAX, "Seat 1: wren (50€)\n", ""), "impossible table"),
    ],
    ids=lambda value: value[:14],
)
def test_refusals(text, reason):
    assert only_refusal(text).startswith(reason)


def test_a_lost_first_line_costs_one_hand():
    hands, refusals = read(WINAMAX + edited(WINAMAX, "Winamax", "Winax") + WINAMAX)
    assert ([nets(hand) for hand in hands], len(refusals)) == ([WINAMAX_NETS] * 2, 1)
