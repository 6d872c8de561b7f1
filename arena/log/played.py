"""From the engine's record of hands to the log's columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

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
    _refuse_lost_chips(recording)
    return Batch.of(
        players,
        np.append(0, np.cumsum(hands["seats"])),
        np.append(0, np.cumsum(hands["actions"])),
        **(fixed | played | columns),
    )


def _refuse_lost_chips(recording: Recording) -> None:
    """The rules keep every chip, so only something that wrote over the table can lose one."""
    used = recording.used[0]
    hands, nets = recording.hands[: used["hands"]], recording.seats["net"][: used["seats"]]
    totals = np.diff(nets.cumsum()[hands["seats"].cumsum() - 1], prepend=0)
    if (lost := totals + hands["rake"]).any():
        hand = hands[lost.nonzero()[0][0]]
        raise InputError(
            f"the chips of hand {hand['hand_number']} of session {hand['session']} do not add up, "
            "so it is not logged; an agent has written to memory that is not its own"
        )
