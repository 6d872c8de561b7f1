"""`arena play`, through a real terminal."""

import re
import sys

import pexpect

from arena_envs.cards.notation import format_cards
from tests.hands import hands_in
from tests.support import hear_ctrl_c


def sit_down(*words):
    arguments = ["-m", "arena", "play", *map(str, words)]
    return pexpect.spawn(
        sys.executable, arguments, encoding="utf-8", timeout=180, preexec_fn=hear_ctrl_c
    )


def move(terminal, typed):
    terminal.expect_exact("\n> ")
    terminal.sendline(typed)


def test_a_person_plays_mistypes_and_leaves_with_ctrl_c(arena, tmp_path):
    terminal = sit_down("always-call", "--out", tmp_path, "--seed", 1, "--name", "[red]me")
    terminal.expect(r"(?s)Pot 3.*\[red\]me +button +\w\w \w\w +199 +1.*\?\? \?\?.*c \(call 1\)")
    for mistake, answer in [
        ("x", "not a move"),
        ("r 4.5", "a whole number of chips"),
        ("r 3", "between 4 and 200"),
        ("check", "1 to call"),
    ]:
        move(terminal, mistake)
        terminal.expect_exact(answer)
    for typed in ["r 12", "pot", "C", "all-in", "f", "c"]:
        move(terminal, typed)
    terminal.expect_exact("\n> ")
    terminal.sendintr()
    terminal.expect_exact(f"Hands saved in {tmp_path}: 2.")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0

    first, second = hands_in(tmp_path)
    assert [each.amount for each in first.history if each.seat == 1] == [1, 11, 24, 0, 164]
    assert [seat.net for seat in second.seats] == [-2, 2]
    assert arena("winrate", tmp_path, "--json").json["player"] == "[red]me"
    assert "[red]me bets 164, all-in" in arena("replay", tmp_path, 1).out


def test_a_later_sitting_adds_to_the_log(arena, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "c")
    for _ in range(2):
        words = ["q-learning", "rock", "--seats", 5, "--hands", 3, "--seed", 1, "--out", tmp_path]
        assert arena("play", *words).status == 0
    hands = hands_in(tmp_path)
    assert [hand.hand_id for hand in hands] == list("123456")
    assert hands[0].seats != hands[3].seats
    assert {seat.player for seat in hands[0].seats} >= {"Hero", "rock#2", "q-learning#1"}


def test_a_name_that_cannot_be_stored_is_refused_before_play(arena, tmp_path):
    outcome = arena("play", "--name", "caf\udce9", "--out", tmp_path)
    assert (outcome.status, outcome.out, "--name" in outcome.err) == (2, "", True)


def test_sizes_in_big_blinds_and_half_pots(arena, tmp_path, monkeypatch):
    typed = iter(["1bb", "2.5bb", "half", "r 10,25 BB", "c"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    outcome = arena("play", "always-call", "--hands", 1, "--out", tmp_path)
    assert "between 4 and 200" in outcome.out
    (hand,) = hands_in(tmp_path)
    assert [each.amount for each in hand.history if each.seat == 1] == [1, 4, 5, 21, 0]


def test_revealing_shows_cards_and_chances_and_changes_no_hand(arena, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "c")
    words = ["aggressive", "q-learning", "--hands", 6, "--seed", 1, "--out"]
    hidden = arena("play", *words, tmp_path / "hidden").out
    shown = arena("play", *words, tmp_path / "shown", "--reveal").out
    hands = hands_in(tmp_path / "shown")
    assert [hand.history for hand in hands] == [h.history for h in hands_in(tmp_path / "hidden")]
    seat = next(seat for seat in hands[0].seats if seat.player == "aggressive")
    cards = format_cards([seat.card1, seat.card2], " ")
    assert re.search(
        rf"aggressive +{cards} +preflop .* call (25|40)%, raise to 8 (5|30|70)%", shown
    )
    assert "%" not in hidden
