"""A real Dask scheduler and worker processes on loopback."""

import pickle
import pickletools
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import arena as api
from arena.runner import pickling
from tests.support import parts_of

distributed = pytest.importorskip("distributed")

BOTS = """\
import numba
from arena_envs import Action
from arena_envs.compiled import check_or_fold, strength
from far_limits import THRESHOLD, is_good

class Tight:
    def act(self, view):
        return Action.call() if is_good(view.strength) else Action.fold()

@numba.njit
def tight(table, pocket, params, memory, stream):
    return 0 if strength(table, pocket) > THRESHOLD else check_or_fold(table)
"""
PATH_BOTS = """\
from pathlib import Path
from arena_envs import Action

BOOK = Path("books", "tight.txt")

class Reader:
    def act(self, view):
        return Action.call() if BOOK.parts == ("books", "tight.txt") else None
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The workers start in an empty folder, so they cannot import the user's modules."""
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, scheduler_port=0, **options) as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        folder = tmp_path_factory.mktemp("far")
        workers = [
            subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        try:
            with distributed.Client(scheduler) as client:
                client.wait_for_workers(2, timeout=120)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_plays_the_same_hands(cluster, tmp_path):
    address, workers = cluster
    (tmp_path / "far_bots.py").write_text(BOTS)
    (tmp_path / "far_limits.py").write_text("THRESHOLD = 0.4\ndef is_good(x): return x > THRESHOLD")
    file, far = tmp_path / "far.yaml", tmp_path / "far"
    file.write_text(
        "agents: [q-learning, 'far_bots:Tight', 'far_bots:tight']\nhands: 300\nrepeats: 12"
    )
    parts_at_kill = []

    def kill_a_worker():
        while len(parts_of(far)) < 3:
            time.sleep(0.005)
        workers[0].kill()
        parts_at_kill.append(len(parts_of(far)))

    threading.Thread(target=kill_a_worker, daemon=True).start()
    api.run(file, far, cluster=address)
    api.run(file, tmp_path / "near", workers=1)
    assert parts_of(far) == parts_of(tmp_path / "near")
    assert parts_at_kill[0] < len(parts_of(far)) == 36


def test_another_python_is_refused_before_anything_is_sent(arena, cluster, tmp_path, monkeypatch):
    theirs = pickling.BUILD.python
    monkeypatch.setattr(pickling, "BUILD", pickling.BUILD._replace(python="3.2"))
    outcome = arena("run", "demo", "--cluster", cluster[0], "--out", tmp_path / "out")
    assert outcome.status == 2 and not (tmp_path / "out").exists()
    assert f"the scheduler has Python {theirs}, and this is 3.2" in outcome.err


@pytest.mark.parametrize("other", [{"python": "3.2"}, {"arena": "0.0"}])
def test_a_worker_that_joins_late_unpickles_nothing_from_another_build(other):
    with pytest.raises(api.InputError, match=r"a worker has .*, and this is (3\.2|0\.0)"):
        pickling.perform_on_cluster(b"no pickle", b"no pickle", pickling.BUILD._replace(**other))


def test_no_path_travels_in_one_systems_form(cluster, tmp_path, monkeypatch):
    travelled = []

    def submit(client, function, *arguments, **options):
        future = real_submit(client, function, *arguments, **options)
        for each in (*arguments, future.result()[0]):
            travelled.append(each if isinstance(each, bytes) else pickle.dumps(each))
        return future

    real_submit = distributed.Client.submit
    monkeypatch.setattr(distributed.Client, "submit", submit)
    monkeypatch.chdir(tmp_path)
    Path("path_bots.py").write_text(PATH_BOTS)
    experiment = {"agents": {"a": "path_bots:Reader"}, "matchups": [["a", "a"]], "hands": 10}
    assert api.run(experiment | {"repeats": 1}, "out", cluster=cluster[0]).hands == 10
    words = [{str(word) for _, word, _ in pickletools.genops(each)} for each in travelled]
    assert sum("Path" in each for each in words) == 3  # the plan, the task and the result
    assert not any(each & {"PosixPath", "WindowsPath"} for each in words)
