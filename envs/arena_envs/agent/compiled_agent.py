"""The agent contract over compiled functions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.holdings import probabilities_by_holding
from arena_envs.agent.linking import Copies
from arena_envs.agent.view import HandResult, View, checked_holdings, restore
from arena_envs.engine.loop import decide, teach
from arena_envs.engine.state import (
    CHOICES,
    POCKET,
    TABLE,
)
from arena_envs.errors import InputError
from arena_envs.jit.calls import function_address
from arena_envs.jit.checked import checked_twin, is_users
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import (
    NOTHING,
    Record,
    copy_record,
    new_record,
    record_of,
)
from arena_envs.jit.streams import STREAM, hand_key, subkey


@dataclass(frozen=True, eq=False)
class CompiledBlueprint(Blueprint):
    """Jitted functions and the records that they read. Give `act` or `probabilities`.

    act(table, pocket, params, memory, stream) -> action
    probabilities(table, pocket, params, memory, choices), which calls `offer` for each action
    learn(table, pocket, params, memory), once the hand is finished
    """

    act: Callable[..., int] | None = None
    probabilities: Callable[..., None] | None = None
    learn: Callable[..., None] | None = None
    params: Record = field(default_factory=record_of)
    memory: Record | None = None  # as a session starts

    @property
    def remembers(self) -> bool:
        return self.memory is not None

    @property
    def states_probabilities(self) -> bool:
        return self.probabilities is not None

    @property
    def plays_side_by_side(self) -> bool:
        return not self.remembers

    @cached_property
    def is_users(self) -> bool:
        return any(map(is_users, (self.act, self.probabilities, self.learn)))

    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "CompiledAgent":
        return CompiledAgent(self, seed, session)

    def addresses(self) -> tuple[int, int, int]:
        """Where `act`, `probabilities` and `learn` are in this process, compiled if need be."""
        memory = NOTHING if self.memory is None else self.memory.dtype
        shared = (TABLE, POCKET, self.params.dtype, memory)
        return (
            _address(self.act, (*shared, STREAM), returns_action=True),
            _address(self.probabilities, (*shared, CHOICES), returns_action=False),
            _address(self.learn, shared, returns_action=False),
        )


_addresses: dict[Any, int] = {}


def _address(function: Any, dtypes: tuple[np.dtype[Any], ...], returns_action: bool) -> int:
    if function is None:
        return 0
    if (function, dtypes) not in _addresses:
        checked = checked_twin(function) if is_users(function) else function
        _addresses[function, dtypes] = function_address(
            checked, dtypes, returns_action=returns_action
        )
    return _addresses[function, dtypes]


class CompiledAgent(Agent):
    """A compiled agent, asked from Python one decision at a time."""

    def __init__(self, blueprint: CompiledBlueprint, seed: int, session: int) -> None:
        super().__init__(seed, session)
        self.blueprint, self._copies = blueprint, Copies(blueprint, 1)
        self.seated = self._copies.seated()[0]
        self._table, self._pocket = new_record(TABLE), new_record(POCKET)
        self._choices, self._stream = new_record(CHOICES), new_record(STREAM)
        self._turn: tuple[int, int] | None = None

    @property
    def params(self) -> Record:
        return self._copies.params(0)

    @property
    def memory(self) -> Record:
        return self._copies.memories[0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy gets records of its own, and addresses that hold in this process."""
        for name, value in state.items():
            setattr(self, name, copy_record(value) if isinstance(value, np.void) else value)
        self.seated = self._copies.seated()[0]

    def forget_turn(self) -> None:
        self._turn = None

    def _new_stream_key(self, view: View | HandResult) -> int | None:
        """The key of this seat's random stream if the hand is a new one, as the engine has it."""
        turn = (view.hand_number, view.seat)
        if turn == self._turn:
            return None
        self._turn = turn
        return subkey(hand_key(self._seed, self._session, turn[0]), turn[1]) % 2**64

    def act(self, view: View) -> Action:
        if (key := self._new_stream_key(view)) is not None:
            self._stream["state"] = key
        restore(view, self._table, self._pocket)
        records = self.seated, self._table, self._pocket, self._choices, self._stream
        return Action(_decide(*(record.base for record in records)))

    def hand_ended(self, result: HandResult) -> None:
        self.forget_turn()
        if self.blueprint.learn is not None:
            restore(result, self._table, self._pocket)
            _teach(self.seated.base, self._table.base, self._pocket.base)

    def as_python(
        self, seen: View | HandResult, memory: bytes | None, stream: int | None
    ) -> tuple[Callable[..., Any], list[Any]]:
        """The plain function behind its next call, and copies of the arguments, for a debugger."""
        if memory is not None:
            self._copies.memories[:] = np.frombuffer(memory, self.memory.dtype)
        if (key := self._new_stream_key(seen)) is not None:
            self._stream["state"] = key if stream is None else stream
        restore(seen, self._table, self._pocket)
        records = [self._table, self._pocket, self.params, self.memory]
        function: Any = self.blueprint.learn
        if isinstance(seen, View):
            function = self.blueprint.act or self.blueprint.probabilities
            records.append(self._stream if self.blueprint.act else self._choices)
        dotted = [np.array([each]).view(np.recarray)[0] for each in records]
        return function.py_func, dotted

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        if not self.blueprint.states_probabilities:
            raise InputError("this agent does not state its action probabilities")
        pairs = checked_holdings(holdings)
        restore(view, self._table, self._pocket)
        records = self.seated.base, self._table.base, self._pocket.base, self._choices.base
        actions, stated = _ask_all(*records, pairs, view.strengths(pairs))
        return {Action(int(actions[row])): stated[row] for row in np.argsort(actions)}


# Numba takes an array of one record from Python twenty times faster than the record itself.
@kernel
def _decide(agent: Any, table: Any, pocket: Any, choices: Any, stream: Any) -> int:
    return decide(agent[0], table[0], pocket[0], choices[0], stream[0])


@kernel
def _teach(agent: Any, table: Any, pocket: Any) -> None:
    teach(agent[0], table[0], pocket[0])


@kernel
def _ask_all(
    agent: Any, table: Any, pocket: Any, choices: Any, holdings: Any, strengths: Any
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    return probabilities_by_holding(agent[0], table[0], pocket[0], choices[0], holdings, strengths)
