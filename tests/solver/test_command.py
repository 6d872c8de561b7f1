import json
import signal
import subprocess
import sys
import types
from pathlib import Path

import pandas as pd
import pytest
import yaml

import arena as api
from tests.support import hear_ctrl_c

EXAMPLE = Path(__file__).parents[2] / "examples" / "turn.yaml"
SPOT = {"board": "Kc9d7h4s", "ranges": ["AA,33", "QQ,AKs:0.5"], "pot": 5.5, "stack": 20}


@pytest.fixture
def file(tmp_path):
    def write(**changes):
        (tmp_path / "spot.yaml").write_text(yaml.dump(SPOT | changes, sort_keys=False))
        return tmp_path / "spot.yaml"

    return write


@pytest.fixture(scope="module")
def solution():
    return api.solve(SPOT, max_iterations=20)


def test_the_command_gives_the_figures_frames_and_charts(arena, file, tmp_path):
    out, line = tmp_path / "out", "check, bet 2.75, call, 2c"
    result = arena("solve", file(), "--accuracy", 0.5, "--line", line, "--out", out, "--json").json
    solution = api.solve(SPOT, accuracy=0.5)
    assert result == json.loads((out / "solution.json").read_text())
    assert (result["value"], result["iterations"]) == (solution.value, solution.iterations)
    assert 0 < result["exploitability"] <= 0.25
    for name, each in [("strategy", ""), ("strategy-check-bet-2.75-call-2c", line)]:
        written = pd.read_csv(out / f"{name}.csv", index_col="hand")
        pd.testing.assert_frame_equal(written, solution.strategy(each), check_dtype=False)
        assert (out / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_terminal_chart_puts_suited_hands_top_right(arena, file):
    spot = file(board="Kc9d7h4s2c", ranges=["QQ", "AKs,65o"], bets=["all-in"])
    printed = arena("solve", spot, "--line", "all-in", "--accuracy", 0.001).out
    rows = {row[0]: row[1:] for row in map(str.split, printed.splitlines()) if len(row) == 14}
    assert "The second player on Kc 9d 7h 4s 2c, with 25.5 in the pot\nafter all-in" in printed
    assert (rows["A"][1], rows["K"][0], rows["5"][8], rows["6"][9]) == ("c", ".", "f", ".")


def test_a_frame_follows_the_range_down_a_line(solution):
    first, later = solution.strategy(), solution.strategy("bet 5.5, call, 3c")
    assert list(first) == ["starting_hand", "weight", "share", "check", "bet 2.75", "bet 5.5"]
    assert set(first.index) - set(later.index) == {"3d3c", "3h3c", "3s3c"}
    assert later["weight"].tolist() == pytest.approx(first["bet 5.5"][later.index].tolist())
    # AsAh meets six QQ and half of AdKd, and 3s3h meets one and a half AKs.
    assert first["share"]["AsAh"] / first["share"]["3s3h"] == pytest.approx(6.5 / 7.5)
    assert solution.reach("check") == pytest.approx(solution.frequencies()["check"])
    assert solution.chart("check").loc["AKs", "weight"] == 0.5


@pytest.mark.parametrize(
    "line",
    ["Check Bet 2.76 call 10H", "check,bet2.75,call,th", ["check", "bet 2.75", "call", "Th"]],
)
def test_a_line_may_be_spelt_freely(solution, line):
    assert "11 in the pot\nafter check, bet 2.75, call, Th (played" in solution.caption(line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bet", "at the start: 'bet' is not an action here; choose from check, bet 2.75, bet 5.5"),
        ("bet 4", "'bet 4' is not an action here"),
        ("check, check", "after check, check: the river card comes next"),
        ("check, check, check", "'check' is not a card"),
        ("check, check, Kc", "the card Kc is given twice"),
        ("bet 5.5, raise to 20, call", "after bet 5.5, all-in, call: the betting is over"),
        ("bet 5.5, fold, 2c", "the betting is over"),
    ],
)
def test_a_bad_line_is_named(arena, file, line, cause):
    outcome = arena("solve", file(), "--line", line)
    assert outcome.status == 2
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"board": "KsQs"}, "1: board: should be three, four or five cards, not 2"),
        ({"board": "KsQsKs"}, "1: board: the card Ks is given twice"),
        ({"ranges": ["AA", "KK", "QQ"]}, "2: ranges: should be two ranges"),
        ({"ranges": ["AA", "KK,AXs"]}, "4: ranges.1: 'AXs' in the range"),
        ({"ranges": ["AA", 1320.5]}, "4: ranges.1: should be a range"),
        ({"ranges": ["KcQc", "AA"]}, "3: ranges.0: each of its hands has a card of the board"),
        ({"ranges": ["AsKs", "AsQs"]}, "2: ranges: each hand of one shares a card"),
        ({"pot": 0}, "5: pot: should be greater than 0"),
        ({"stack": 1e9}, "6: stack: should be at most 1,000 times the pot"),
        ({"bets": [-1]}, "7: bets: '-1' should be a fraction of the pot above 0"),
        ({"raise": [1]}, "7: raise: unknown key; did you mean 'raises'?"),
    ],
)
def test_a_bad_file_names_the_line_and_the_cause(arena, file, changes, cause):
    outcome = arena("solve", file(**changes))
    assert (outcome.status, outcome.out) == (2, "")
    assert f"spot.yaml:{cause}" in outcome.err


@pytest.mark.parametrize("option", ["--accuracy", "--workers", "--max-iterations"])
def test_an_option_of_zero_is_refused(arena, file, option):
    outcome = arena("solve", file(), option, 0)
    assert outcome.status == 2
    assert option in outcome.err


def test_stopping_short_is_said(arena, file):
    outcome = arena("solve", file(), "--max-iterations", 3, "--json")
    assert outcome.json["iterations"] == 3
    assert "short of 0.1% of the pot" in outcome.err


def test_a_spot_that_will_not_fit_is_refused_with_its_size(arena, file, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: types.SimpleNamespace(available=1e9))
    outcome = arena("solve", file(board="Kc9d7h", ranges=["any", "any"]))
    assert outcome.status == 2
    assert " GB of memory, and only 1.0 GB is free. Its tree has " in outcome.err


def test_the_limit_of_a_container_counts(arena, file, monkeypatch, tmp_path):
    (limit := tmp_path / "memory.max").write_text("2000000000\n")
    monkeypatch.setattr("arena.solving.solver._CONTAINER_LIMIT", limit)
    outcome = arena("solve", file(board="Kc9d7h", ranges=["any", "any"]))
    assert outcome.status == 2
    assert " GB of memory, and only " in outcome.err


def test_endless_raises_are_refused(arena, file):
    outcome = arena("solve", file(board="Kc9d7h4s2c", bets=[1e-6], raises=[1e-6]))
    assert outcome.status == 2
    assert "the betting tree is too large" in outcome.err


@pytest.mark.slow
def test_it_shows_progress_and_stops_at_ctrl_c():
    command = [sys.executable, "-m", "arena", "solve", EXAMPLE, "--accuracy", "1e-9"]
    pipes = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": hear_ctrl_c}
    with subprocess.Popen(command, **pipes) as process:
        assert any(line.startswith("Solving: ") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.stderr.read()
    assert process.returncode == 130
