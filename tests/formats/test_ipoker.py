import pytest

from arena.formats.draft import HandError
from arena.formats.money import local_cents
from arena_envs.engine import codes
from tests.formats.samples import IPOKER, IPOKER_NETS, edited, nets, only_hand, only_refusal, read

GAME = IPOKER[IPOKER.index(" <game ") : IPOKER.index("</session>")]


def test_a_hand_is_read_whole():
    hand = only_hand(IPOKER)
    assert nets(hand) == IPOKER_NETS
    assert (hand.rake, hand.seats[0].stack, hand.notes) == (350, 125050, "dead blind, posted blind")
    assert [seat.anonymous for seat in hand.seats] == [False, True, False]


@pytest.mark.parametrize(
    "edits",
    [
        ('<session sessioncode="1">', "<root>", "</session>", "</root>"),
        (' win="€0"', ""),
        ("Holdem NL", "Holdem No Limit"),
        ("Holdem NL", "Holdem БЛ"),
        ("2022-08-01", "01-Aug-2022"),
        ("2022-08-01", "01.08.2022"),
    ],
)
def test_other_clients_spellings(edits):
    assert only_hand(edited(IPOKER, *edits)) == only_hand(IPOKER)


def test_an_all_in_above_the_bet_is_not_a_call():
    text = edited(IPOKER, 'type="5"', 'type="7"', "€1.250,50", "€90")
    assert only_hand(text).history[-2] == (0, codes.FLOP, codes.BET, 6000)


def test_winnings_that_include_the_uncalled_bet():
    assert nets(only_hand(edited(IPOKER, "€71,50", "€131,50"))) == IPOKER_NETS


@pytest.mark.parametrize("text", ["€1.234,50", "1 234,5 €", "£1,234.50", "1234.5", "1\xa0234,50€"])
def test_amounts_in_any_locale(text):
    assert local_cents(text) == 123450


@pytest.mark.parametrize("text", ["", "€", "1,2,3", "-5", "1e9", "9" * 40])
def test_what_is_not_an_amount(text):
    with pytest.raises(HandError):
        local_cents(text)


def test_a_declared_encoding_is_honoured():
    raw = edited(IPOKER, "utf-8", "windows-1252", "tern", "térn").encode("cp1252")
    assert "térn & co" in nets(only_hand(raw))


def test_damage_costs_one_hand():
    broken = edited(GAME, "<players>", "<players")
    hands, refusals = read(edited(IPOKER, "</session>", broken + GAME + GAME[:300]))
    assert len(hands) == 2
    assert [(r.line, r.reason) for r in refusals] == [(32, "damaged XML"), (82, "cut off")]


def test_entities_are_not_expanded():
    doctype = '<!DOCTYPE session [<!ENTITY bird "tern">]>\n<session '
    text = edited(IPOKER, "<session ", doctype, "tern &amp; co", "&bird;")
    assert only_refusal(text) == "damaged XML: undefined entity"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Holdem NL", "Omaha PL", "another game"),
        ("<mode>", "<tournamentcode>9</tournamentcode><mode>", "tournament"),
        ('win="€71,50"', 'win="€7,50"', "money does not add up"),
        ('bet="€10"', 'bet="€11"', "money does not add up"),
        ('type="5"', 'type="77"', "unreadable hand"),
    ],
)
def test_refusals(old, new, reason):
    assert only_refusal(edited(IPOKER, old, new)).startswith(reason)
