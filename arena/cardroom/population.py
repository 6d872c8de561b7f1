"""Who plays in a card room: each person's type, parameters and habits."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.experiment.pool import Pool
from arena.stats.styles import STYLES, style_of
from arena.training.human.people import draw_people
from arena.util.progress import progress
from arena_agents import blueprint, built_in_module, built_in_types, human, style
from arena_agents._parts.mixture import Mixture
from arena_agents.human.population import DEFAULT_PATH, KINDS, Population, load_population
from arena_envs.agent.contract import Blueprint
from arena_envs.errors import suggest
from arena_envs.settings import SettingError

Agents = Mapping[str, tuple[str, Mapping[str, Any]]]

# Standard deviations between people of one type: of a share's log-odds, and of a size's log.
_SHARE_SPREAD, _AGR_SPREAD, _SIZE_SPREAD = 0.2, 0.2, 0.15
SHOWN = ("vpip", "pfr", "agr")


@dataclass(frozen=True)
class Person:
    agent: str  # the key in the pool's shares
    type: str
    parameters: Mapping[str, Any]
    shows: Mapping[str, float] = field(default_factory=dict)  # SHOWN, where they are known
    # Of a `human` drawn from a population:
    blueprint: Blueprint | None = None
    hands: float = math.nan  # that the real person played
    real_player: int | None = None  # their id in the log that the pool is like

    @property
    def kind(self) -> str | None:
        if not self.shows:
            return None
        return STYLES[style_of(self.shows["vpip"], self.shows["agr"], 1.0)]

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
    agent_type, given = agents.get(name, (name, {}))
    model = None if ":" in agent_type else built_in_module(agent_type).Parameters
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
        people.append(Person(name, agent_type, parameters))
    if model is None or not people:
        return people
    try:
        checked = [model.checked(each.parameters, {"folder": folder}) for each in people]
    except SettingError as error:
        raise _under_its_key(error, name, pool) from None
    if isinstance(checked[0], human.Parameters):
        return _humans(name, checked, pool, rng)
    ranged = pool.vary.get(name, {})
    varied = [_varied(each, set(ranged), pool.spread, rng) for each in checked]
    shown = SHOWN if isinstance(checked[0], style.Parameters) else ()
    return [Person(name, agent_type, each, {key: each[key] for key in shown}) for each in varied]


def _humans(
    name: str, everyone: list[human.Parameters], pool: Pool, rng: np.random.Generator
) -> list[Person]:
    """Different people of the population, unless the parameters or the pool say who they are."""
    usual = everyone[0]
    try:
        human.person_of(usual)  # it refuses a bad file, or a kind that nobody is
    except SettingError as error:
        raise _under_its_key(error, name, pool) from None
    if pool.spread == 0 or name in pool.vary or usual.targets.given.any():
        return [_given_human(name, parameters) for parameters in everyone]
    network, people = load_population(usual.path or DEFAULT_PATH)
    if usual.kind is not None:
        people = people[people["kind"] == KINDS.index(usual.kind)]
    return human_people(name, Population(network, people), len(everyone), rng)


def _given_human(name: str, parameters: human.Parameters) -> Person:
    values = parameters.model_dump(mode="json")
    _, person = human.person_of(parameters)
    shows = {key: float(person[key]) if values[key] is None else values[key] for key in SHOWN}
    return Person(name, "human", values, shows)


def human_people(
    name: str,
    population: Population,
    count: int,
    rng: np.random.Generator,
    real_players: NDArray[np.int64] | None = None,
) -> list[Person]:
    """No two are the same."""
    return [
        Person(
            name,
            "human",
            parameters={},
            shows={key: float(person[key]) for key in SHOWN},
            blueprint=human.blueprint_of(population.network, person),
            hands=float(person["hands"]),
            real_player=None if real_players is None else int(real_players[row]),
        )
        for person, row in zip(*draw_people(population, count, rng), strict=True)
    ]


def _varied(usual: Any, fixed: set[str], spread: float, rng: np.random.Generator) -> Any:
    """All of a built-in agent's parameters, with those that set its style moved at random."""
    values = usual.model_dump(mode="json")

    def scaled(key: str, by: float, least: float = 0.0, most: float = math.inf) -> None:
        if key not in fixed:
            values[key] = min(most, max(least, values[key] * math.exp(rng.normal(0, by * spread))))

    if spread and isinstance(usual, style.Parameters):
        if not fixed & {"vpip", "pfr"}:
            values["vpip"] = _shift_log_odds(usual.vpip, rng.normal(0, _SHARE_SPREAD * spread))
        if "pfr" not in fixed and usual.vpip:
            raising = _shift_log_odds(usual.pfr / usual.vpip, rng.normal(0, _SHARE_SPREAD * spread))
            values["pfr"] = values["vpip"] * raising
        scaled("agr", _AGR_SPREAD, style.LEAST_AGR, style.MOST_AGR)
        scaled("raise_size", _SIZE_SPREAD, most=style.LARGEST_SIZE)
        scaled("bet_size", _SIZE_SPREAD, most=style.LARGEST_SIZE)
    elif spread and isinstance(usual, Mixture):
        if not fixed & {"weak_below", "strong_from"}:
            caution = rng.normal(0, _SHARE_SPREAD * spread)
            values |= {
                key: _shift_log_odds(values[key], caution) for key in ("weak_below", "strong_from")
            }
        scaled("raise_size", _SIZE_SPREAD)
    return values


def _shift_log_odds(share: float, log_odds: float) -> float:
    raised = share * math.exp(log_odds)
    return raised / (raised + (1 - share))


def blueprints_of(people: list[Person], pool: Pool, folder: Path) -> list[Blueprint]:
    """One for each person. People who are alike share one, so a saved agent is loaded once."""
    built: dict[tuple[str, str], Blueprint] = {}
    blueprints = []
    with progress("Building the agents", len(people)) as advance:
        for person in people:
            key = (person.type, person.parameters_json)
            if person.blueprint is None and key not in built:
                try:
                    built[key] = blueprint(person.type, person.parameters, folder)
                except SettingError as error:
                    raise _under_its_key(error, person.agent, pool) from None
            blueprints.append(person.blueprint or built[key])
            advance(1)
    return blueprints


def _under_its_key(error: SettingError, name: str, pool: Pool) -> SettingError:
    from_range = name in pool.vary and error.place[:1] != ("type",)
    return error.under("vary" if from_range else "shares", name)
