"""Kernels as other compiled code calls them.

Numba gives every function a wrapper for Python and machine code of its own, although a caller
links in its LLVM code and uses neither. Most kernels are only ever called by kernels, so here they
stop at LLVM code, which more than halves the time to compile.
"""

import pickle
import zlib
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import codegen, compiler, registry, serialize
from numba.core.compiler_lock import global_compiler_lock

from arena_envs.jit.cache import load_entry, store_entry
from arena_envs.jit.fingerprint import entry_name, fingerprint


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """It is optimised once, with all else that its outermost caller links in."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = self.state.flags.no_cpython_wrapper = True
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)

    def _compile_bytecode(self) -> Any:
        # Numba tells symbols apart by a counter, which two processes that share a cache repeat.
        identity = self.state.func_id
        identity.unique_id = zlib.crc32(fingerprint([identity.func, self.state.args]).encode())
        return super()._compile_bytecode()


def _plain(kind: Any) -> Any:
    """Numba would compile a function again for every constant that is passed to it."""
    is_constant = isinstance(kind, types.IntegerLiteral | types.BooleanLiteral)
    return types.unliteral(kind) if is_constant else kind


class Callee(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, local_types: Any, options: Any) -> None:
        super().__init__(function, local_types, options, _Compiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        named = {name: _plain(kind) for name, kind in kws.items()}
        return super().get_call_template([_plain(kind) for kind in args], named)

    def compile(self, arguments: Any) -> None:
        with global_compiler_lock, self._compiling_counter:
            if arguments in self.overloads:
                return
            result = self._loaded(arguments) or self._compiled(arguments)
            # A caller finds the code by its entry point, which need not be one that runs.
            self.overloads[arguments] = result._replace(entry_point=result.library)
            self.targetctx.insert_user_function(result.library, result.fndesc, [result.library])

    def _name(self, arguments: Any) -> str:
        return entry_name(self, ("callee", arguments))

    def _compiled(self, arguments: Any) -> Any:
        result = self._compiler.compile(arguments, None)
        library, description = result.library, result.fndesc
        if self.py_func.__closure__ is None and not library.has_dynamic_globals:
            description.typemap = description.calltypes = None  # large, and of no more use
            code = library._get_module_for_linking().as_bitcode()
            stored = serialize.dumps((code, description, result.signature))
            store_entry(self._name(arguments), stored)
        return result

    def _loaded(self, arguments: Any) -> Any:
        if self.py_func.__closure__ or (content := load_entry(self._name(arguments))) is None:
            return None
        code, description, signature = pickle.loads(content)
        library = _Library(self.targetctx.codegen(), description.qualname)
        library._shared_module, library._finalized = binding.parse_bitcode(code), True
        return compiler.compile_result(library=library, fndesc=description, signature=signature)
