"""`arena play`, through a real terminal."""

import sys

import pexpect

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
