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
from pathlib import Path
from types import FrameType
from typing import Any

import cloudpickle
import numba
from numba import extending

from arena.runner.contest import Done, Plan, Task, perform
from arena.version import VERSION
from arena_envs.errors import InputError
from arena_envs.jit.checked import given_signatures
from arena_envs.packages import is_ours


def _our_kernel(module: str, name: str) -> Any:
    return getattr(importlib.import_module(module), name)


def _users_kernel(function: Any, options: dict[str, Any], signatures: Any) -> Any:
    return numba.jit(signatures, **options)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Our kernels go by name, so workers load them from their cache. Users' go by value."""

    def reducer_override(self, value: Any) -> Any:
        if not extending.is_jitted(value):
            return super().reducer_override(value)
        module, name = value.py_func.__module__, value.py_func.__name__
        if is_ours(str(module)) and "<" not in value.py_func.__qualname__:
            return _our_kernel, (module, name)
        options = value.targetoptions | {"locals": value.locals}
        return _users_kernel, (value.py_func, options, given_signatures(value))


def pack(plan: Plan) -> bytes:
    file = io.BytesIO()
    try:
        _Pickler(file).dump(plan)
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


def close_agents(packed: bytes) -> None:
    unpack(packed).close()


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


def perform_on_cluster(packed: bytes, task: Task, version: str) -> tuple[Done, bytes]:
    """On a worker with no shared disk, the part travels back as bytes."""
    if version != VERSION:
        raise InputError(f"a worker has holdem-arena {VERSION}, and this is {version}")
    if task.path is None:
        return perform_in_worker(packed, task), b""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "part"
        return perform_in_worker(packed, replace(task, path=path)), path.read_bytes()
