import io
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import arena as api
from arena_envs import InputError
from tests.support import have_ended

EXAMPLES = Path(__file__).parents[2] / "examples"


def seen():
    """The messages that each process got."""
    files = Path().glob("*.seen")
    return [list(map(json.loads, file.read_text().splitlines())) for file in files]


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_c_example_compiles_plays_without_a_fault_and_counts_its_chips(arena):
    Path("bots").mkdir()
    Path("bots/c_bot.yaml").write_text((EXAMPLES / "c_bot.yaml").read_text() + "repeats: 2\n")
    subprocess.run(["cc", "-Wall", "-Werror", "-o", "bots/c_bot", EXAMPLES / "c_bot.c"], check=True)
    words = ("--hands", 50, "--workers", 1, "--out", "run", "--json")
    rows = arena("run", "bots/c_bot.yaml", *words).json["results"]
    assert all(row["faults"] == {} for row in rows)
    chips = sum(row["bb_per_100"] * row["hands"] / 50 for row in rows if row["player"] == "c-bot")
    said = Path("run/stderr/c-bot.txt").read_text().splitlines()
    assert sum(int(line.split()[1]) for line in said) == pytest.approx(chips)


def test_each_rotation_has_a_process_that_sees_each_deal_once(program):
    keys = {"hands": 12, "repeats": 2, "duplicate": True, "variance_reduction": "chance"}
    ours = api.run({"agents": {"bot": program(), "shark": None}} | keys, workers=1)
    twin = api.run({"agents": {"bot": "always-call", "shark": None}} | keys, workers=1)
    assert ours.sessions["raw_bb_per_100"].equals(twin.sessions["raw_bb_per_100"])
    assert len(seen()) == 4
    for messages in seen():
        ended = [each["result"] for each in messages if each["type"] == "hand_ended"]
        assert [result["hand_number"] for result in ended] == list(range(12))


def test_it_is_named_in_play_exploit_and_an_environment(program, arena, monkeypatch):
    words = shlex.join(program()["run"])
    Path("bot").write_text(f"#!/bin/sh\nexec {words}\n")
    Path("bot").chmod(0o755)
    monkeypatch.setattr(sys, "stdin", io.StringIO("c\n" * 100))
    assert arena("play", "./bot", "--hands", 2).status == 0
    with gymnasium.make("arena.gym:Holdem-v0", opponents=[program()]) as env:
        for seed in (0, None):
            env.reset(seed=seed)
            while not env.step(1)[2]:
                pass
    assert len(seen()) == 2
    assert arena("exploit", f"command:{words}", "--hands", 4, "--sessions", 1).status == 0
    assert len(seen()) > 2


def test_a_mended_program_is_a_changed_experiment_and_its_notes_are_not():
    Path("bot.sh").write_text(
        """while read x; do case "$x" in *'"act"'*) echo '{"action": "call"}'; esac; done"""
    )
    keys = {
        "agents": {"bot": {"type": "command", "run": "sh bot.sh notes.txt"}},
        "hands": 2,
        "repeats": 1,
    }
    api.run(keys, "run", workers=1)
    Path("notes.txt").write_text("what it has learnt")
    assert api.run(keys, "run", resume=True).hands == 2
    Path("bot.sh").write_text("exit")
    with pytest.raises(InputError, match="'bot' is different"):
        api.run(keys, "run", resume=True)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (["./absent"], "agents.bot.run: there is no program './absent'"),
        (["./plain"], "agents.bot.run: .*plain is not executable"),
        ([], "agents.bot.run: .*at least 1"),
        ("sh -c 'open", "agents.bot.run: No closing quotation"),
    ],
)
def test_a_bad_command_is_refused(run, message):
    Path("plain").touch()
    with pytest.raises(InputError, match=message):
        api.run({"agents": {"bot": {"type": "command", "run": run}}, "faults": {"then": "fold"}})


@pytest.mark.slow
def test_a_slow_bot_is_named_by_a_worker_and_ends_with_a_killed_run(program):
    keys = {"agents": {"snail": program("late", "for ever"), "fish": None}, "repeats": 2}
    Path("league.yaml").write_text(json.dumps(keys))
    words = [sys.executable, "-m", "arena", "run", "league.yaml", "--workers", "2", "--no-log"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as run:
        named = next(line for line in run.stderr if line.startswith("Waiting"))
        run.kill()
    assert "the agent 'snail' in hand 3 of session" in named
    bots = [file.stem for file in Path().glob("*.seen")]
    assert bots
    assert have_ended(bots)
