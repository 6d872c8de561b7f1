"""Registers `Holdem-v0` with Gymnasium, and turns the names of opponents into agents."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium

from arena.experiment.entrants import SELF_PLAY, check_table, named_agent
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.rl.options import HandWriter, Options
from arena_envs.rl.single import SingleEnv
from arena_envs.rl.tables import Opponents
from arena_envs.rl.vector import ManyEnvs
from arena_envs.settings import SettingError


def _opponent(key: str | int, agent: Any) -> tuple[str, Blueprint]:
    try:
        name, built = named_agent(agent)
    except SettingError as error:
        raise error.under("opponents", key) from error.__cause__
    return key if isinstance(key, str) else name, built


def _table(opponents: Any, options: dict[str, Any]) -> tuple[Options, Opponents]:
    """Unless `seats` is given, the table has a seat for each opponent and one for the learner."""
    if opponents in (SELF_PLAY, [SELF_PLAY]):
        return Options.checked(options), []
    listed = [opponents] if isinstance(opponents, str) else opponents
    if not isinstance(listed, Mapping | Sequence) or not listed:
        raise SettingError(("opponents",), f"should be a list of agents, or {SELF_PLAY!r}")
    if "seats" not in options and len(listed) >= MAX_SEATS:
        raise SettingError(("opponents",), f"a table has room for {MAX_SEATS - 1} at most")
    checked = Options.checked({"seats": len(listed) + 1} | options)
    keyed = listed.items() if isinstance(listed, Mapping) else enumerate(listed)
    seated = [_opponent(key, agent) for key, agent in keyed]
    check_table(dict(seated), checked)
    return checked, seated


class Holdem(SingleEnv):
    def __init__(
        self, opponents: Any = "random", recorder: HandWriter | None = None, **options: Any
    ) -> None:
        super().__init__(*_table(opponents, options), recorder)


class HoldemVector(ManyEnvs):
    def __init__(
        self,
        num_envs: int,
        opponents: Any = "random",
        recorder: HandWriter | None = None,
        **options: Any,
    ) -> None:
        super().__init__(num_envs, *_table(opponents, options), recorder)


gymnasium.register(
    "Holdem-v0", entry_point=f"{__name__}:Holdem", vector_entry_point=f"{__name__}:HoldemVector"
)
