"""Choosing hands by player, dates, stakes and seats."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.currencies import CURRENCIES
from arena.log.roster import PlayerKey, Roster
from arena.log.schema import NO_TIME
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.errors import InputError

_AMOUNT = rf"([{''.join(CURRENCIES)}]?)\s*(\d+(?:[.,]\d+)?|\.\d+)"


@dataclass(frozen=True)
class Filters:
    """Which hands to read. A hand must pass all that are given.

    player: hands that this player was dealt into.
    since, until: a day or a moment, in UTC unless it says otherwise. Both ends are included.
    stakes: the blinds, as `0.25/0.50` or `€0.25/€0.50`, or the big blind alone.
    seats: how many were dealt in.

    `player` and `stakes` may be lists, of which a hand must match any one.
    `merge` chooses no hands. It lists screen names to count as one player, under the first.
    """

    player: str | Sequence[str] | None = None
    since: str | date | None = None
    until: str | date | None = None
    stakes: str | float | Sequence[str | float] | None = None
    seats: int | Literal["all"] | None = None
    merge: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name in ("player", "stakes", "merge"):
            object.__setattr__(self, name, _one_or_several(name, getattr(self, name)))
        if self.seats not in (None, "all", *range(2, MAX_SEATS + 1)):
            raise InputError(f"--seats: give 2 to {MAX_SEATS} or all, not {self.seats!r}")
        start, end = self._span()
        if start > end:
            raise InputError(f"--from {self.since} is after --to {self.until}")
        for stakes in _each(self.stakes):
            _blinds(stakes)

    def __str__(self) -> str:
        flags = {"since": "from", "until": "to"}
        return " ".join(
            f"--{flags.get(name, name)} {shlex.quote(str(value))}"
            for name, given in vars(self).items()
            for value in _each(given)
        )

    def only_player(self, subject: str) -> str | None:
        """The player named, if any, for a `subject` that cannot be about several."""
        if self.player is None or isinstance(self.player, str):
            return self.player
        names = " and ".join(map(repr, self.player))
        raise InputError(f"--player: {subject} is about one player, but {names} are named")

    def players_in(self, roster: Roster) -> list[int]:
        """The ids of all whom `player` names."""
        return sorted({number for name in _each(self.player) for number in roster.matching(name)})

    def roster_of(self, players: Iterable[PlayerKey]) -> Roster:
        roster = Roster(players)
        return roster if self.merge is None else roster.merging(_each(self.merge))

    @property
    def columns(self) -> list[str]:
        needed = ["seat_player"] if self.player is not None or self.merge is not None else []
        needed += ["seat_number"] if isinstance(self.seats, int) else []
        needed += ["time"] if self.since or self.until else []
        if self.stakes is not None:
            needed += ["small_blind", "big_blind", "decimals", "currency"]
        return needed

    def _span(self) -> tuple[int, int]:
        start = _milliseconds("--from", self.since, end_of_day=False) if self.since else NO_TIME + 1
        end = _milliseconds("--to", self.until, end_of_day=True) if self.until else -(NO_TIME + 1)
        return start, end

    def passing(self, batch: Batch) -> NDArray[np.bool_]:
        keep = np.ones(len(batch), bool)
        if self.player is not None:
            sits = np.isin(batch["seat_player"], self.players_in(batch.roster))
            keep &= np.logical_or.reduceat(sits, batch.seat_offsets[:-1])
        if self.since or self.until:
            start, end = self._span()
            keep &= (start <= batch["time"]) & (batch["time"] <= end)
        if self.stakes is not None:
            keep &= np.any([_at_stakes(batch, stakes) for stakes in _each(self.stakes)], axis=0)
        if isinstance(self.seats, int):
            keep &= batch.seats == self.seats
        return keep


def _one_or_several(name: str, given: Any) -> Any:
    """A list becomes its only value, or a tuple of its different values."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    values = tuple(dict.fromkeys(given))
    if not values:
        raise InputError(f"--{name}: the list is empty, so no hand could pass")
    return values[0] if len(values) == 1 else values


def _each(given: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    return given if isinstance(given, tuple) else (given,)


def _blinds(stakes: str | float) -> tuple[str | None, float | None, float]:
    found = re.fullmatch(rf"\s*(?:{_AMOUNT}\s*/\s*)?{_AMOUNT}\s*", str(stakes))
    if not found:
        raise InputError(f"--stakes: write the blinds as 0.25/0.50, not {stakes!r}")
    sign, small, other_sign, big = found.groups()
    small_blind = float(small.replace(",", ".")) if small else None
    return CURRENCIES.get(sign or other_sign), small_blind, float(big.replace(",", "."))


def _at_stakes(batch: Batch, stakes: str | float) -> NDArray[np.bool_]:
    currency, small, big = _blinds(stakes)
    unit = 10.0 ** -batch["decimals"].astype(float)
    keep: NDArray[np.bool_] = np.isclose(batch["big_blind"] * unit, big, rtol=1e-9)
    if small is not None:
        keep &= np.isclose(batch["small_blind"] * unit, small, rtol=1e-9)
    if currency:
        keep &= batch["currency"] == currency
    return keep


def _milliseconds(flag: str, when: str | date, end_of_day: bool) -> int:
    text = str(when).strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InputError(f"{flag}: write a date as 2024-03-31, not {text!r}") from None
    if end_of_day and len(text) <= len("2024-03-31"):
        moment += timedelta(days=1, milliseconds=-1)
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
