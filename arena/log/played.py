"""From the engine's record of hands to the log's columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.log.batch import Batch
from arena.log.schema import SIMULATED
from arena_envs.engine.config import TableConfig
from arena_envs.engine.record import Recording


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
    return Batch.of(
        players,
        np.append(0, np.cumsum(hands["seats"])),
        np.append(0, np.cumsum(hands["actions"])),
        **(fixed | played | columns),
    )
