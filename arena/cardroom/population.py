"""Who plays in a card room: each person's type, parameters and habits."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.experiment.pool import Pool
from arena.util.progress import progress
from arena_agents import blueprint, built_in_module, built_in_types, style
from arena_agents._parts.mixture import Mixture
from arena_envs.agent.contract import Blueprint
from arena_envs.errors import suggest
from arena_envs.settings import SettingError

Agents = Mapping[str, tuple[str, Mapping[str, Any]]]

# Standard deviations between people of one type: of a share's log-odds, and of a size's log.
_SHARE_SPREAD, _AGR_SPREAD, _SIZE_SPREAD = 0.2, 0.2, 0.15
_VOLUME_SPREAD = 0.8

HABITS = np.dtype(
    [
        ("volume", "f8"),  # in proportion to the hands that they can expect to play
        ("hour", "f8"),  # their favourite time, as a share of the day
        ("first_visit", "f8"),  # as a share of the room's life; a regular is always around
        ("regular", "?"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Person:
    agent: str  # the key in the pool's shares
    type: str
    parameters: Mapping[str, Any]

    @property
    def parameters_json(self) -> str:
        return json.dumps(dict(self.parameters), default=str)


def head_counts(shares: list[float], players: int) -> list[int]:
    """Whole numbers in these proportions. Every share above zero gets someone, if there is room."""
    exact = np.array(shares) / sum(shares) * players
    counts = np.maximum(np.floor(exact), exact > 0).astype(int)
    while counts.sum() < players:
        counts[np.argmax(exact - counts)] += 1
    while counts.sum() > players:
        counts[np.argmax(np.where(counts > 1, counts - exact, -np.inf))] -= 1
    return [int(count) for count in counts]


def people_of(
    name: str, count: int, pool: Pool, agents: Agents, folder: Path, rng: np.random.Generator
) -> list[Person]:
    """People who play as one of the pool's shares, each in their own way."""
    if name not in agents and ":" not in name and name not in built_in_types():
        choices = suggest(name, dict.fromkeys([*agents, *built_in_types()]))
        raise SettingError(("shares", name), f"unknown agent; {choices}")
    kind, given = agents.get(name, (name, {}))
    model = None if ":" in kind else built_in_module(kind).Parameters
    fields = model.model_fields if model else {}
    people = []
    for _ in range(count):
        parameters = dict(given)
        for key, (low, high) in pool.vary.get(name, {}).items():
            is_real = key in fields and fields[key].annotation is float
            if isinstance(low, int) and isinstance(high, int) and not is_real:
                parameters[key] = int(rng.integers(low, high, endpoint=True))
            else:
                parameters[key] = rng.uniform(low, high)
        people.append(Person(name, kind, parameters))
    if model is None:
        return people
    try:
        checked = [model.checked(each.parameters, {"folder": folder}) for each in people]
    except SettingError as error:
        raise _under_its_key(error, name, pool) from None
    ranged = pool.vary.get(name, {})
    return [Person(name, kind, _varied(each, set(ranged), pool.spread, rng)) for each in checked]


def _varied(usual: Any, fixed: set[str], spread: float, rng: np.random.Generator) -> Any:
    """All of a built-in agent's parameters, with those that set its style moved at random."""
    values = usual.model_dump(mode="json")

    def scaled(key: str, by: float, least: float = 0.0, most: float = math.inf) -> None:
        if key not in fixed:
            values[key] = min(most, max(least, values[key] * math.exp(rng.normal(0, by * spread))))

    if spread and isinstance(usual, style.Parameters):
        if not fixed & {"vpip", "pfr"}:
            values["vpip"] = shift_log_odds(usual.vpip, rng.normal(0, _SHARE_SPREAD * spread))
        if "pfr" not in fixed and usual.vpip:
            raising = shift_log_odds(usual.pfr / usual.vpip, rng.normal(0, _SHARE_SPREAD * spread))
            values["pfr"] = values["vpip"] * raising
        scaled("agr", _AGR_SPREAD, style.LEAST_AGR, style.MOST_AGR)
        scaled("raise_size", _SIZE_SPREAD, most=style.LARGEST_SIZE)
        scaled("bet_size", _SIZE_SPREAD, most=style.LARGEST_SIZE)
    elif spread and isinstance(usual, Mixture):
        if not fixed & {"weak_below", "strong_from"}:
            caution = rng.normal(0, _SHARE_SPREAD * spread)
            values |= {
                key: shift_log_odds(values[key], caution) for key in ("weak_below", "strong_from")
            }
        scaled("raise_size", _SIZE_SPREAD)
    return values


def usual_sizes(spread: float, rng: np.random.Generator) -> dict[str, float]:
    """One style player's bet sizes."""
    values = _varied(style.Parameters(), set(), spread, rng)
    return {key: values[key] for key in ("raise_size", "bet_size")}


def shift_log_odds(share: float, log_odds: float) -> float:
    raised = share * math.exp(log_odds)
    return raised / (raised + (1 - share))


def blueprints_of(people: list[Person], pool: Pool, folder: Path) -> list[Blueprint]:
    """One for each person. People who are alike share one, so a saved agent is loaded once."""
    built: dict[tuple[str, str], Blueprint] = {}
    keys = [(person.type, person.parameters_json) for person in people]
    with progress("Building the agents", len(people)) as advance:
        for key, person in zip(keys, people, strict=True):
            try:
                built[key] = built.get(key) or blueprint(person.type, person.parameters, folder)
            except SettingError as error:
                raise _under_its_key(error, person.agent, pool) from None
            advance(1)
    return [built[key] for key in keys]


def _under_its_key(error: SettingError, name: str, pool: Pool) -> SettingError:
    from_range = name in pool.vary and error.place[:1] != ("type",)
    return error.under("vary" if from_range else "shares", name)


def draw_habits(pool: Pool, players: int, rng: np.random.Generator) -> NDArray[Any]:
    habits = np.zeros(players, HABITS)
    habits["regular"] = rng.permutation(players) < round(pool.regulars * players)
    habits["volume"] = rng.lognormal(0, _VOLUME_SPREAD, players)
    habits["volume"][habits["regular"]] *= pool.regular_volume
    habits["hour"], habits["first_visit"] = rng.random((2, players))
    return habits
