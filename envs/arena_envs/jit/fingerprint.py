"""A hash of all that goes into a kernel's machine code, and of nothing else.

It follows the names that the kernel's bytecode uses: the kernels that it calls, however they were
imported, and the constants and arrays that Numba freezes into it. So editing a comment, or the
Python beside a kernel, compiles nothing again.
"""

import dis
import functools
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import extending

# Their versions are part of the cache's key.
_LIBRARIES = ("builtins", "llvmlite", "math", "numba", "numpy")
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


def fingerprint(kernel: Any) -> str:
    return _described(kernel)


def entry_name(kernel: Any, variant: Any) -> str:
    """Where the cache keeps one compiled form of a kernel, for this processor and these tools."""
    key = (fingerprint(kernel), variant, kernel.targetctx.codegen().magic_tuple())
    build = (sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((key, build)).encode()).hexdigest()[:24]
    return f"{kernel.__module__}.{kernel.__name__}-{digest}"


@functools.cache
def _digest(function: FunctionType) -> str:
    code = function.__code__
    used = [cell.cell_contents for cell in function.__closure__ or ()]
    parts = [function.__module__, function.__qualname__, code, function.__defaults__, used]
    parts += _globals_of(code, function.__globals__)
    return hashlib.sha256(_described(parts).encode()).hexdigest()


def in_a_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code uses, its inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _globals_of(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that some code loads, and what it takes from those that are modules."""
    value = None
    for opcode, name in _loads(code):
        if opcode == _LOAD_GLOBAL:
            value = namespace.get(name)
        elif isinstance(value, ModuleType) and not in_a_library(value.__name__):
            value = getattr(value, name, None)
        else:
            continue
        yield value
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant, namespace)


def _loads(code: CodeType) -> Iterator[tuple[int, str]]:
    for step in dis.get_instructions(code):
        if step.opcode in dis.hasname:
            yield step.opcode, step.argval


def _described(value: Any) -> str:
    if extending.is_jitted(value):
        return _described([value.py_func, value.targetoptions])
    if isinstance(value, extending._Intrinsic):
        return _described(value._defn)
    if isinstance(value, FunctionType):
        return value.__qualname__ if in_a_library(value.__module__) else _digest(value)
    if isinstance(value, CodeType):
        return _described([value.co_code, value.co_consts, value.co_names, value.co_varnames])
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type):
        members = getattr(value, "_fields", None) or getattr(value, "__members__", "")
        return f"{value!r}{members}"
    if isinstance(value, dict):
        return _described(list(value.items()))
    if isinstance(value, set | frozenset):
        return str(sorted(map(_described, value)))
    if isinstance(value, list | tuple):
        return f"{type(value).__name__}({','.join(map(_described, value))})"
    return repr(value)
