"""The experiment file. docs/experiments.md describes its keys."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import Field

from arena.experiment.patterns import is_pattern
from arena.experiment.pool import Pool
from arena_envs.agent.referee import FaultRules
from arena_envs.engine.config import TableConfig
from arena_envs.errors import suggest
from arena_envs.settings import Seed, SettingError, Settings

MAX_HANDS = 10**12
MAX_SESSIONS = 1_000_000
_SCHEMES = ("round-robin", "all-profiles")
_SessionNumber = Annotated[int, Field(ge=0, lt=2**62)]


class Lineup(Settings):
    """What experiment files and training files share."""

    name: str | None = Field(None, coerce_numbers_to_str=True, max_length=200)
    seed: Seed = 0
    table: TableConfig = TableConfig.checked({})
    agents: dict[str, dict[str, Any]] = Field(default_factory=dict)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _no_stray_table_key(cls, keys: Any) -> Any:
        for key in keys if isinstance(keys, dict) else ():
            if key in TableConfig.model_fields and key not in cls.model_fields:
                raise SettingError((key,), f"it belongs under `table`, as in table: {{{key}: ...}}")
        return keys

    @pydantic.field_validator("name", mode="before")
    @classmethod
    def _a_date_is_a_name(cls, name: Any) -> Any:
        return str(name) if isinstance(name, date) else name

    @pydantic.field_validator("agents", mode="before")
    @classmethod
    def _written_out(cls, agents: Any) -> Any:
        if isinstance(agents, list | tuple):
            agents = _named_by_type([as_reference(agent_type) for agent_type in agents])
        if not isinstance(agents, dict):
            raise ValueError("should be a list of types, or names with their settings")
        for name in agents:
            if not re.fullmatch(r"\S(.{0,98}\S)?", str(name)) or re.search(r"#\d+$", str(name)):
                raise SettingError((name,), "a name has 1 to 100 characters and cannot end like #1")
        return {name: with_type(name, settings) for name, settings in agents.items()}


def as_reference(agent_type: Any) -> Any:
    """From Python, a class or a jitted function may stand for its `module:name`."""
    return (
        f"{agent_type.__module__}:{agent_type.__qualname__}"
        if hasattr(agent_type, "__qualname__")
        else agent_type
    )


def _named_by_type(agents: list[Any]) -> dict[str, Any]:
    for i, agent_type in enumerate(agents):
        if not isinstance(agent_type, str):
            raise SettingError((i,), "should be a type; for settings write `name: {type: ...}`")
        if agent_type in agents[:i] and any(other != agent_type for other in agents):
            raise SettingError(
                (i,), f"{agent_type} is listed twice; seat it twice under `matchups`"
            )
    return dict.fromkeys(agents)


def with_type(name: str, settings: Any) -> dict[str, Any]:
    """An agent's keys, however it was written under this name."""
    if settings is None or isinstance(as_reference(settings), str):
        settings = {"type": settings or name}
    if not isinstance(settings, dict):
        raise SettingError((name,), "should be settings, as in {type: aggressive}")
    for key in settings:
        if "type" not in settings and re.fullmatch(r"(?i)t[ype]{2,4}(:.*)?", str(key)):
            raise SettingError((name, key), "unknown key; did you mean 'type: ...'?")
    if not isinstance(agent_type := as_reference(settings.get("type", name)), str):
        raise SettingError((name, "type"), "should be a built-in type or module:Class")
    if "<locals>" in agent_type:
        raise SettingError((name,), "define it at the top of a module or cell, not in a function")
    if is_pattern(agent_type):
        return settings | {"type": "trained", "path": agent_type}
    if agent_type.endswith(".npz"):
        raise SettingError(
            (name,), f"a saved agent is written {{type: trained, path: {agent_type}}}"
        )
    if "." in agent_type and ":" not in agent_type:
        raise SettingError((name,), f"unknown agent {agent_type!r}; write your own as module:Class")
    return {"type": agent_type} | {key: settings[key] for key in settings if key != "type"}


class PoolMatchups(Settings):
    pool: Pool


class Experiment(Lineup):
    hands: int = Field(10_000, ge=1, le=MAX_HANDS)
    repeats: int | None = Field(None, ge=1, le=MAX_SESSIONS)
    matchups: Literal["round-robin", "all-profiles"] | list[list[str]] | PoolMatchups = (
        "round-robin"
    )
    duplicate: bool = False
    variance_reduction: Literal["none", "chance", "aivat"] = "none"
    faults: FaultRules | None = None
    shared_deals: bool = False
    session_numbers: list[tuple[_SessionNumber, pydantic.PositiveInt]] | None = Field(
        None, repr=False
    )

    @pydantic.field_validator("matchups", mode="before")
    @classmethod
    def _one_of_three_shapes(cls, matchups: Any, info: pydantic.ValidationInfo) -> Any:
        if isinstance(matchups, dict):
            return PoolMatchups.checked(matchups, info.context)
        if not isinstance(matchups, list | tuple):
            if matchups not in _SCHEMES:
                raise ValueError(f"{matchups!r} is not known; {suggest(matchups, _SCHEMES)}")
            return matchups
        if not matchups or not all(isinstance(names, list | tuple) for names in matchups):
            raise ValueError("should be a list of lists of names, as in [[owl, fox]]")
        for i, names in enumerate(matchups):
            if any(name is None or isinstance(name, bool) for name in names):
                raise SettingError((i,), "a name such as no, on or null needs quotes here")
        return [[str(name) for name in names] for names in matchups]

    @pydantic.field_validator("variance_reduction", mode="before")
    @classmethod
    def _off_is_none(cls, method: Any) -> Any:
        return "none" if method is None or method is False else method

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.pool is None and not self.agents:
            raise SettingError(("agents",), "name at least one, as in [aggressive, optimistic]")
        if self.duplicate and (self.table.carry_over or self.pool):
            raise SettingError(("duplicate",), "deals cannot be repeated where stacks carry over")
        if self.pool and self.variance_reduction != "none":
            raise SettingError(("variance_reduction",), "it does not apply to a pool")
        for key in ("shared_deals", "session_numbers"):
            if self.pool and getattr(self, key):
                raise SettingError((key,), "it does not apply to a pool")
        if self.pool and self.repeats not in (None, 1):
            raise SettingError(("repeats",), "a pool is played once; `hands` sets its size")
        return self

    @property
    def played_table(self) -> TableConfig:
        """In a pool, stacks always carry over."""
        return self.table.model_copy(update={"carry_over": True}) if self.pool else self.table

    @property
    def pool(self) -> Pool | None:
        return self.matchups.pool if isinstance(self.matchups, PoolMatchups) else None
