"""Planting what no real log labels: colluding pairs, people with two accounts, and bots.

Accounts are picked evenly, so nothing but what they do sets them apart.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.cardroom.habits import GIVER, REGULAR_TABLES, SOFT_PLAYER, TAKER
from arena.cardroom.population import Person
from arena.experiment.pool import Plant, Plants
from arena.results.table import Row

_TRUTH = ["player", "plant", "role", "partner", "strength"]
_COLLUDERS = {"soft_play": (SOFT_PLAYER, SOFT_PLAYER), "chip_dumping": (GIVER, TAKER)}
_ROLES = {
    "soft_play": ("colluder", "colluder"),
    "chip_dumping": ("giver", "taker"),
    "multi_accounts": ("first", "second"),
    "bots": ("bot",),
}
_BOT_TEMPO = 0.3
_TIRELESS = 0.95  # a bot plays as much, and stays as long, as this quantile of people


class Planted(NamedTuple):
    """`people` and `habits` begin with whoever plays most of each account's hands, in order."""

    people: list[Person]
    habits: NDArray[Any]
    truth: pd.DataFrame


def plant(
    plants: Plants,
    names: list[str],
    people: list[Person],
    habits: NDArray[Any],
    bots: list[Person],
    rng: np.random.Generator,
) -> Planted:
    planting = _Planting(list(people), list(habits.copy()))
    unused = rng.permutation(len(people)).tolist()
    truth: list[Row] = []
    for name, settings in plants.chosen().items():
        count, roles = settings.accounts(len(people)), _ROLES[name]
        groups = np.reshape(unused[:count], (-1, len(roles))).tolist()
        unused = unused[count:]
        if name == "bots":
            for (account,), bot in zip(groups, bots, strict=True):
                planting.share(account, bot, _bot_habits(habits, account), settings.strength)
        elif name == "multi_accounts":
            for first, second in groups:
                planting.open_second_account(first, second, settings.strength)
        else:
            for pair in groups:
                planting.collude(pair, _COLLUDERS[name], settings.strength)
        for group in groups:
            truth += _truth_of([names[account] for account in group], name, settings)
    table = pd.DataFrame(truth, columns=_TRUTH).sort_values("player")
    return Planted(planting.people, np.array(planting.habits, habits.dtype), table)


class _Planting(NamedTuple):
    people: list[Person]
    habits: list[Any]

    def collude(self, pair: list[int], roles: tuple[int, int], strength: float) -> None:
        for own, partner, role in zip(pair, reversed(pair), roles, strict=True):
            habit = self.habits[own]
            habit["partner"] = partner
            habit["role"] = role
            habit["collusion"] = strength
            habit["volume"] /= 1 + strength  # they also play when the other calls them

    def open_second_account(self, first: int, second: int, strength: float) -> None:
        habit = self.habits[first].copy()
        habit["volume"] = self.habits[second]["volume"]
        habit["other_account"] = first
        if strength > 1 / 2:
            self.habits[first]["other_account"] = second
        self.share(second, self.people[first], habit, strength)

    def share(self, account: int, newcomer: Person, habit: Any, strength: float) -> None:
        """Have someone else play on an account, in place of this share of its owner's play."""
        habit["account"] = account
        users = [(1 - strength, self.people[account], self.habits[account])]
        users.insert(0 if strength > 1 / 2 else 1, (strength, newcomer, habit))
        for share, _, own in users:
            own["volume"] *= share
        (_, self.people[account], self.habits[account]), (share, lesser, lesser_habit) = users
        if share > 0:
            self.people.append(lesser)
            self.habits.append(lesser_habit)


def _bot_habits(habits: NDArray[Any], account: int) -> Any:
    """Quick, tireless and as likely to play at any hour."""
    habit = habits[account].copy()
    habit["regular"] = True
    for name in ("volume", "sitting"):
        habit[name] = np.quantile(habits[name], _TIRELESS)
    habit["daily_swing"] = 0.0
    habit["presence"] = habit["top_up"] = habit["rebuy"] = 1.0
    habit["tables"] = REGULAR_TABLES
    habit["tempo"] = _BOT_TEMPO
    habit["sittings_from"] = habit["sittings_to"] = 0
    return habit


def _truth_of(group: list[str], name: str, settings: Plant) -> list[Row]:
    partners = reversed(group) if len(group) > 1 else [None]
    return [
        dict(zip(_TRUTH, (player, name, role, partner, settings.strength), strict=True))
        for player, role, partner in zip(group, _ROLES[name], partners, strict=True)
    ]
