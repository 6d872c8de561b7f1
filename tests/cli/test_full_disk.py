"""A limit on the size of files stands in for a full disk."""

import importlib.util
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import arena as api

resource = pytest.importorskip("resource")

COMMANDS = {
    "export": "export {log} --format phh --out out/hands.phhs",
    "import": "import {log}/../hands.phhs --out out",
    "winrate": "winrate {log} --player {hero} --out out",
    "field": "field {log} --out out",
    "report": "report {log} --out out/page.html",
    "run": "run demo --hands 50 --workers 1 --out out",
    "train": "train {log}/../q.yaml --out out",
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room")
    pool = {"players": 12, "shares": {"shark": 0.5, "fish": 0.5}}
    api.run({"matchups": {"pool": pool}, "table": {"seats": 6}, "hands": 600}, folder / "log")
    api.export_hands(folder / "log", "phh", folder / "hands.phhs")
    (folder / "q.yaml").write_text("train: {type: q-learning, hands: 2000}\nopponents: [random]")
    return {"log": folder / "log", "hero": api.players(folder / "log")["player"][0]}


@contextmanager
def files_up_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def assert_names_its_file(outcome):
    assert outcome.status == 1, outcome.err
    assert re.search(r"^arena: \S*out/\S+: File too large", outcome.err, re.M)
    assert ".draft" not in outcome.err and not list(Path("out").rglob("*.draft"))


@pytest.mark.parametrize(
    ("name", "size"), [*((name, 2000) for name in COMMANDS), ("run", 10), ("train", 10)]
)
def test_the_file_is_named(arena, room, tmp_path, monkeypatch, name, size):
    monkeypatch.chdir(tmp_path)
    words = [word.format(**room) for word in COMMANDS[name].split()]
    with files_up_to(size):
        outcome = arena(*words)
    assert_names_its_file(outcome)


@pytest.mark.skipif(not importlib.util.find_spec("sb3_contrib"), reason="needs the extra rl")
def test_a_checkpoint_is_named(arena, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = "{type: ppo, steps: 256, tables: 16, batch_size: 64, hidden: [64]}"
    Path("ppo.yaml").write_text(f"train: {settings}\nopponents: [random]")
    with files_up_to(20_000):
        outcome = arena("train", "ppo.yaml", "--out", "out")
    assert_names_its_file(outcome)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_standard_output_is_named(flags):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "arena", "agents", *flags]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        "arena: standard output: No space left on device\n",
    )
