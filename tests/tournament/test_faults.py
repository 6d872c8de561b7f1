"""Real interruptions of real processes, and resuming after them."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena as api
from arena.log.reader import open_log
from tests.support import hear_ctrl_c, parts_of

EXPERIMENT = """\
agents: [q-learning, aggressive, optimistic]
hands: 8000
repeats: 24
"""


def start(*words):
    command = [sys.executable, "-m", "arena", "run", *map(str, words)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c)


def wait_for_parts(process, folder, count):
    while len(parts_of(folder)) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.005)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "race.yaml").write_text(EXPERIMENT)
    return folder / "race.yaml", api.run(folder / "race.yaml", folder / "out")


def assert_resumes_exactly(whole, out):
    file, expected = whole
    log = open_log(out)
    assert log.stored_hands == sum(map(len, log.batches(["seat_net"]))) < expected.hands
    resumed = api.run(file, out, resume=True)
    assert parts_of(out) == parts_of(expected.folder)
    assert len(list((out / "hands").iterdir())) == len(parts_of(out))
    pd.testing.assert_frame_equal(resumed.results, expected.results, check_exact=True)
    pd.testing.assert_frame_equal(api.run(file, out, resume=True).curves, expected.curves)


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(whole, tmp_path):
    rng = random.Random(0)
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        process = start(whole[0], "--out", tmp_path, "--resume", "--workers", 2)
        wait_for_parts(process, tmp_path, len(parts_of(tmp_path)) + 1)
        time.sleep(rng.uniform(0, 0.05))
        process.send_signal(stop)
        _, errors = process.communicate()
        if stop == signal.SIGINT:
            assert (process.returncode, "--resume goes on" in errors) == (130, True)
        open_log(tmp_path).verify()
    assert_resumes_exactly(whole, tmp_path)


@pytest.mark.slow
def test_a_full_disk_loses_nothing(whole, tmp_path):
    process = start(whole[0], "--out", tmp_path, "--workers", 1)
    wait_for_parts(process, tmp_path, 1)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (20_000, 20_000))
    _, errors = process.communicate()
    assert (process.returncode, "Traceback" in errors, "--resume" in errors) == (1, False, True)
    assert_resumes_exactly(whole, tmp_path)


@pytest.mark.parametrize(
    ("change", "named"), [({"seed": 5}, "seed was 0 and is now 5"), ({"until": 9}, "changed")]
)
def test_a_changed_experiment_is_not_resumed(whole, change, named):
    with pytest.raises(api.InputError, match=named):
        api.run(whole[0], whole[1].folder, resume=True, **change)


def test_changed_agent_code_is_not_resumed(tmp_path):
    file, out, stable = tmp_path / "duel.yaml", tmp_path / "out", tmp_path / "stable"
    file.write_text("agents: {foe: random, mine: 'stable/bot.py:Bot'}\nhands: 5\nrepeats: 1")
    sources = {
        "bot.py": "from .moves import move\nclass Bot:\n    def act(self, view): return move()",
        "moves.py": "from arena_envs import Action\nfrom stable.limits import MOST\n"
        "def move():\n    from . import late\n    return Action.call()",
        "limits.py": "MOST = 3",  # only a constant, which does not say where it is from
        "late.py": "LEAST = 1",  # imported in play
    }
    stable.mkdir()
    for name, text in sources.items():
        (stable / name).write_text(text)
    api.run(file, out, workers=1)
    for name, text in sources.items():
        (stable / name).write_text(text + " or None")
        with pytest.raises(api.InputError, match="behind 'mine' is different"):
            api.run(file, out, resume=True)
        (stable / name).write_text(text)
    (stable / "notes.py").write_text("unused = True")
    assert api.run(file, out, resume=True).hands == 5


def test_an_unfinished_run_is_reported_so_and_resumes_with_its_seconds(tmp_path, monkeypatch):
    def interrupt(standings, *_):
        seconds.append(standings.seconds)
        raise KeyboardInterrupt

    experiment, seconds = {"agents": ["random"], "hands": 10_000}, []
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("arena.running._draw", interrupt)
        api.run(experiment, tmp_path)
    assert "unfinished" in api.write_report(tmp_path, tmp_path / "report.html")[0]
    checkpoint = tmp_path / "checkpoints" / "000000.npz"
    with np.load(checkpoint) as stored:
        scores, kept = stored["scores"], stored["seconds"]
    assert 0 < kept <= seconds[0]
    np.savez(checkpoint, scores=scores, seconds=3600)
    assert api.run(experiment, tmp_path, resume=True).seconds > 3600


@pytest.mark.slow
def test_processes_fill_a_cold_cache_at_once_and_never_write_to_the_install(tmp_path):
    root, install = Path(__file__).parents[2], tmp_path / "install"
    for package in ("arena", "agents/arena_agents", "envs/arena_envs"):
        target = install / Path(package).name
        shutil.copytree(root / package, target, ignore=shutil.ignore_patterns("__pycache__"))
    files = set(install.rglob("*"))
    settings = {
        "PYTHONPATH": install,
        "ARENA_CACHE": tmp_path / "cache",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    script = "import arena_envs as envs; print(envs.__file__, envs.hand_strength('AhKh', 'Qh7d2c'))"

    def run_some(count):
        options = {"env": os.environ | settings, "cwd": tmp_path, "stdout": subprocess.PIPE}
        processes = [
            subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(count)
        ]
        for process in processes:
            file, strength = process.communicate()[0].decode().split()
            assert Path(file).is_relative_to(install)
            assert float(strength) == pytest.approx(0.5962072)
        return {path: path.stat().st_ino for path in (tmp_path / "cache").iterdir()}

    assert run_some(3) == run_some(1) != {}
    assert set(install.rglob("*")) == files
