"""Pickling users' code by value."""

import marshal
from types import CodeType
from typing import Any

import cloudpickle


class CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Code keeps its file's name, which tracebacks and debuggers need, and cloudpickle drops."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)
