"""The agent contract: one shape for Python callers, whatever kind of agent is behind it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.config import TableConfig


class Agent(ABC):
    """One player for one session, with a memory of its own."""

    def __init__(self, seed: int, session: int) -> None:
        self._seed, self._session = seed, session

    @abstractmethod
    def act(self, view: View) -> Action: ...

    @abstractmethod
    def hand_ended(self, result: HandResult) -> None: ...

    @abstractmethod
    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        """For each action, its probability with each row of `holdings` as the hole cards."""

    def close(self) -> None:  # noqa: B027
        """Let go of whatever it holds. Its session is over."""

    def forget_turn(self) -> None:  # noqa: B027
        """Have the next decision start its hand's random stream, whichever hand it is."""


class Origin(NamedTuple):
    """How the user named an agent of their own. Another process can load it anew from this."""

    agent_type: str
    settings: Mapping[str, Any]
    folder: Path


@dataclass(frozen=True, eq=False)
class Blueprint(ABC):
    """An agent type with its settings filled in, from which each session gets a fresh agent."""

    origin: Origin | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def remembers(self) -> bool:
        """Whether it keeps anything from one hand to the next."""

    @property
    @abstractmethod
    def states_probabilities(self) -> bool: ...

    @property
    def plays_side_by_side(self) -> bool:
        """Whether one agent can be in the middle of many hands at once."""
        return False

    def check_table(self, table: TableConfig) -> str | None:
        """Raise InputError if it cannot play there. Returns what is left to its user, if any."""
        return None

    @abstractmethod
    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> Agent:
        """Agents of one session differ in `copy`, so that they draw differently as they start."""
