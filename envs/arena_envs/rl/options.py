"""The keywords that every environment takes."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from pydantic import Field

from arena_envs.agent.encoding import Encoding
from arena_envs.engine.config import TableConfig
from arena_envs.engine.state import Game
from arena_envs.errors import InputError

RENDER_MODES = ["ansi", "human", "rgb_array"]


class Options(TableConfig, Encoding):
    """The keys of a table and of an encoding, side by side."""

    hands: int = Field(1, ge=1, le=10**15, description="the hands in an episode")
    illegal: Literal["error", "nearest"] = Field("error", description="what an illegal action is")
    all_in_equity: bool = Field(False, description="pay all-ins their equity, not their luck")
    render_mode: Literal["ansi", "human", "rgb_array"] | None = None


class HandContext(NamedTuple):
    """What a log needs to know of a hand, besides its play."""

    table: TableConfig
    seed: int
    session: int
    players: Sequence[str]  # by seat
    learning: bool = False  # whether a player is known to remember earlier hands


@runtime_checkable
class HandWriter(Protocol):
    """Where an environment sends its finished hands. `arena.Recorder` writes them to a log."""

    def record(self, game: Game, context: HandContext) -> None: ...

    def close(self) -> None: ...


def checked_writer(recorder: Any) -> HandWriter | None:
    if recorder is None or isinstance(recorder, HandWriter):
        return recorder
    raise InputError(f"recorder should be arena.Recorder(folder), not {recorder!r}")
