"""The decorators for compiled code, and the disk cache behind them.

Numba's own cache misses a change in a function that is called from another file, writes beside
the source, and keeps an index that two processes can corrupt. Ours keeps one file for each
compiled signature in the user's cache folder, named after the kernel's fingerprint.
"""

import functools
import pickle
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, registry, serialize, sigutils
from numba.core.runtime import rtsys

from arena_envs.errors import InputError
from arena_envs.jit.cache import load_entry, store_entry
from arena_envs.jit.callees import Callee
from arena_envs.jit.fingerprint import entry_name

Function = TypeVar("Function", bound=Callable[..., Any])


if numba.config.DISABLE_JIT:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, and the engine cannot run without being compiled; unset it. "
        "To step through an agent in a debugger, write it as a Python class"
    )


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def _name(self, signature: Any) -> str:
        return entry_name(self._dispatcher, sigutils.normalize_signature(signature)[0])

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Enough to run stored code. Loading all of Numba's library can wait for a compile.
        rtsys.initialize(target_context)
        if (content := load_entry(self._name(sig))) is None:
            return None
        stored = pickle.loads(content)
        return numba.core.compiler.CompileResult._rebuild(target_context, *stored)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # a global array above 1 MB is held by its address
            return
        store_entry(self._name(sig), serialize.dumps(cres._reduce()))


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel as Python calls it. Compiled code is given its `Callee` instead."""

    @functools.cached_property
    def _callee(self) -> Callee:
        return Callee(self.py_func, {}, self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        return self._callee._numba_type_


def _compile(function: Function, **options: Any) -> Function:
    shared = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = _Kernel(function, {}, shared | options | {"nopython": True, "boundscheck": None})
    if function.__closure__ is None:
        dispatcher._cache = _KernelCache(dispatcher)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function on first use, without the GIL, and keep the result on disk."""
    return _compile(function)


def inline_kernel(function: Function) -> Function:
    """A small kernel on a hot path, merged into its callers."""
    return _compile(function, forceinline=True)


def gil_kernel(function: Function) -> Function:
    """A kernel that keeps the GIL, and so runs on one thread at a time."""
    return _compile(function, nogil=False)


def fast_math_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})
