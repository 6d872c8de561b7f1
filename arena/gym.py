"""Registers `Holdem-v0` with Gymnasium, and turns the names of opponents into agents."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import gymnasium

from arena.experiment.drawing import Weight, pooled
from arena.experiment.entrants import SELF_PLAY, check_table
from arena.experiment.naming import enter_agent
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.rl.options import HandWriter, Options
from arena_envs.rl.seating import Opponent
from arena_envs.rl.single import SingleEnv
from arena_envs.rl.tables import Opponents
from arena_envs.rl.vector import ManyEnvs
from arena_envs.settings import SettingError, Settings

_Draw = bool | tuple[Weight, ...]


class _Drawing(Settings):
    draw: _Draw


def _opponents(key: str | int, agent: Any, weight: float | None) -> list[Opponent]:
    """With a weight, they are to be drawn."""
    if agent == SELF_PLAY:
        return [Opponent(SELF_PLAY, None, weight or 1)]
    try:
        entrant = enter_agent(agent)
    except SettingError as error:
        raise error.under("opponents", key) from error.__cause__
    name = key if isinstance(key, str) else entrant.listed_name
    return pooled(name, entrant, weight) if weight else [Opponent(name, entrant.blueprint)]


def _table(opponents: Any, draw: _Draw, options: dict[str, Any]) -> tuple[Options, Opponents]:
    """Unless `seats` is given, each opponent has a seat, or those that are drawn share one."""
    if opponents in (SELF_PLAY, [SELF_PLAY]):
        return Options.checked(options), []
    listed = [opponents] if isinstance(opponents, str | Path) or callable(opponents) else opponents
    if not isinstance(listed, Mapping | Sequence) or not listed:
        raise SettingError(("opponents",), f"should be a list of agents, or {SELF_PLAY!r}")
    if "seats" not in options and len(listed) >= MAX_SEATS and not draw:
        raise SettingError(("opponents",), f"a table has room for {MAX_SEATS - 1} at most")
    weights = draw if isinstance(draw, tuple) else [1.0 if draw else None] * len(listed)
    if len(weights) != len(listed):
        raise SettingError(("draw",), f"{len(weights)} weights for {len(listed)} opponents")
    checked = Options.checked({"seats": 2 if draw else len(listed) + 1} | options)
    keyed = listed.items() if isinstance(listed, Mapping) else enumerate(listed)
    found = [
        each
        for (key, agent), weight in zip(keyed, weights, strict=True)
        for each in _opponents(key, agent, weight)
    ]
    check_table({each.name: each.blueprint for each in found if each.blueprint}, checked)
    return checked, found


class Holdem(SingleEnv):
    def __init__(
        self,
        opponents: Any = "random",
        recorder: HandWriter | None = None,
        draw: bool | Sequence[float] = False,
        **options: Any,
    ) -> None:
        drawn = _Drawing.checked({"draw": draw}).draw
        super().__init__(*_table(opponents, drawn, options), recorder, draws=bool(drawn))


class HoldemVector(ManyEnvs):
    def __init__(
        self,
        num_envs: int,
        opponents: Any = "random",
        recorder: HandWriter | None = None,
        draw: bool | Sequence[float] = False,
        workers: int | None = 1,
        **options: Any,
    ) -> None:
        drawn = _Drawing.checked({"draw": draw}).draw
        table = _table(opponents, drawn, options)
        super().__init__(num_envs, *table, recorder, draws=bool(drawn), workers=workers)


gymnasium.register(
    "Holdem-v0", entry_point=f"{__name__}:Holdem", vector_entry_point=f"{__name__}:HoldemVector"
)
