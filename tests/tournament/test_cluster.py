"""A real Dask scheduler and worker processes on loopback."""

import subprocess
import sys
import threading
import time

import pytest

import arena as api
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


@pytest.fixture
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
