"""Linking compiled agents: the records that each copy reads, and the addresses of them all."""

import zlib
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.guard import Guards
from arena_envs.engine.state import SEATED
from arena_envs.jit.records import NOTHING, Record, addresses_of, new_record, record_address

# Larger parameters, such as a network's weights, are shared by all copies and never copied.
_MOST_COPIED_BYTES = 4096


class Linkable(Protocol):
    @property
    def params(self) -> Record: ...

    @property
    def memory(self) -> Record | None: ...

    @property
    def remembers(self) -> bool: ...

    @property
    def is_users(self) -> bool: ...

    def addresses(self) -> tuple[int, int, int]: ...


class Copies:
    """Some agents of one blueprint. The engine holds only addresses, so keep this alive."""

    def __init__(self, blueprint: Linkable, count: int) -> None:
        self._blueprint = blueprint
        memory = new_record(NOTHING) if blueprint.memory is None else blueprint.memory
        # The memory of an agent that does not remember is only a workspace, and one will do.
        self._count = count
        self.memories = _repeated(memory, count if blueprint.remembers or blueprint.is_users else 1)
        self.guards = Guards(count) if blueprint.is_users else None
        shares_params = blueprint.params.nbytes > _MOST_COPIED_BYTES
        self._params = None if shares_params else _repeated(blueprint.params, count)
        self._checksums = self._constants()

    def params(self, copy: int) -> Record:
        return self._blueprint.params if self._params is None else self._params[copy]

    def seated(self) -> NDArray[Any]:
        """A SEATED for each copy. It holds in this process only, so ask again after a pickle."""
        seated = np.zeros(self._count, SEATED)
        seated["act"], seated["probabilities"], seated["learn"] = self._blueprint.addresses()
        seated["memory"] = addresses_of(self.memories)
        if self._params is None:
            seated["params"] = record_address(self._blueprint.params)
        else:
            seated["params"] = addresses_of(self._params)
        if self.guards:
            self.guards.stand_before(seated)
        return seated

    def has_hidden_memory(self) -> bool:
        """Whether a user's agent has written where nothing should carry over from hand to hand."""
        return self._constants() != self._checksums

    def _constants(self) -> list[int]:
        if not self._blueprint.is_users:
            return []
        constant = [self._blueprint.params] if self._params is None else []
        if self._blueprint.memory is None:
            constant += [each for each in (self._params, self.memories) if each is not None]
        return [zlib.crc32(np.frombuffer(each, np.uint8).data) for each in constant]


def _repeated(record: Record, count: int) -> NDArray[Any]:
    return np.repeat(np.frombuffer(record, record.dtype), count)
