import subprocess
import sys

import numpy as np
import pytest

INNER = """\
import pathlib, numpy
from arena_envs.jit.kernels import kernel
TABLE = numpy.load(pathlib.Path(__file__).with_name("table.npy"))
STEP = 1
@kernel
def inner(): return TABLE[0] + STEP
"""
OUTER = """\
import sample.inner
from arena_envs.jit.kernels import kernel
@kernel
def outer(): return sample.inner.inner()
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    (package := tmp_path / "sample").mkdir()
    for name, text in {"__init__.py": "", "inner.py": INNER, "outer.py": OUTER}.items():
        (package / name).write_text(text)
    np.save(package / "table.npy", [10])
    return package


def result(package):
    """What the outer kernel returns in a new process, and whether it had to be compiled."""
    script = "from sample.outer import outer; print(outer(), len(outer.stats.cache_misses))"
    shown = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=package.parent)
    return tuple(map(int, shown.split()))


def test_only_a_change_in_what_a_kernel_uses_compiles_it_again(package):
    assert result(package) == (11, True)
    (package / "inner.py").write_text(f"# a comment\nUNUSED = 3\n{INNER}")
    assert result(package) == (11, False)
    np.save(package / "table.npy", [20])
    assert result(package) == (21, True)
    (package / "inner.py").write_text(INNER.replace("STEP = 1", "STEP = 2"))
    assert result(package) == (22, True)
    (package / "inner.py").write_text(INNER.replace("+ STEP", "- STEP"))
    assert result(package) == (19, True)
