"""Plays like a real person, by a network fitted to online cash games.

The shipped model was fitted to hand histories from iPoker (XyxyFD/PokerAnalysisTool), from
PokerStars and Bovada (santiweight/poker-handhistory) and from GGPoker (lukefish591/cardsharpner),
all on GitHub. It holds no hand and no name.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pydantic
from pydantic import Field

from arena_agents.human.play import players_of, probabilities
from arena_agents.human.population import DEFAULT_PATH, KINDS, Population, load_population
from arena_agents.human.tuning import Targets, distances_from, tuned_leanings
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.jit.records import Record
from arena_envs.settings import ExistingPath, SettingError, Settings, at_setting

_NEAREST = 8  # people, of whom one is tuned to the targets


class Parameters(Settings):
    kind: Literal["rock", "shark", "fish", "gambler"] | None = Field(
        None, description="draw only from people of this kind"
    )
    vpip: float | None = Field(
        None, ge=0.03, le=0.9, description="the share of hands it pays to play at six seats"
    )
    pfr: float | None = Field(None, ge=0, le=0.8, description="the share it raises pre-flop")
    agr: float | None = Field(
        None, ge=0.2, le=10, description="post-flop bets and raises for each call"
    )
    person: int = Field(
        0, ge=0, description="the seed of the draw, and 0 for the most typical; follows its name"
    )
    path: ExistingPath | None = Field(None, description="a population saved by `arena train`")

    @pydantic.model_validator(mode="after")
    def _raises_only_hands_it_plays(self) -> Self:
        if self.pfr is not None and self.vpip is not None and self.pfr > self.vpip:
            raise SettingError(("pfr",), f"{self.pfr} is above vpip {self.vpip}, which includes it")
        return self

    @property
    def targets(self) -> Targets:
        return Targets(self.vpip, self.pfr, self.agr)


@dataclass(frozen=True, eq=False)
class _Blueprint(CompiledBlueprint):
    """Its `params` are the network, which all its people share, and its `memory` is the person."""

    @property
    def remembers(self) -> bool:
        return False


def blueprint_of(network: Record, person: Record) -> CompiledBlueprint:
    """The agent for one PERSON."""
    (player,) = players_of(network, np.array([person]))
    return _Blueprint(probabilities=probabilities, params=network, memory=player)


def blueprint(parameters: Parameters) -> CompiledBlueprint:
    population = _population_of(parameters)
    built = blueprint_of(*person_of(parameters))
    assert built.memory is not None
    if parameters.targets.given.any():
        built.memory["leanings"] = tuned_leanings(population, built.memory, parameters.targets)
    return built


def person_of(parameters: Parameters) -> tuple[Record, Record]:
    """The network, and the PERSON who is drawn, before any tuning to `vpip`, `pfr` and `agr`."""
    population = _population_of(parameters)
    people, shares = population.people, population.seat_shares
    if parameters.kind is not None:
        is_wanted = people["kind"] == KINDS.index(parameters.kind)
        if not is_wanted.any():
            raise SettingError(("kind",), f"nobody in {parameters.path} is a {parameters.kind}")
        if (is_wanted & people["is_clear"]).any():
            is_wanted &= people["is_clear"]
        people, shares = people[is_wanted], shares[is_wanted]
    if parameters.targets.given.any():
        nearest = np.argsort(distances_from(parameters.targets, people), kind="stable")[:_NEAREST]
        people, shares = people[nearest], shares[nearest]
    if parameters.person:
        rng = np.random.default_rng(parameters.person)
        return population.network, people[rng.choice(len(people), p=shares / shares.sum())]
    usual = np.average(people["style"], axis=0, weights=shares)
    return population.network, people[np.linalg.norm(people["style"] - usual, axis=1).argmin()]


def _population_of(parameters: Parameters) -> Population:
    with at_setting("path"):
        return load_population(parameters.path or DEFAULT_PATH)
