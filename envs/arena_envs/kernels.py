"""The decorators for compiled code, and the disk cache behind them.

Numba's own cache misses a change in a function that is called from another file, writes beside
the source, and keeps an index that two processes can corrupt. Ours keeps one file for each
compiled signature in the user's cache folder, named after every source that it depends on.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching, serialize
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_IMPORT = re.compile(r"^from (arena[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_TABLE_FILE = re.compile(r'"(\w+\.np[yz])"')


def cache_folder() -> Path:
    return Path(os.environ.get("ARENA_CACHE") or platformdirs.user_cache_dir("holdem-arena"))


@functools.cache
def _file(module: str) -> Path | None:
    """Where one of our modules is, found without importing it."""
    package, *inner = module.split(".")
    loaded = sys.modules.get(package)
    spec = loaded.__spec__ if loaded else PathFinder.find_spec(package)
    if spec is None or spec.origin is None:
        return None
    path = Path(spec.origin).parent.joinpath(*inner) if inner else Path(spec.origin)
    return file if (file := path.with_suffix(".py")).is_file() else None


@functools.cache
def _source(module: str) -> str:
    return file.read_text(encoding="utf-8") if (file := _file(module)) else ""


@functools.cache
def _digest(module: str) -> bytes:
    """Of a module and of the tables beside it that it names, which may be compiled in."""
    digest = hashlib.sha256(_source(module).encode())
    for name in _TABLE_FILE.findall(_source(module)):
        if (file := _file(module)) and file.with_name(name).is_file():
            digest.update(file.with_name(name).read_bytes())
    return digest.digest()


@functools.cache
def _imports(module: str) -> list[str]:
    found = []
    for parent, names in _IMPORT.findall(_source(module)):
        found += [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in found if _source(name)]


@functools.cache
def source_key(module: str) -> str:
    """A hash of a module and of all the project's modules that it imports, however indirectly."""
    reached, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += _imports(name)
    return hashlib.sha256(b"".join(map(_digest, sorted(reached)))).hexdigest()


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: Any, codegen: Any) -> Path:
        arguments, _ = numba.core.sigutils.normalize_signature(signature)
        module = self._function.__module__
        key = (source_key(module), arguments, codegen.magic_tuple())
        build = (sys.version, numba.__version__, numba.config.BOUNDSCHECK)
        digest = hashlib.sha256(repr((key, build)).encode()).hexdigest()[:24]
        return cache_folder() / f"{module}.{self._function.__name__}-{digest}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Enough to run stored code. Loading all of Numba's library can wait for a compile.
        rtsys.initialize(target_context)
        try:
            stored = pickle.loads(self._path(sig, target_context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return numba.core.compiler.CompileResult._rebuild(target_context, *stored)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # a global array above 1 MB is held by its address
            return
        path = self._path(sig, cres.codegen)
        draft = path.with_name(uuid.uuid4().hex)
        # A cache that cannot be written costs time, nothing else.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(serialize.dumps(cres._reduce()))
            draft.replace(path)


def _compile(function: Function, **options: Any) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    dispatcher = compiled(function)
    if _source(function.__module__) and function.__closure__ is None:
        dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile a function on first use, without the GIL, and keep the result on disk."""
    return _compile(function)


def inline_kernel(function: Function) -> Function:
    """A small kernel on a hot path, merged into its callers."""
    return _compile(function, forceinline=True)


def fast_math_kernel(function: Function) -> Function:
    """A kernel whose floating-point sums may be reordered, so that they vectorise."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})
