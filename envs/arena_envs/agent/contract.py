"""The agent contract: one shape for Python callers, over compiled functions or a Python class."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.dice import Dice
from arena_envs.agent.exits import catch_hard_exits
from arena_envs.agent.holdings import probabilities_by_holding
from arena_envs.agent.linking import Copies
from arena_envs.agent.view import HandResult, View, checked_holdings, restore
from arena_envs.engine.config import TableConfig
from arena_envs.engine.loop import decide, teach
from arena_envs.engine.state import (
    CHOICES,
    POCKET,
    TABLE,
)
from arena_envs.errors import InputError
from arena_envs.jit.calls import function_address
from arena_envs.jit.checked import checked_twin, is_users
from arena_envs.jit.fingerprint import names_in
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import (
    NOTHING,
    Record,
    copy_record,
    new_record,
    record_of,
)
from arena_envs.jit.streams import STREAM, hand_key, subkey

Rngs = Callable[[], list[np.random.Generator]]  # gives the dice for each of some views


class WantsOneAtATime(BaseException):
    """An agent rolled its one `rng` for many hands, so its answers are void. It is no fault."""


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


@dataclass(frozen=True, eq=False)
class PythonBlueprint(Blueprint):
    """A plain class with `act(view)`, and the keywords for its constructor."""

    player_class: type
    keywords: Mapping[str, Any]
    takes_rng: bool

    @property
    def remembers(self) -> bool:
        return bool(getattr(self.player_class, "remembers", True))

    @property
    def states_probabilities(self) -> bool:
        return hasattr(self.player_class, "probabilities")

    @property
    def acts_for_many(self) -> bool:
        return callable(getattr(self.player_class, "act_many", None))

    @property
    def plays_side_by_side(self) -> bool:
        """With `act` alone it may keep a plan for the hand, though it has no memory."""
        return self.acts_for_many and not self.remembers

    @cached_property
    def batches_bypass_act(self) -> bool:
        """Whether it overrides `act`, and inherits an `act_many` that never mentions `act`."""
        for each in self.player_class.__mro__:
            if "act_many" in vars(each):
                break
            if "act" in vars(each):
                code = getattr(getattr(self.player_class, "act_many", None), "__code__", None)
                return code is not None and "act" not in names_in(code)
        return False

    @cached_property
    def takes_rngs(self) -> bool:
        player_class: Any = self.player_class
        return self.acts_for_many and "rngs" in inspect.signature(player_class.act_many).parameters

    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "PythonAgent":
        return PythonAgent(self, seed, session, copy)


class PythonAgent(Agent):
    """Holds the user's object as `player`, and keys its `rng` anew for each hand."""

    def __init__(self, blueprint: PythonBlueprint, seed: int, session: int, copy: int) -> None:
        super().__init__(seed, session)
        self.blueprint = blueprint
        self.dice: Dice | None = None
        keywords = deepcopy(dict(blueprint.keywords))
        if blueprint.takes_rng or blueprint.takes_rngs:
            self.dice = Dice(seed, session, copy)
        if self.dice and blueprint.takes_rng:
            keywords["rng"] = self.dice.rng
        catch_hard_exits()
        before = self._dice_state()
        self.player = blueprint.player_class(**keywords)
        self.is_like_others = self._dice_state() == before  # of its blueprint

    def _dice_state(self) -> Any:
        return self.dice.rng.bit_generator.state if self.dice else None

    def _key_rng(self, view: View | HandResult) -> None:
        if self.dice:
            self.dice.turn_to(view.hand_number, view.seat)

    def forget_turn(self) -> None:
        if self.dice:
            self.dice.forget_turn()

    def act(self, view: View) -> Action:
        self._key_rng(view)
        action: Action = self.player.act(view)
        return action

    def act_many(self, views: Sequence[View], rngs: Rngs) -> list[Action]:
        given = {"rngs": rngs()} if self.blueprint.takes_rngs else {}
        may_roll_own = self.dice and self.dice.rng in given.get("rngs", ())
        before = self._dice_state()
        answer = self.player.act_many(list(views), **given)
        if not isinstance(answer, Iterable):
            raise InputError(f"act_many(views) should return a list of actions, not {answer!r}")
        actions = list(answer)
        if self.dice and not may_roll_own and self._dice_state() != before:
            self.dice.rng.bit_generator.state = before
            raise WantsOneAtATime
        if len(actions) != len(views):
            raise InputError(f"act_many(views) gave {len(actions)} actions for {len(views)} views")
        return actions

    def hand_ended(self, result: HandResult) -> None:
        if hasattr(self.player, "hand_ended"):
            self._key_rng(result)
            self.player.hand_ended(result)
        self.forget_turn()

    def close(self) -> None:
        if callable(close := getattr(self.player, "close", None)):
            close()

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        if not self.blueprint.states_probabilities:
            raise InputError("this agent's class has no probabilities(view, holdings) method")
        pairs = checked_holdings(holdings)
        stated = self.player.probabilities(view, pairs)
        if not isinstance(stated, Mapping):
            raise InputError("probabilities(view, holdings) should return {action: chances}")
        return {
            action: np.broadcast_to(np.asarray(chance, np.float64), len(pairs))
            for action, chance in stated.items()
        }
