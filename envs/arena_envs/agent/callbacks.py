"""Python agents that the engine calls by address, as it does compiled ones, and never pauses for.

A kernel takes the place of the agent's `act` and `learn`. It copies out what the seat may see,
keys the agent's dice, adds to the transcript, and only then calls Python.
"""

from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from arena_envs.agent.action import Action
from arena_envs.agent.conduct import Conduct
from arena_envs.agent.contract import Agent, PythonAgent
from arena_envs.agent.dice import DICE, turn_to
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.snapshots import SNAPSHOT, take_snapshot
from arena_envs.agent.transcript import PAGE, write_down
from arena_envs.agent.view import View, refusal, result_from, view_from
from arena_envs.agent.witness import Witness
from arena_envs.engine.state import GAME, POCKET, TABLE, Pocket, Table
from arena_envs.jit.calls import function_address
from arena_envs.jit.kernels import kernel
from arena_envs.jit.memory import address_of, record_at
from arena_envs.jit.python_calls import call_python
from arena_envs.jit.records import NOTHING, Record, new_record, offset_of, record_address
from arena_envs.jit.streams import STREAM, Stream

Ask = Callable[[Agent, View], Action]

_CALLBACK = np.dtype(
    [
        *((name, "i8") for name in ("decide", "hear", "dice", "page")),  # addresses, or 0
        ("player", "i8"),
        ("hands_to_skip", "i8"),  # before the next that Python has to hear of
        ("snapshot", SNAPSHOT),
    ],
    align=True,
)
_GAME_TABLE_AT = offset_of(GAME, "table")
_FOR_EVER = 1 << 62

_game_at = record_at(GAME)
_dice_at = record_at(DICE)
_page_at = record_at(PAGE)


class _Asked(NamedTuple):
    ask: Ask
    agent: Agent

    def act(self, view: View) -> Action:
        return self.ask(self.agent, view)


class Callback:
    """For one player. The engine holds only addresses, so keep this alive."""

    def __init__(
        self, player: int, agent: PythonAgent | AuditedAgent, conduct: Conduct, witness: Witness
    ) -> None:
        self._agent, self._conduct, self._witness = agent, conduct, witness
        self._ask: Ask | None = None
        self._listens = hasattr(agent.player, "hand_ended")
        self._functions = self._decide, self._hear
        self._record = record = new_record(_CALLBACK)
        record["player"] = player
        record["decide"], record["hear"] = map(id, self._functions)
        if agent.dice:
            record["dice"] = record_address(agent.dice.record)
        if witness.transcript:
            self._page = witness.transcript.page
            record["page"] = record_address(self._page)
        record["hands_to_skip"] = self._hands_to_skip()

    def link(self, seated: Record, ask: Ask | None) -> None:
        self._ask = ask
        self._choose_decider()
        seated["act"], seated["learn"] = callback_addresses()
        seated["params"] = record_address(self._record)

    def _choose_decider(self) -> None:
        """The user's own object, unless something has to stand between."""
        agent = self._agent
        is_watched = isinstance(agent, AuditedAgent) and agent.keeps_hands
        self._decider: Any = agent if is_watched else agent.player
        if self._ask:
            self._decider = _Asked(self._ask, agent)

    def _hands_to_skip(self) -> int:
        agent = self._agent
        if self._listens:
            return 0
        return agent.skip_quiet_hands() if isinstance(agent, AuditedAgent) else _FOR_EVER

    def _decide(self, snapshot: bytes) -> int:
        view = view_from(snapshot)
        began = perf_counter()
        try:
            action = self._decider.act(view)
        except KeyboardInterrupt as interrupt:
            self._witness.note_if_stuck(interrupt, self._record["player"], view, began)
            raise
        conduct = self._conduct
        conduct.seconds += perf_counter() - began
        conduct.decisions += 1
        if isinstance(action, Action):
            return action.code  # the engine refuses it if it is illegal
        raise refusal(view, action)

    def _hear(self, snapshot: bytes) -> int:
        agent, result = self._agent, result_from(snapshot)
        began = perf_counter()
        try:
            if type(agent) is PythonAgent:
                agent.player.hand_ended(result)
                return 0
            agent.hand_ended(result)
        except KeyboardInterrupt as interrupt:
            self._witness.note_if_stuck(interrupt, self._record["player"], result, began)
            raise
        self._choose_decider()
        return self._hands_to_skip()


@cache
def callback_addresses() -> tuple[int, int]:
    shared = (TABLE, POCKET, _CALLBACK, NOTHING)
    act = function_address(_act, (*shared, STREAM), returns_action=True)
    return act, function_address(_learn, shared)


@kernel
def _show(table: Table, seat: int, callback: Record, is_view: bool) -> int:
    """The engine only ever shows an agent the table of a game."""
    game, snapshot = _game_at(address_of(table) - _GAME_TABLE_AT), callback.snapshot
    size = take_snapshot(game, seat, is_view, snapshot)
    if callback.dice:
        turn_to(_dice_at(callback.dice), table.hand_number, seat)
    if callback.page:
        write_down(_page_at(callback.page), callback.player, snapshot, size)
    return int(call_python(callback.decide if is_view else callback.hear, snapshot, size))


@kernel
def _act(table: Table, pocket: Pocket, callback: Record, memory: Record, stream: Stream) -> int:
    return _show(table, pocket.seat, callback, True)


@kernel
def _learn(table: Table, pocket: Pocket, callback: Record, memory: Record) -> None:
    if callback.hands_to_skip:
        callback.hands_to_skip -= 1
    else:
        callback.hands_to_skip = _show(table, pocket.seat, callback, False)
