"""From the engine's record of hands to the log's columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.schema import SIMULATED
from arena_envs.engine.config import TableConfig
from arena_envs.engine.record import Recording
from arena_envs.errors import InputError


def batch_of_played(
    recording: Recording, config: TableConfig, players: Sequence[str], **columns: Any
) -> Batch:
    """A copy of the recorded hands. `players` names the player ids; `columns` add or override."""
    used = recording.used[0]
    hands = recording.hands[: used["hands"]]
    seats, actions = recording.seats[: used["seats"]], recording.actions[: used["actions"]]
    played = {name: hands[name].copy() for name in ("session", "hand_number", "rake", "board")}
    played |= {f"seat_{name}": seats[name].copy() for name in seats.dtype.names or ()}
    played |= {f"action_{name}": actions[name].copy() for name in actions.dtype.names or ()}
    small_blind, big_blind = config.blinds
    fixed = {
        "source": SIMULATED,
        "small_blind": small_blind,
        "big_blind": big_blind,
        "max_seats": config.seats,
    }
    seat_offsets, action_offsets = _offsets(hands["seats"]), _offsets(hands["actions"])
    _refuse_lost_chips(hands, np.add.reduceat(played["seat_net"], seat_offsets[:-1]))
    return Batch.of(players, seat_offsets, action_offsets, **(fixed | played | columns))


def _offsets(lengths: NDArray[np.int32]) -> NDArray[np.int32]:
    offsets = np.zeros(len(lengths) + 1, np.int32)
    lengths.cumsum(out=offsets[1:], dtype=np.int32)
    return offsets


def _refuse_lost_chips(hands: NDArray[Any], total_nets: NDArray[np.int64]) -> None:
    """The rules keep every chip, so only something that wrote over the table can lose one."""
    if (lost := total_nets + hands["rake"]).any():
        hand = hands[lost.nonzero()[0][0]]
        raise InputError(
            f"the chips of hand {hand['hand_number']} of session {hand['session']} do not add up, "
            "so it is not logged; an agent has written to memory that is not its own"
        )
