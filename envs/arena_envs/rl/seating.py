"""Who sits where: opponents who fill the seats in turn, or are drawn for each episode."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record
from arena_envs.jit.streams import SEATING_STREAM, STREAM, hand_key, open_stream, uniform

CALLER = -1  # in a table's seating, in place of an opponent's index

POOL = np.dtype(
    [
        ("reach", "f8"),  # the chance of drawing this opponent or an earlier one
        ("is_caller", "?"),
        ("first_player", "i8"),  # its number with the driver
        ("has_copies", "?"),  # a player for each free seat of each table, and not for each worker
    ],
    align=True,
)

_new_stream = local_record(STREAM)


class Opponent(NamedTuple):
    """With no blueprint, the caller plays the seat. `weight` counts where opponents are drawn."""

    name: str
    blueprint: Blueprint | None
    weight: float = 1.0


def pool_of(opponents: Sequence[Opponent], free_seats: int, workers: int) -> NDArray[Any]:
    """Player 0 is the caller. A compiled agent without memory is the same in any seat."""
    pool = np.zeros(len(opponents), POOL)
    weights = [opponent.weight for opponent in opponents]
    pool["reach"] = np.cumsum(weights) / math.fsum(weights)
    players = 1
    for entry, (_, blueprint, _) in zip(pool, opponents, strict=True):
        if blueprint is None:
            entry["is_caller"] = True
            continue
        entry["has_copies"] = blueprint.remembers or not isinstance(blueprint, CompiledBlueprint)
        entry["first_player"] = players
        players += free_seats if entry["has_copies"] else workers
    return pool


@kernel
def draw_opponents(
    game: Game,
    slot: Record,
    table: int,
    pool: NDArray[Any],
    seated: NDArray[Any],
    seating: NDArray[np.int64],
) -> None:
    """Fill the free seats of table number `table`, and note who they are in its `seating`."""
    dice, free = _new_stream(), game.rules.seats - 1
    open_stream(dice, hand_key(slot.seed, slot.session, slot.next_hand), SEATING_STREAM)
    slot.callers = 1
    for seat in range(1, free + 1):
        index = int(np.searchsorted(pool["reach"][:-1], uniform(dice), side="right"))
        drawn = pool[index]
        copy = table * free + seat - 1 if drawn.has_copies else slot.worker
        game.agents[seat] = seated[drawn.first_player + copy]
        game.table.player_ids[seat] = index * free + seat
        slot.callers |= drawn.is_caller << seat
        seating[seat] = index
