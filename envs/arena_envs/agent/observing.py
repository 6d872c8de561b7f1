"""From views to what a network is shown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.encoding import Encoding, write_decision
from arena_envs.agent.snapshots import SNAPSHOT, size_of
from arena_envs.agent.view import View, packed
from arena_envs.engine.state import POCKET
from arena_envs.jit.kernels import kernel
from arena_envs.jit.memory import local_record, record_at

_OWN_CARDS = np.zeros((0, 2), np.int8)

_snapshot_at = record_at(SNAPSHOT)
_new_pocket = local_record(POCKET)


class Decisions(NamedTuple):
    """A row for each."""

    observations: NDArray[np.float32]
    menus: NDArray[np.int64]
    masks: NDArray[np.int8]


class Observer:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding.record().base
        self._size, self._actions = encoding.size, len(encoding.action_names)

    def decisions(
        self, views: Sequence[View], holdings: NDArray[np.int8] = _OWN_CARDS
    ) -> Decisions:
        """With `holdings` there is one view, and a decision for each as its hole cards."""
        rows = len(holdings) or len(views)
        decisions = Decisions(
            np.empty((rows, self._size), np.float32),
            np.zeros((rows, self._actions), np.int64),
            np.zeros((rows, self._actions), np.int8),
        )
        snapshots = np.frombuffer(b"".join(map(packed, views)), np.uint8)
        _write_decisions(snapshots, holdings, self._encoding, *decisions)
        return decisions


@kernel
def _write_decisions(
    snapshots: NDArray[np.uint8],
    holdings: NDArray[np.int8],
    encodings: NDArray[Any],
    observations: NDArray[np.float32],
    menus: NDArray[np.int64],
    masks: NDArray[np.int8],
) -> None:
    pocket = _new_pocket()
    address: Any = np.int64(snapshots.ctypes.data)
    for row in range(len(observations)):
        snapshot = _snapshot_at(address)
        pocket.seat = snapshot.seat
        for i in range(2):
            pocket.cards[i] = holdings[row, i] if len(holdings) else snapshot.cards[i]
        pocket.strengths[:] = -1.0
        table = snapshot.table
        write_decision(table, pocket, encodings[0], observations[row], menus[row], masks[row])
        if not len(holdings):
            address += size_of(snapshot)
