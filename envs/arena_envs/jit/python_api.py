"""Python's C API, for kernels that call Python. That costs a tenth of leaving the kernel.

An object is its `id`. All but `take_lock` need the interpreter's lock, and each object that they
give has to be released.
"""

from typing import Any

from numba import extending, types

from arena_envs.jit.kernels import inline_kernel

_OBJECT = _ADDRESS = _NUMBER = types.int64


def _function(name: str, returns: Any, *takes: Any) -> Any:
    return types.ExternalFunction(name, returns(*takes))


take_lock = _function("PyGILState_Ensure", types.intc)
give_lock = _function("PyGILState_Release", types.none, types.intc)
release = _function("Py_DecRef", types.none, _OBJECT)
new_int = _function("PyLong_FromLongLong", _OBJECT, _NUMBER)
new_bool = _function("PyBool_FromLong", _OBJECT, _NUMBER)
new_bytes = _function("PyBytes_FromStringAndSize", _OBJECT, _ADDRESS, _NUMBER)
new_instance = _function("PyType_GenericAlloc", _OBJECT, _OBJECT, _NUMBER)
value_of_int = _function("PyLong_AsLongLong", _NUMBER, _OBJECT)
is_instance = _function("PyObject_IsInstance", types.intc, _OBJECT, _OBJECT)
attribute_of = _function("PyObject_GetAttr", _OBJECT, _OBJECT, _OBJECT)
call = _function("PyObject_CallNoArgs", _OBJECT, _OBJECT)
# call_method(name, address of [owner, arguments...], how many those are, 0)
call_method = _function("PyObject_VectorcallMethod", _OBJECT, _OBJECT, _ADDRESS, _NUMBER, _OBJECT)
# The list takes over the item, which is then not to be released.
set_item = _function("PyList_SetItem", types.intc, _OBJECT, _NUMBER, _OBJECT)
_error = _function("PyErr_Occurred", _OBJECT)


def _leave_with_error(context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.call_conv.return_exc(builder)
        builder.position_at_end(builder.append_basic_block("never"))
        return context.get_dummy_value()

    return types.none(), generate


_leave = extending.intrinsic(_leave_with_error)


@inline_kernel
def leave_python(lock: int) -> None:
    """Give the lock back. An exception that Python has raised goes on through the kernels."""
    has_failed = _error()
    give_lock(lock)
    if has_failed:
        _leave()
