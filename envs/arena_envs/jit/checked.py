"""Compiling a user's function with bounds checks, and with loops that can be interrupted.

The user's own dispatchers are left alone. Each one that the function reaches gets a twin, whose
globals name the other twins.
"""

import functools
import threading
import traceback
from types import CellType, FunctionType, ModuleType
from typing import Any

import numba
from llvmlite import ir as llvm
from numba import extending, types
from numba.core import cgutils, compiler, compiler_machinery, ir, ir_utils, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks

from arena_envs.jit.fingerprint import in_a_library, names_in
from arena_envs.packages import is_ours

_TURNS_BETWEEN_POLLS = 1 << 18

_this_thread = threading.local()


def stop_loops_on(event: threading.Event) -> None:
    """For a worker thread, which Ctrl-C does not reach."""
    _this_thread.stopping = event


def _poll() -> None:
    """Merely running it lets Python raise a pending KeyboardInterrupt."""
    if hasattr(_this_thread, "stopping") and _this_thread.stopping.is_set():
        raise KeyboardInterrupt


def came_in_a_loop(interrupt: KeyboardInterrupt) -> bool:
    """Whether it found a user's compiled code in a long loop."""
    frames = traceback.walk_tb(interrupt.__traceback__)
    return any(frame.f_code is _poll.__code__ for frame, _ in frames)


def _count_turn(context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = llvm.IntType(64)
        turns = cgutils.alloca_once(builder, word)
        with builder.goto_entry_block():
            builder.store(word(0), turns)
        count = builder.add(builder.load(turns), word(1))
        builder.store(count, turns)
        is_due = cgutils.is_null(builder, builder.and_(count, word(_TURNS_BETWEEN_POLLS - 1)))
        with cgutils.if_unlikely(builder, is_due):
            python = context.get_python_api(builder)
            lock = python.gil_ensure()
            result = python.call_function_objargs(word(id(_poll)).inttoptr(python.pyobj), [])
            python.decref(result)
            python.gil_release(lock)
            with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
                context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate


count_turn = extending.intrinsic(_count_turn)


class _PollInLoops(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "arena_poll_in_loops"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for header in compute_cfg_from_blocks(blocks).loops():
            scope, place = blocks[header].scope, blocks[header].loc
            function, result = (scope.make_temp(place) for _ in range(2))
            blocks[header].body[:0] = [
                ir.Assign(ir.Global("count_turn", count_turn, place), function, place),
                ir.Assign(ir.Expr.call(function, (), (), place), result, place),
            ]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)(_PollInLoops)


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_PollInLoops, untyped_passes.InlineInlinables)
        passes.finalize()
        return [passes]


def is_users(function: Any) -> bool:
    return bool(extending.is_jitted(function) and not is_ours(str(function.py_func.__module__)))


def given_signatures(dispatcher: Any) -> list[Any] | None:
    """Those of `@njit("int64(float64)")`. They convert values, so every copy needs them."""
    return None if dispatcher._can_compile else list(dispatcher.nopython_signatures)


@functools.cache
def checked_twin(dispatcher: Any) -> Any:
    return _Twins().of(dispatcher, set())


class _Twins:
    def __init__(self) -> None:
        self._made: dict[Any, Any] = {}

    def of(self, value: Any, names: set[str]) -> Any:
        """What stands for a global in a twin. `names` are those that its code may look up."""
        if is_users(value):
            return self._made[value] if value in self._made else self._of_dispatcher(value)
        if isinstance(value, ModuleType) and not in_a_library(value.__name__):
            return self._of_module(value, names)
        return value

    def _of_module(self, module: ModuleType, names: set[str]) -> ModuleType:
        used = {name: vars(module)[name] for name in names & vars(module).keys()}
        twins = {name: self.of(value, names - {name}) for name, value in used.items()}
        if all(twins[name] is used[name] for name in used):
            return module
        twin = ModuleType(module.__name__)
        vars(twin).update(vars(module) | twins)
        return twin

    def _of_dispatcher(self, dispatcher: Any) -> Any:
        source = dispatcher.py_func
        cells = tuple(CellType(cell.cell_contents) for cell in source.__closure__ or ())
        namespace = dict(source.__globals__)
        function = FunctionType(
            source.__code__, namespace, None, source.__defaults__, cells or None
        )
        function.__qualname__, function.__module__ = source.__qualname__, source.__module__
        options = dispatcher.targetoptions | {"boundscheck": True, "locals": dispatcher.locals}
        if not options.get("parallel"):  # a call in a parallel loop's head would hide the loop
            options["pipeline_class"] = _Compiler
        twin = self._made[dispatcher] = numba.jit(**options)(function)
        names = set(names_in(source.__code__))
        for name in names & namespace.keys():
            namespace[name] = self.of(namespace[name], names)
        for cell in cells:
            cell.cell_contents = self.of(cell.cell_contents, names)
        if signatures := given_signatures(dispatcher):
            for signature in signatures:
                twin.compile(signature)
            twin.disable_compile()
        return twin
