"""NumPy records, which kernels read by field name."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Record: TypeAlias = Any


def new_record(dtype: np.dtype[Any]) -> Record:
    """One zeroed record. Kernels change it in place; Python reads it as `record["field"]`."""
    return np.zeros(1, dtype)[0]


def offset_of(dtype: np.dtype[Any], field: str) -> int:
    assert dtype.fields is not None
    return int(dtype.fields[field][1])


NOTHING = np.dtype([("unused", "i8")], align=True)


def record_of(**values: Any) -> Record:
    """A record with one field for each number, flag or array."""
    arrays = {name: np.asarray(value) for name, value in values.items()}
    fields = [(name, array.dtype, array.shape) for name, array in arrays.items()]
    record = new_record(np.dtype(fields, align=True) if fields else NOTHING)
    for name, array in arrays.items():
        record[name] = array
    return record


def copy_record(record: Record) -> Record:
    copy = new_record(record.dtype)
    copy.base[0] = record
    return copy


def record_address(record: Record) -> int:
    """The caller keeps the record alive."""
    return int(np.frombuffer(record, np.uint8).ctypes.data)


def addresses_of(records: NDArray[Any]) -> NDArray[np.int64]:
    addresses: NDArray[np.int64] = records.ctypes.data + records.itemsize * np.arange(len(records))
    return addresses
