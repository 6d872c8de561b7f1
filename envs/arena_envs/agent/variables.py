"""Copies of the variables in which a Python object could keep something."""

import collections
import io
import operator
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

_MOST_BYTES = 1 << 17  # of one variable; a larger one is no longer followed
_DATA = (
    int,
    float,
    str,
    tuple,
    list,
    dict,
    set,
    collections.deque,
    np.ndarray,
    np.generic,
    np.dtype,
)
_IMMUTABLE = (int, float, str, bool, type(None))
_ABSENT = object()

Key = tuple[int, str]  # a scope's number, and a name in it
Values = dict[Key, bytes]


class _Seen(NamedTuple):
    names: list[str]
    values: list[Any]
    variables: list[tuple[Key, Any]]


def _uncopied(number: int) -> None:
    """Stands in a pickle for a value that is kept as it is, such as a model or a generator."""


class _TooLargeError(Exception):
    pass


class _SmallFile(io.BytesIO):
    def write(self, content: Any) -> int:
        if self.tell() + memoryview(content).nbytes > _MOST_BYTES:
            raise _TooLargeError
        return super().write(content)


class Variables:
    """Those of an object, of its classes and of their module."""

    def __init__(self, owner: object) -> None:
        classes = [each for each in type(owner).__mro__ if each is not object]
        methods = [value for each in classes for value in vars(each).values()]
        module: Any = next(
            (each.__globals__ for each in methods if hasattr(each, "__globals__")), {}
        )
        self._scopes: list[Any] = [owner, *classes, module]
        self._own_module = type(owner).__module__
        self._uncopied: dict[int, Any] = {}
        self._dropped: set[Key] = set()
        # What a look at unchanged variables would only work out again.
        self._seen: dict[int, _Seen] = {}  # by scope
        self._constants: dict[Key, tuple[Any, bytes]] = {}

    def copy(self) -> Values:
        values = {}
        for key, value in self._items():
            if (constant := self._constants.get(key)) and constant[0] is value:
                values[key] = constant[1]
                continue
            try:
                values[key] = self._pickled(value)
                if type(value) in _IMMUTABLE or id(value) in self._uncopied:
                    self._constants[key] = value, values[key]
            except (_TooLargeError, pickle.PicklingError, TypeError, RecursionError):
                self._dropped.add(key)
        return values

    def changed(self, before: Values, now: Values) -> list[Key]:
        if before == now:
            return []
        keys = (before.keys() | now.keys()) - self._dropped
        return sorted(key for key in keys if before.get(key) != now.get(key))

    @contextmanager
    def set_to(self, values: Values, keys: list[Key]) -> Iterator[None]:
        """Put copies in place of these variables, and afterwards every variable back."""
        originals = dict(self._items())
        try:
            for key in keys:
                self._set(key, self._unpickled(values[key]) if key in values else _ABSENT)
            yield
        finally:
            current = dict(self._items())
            for key in originals.keys() | current.keys():
                if (original := originals.get(key, _ABSENT)) is not current.get(key, _ABSENT):
                    self._set(key, original)

    def _items(self) -> list[tuple[Key, Any]]:
        every = (item for number in range(len(self._scopes)) for item in self._items_of(number))
        return [item for item in every if item[0] not in self._dropped]

    def _items_of(self, number: int) -> list[tuple[Key, Any]]:
        namespace, seen = _namespace(self._scopes[number]), self._seen.get(number)
        names, values = list(namespace), list(namespace.values())
        if not (seen and names == seen.names and all(map(operator.is_, values, seen.values))):
            variables = [
                ((number, name), value)
                for name, value in zip(names, values, strict=False)
                if number == 0 or _is_variable(name, value)
            ]
            seen = self._seen[number] = _Seen(names, values, variables)
        return seen.variables

    def _set(self, key: Key, value: Any) -> None:
        scope, name = self._scopes[key[0]], key[1]
        namespace: Any = _namespace(scope)
        if isinstance(scope, type):
            delattr(scope, name) if value is _ABSENT else setattr(scope, name, value)
        elif value is _ABSENT:
            del namespace[name]
        else:
            namespace[name] = value

    def _pickled(self, value: Any) -> bytes:
        file = _SmallFile()
        _Pickler(file, self._own_module, self._uncopied).dump(value)
        return file.getvalue()

    def _unpickled(self, content: bytes) -> Any:
        return _Unpickler(io.BytesIO(content), self._uncopied).load()


def _is_variable(name: object, value: object) -> bool:
    return not (callable(value) or isinstance(value, ModuleType) or str(name).startswith("__"))


def _namespace(scope: Any) -> Mapping[str, Any]:
    return scope if type(scope) is dict else getattr(scope, "__dict__", {})


class _Pickler(pickle.Pickler):
    def __init__(self, file: Any, own_module: str, uncopied: dict[int, Any]) -> None:
        super().__init__(file)
        self._own_module, self._uncopied = own_module, uncopied

    def reducer_override(self, value: Any) -> Any:
        is_users = type(value).__module__ == self._own_module and not callable(value)
        if value is _uncopied or is_users or isinstance(value, _DATA):
            return NotImplemented
        self._uncopied[id(value)] = value
        return _uncopied, (id(value),)


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: Any, uncopied: dict[int, Any]) -> None:
        super().__init__(file)
        self._uncopied = uncopied

    def find_class(self, module: str, name: str) -> Any:
        return (
            self._uncopied.__getitem__ if module == __name__ else super().find_class(module, name)
        )
