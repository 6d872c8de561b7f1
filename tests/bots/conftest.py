import sys
import tempfile
from pathlib import Path

import psutil
import pytest

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    """Bots write where they run. None of their processes may be left."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(HERE / "data")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = set(psutil.Process().children())
    yield
    left = set(psutil.Process().children()) - before
    assert not [each for each in left if "resource_tracker" not in " ".join(each.cmdline())]


@pytest.fixture
def program():
    """The keys of data/json_bot.py, which misbehaves as its arguments say."""

    def keys(*words):
        return {
            "type": "command",
            "run": [sys.executable, "-SE", str(HERE / "data/json_bot.py"), *words],
        }

    return keys
