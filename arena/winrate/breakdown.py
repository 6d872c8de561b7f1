"""`arena breakdown`: one player's result, split into groups of hands."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from arena.frames.labels import labelled
from arena.frames.seats import CHOICES, Seats, seats_in
from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.stats.intervals import winrate_of
from arena.stats.samples import RUNNING_SUMS, add_hand, closed
from arena_envs.errors import InputError, suggest
from arena_envs.jit.kernels import kernel

KEYS = ("position", "stakes", "month", "street", "pot-type", "showdown", "hand", "opponent")
UNKNOWN = "unknown"
UNNAMED = "(anonymous)"

_SHOWDOWN_GROUPS = ("showdown", "no showdown")
_CAUTIONS = {
    "position": "Everybody loses from the blinds.",
    "street": "A hand ends where its cards and the betting take it, so a loss need not be a leak.",
    "pot-type": "Hands that the player folded at once count too.",
    "showdown": "Folded blinds count as no showdown, so most winners lose there too.",
    "opponent": "A row is the whole result of the hands that this opponent was dealt into, "
    "so the rows overlap.",
}


def break_down(
    log: str | Path | Log, by: str, player: str | None = None, filters: Filters | None = None
) -> pd.DataFrame:
    """A player's result in money and in bb/100, with a row for each group and currency.

    `by` is one of KEYS. `player` defaults to the one in the filters, and then to the owner of the
    imported files. The frame's `attrs` hold the `player` and some `notes` on reading it.
    """
    key = by.lower().replace("_", "-")
    if key not in KEYS:
        raise InputError(f"--by: {by!r} is unknown; {suggest(key, KEYS)}")
    log, number = open_log(log, filters).about_one(player, "a breakdown")
    groups = _Groups()
    hands = 0
    for seats in seats_in(log, "Splitting hands", [number]):
        groups.add(seats, *_groups_of(seats, key))
        hands += len(seats)
    frame = _in_order(groups.frame(hands), key)
    frame.attrs = {"player": log.players[number], "notes": _notes(frame, key)}
    return frame


def _groups_of(seats: Seats, key: str) -> tuple[NDArray[Any], pa.DictionaryArray]:
    """Rows of `seats`, in order, and a group that each belongs to."""
    if key == "opponent":
        return _opponents(seats)
    if key == "showdown":
        groups = labelled(np.where(seats["showdown"], 0, 1), _SHOWDOWN_GROUPS)
    else:
        groups = seats[key.replace("-", "_")]
    return np.arange(len(seats)), groups


def _opponents(seats: Seats) -> tuple[NDArray[Any], pa.DictionaryArray]:
    batch = seats.batch
    names = [*batch.players, UNNAMED]
    # The player sits in every hand, so a hand's index is its row. All unnamed seats count once.
    pairs = batch.hand_of_seat * len(names) + batch["seat_player"] % len(names)
    rows, opponents = np.divmod(np.unique(np.delete(pairs, seats.seats)), len(names))
    return rows, labelled(opponents, names)


class _Groups:
    """For each group and currency, the running sums of big blinds and of money."""

    def __init__(self) -> None:
        self._places: dict[tuple[str, str], int] = {}
        self._sums = np.zeros((0, 2), RUNNING_SUMS)
        self._decimals = 0

    def add(self, seats: Seats, rows: NDArray[Any], groups: pa.DictionaryArray) -> None:
        currencies = seats["currency"].take(rows)
        codes = np.asarray(groups.indices.fill_null(-1), np.int64) * len(currencies.dictionary)
        codes += np.asarray(currencies.indices)
        _, firsts, kinds = np.unique(codes, return_index=True, return_inverse=True)
        names = groups.take(firsts).cast(pa.string()).fill_null(UNKNOWN).to_pylist()
        keys = zip(names, currencies.take(firsts).to_pylist(), strict=True)
        places = np.array([self._places.setdefault(key, len(self._places)) for key in keys])
        new_sums = np.zeros((len(self._places) - len(self._sums), 2), RUNNING_SUMS)
        self._sums = np.concatenate([self._sums, new_sums])
        self._decimals = max(self._decimals, int(seats.batch["decimals"].max()))
        samples, learning = seats.of_hand("sample"), seats.of_hand("learning")
        _add(rows, places[kinds], samples, learning, seats["net_bb"], seats["net"], self._sums)

    def frame(self, all_hands: int) -> pd.DataFrame:
        big_blinds, money = closed(self._sums).T
        winrate, money_per_100 = winrate_of(big_blinds), winrate_of(money)
        hands = big_blinds["hands"]
        return pd.DataFrame(list(self._places), columns=["group", "currency"]).assign(
            hands=hands.astype(int),
            net=money["won"].round(self._decimals),
            net_ci95_low=money_per_100.low * hands / 100,
            net_ci95_high=money_per_100.high * hands / 100,
            bb_per_100=winrate.bb_per_100,
            ci95_low=winrate.low,
            ci95_high=winrate.high,
            contribution=100 * big_blinds["won"] / all_hands,
        )


@kernel
def _add(
    rows: NDArray[Any],
    places: NDArray[Any],
    samples: NDArray[Any],
    learning: NDArray[Any],
    big_blinds: NDArray[Any],
    money: NDArray[Any],
    sums: NDArray[Any],
) -> None:
    for i, row in enumerate(rows):
        add_hand(sums[places[i], 0], samples[row], learning[row], big_blinds[row])
        add_hand(sums[places[i], 1], samples[row], learning[row], money[row])


def _in_order(frame: pd.DataFrame, key: str) -> pd.DataFrame:
    groups = frame["group"]
    if key == "opponent":
        rank = -frame["hands"]
    elif key == "stakes":
        rank = groups.map(lambda stakes: float(stakes.partition("/")[2]))
    elif key == "month":
        rank = groups
    else:
        order = _SHOWDOWN_GROUPS if key == "showdown" else CHOICES[key.replace("-", "_")]
        rank = groups.map([*order, UNKNOWN].index)
    ranked = frame.assign(rank=rank).sort_values(["currency", "rank", "group"], ignore_index=True)
    return ranked.drop(columns="rank")


def _notes(frame: pd.DataFrame, key: str) -> list[str]:
    notes = [_CAUTIONS[key]] if key in _CAUTIONS else []
    if key == "hand" and (frame["group"] == UNKNOWN).any():
        notes.append("Cards that are known because they were shown are not a fair sample.")
    if key == "opponent" and (frame["group"] == UNNAMED).any():
        notes.append("Opponents whom the site does not name are one group.")
    return notes
