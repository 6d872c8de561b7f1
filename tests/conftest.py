import gc
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from arena.cli.main import main

# Compiling makes millions of short-lived objects, and the tests already run on both cores.
gc.set_threshold(100_000)
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

SHARED = Path(__file__).parents[2] / "shared"


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def arena(capsys):
    """Runs the command in this process: `arena("players", log, "--json").json`."""

    def run(*words):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the outside data in ../shared")
    return SHARED
