"""Packing a plan for other processes, and doing its tasks there."""

import atexit
import functools
import importlib
import io
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import traceback
from dataclasses import replace
from pathlib import Path, PurePath
from types import FrameType
from typing import Any, NamedTuple

import numba
from numba import extending

from arena.runner.contest import Done, Plan, Task, perform
from arena.util.pickles import CodePickler
from arena.version import VERSION
from arena_envs.errors import InputError
from arena_envs.jit.checked import given_signatures
from arena_envs.packages import is_ours


class Build(NamedTuple):
    """What two processes must share. Users' code travels as bytecode, which is one Python's own."""

    python: str
    arena: str


BUILD = Build(f"{sys.version_info.major}.{sys.version_info.minor}", VERSION)


def _our_kernel(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _users_kernel(function: Any, options: dict[str, Any], signatures: Any) -> Any:
    return numba.jit(signatures, **options)(function)


class _Pickler(CodePickler):
    """Our kernels go by name, so workers load them from their cache. Users' go by value."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, PurePath):  # Windows cannot load a PosixPath, nor the reverse
            return Path if isinstance(value, Path) else PurePath, (value.as_posix(),)
        if not extending.is_jitted(value):
            return super().reducer_override(value)
        module, name = value.py_func.__module__, value.py_func.__name__
        if is_ours(str(module)) and "<" not in value.py_func.__qualname__:
            return _our_kernel, (module, name)
        options = value.targetoptions | {"locals": value.locals}
        return _users_kernel, (value.py_func, options, given_signatures(value))


def pack(value: Plan | Task | Done) -> bytes:
    file = io.BytesIO()
    try:
        _Pickler(file).dump(value)
    except (pickle.PicklingError, TypeError, RecursionError) as error:
        raise InputError(f"the agents cannot be sent to other processes: {error}") from None
    return file.getvalue()


@functools.lru_cache(maxsize=2)
def unpack(packed: bytes) -> Plan:
    plan: Plan = pickle.loads(packed)
    plan.warm_up()
    return plan


def start_worker(packed: bytes) -> None:
    """Set up a local process: the parent answers Ctrl-C, and owns standard output."""
    signal.signal(signal.SIGINT, _interrupt_task)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    threading.Thread(target=_leave_with_parent, args=(os.getppid(),), daemon=True).start()
    atexit.register(unpack(packed).close)


def _interrupt_task(number: int, frame: FrameType | None) -> None:
    """A task that is interrupted tells the parent which agent it was waiting for."""
    if any(caller.f_code is perform.__code__ for caller, _ in traceback.walk_stack(frame)):
        raise KeyboardInterrupt


def _leave_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def perform_in_worker(packed: bytes, task: Task) -> Done:
    return perform(unpack(packed), task, lambda hands: None)


def refuse_other_python(place: str, theirs: str, ours: str) -> None:
    if theirs != ours:
        raise InputError(
            f"{place} has Python {theirs}, and this is {ours}; a cluster needs the same version"
        )


def _refuse_other_build(client: Build) -> None:
    refuse_other_python("a worker", BUILD.python, client.python)
    if client.arena != BUILD.arena:
        raise InputError(f"a worker has holdem-arena {BUILD.arena}, and this is {client.arena}")


def warm_up_on_cluster(packed: bytes, client: Build) -> None:
    _refuse_other_build(client)
    unpack(packed)


def close_on_cluster(packed: bytes, client: Build) -> None:
    if client == BUILD:
        unpack(packed).close()


def perform_on_cluster(packed: bytes, packed_task: bytes, client: Build) -> tuple[bytes, bytes]:
    """The packed `Done`, and the part's bytes, since a worker shares no disk with the client."""
    _refuse_other_build(client)  # it may have joined after the start
    task = pickle.loads(packed_task)
    if task.path is None:
        return pack(perform_in_worker(packed, task)), b""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "part"
        return pack(perform_in_worker(packed, replace(task, path=path))), path.read_bytes()
