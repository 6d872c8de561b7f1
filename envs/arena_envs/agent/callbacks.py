"""Python agents that the engine calls by address, as it does compiled ones, and never pauses for.

A kernel takes the place of the agent's `act` and `learn`. It copies out what the seat may see,
keys the agent's dice, adds to the transcript, and calls the user's method itself. Only a call that
has to be timed, audited or noted goes through our own Python.
"""

import builtins
from collections.abc import Callable
from functools import cache
from time import perf_counter

import numpy as np

from arena_envs.agent.action import Action
from arena_envs.agent.conduct import Conduct
from arena_envs.agent.contract import Agent
from arena_envs.agent.dice import DICE, turn_to
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.python_agent import PythonAgent
from arena_envs.agent.snapshots import SNAPSHOT, take_snapshot
from arena_envs.agent.transcript import PAGE, Transcript, write_down
from arena_envs.agent.view import HandResult, View, refusal
from arena_envs.agent.view_objects import new_result, new_view
from arena_envs.engine.state import GAME, POCKET, TABLE, Pocket, Table
from arena_envs.jit import python_api as python
from arena_envs.jit.calls import function_address
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import address_of, local_record, record_at
from arena_envs.jit.records import NOTHING, Record, new_record, offset_of, record_address
from arena_envs.jit.streams import STREAM, Stream

Ask = Callable[[Agent, View], Action]

# Reading the clock would cost a very quick agent a fifth of its speed, so it is timed by sample.
_QUICK_SECONDS = 1e-5
_FIRST_TIMED = 32
_UNTIMED = 30  # decisions between two that are timed

_CONSTANTS = {
    "view_class": View,
    "result_class": HandResult,
    "action_class": Action,
    "builtins": builtins,
    "yes": True,
    **{name: name for name in ("act", "hand_ended", "refuse", "code", "hasattr")},
}
_CALLBACK = np.dtype(
    [
        *((name, "i8") for name in _CONSTANTS),
        ("ours", "i8"),  # the Callback
        ("theirs", "i8"),  # the user's object
        ("listener", "i8"),  # one of those two
        ("dice", "i8"),  # addresses, or 0
        ("page", "i8"),
        ("player", "i8"),
        ("direct_decisions", "i8"),  # before the next that is ours to ask for
        ("quiet_hands", "i8"),  # before the next that the listener has to hear of
        ("snapshot", SNAPSHOT),
    ],
    align=True,
)
_GAME_TABLE_AT = offset_of(GAME, "table")

_game_at = record_at(GAME)
_dice_at = record_at(DICE)
_page_at = record_at(PAGE)
_new_call = local_record(np.dtype([("owner", "i8"), ("first", "i8"), ("second", "i8")]))


class Callback:
    """For one player. The engine holds only addresses, so keep this alive."""

    def __init__(
        self,
        player: int,
        agent: PythonAgent | AuditedAgent,
        conduct: Conduct,
        transcript: Transcript | None,
    ) -> None:
        self._agent, self._conduct = agent, conduct
        self._audit = agent if isinstance(agent, AuditedAgent) else None
        self._ask: Ask | None = None
        self._timed, self._seconds, self._untimed = 0, 0.0, 0
        self._page = transcript.page if transcript else None
        self._record = record = new_record(_CALLBACK)
        for name, constant in _CONSTANTS.items():
            record[name] = id(constant)
        record["ours"], record["theirs"], record["player"] = id(self), id(agent.player), player
        record["listener"] = id(self if self._audit else agent.player)
        record["dice"] = record_address(agent.dice.record) if agent.dice else 0
        record["page"] = record_address(self._page) if transcript else 0
        self._direct_decisions = record.base["direct_decisions"]

    def link(self, seated: Record, ask: Ask | None) -> None:
        self._ask, self._direct_decisions[0] = ask, 0
        seated["act"], seated["learn"] = callback_addresses()
        seated["params"] = record_address(self._record)

    def act(self, view: View) -> Action:
        is_watched = self._audit and self._audit.keeps_hands
        decider = self._agent if is_watched else self._agent.player
        began = perf_counter()
        action: Action = self._ask(self._agent, view) if self._ask else decider.act(view)
        seconds = perf_counter() - began
        self._conduct.seconds += seconds * (1 + self._untimed)
        self._conduct.decisions += 1 + self._untimed
        self._timed += 1
        self._seconds += seconds
        is_quick = self._timed >= _FIRST_TIMED and self._seconds < self._timed * _QUICK_SECONDS
        self._untimed = _UNTIMED if is_quick and not (is_watched or self._ask) else 0
        self._direct_decisions[0] = self._untimed
        return action

    def hand_ended(self, result: HandResult) -> None:
        assert self._audit is not None
        self._audit.hand_ended(result)
        if not hasattr(self._agent.player, "hand_ended"):
            self._record["quiet_hands"] = self._audit.skip_quiet_hands()

    def refuse(self, view: View, answer: object) -> None:
        raise refusal(view, answer)


@cache
def callback_addresses() -> tuple[int, int]:
    shared = (TABLE, POCKET, _CALLBACK, NOTHING)
    act = function_address(_act, (*shared, STREAM), returns_action=True)
    return act, function_address(_learn, shared)


@kernel
def _prepare(table: Table, seat: int, callback: Record, is_view: bool) -> int:
    """Take the snapshot, and give its size. An agent is only ever shown the table of a game."""
    game = _game_at(address_of(table) - _GAME_TABLE_AT)
    size = take_snapshot(game, seat, is_view, callback.snapshot)
    if callback.dice:
        turn_to(_dice_at(callback.dice), table.hand_number, seat)
    if callback.page:
        write_down(_page_at(callback.page), callback.player, callback.snapshot, size)
    return size


@inline_kernel
def _call(owner: int, method: int, first: int, second: int) -> int:
    """A `second` argument of 0 is left out."""
    call = _new_call()
    call.owner, call.first, call.second = owner, first, second
    return int(python.call_method(method, address_of(call), 3 if second else 2, 0))


@inline_kernel
def _code_of(answer: int, view: int, callback: Record) -> int:
    """The engine will refuse it if it is illegal."""
    if python.is_instance(answer, callback.action_class) != 1:
        return _call(callback.ours, callback.refuse, view, answer)
    number = python.attribute_of(answer, callback.code)
    code = python.value_of_int(number) if number else 0
    python.release(number)
    return int(code)


@kernel
def _act(table: Table, pocket: Pocket, callback: Record, memory: Record, stream: Stream) -> int:
    size = _prepare(table, pocket.seat, callback, True)
    decider = callback.theirs if callback.direct_decisions else callback.ours
    callback.direct_decisions = max(0, callback.direct_decisions - 1)
    lock = python.take_lock()
    view = new_view(callback.view_class, callback.snapshot, size)
    answer = _call(decider, callback.act, view, 0)
    code = _code_of(answer, view, callback) if answer else 0
    python.release(answer)
    python.release(view)
    python.leave_python(lock)
    return code


@inline_kernel
def _listens(callback: Record) -> bool:
    """An agent with memory may take up `hand_ended`, or drop it, at any hand."""
    lock = python.take_lock()
    answer = _call(callback.builtins, callback.hasattr, callback.listener, callback.hand_ended)
    python.release(answer)
    python.leave_python(lock)
    return bool(answer == callback.yes)


@kernel
def _learn(table: Table, pocket: Pocket, callback: Record, memory: Record) -> None:
    if callback.quiet_hands:
        callback.quiet_hands -= 1
        return
    if not _listens(callback):
        return
    size = _prepare(table, pocket.seat, callback, False)
    lock = python.take_lock()
    result = new_result(callback.result_class, callback.snapshot, size)
    python.release(_call(callback.listener, callback.hand_ended, result, 0))
    python.release(result)
    python.leave_python(lock)
