"""Calling a Python function from a kernel.

It costs a tenth of leaving the kernel and entering it again, and an exception passes through.
"""

from typing import Any

from numba import extending, types
from numba.core import cgutils


def _call_python(context: Any, function: Any, record: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address, start, length = arguments
        python = context.get_python_api(builder)
        gil = python.gil_ensure()

        def leave_on_error() -> None:
            with cgutils.if_unlikely(builder, python.c_api_error()):
                python.gil_release(gil)
                context.call_conv.return_exc(builder)

        content = python.bytes_from_string_and_size(builder.bitcast(start, python.cstring), length)
        leave_on_error()
        answer = python.call_function_objargs(builder.inttoptr(address, python.pyobj), [content])
        python.decref(content)
        leave_on_error()
        number = python.long_as_longlong(answer)
        python.decref(answer)
        leave_on_error()
        python.gil_release(gil)
        return number

    return types.int64(types.int64, record, types.int64), generate


# call_python(id(function), record, size) -> the integer that it gives for the record's first bytes.
# The caller keeps the function alive.
call_python = extending.intrinsic(_call_python)
