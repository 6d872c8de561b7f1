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


def test_bet_may_count_a_raisers_blind_twice():
    assert nets(only_hand(edited(IPOKER, 'bet="€90"', 'bet="€95"'))) == IPOKER_NETS
    assert "is said to put in 94.00" in only_refusal(edited(IPOKER, 'bet="€90"', 'bet="€94"'))


SMALL_BET = edited(IPOKER, "€90", "€31", "€1.250,50", "€31", "€60", "€1", "€71,50", "€72,50")


@pytest.mark.parametrize(
    ("settings", "net"),
    [
        ("", 4150),
        ("<client_version>19.1.2</client_version>", 4150),
        ("<uncalled_bet_enabled>false</uncalled_bet_enabled>", 4150),
        ("<uncalled_bet_enabled>true</uncalled_bet_enabled>", 4250),
        ("<client_version>22.1.2</client_version>", 4250),
    ],
)
def test_the_client_tells_whether_win_holds_an_uncalled_bet_below_the_rake(settings, net):
    assert nets(only_hand(edited(SMALL_BET, "<mode>", settings + "<mode>")))["Hero"] == net


def test_a_losers_win_is_the_uncalled_bet():
    turn, river = '<cards type="Turn">S3</cards>', '<cards type="River">S4</cards>'
    text = edited(
        IPOKER,
        'chips="€800" dealer="1" bet="€35" win="€0"', 'chips="€94" dealer="1" bet="€94" win="€189"',
        "€71,50", "€1",
        'co" type="0" sum="€0"', 'co" type="7" sum="€59"',
        "</game>", f'<round no="3">{turn}</round><round no="4">{river}</round></game>',
    )  # fmt: skip
    hand = only_hand(text)
    assert (nets(hand)["Hero"], nets(hand)["tern & co"], hand.rake) == (-8900, 9500, 400)


def test_a_player_pays_the_ante_and_sits_out():
    player = '<player seat="2" name="gull" chips="€70" dealer="0" bet="€1" win="€0"/></players>'
    ante = (
        '<action no="0" player="gull" type="15" sum="€1"/><action no="1" player="gull" type="9"/>'
    )
    hand = only_hand(
        edited(IPOKER, "</players>", player, '<round no="0">', '<round no="0">' + ante)
    )
    assert (nets(hand), hand.rake) == (IPOKER_NETS | {"gull": -100}, 450)


def test_a_whole_hand_needs_no_closing_tags():
    assert only_hand(IPOKER.partition("</game>")[0]) == only_hand(IPOKER)
    assert only_refusal(IPOKER.partition('<round no="2">')[0]).startswith("cut off")
