import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import arena_envs
from arena_envs.jit.kernels import kernel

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
FINGERPRINTS = """\
import gc, arena_envs.errors, arena_envs.compiled, arena_envs.agent.session, arena_envs.cards.odds
from numba.extending import is_jitted
from arena_envs.jit.fingerprint import fingerprint
print(arena_envs.errors.__file__)
kernels = [each for each in gc.get_objects() if is_jitted(each) and "arena" in each.__module__]
print(*sorted(map(fingerprint, kernels)), sep="\\n")
"""


@kernel
def stepped(number, step, up):
    return number + step if up else number - step


@kernel
def both_steps(number):
    return stepped(number, 1, True) + stepped(number, 2, up=False)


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


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_stored_kernel_serves_a_new_caller(package):
    result(package)
    [entry] = (package.parent / "cache").glob("sample.inner.*")
    written = entry.stat().st_ino
    (package / "outer.py").write_text(OUTER.replace("inner()", "inner() + 1"))
    assert result(package) == (12, True)
    assert entry.stat().st_ino == written


def test_a_kernel_is_compiled_once_for_all_the_constants_that_it_is_given(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path))
    assert both_steps(10) == 11 + 8
    assert len(list(tmp_path.glob("*.stepped-*"))) == 1
    assert stepped(10, 3, up=False) == 7


@pytest.mark.slow
def test_editing_the_error_classes_compiles_nothing_again(tmp_path):
    copy = shutil.copytree(Path(arena_envs.__file__).parent, tmp_path / "arena_envs")

    def fingerprints():
        command = [sys.executable, "-c", FINGERPRINTS]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    before = fingerprints()
    assert before[0] == str(copy / "errors.py") and len(before) > 50
    source = (copy / "errors.py").read_text()
    edited = source.replace("(ValueError):", "(ValueError, LookupError):") + "LIMIT = 3\n"
    assert "LookupError" in edited
    (copy / "errors.py").write_text(edited)
    assert fingerprints() == before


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
