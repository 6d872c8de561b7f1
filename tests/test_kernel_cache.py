import os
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


def test_a_damaged_entry_is_compiled_again_and_old_ones_are_pruned(package):
    cache = package.parent / "cache"
    result(package)
    [entry] = cache.glob("sample.outer.*")
    content = entry.read_bytes()
    entry.write_bytes(content[:1000] + bytes(512) + content[1512:])
    old, recent, users = (cache / name for name in ("a-" + "0" * 24, "b-" + "0" * 24, "notes.txt"))
    for file in (old, recent, users):
        file.write_text("")
    for file in (old, users):
        os.utime(file, (0, 0))
    assert result(package) == (11, True)
    assert [file.exists() for file in (old, recent, users)] == [False, True, True]


def test_numba_disable_jit_is_refused_clearly():
    command = [sys.executable, "-m", "arena", "run", "demo", "--no-log"]
    disabled = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=disabled, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "NUMBA_DISABLE_JIT is set" in done.stderr
