import csv
import io

import pytest

import arena
from arena.log.hand import hands_of
from arena.log.reader import open_log
from arena.log.story import outcome
from arena_envs.cards.notation import format_cards
from tests.formats.open_samples import (
    BOMB_POT_ROWS,
    BOUNTY_ROWS,
    NETS,
    POKERNOW,
    POKERNOW_ROWS,
    pokernow,
)
from tests.formats.samples import edited, nets, only_hand, only_refusal, read

START = "-- starting hand #5 (id: q1)  No Limit Texas Hold'em (dealer: <H>) --"
STACKS = "Player stacks: #1 <W> (500) | #4 <K> (200) | #10 <H> (300)"
BLINDS = "<W> posts a small blind of 5\n<K> posts a big blind of 10"
WALK = f"""{START}\n{STACKS}\n{BLINDS}\n<H> folds\n<W> folds
Uncalled bet of 5 returned to <K>\n<K> collected 10 from pot\n-- ending hand #5 --\n"""


def cards(hand):
    return {seat.player: format_cards([seat.card1, seat.card2]) for seat in hand.seats}


def test_a_hand_is_read_whole():
    hand = only_hand(POKERNOW)
    assert nets(hand) == NETS
    assert (hand.source, hand.hand_id, hand.notes) == ("pokernow", "k3v9", "run twice")
    assert (hand.decimals, hand.small_blind, hand.big_blind, hand.rake) == (2, 25, 50, 0)
    assert cards(hand) == {"wren": "Ah5c", "kite": "TsTd", "heron": "KcJd"}
    assert [seat.number for seat in hand.seats] == [1, 4, 10]


def test_a_bounty_is_in_the_net_and_not_in_the_pot():
    hand = only_hand(pokernow(BOUNTY_ROWS))
    assert nets(hand) == {"wren": -55, "kite": -50, "heron": 105}
    assert hand.notes == "dead blind, posted blind, bounty"
    assert "wren paid a bounty of 40" in outcome(hand)


@pytest.mark.parametrize(
    "old, new",
    [("<K> paid 40 for the 7-2 bounty to <H>\n", ""), ("<K> (200)", "<K> (45)")],
)
def test_a_bounty_must_add_up(old, new):
    assert only_refusal(pokernow(edited(BOUNTY_ROWS, old, new))).startswith("money does not")


def test_a_bomb_pot_is_antes_and_checks():
    hand = only_hand(pokernow(BOMB_POT_ROWS))
    assert nets(hand) == {"wren": 20, "kite": 10, "heron": -30}
    assert hand.big_blind == 10
    assert hand.notes.endswith("bomb pot, double board")


def test_a_missing_small_blind_is_dead_and_a_missed_big_blind_live():
    rows = f"""{START}\n{STACKS}\n{BLINDS}
<H> posts a missing small blind of 5\n<H> posts a missed big blind of 10
<W> posts a missed big blind of 10
<H> checks\n<W> raises to 30\n<K> folds\n<H> folds
Uncalled bet of 20 returned to <W>\n<W> collected 35 from pot\n-- ending hand #5 --"""
    assert nets(only_hand(pokernow(rows))) == {"wren": 25, "kite": -10, "heron": -15}


def test_a_short_big_blind_leaves_the_stakes_as_they_were():
    rows = f"""{START}\n{STACKS.replace("200", "3")}\n<W> posts a small blind of 5
<K> posts a big blind of 3 and go all in \n<H> calls 10\n<W> folds
Uncalled bet of 5 returned to <H>
Flop:  [2♥, 7♣, 9♦]\nTurn: 2♥, 7♣, 9♦ [3♠]\nRiver: 2♥, 7♣, 9♦, 3♠ [K♥]
<H> collected 13 from pot with Pair, K's\n-- ending hand #5 --"""
    (_, hand), refusals = read(pokernow(WALK + rows))
    assert (hand.big_blind, nets(hand)["heron"], refusals) == (10, 8, [])


def test_the_last_player_with_chips_need_not_check():
    rows = f"""{START}\n{STACKS.replace("500", "8")}\n{BLINDS}
<H> folds\n<W> calls 8 and go all in\nUncalled bet of 2 returned to <K>
Flop:  [2♥, 7♣, 9♦]\nTurn: 2♥, 7♣, 9♦ [3♠]\nRiver: 2♥, 7♣, 9♦, 3♠ [K♥]
<W> collected 16 from pot with Pair, K's\n-- ending hand #5 --"""
    assert nets(only_hand(pokernow(rows))) == {"wren": 8, "kite": -8, "heron": 0}


def test_a_dead_button_is_before_the_blinds():
    hand = only_hand(pokernow(edited(WALK, "dealer: <H>", "dead button")))
    assert [seat.player for seat in hand.seats] == ["wren", "kite", "heron"]


def test_the_wording_of_2020():
    rows = f"""-- starting hand #5 (dealer: <H>) --
Players stacks: <W> (500) | <K> (200) | <H> (300)\n{BLINDS}
<H> raises with 30\n<W> folds\n<K> calls with 30
flop:  [2♥, 7♣, 9♦]\n<K> calls with 20\n<H> raises and all in with 270
<K> calls and all in with 170\nturn: 2♥, 7♣, 9♦ [3♠]\nriver: 2♥, 7♣, 9♦, 3♠ [K♥]
<K> wins 405 with Pair, K's (hand: K♠, Q♦)\n-- ending hand #5 --"""
    hand = only_hand(pokernow(rows))
    assert nets(hand) == {"wren": -5, "kite": 205, "heron": -200}
    assert cards(hand)["kite"] == "KsQd"


@pytest.mark.parametrize("nickname", ["a @ b", '"x"" y', "all in", "500", "a | b (7)", "@"])
def test_a_nickname_may_hold_anything(nickname):
    hand = only_hand(pokernow(WALK.replace("<K>", f'"{nickname} @ idKite_002"')))
    assert nets(hand)[nickname] == 5


@pytest.mark.parametrize(
    "between, later",
    [
        ("The player <K> changed the ID from idKite_002 to new because of login.\n", "k2 @ new"),
        ("", "k2 @ idKite_002"),
        ("", "kite @ phone"),
    ],
)
def test_a_person_outlasts_a_change_of_id_or_nickname(between, later):
    hands, _ = read(pokernow(WALK + between + WALK.replace("<K>", f'"{later}"')))
    assert [nets(hand)["kite"] for hand in hands] == [5, 5]


def test_namesakes_who_meet_are_told_apart():
    hand = only_hand(pokernow(WALK.replace("<K>", '"wren @ other"')))
    assert nets(hand) == {"wren": -5, "wren @ other": 5, "heron": 0}


def saved_by(place):
    deal = ["-"] * 3
    deal[place] = f"Your hand is A♠, {place + 2}♦"
    return edited(WALK, BLINDS, "\n".join([*deal, BLINDS]))


def test_the_owner_is_told_by_the_numbering_or_by_a_show():
    assert cards(only_hand(pokernow(saved_by(2))))["heron"] == "As4d"
    renumbered = saved_by(2).replace("\n-\n-\n", "\n")
    assert set(cards(only_hand(pokernow(renumbered))).values()) == {"????"}
    assert cards(only_hand(pokernow(renumbered + "<K> shows a A♠.")))["kite"] == "As4d"


@pytest.mark.parametrize("hand_id", [" (id: q1)", ""])
def test_two_players_copies_count_once(tmp_path, hand_id):
    for place in (0, 1):
        text = pokernow(saved_by(place).replace(" (id: q1)", hand_id))
        (tmp_path / f"poker_now_log_pglA ({place}).csv").write_text(text, encoding="utf-8")
    result = arena.import_hands(tmp_path, tmp_path / "log")
    assert (result.imported, result.duplicates) == (1, 1)
    (batch,) = open_log(tmp_path / "log").batches()
    assert [hand.table for hand in hands_of(batch)] == ["pglA"]


@pytest.mark.parametrize("after", ["<H> folds", "-- ending hand #5 --"])
def test_an_unknown_row_with_an_amount_is_quoted(after):
    refusal = only_refusal(pokernow(edited(WALK, after, f"{after}\n<W> tips 5")))
    assert refusal == "unreadable line: '\"wren @ idWren-001\" tips 5'"
    assert only_hand(pokernow(edited(WALK, after, f"{after}\n<W> waves")))


@pytest.mark.parametrize(
    "old, new, refusal",
    [
        ("No Limit Texas Hold'em", "(Pot Limit Omaha Hi)", "another game: 'Pot Limit Omaha Hi'"),
        ("-- ending hand #5 --", "", "cut off: hand #5 has no end"),
        (START, "", "cut off: the hand's first line is missing or damaged"),
        ("collected 10", "collected 9", "money does not add up: 9 is paid out, but there is 10"),
    ],
)
def test_a_bad_hand_costs_no_other(old, new, refusal):
    hands, (found,) = read(pokernow(BOUNTY_ROWS + edited(WALK, old, new) + POKERNOW_ROWS))
    assert [hand.hand_id for hand in hands] == ["b7x2", "k3v9"]
    assert f"{found.reason}: {found.detail}".startswith(refusal)


def test_a_spreadsheet_may_reorder_and_round():
    heading, *rows = csv.reader(io.StringIO(POKERNOW))
    text = io.StringIO()
    rounded = [("1E+14", at, entry) for entry, at, _ in reversed(rows)]
    csv.writer(text, delimiter=";").writerows([["Friday"], heading[::-1], *rounded])
    assert only_hand(text.getvalue()) == only_hand(POKERNOW)


def test_joined_logs_are_read_apart():
    hands, _ = read(pokernow(saved_by(0)) + pokernow(saved_by(1), day=11))
    assert [cards(hands[0])["wren"], cards(hands[1])["kite"]] == ["As2d", "As3d"]


def test_another_table_with_such_columns_is_no_log():
    assert only_refusal("entry,at,order\nmilk,2024-03-10,1\n").startswith("not a hand history")
