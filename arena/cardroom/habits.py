"""How each person in a card room comes and goes, whatever their play."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.cardroom.population import Person
from arena.experiment.pool import Pool
from arena_envs.engine.codes import NOBODY

HONEST, SOFT_PLAYER, GIVER, TAKER = range(4)  # a person's role towards their partner

_VOLUME_SPREAD = 0.8  # the standard deviation of its log
_TEMPO_SPREAD = 0.2
_CASUAL_PRESENCE = 1 / 3
_CASUAL_TABLES, REGULAR_TABLES = 2, 8
_REGULAR_SITTING = 2.0  # times a casual player's
_DAILY_SWING = 0.45

HABITS = np.dtype(
    [
        ("account", "i8"),  # the name under which they play; two people may share one
        ("regular", "?"),
        ("volume", "f8"),  # in proportion to the hands that they can expect to play
        ("hour", "f8"),  # their favourite time, as a share of the day
        ("daily_swing", "f8"),  # how much likelier they are to be free at that time
        # They are around for a stretch of the room's life. Both are shares of it.
        ("first_visit", "f8"),
        ("presence", "f8"),
        ("tables", "i8"),  # the most at once
        ("sitting", "f8"),  # their mean stay at a table, in hands
        ("top_up", "f8"),  # the chance, after a hand, of refilling to their buy-in
        ("rebuy", "f8"),
        ("tempo", "f8"),  # how long they take to act, where 1 is usual
        # The real sittings that theirs take after, as a slice of the site's. It may be empty.
        ("sittings_from", "i8"),
        ("sittings_to", "i8"),
        # What is planted.
        ("partner", "i8"),  # a person, or NOBODY
        ("role", "i8"),
        ("collusion", "f8"),  # its strength
        ("other_account", "i8"),  # of the same person, or NOBODY
    ],
    align=True,
)


def draw_habits(pool: Pool, rng: np.random.Generator) -> NDArray[Any]:
    players = pool.players
    habits = np.zeros(players, HABITS)
    habits["account"] = np.arange(players)
    habits["partner"] = habits["other_account"] = NOBODY
    habits["regular"] = regular = rng.permutation(players) < round(pool.regulars * players)
    habits["volume"] = rng.lognormal(0, _VOLUME_SPREAD, players)
    habits["volume"][regular] *= pool.usual("regular_volume")
    habits["hour"], habits["first_visit"] = rng.random((2, players))
    habits["tempo"] = rng.lognormal(-(_TEMPO_SPREAD**2) / 2, _TEMPO_SPREAD, players)
    habits["daily_swing"] = _DAILY_SWING
    habits["presence"] = np.where(regular, 1.0, _CASUAL_PRESENCE)
    habits["tables"] = np.where(regular, REGULAR_TABLES, _CASUAL_TABLES)
    habits["sitting"] = pool.usual("sitting") * np.where(regular, _REGULAR_SITTING, 1.0)
    habits["top_up"] = regular & pool.usual("top_up")
    habits["rebuy"] = np.where(regular, 1.0, pool.usual("rebuy"))
    return habits


def match_volumes(habits: NDArray[Any], people: list[Person]) -> None:
    """Among the people of one share, give the busiest habits to those who really played most.

    Regulars play tighter than visitors, so a room would otherwise be far too loose.
    """
    real = pd.DataFrame(
        [(person.agent, person.hands) for person in people], columns=["agent", "hands"]
    )
    for _, share in real.dropna().groupby("agent"):
        by_hands = share.sort_values("hands", kind="stable").index.to_numpy()
        habits[by_hands] = np.sort(habits[by_hands], order="volume")
    habits["account"] = np.arange(len(habits))
