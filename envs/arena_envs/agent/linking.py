"""Linking compiled agents: the records that each copy reads, and the addresses of them all."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.state import SEATED
from arena_envs.jit.records import NOTHING, Record, new_record, record_address

# Larger parameters, such as a network's weights, are shared by all copies and never copied.
_MOST_COPIED_BYTES = 4096


class Linkable(Protocol):
    @property
    def params(self) -> Record: ...

    @property
    def memory(self) -> Record | None: ...

    def addresses(self) -> tuple[int, int, int]: ...


class Copies:
    """Some agents of one blueprint. The engine holds only addresses, so keep this alive."""

    def __init__(self, blueprint: Linkable, count: int) -> None:
        self._blueprint = blueprint
        memory = new_record(NOTHING) if blueprint.memory is None else blueprint.memory
        self.memories = _repeated(memory, count)
        shares_params = blueprint.params.nbytes > _MOST_COPIED_BYTES
        self._params = None if shares_params else _repeated(blueprint.params, count)

    def params(self, copy: int) -> Record:
        return self._blueprint.params if self._params is None else self._params[copy]

    def seated(self) -> NDArray[Any]:
        """A SEATED for each copy. It holds in this process only, so ask again after a pickle."""
        seated = np.zeros(len(self.memories), SEATED)
        seated["act"], seated["probabilities"], seated["learn"] = self._blueprint.addresses()
        seated["memory"] = _addresses(self.memories)
        if self._params is None:
            seated["params"] = record_address(self._blueprint.params)
        else:
            seated["params"] = _addresses(self._params)
        return seated


def _repeated(record: Record, count: int) -> NDArray[Any]:
    return np.repeat(np.frombuffer(record, record.dtype), count)


def _addresses(records: NDArray[Any]) -> NDArray[np.int64]:
    addresses: NDArray[np.int64] = records.ctypes.data + records.itemsize * np.arange(len(records))
    return addresses
