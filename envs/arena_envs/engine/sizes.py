"""Bet sizes: a raise by a share of the pot, and a menu of such raises.

Saved agents depend on the menu's order: a change needs a new environment version and file format.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic import Field

from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.state import Table
from arena_envs.jit.hints import short_range
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record
from arena_envs.settings import Settings

MAX_FRACTIONS = 24
MASKED = -2  # in a menu, in place of an action's code
_FOLD_ENTRY, _CALL_ENTRY, _FIRST_RAISE_ENTRY = range(3)

BET_SIZES = np.dtype(
    [("all_in", "?"), ("count", "i8"), ("pot_fractions", "f8", (MAX_FRACTIONS,))], align=True
)


def _fraction(size: object) -> float:
    text = str(size).strip().lower()
    try:
        fraction = {"all-in": math.inf, "pot": 1.0}.get(text) or float(text)
    except ValueError:
        fraction = math.nan
    if not fraction > 0:
        raise ValueError(f"{text[:40]!r} should be a fraction of the pot above 0, or all-in")
    return fraction


def _fractions(sizes: Any) -> tuple[float, ...]:
    listed = sizes.split(",") if isinstance(sizes, str) else sizes
    return tuple(map(_fraction, listed if isinstance(listed, Sequence) else [listed]))


def _as_written(fractions: tuple[float, ...]) -> list[float | str]:
    return ["all-in" if fraction == math.inf else fraction for fraction in fractions]


# Sizes as users list them: `[0.5, pot, all-in]` or "0.5,1". All-in is an infinite fraction.
Fractions = Annotated[
    tuple[Annotated[float, Field(allow_inf_nan=True)], ...],
    pydantic.BeforeValidator(_fractions),
    pydantic.PlainSerializer(_as_written),
]


def rising(most: int) -> pydantic.AfterValidator:
    """For `Fractions` of which there may be so many: each once, from small to large."""

    def checked(fractions: tuple[float, ...]) -> tuple[float, ...]:
        if not 1 <= len(fractions) <= most:
            raise ValueError(f"list from 1 to {most} sizes, as in 0.5,1,all-in")
        return tuple(sorted(set(fractions)))

    return pydantic.AfterValidator(checked)


class BetSizes(Settings):
    """An action abstraction: the raises that a menu offers after fold and call."""

    pot_fractions: tuple[Annotated[float, Field(gt=0)], ...] = Field(
        (0.5, 1.0, 2.0), max_length=MAX_FRACTIONS, description="the raises on the menu"
    )
    all_in: bool = Field(True, description="end the menu with all-in")

    @pydantic.field_validator("pot_fractions")
    @classmethod
    def _rising(cls, fractions: tuple[float, ...]) -> tuple[float, ...]:
        if any(smaller >= larger for smaller, larger in pairwise(fractions)):
            raise ValueError("list the fractions from small to large, each once")
        return fractions

    @classmethod
    def of(cls, fractions: Sequence[float]) -> "BetSizes":
        """From `Fractions`."""
        finite = tuple(sorted(set(fractions) - {math.inf}))
        return BetSizes(pot_fractions=finite, all_in=math.inf in fractions)

    @cached_property
    def action_names(self) -> tuple[str, ...]:
        names = ["fold", "call", *(f"raise {fraction:g} pot" for fraction in self.pot_fractions)]
        if self.all_in:
            names.append("all-in")
        return tuple(names)

    def sizes_record(self) -> Record:
        record = new_record(BET_SIZES)
        record["all_in"] = self.all_in
        record["count"] = len(self.pot_fractions)
        record["pot_fractions"][: len(self.pot_fractions)] = self.pot_fractions
        return record


@inline_kernel
def raise_total(fraction: float, called_pot: int, top_bet: int, least: int, most: int) -> int:
    """The total of a raise by a fraction of the pot after calling, kept from `least` to `most`.

    Half a chip rounds up, and an infinite fraction gives `most`.
    """
    size = called_pot  # the usual raise need not wait for floating point
    if fraction != 1:
        size = int(min(fraction * called_pot + 0.5, float(most)))
    return int(max(least, min(top_bet + size, most)))


@inline_kernel
def pot_raise(table: Table, fraction: float) -> int:
    """Raise by a fraction of the pot after calling, kept within the limits; else call."""
    if not table.can_raise:
        return CALL_ACTION
    called_pot = table.pot + table.to_call
    return raise_total(fraction, called_pot, table.top_bet, table.min_raise_to, table.max_raise_to)


@inline_kernel
def raise_fraction(table: Table, total: int) -> float:
    """The share of the pot after calling by which a raise to this total raises."""
    return float((total - table.top_bet) / (table.pot + table.to_call))


@inline_kernel
def effective_all_in(table: Table) -> int:
    """Heads-up, the least legal raise that puts one of the two all-in."""
    rival = 1 - table.to_act
    covered = min(table.max_raise_to, table.bets[rival] + table.stacks[rival])
    return int(max(table.min_raise_to, covered))


@inline_kernel
def smaller_size_weight(smaller: float, larger: float, size: float) -> float:
    """How much a bet between two sizes on a menu counts as the smaller. All are shares of the pot.

    This is the pseudo-harmonic mapping (Ganzfried and Sandholm, 2013).
    """
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))


@kernel
def nearest_legal(table: Table, action: int) -> int:
    """A raise is moved into its limits, or made a call where there can be none."""
    if action in (FOLD_ACTION, CALL_ACTION):
        return action
    if not table.can_raise:
        return CALL_ACTION
    return int(max(table.min_raise_to, min(action, table.max_raise_to)))


@kernel
def nearest_on_menu(table: Table, sizes: Record, entry: int) -> int:
    """The legal action that a MASKED entry of the menu stands for."""
    if entry < _FIRST_RAISE_ENTRY:
        return CALL_ACTION
    size = entry - _FIRST_RAISE_ENTRY
    return pot_raise(table, sizes.pot_fractions[size] if size < sizes.count else math.inf)


@inline_kernel
def write_menu(table: Table, sizes: Record, menu: NDArray[Any]) -> None:
    """Fill `menu` with the engine's code for each discrete action of the seat to act.

    A fold with nothing to call is MASKED, and so is a raise that another entry makes too.
    """
    menu[_FOLD_ENTRY] = FOLD_ACTION if table.to_call else MASKED
    menu[_CALL_ENTRY] = CALL_ACTION
    last = CALL_ACTION
    for i in short_range(sizes.count):
        total = pot_raise(table, sizes.pot_fractions[i])
        repeats = total == last or (sizes.all_in and total == table.max_raise_to)
        menu[_FIRST_RAISE_ENTRY + i] = MASKED if repeats else total
        last = total
    if sizes.all_in:
        menu[_FIRST_RAISE_ENTRY + sizes.count] = table.max_raise_to if table.can_raise else MASKED
