from types import SimpleNamespace

import pytest

from arena import run
from tests.frames.witness import SEEN

WITNESSES = ["ann", "bob", "cy", "dee"]


@pytest.fixture(scope="session")
def witnessed(tmp_path_factory):
    """A log of uneven stacks, antes and rake, with each view and action of its players."""
    folder = tmp_path_factory.mktemp("witnessed")
    agents = dict.fromkeys(WITNESSES, "tests.frames.witness:Witness")
    table = {"seats": 4, "blinds": [2, 4], "ante": 1, "stack": {"min": 8, "max": 200}, "rake": 0.05}
    SEEN.clear()
    file = {"agents": agents, "matchups": [WITNESSES], "table": table, "repeats": 1}
    run(file, folder, hands=400, workers=1)
    return SimpleNamespace(log=folder, seen=list(SEEN))
