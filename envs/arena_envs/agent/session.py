"""The one driver of a session.

Tournaments, card rooms, environments and the rest each have a compiled loop of their own, which
comes back whenever it needs Python. The driver does all that is not particular to a loop: it makes
and links the agents, answers for the Python ones, tells them results, lays blame, and closes them.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint, CompiledBlueprint, PythonAgent
from arena_envs.agent.faults import AGENT_FAULTS, AgentError, agent_error
from arena_envs.agent.linking import Copies
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import FINISHED, PAUSED, REFUSED, advance, teach_agents
from arena_envs.engine.state import SEATED, Game, seat_being_asked
from arena_envs.errors import InputError
from arena_envs.jit.checked import came_in_a_loop
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record

# A loop comes back with this after a hand that Python agents should hear of. Its own reasons for
# coming back are numbered on from here.
HAND_ENDED = REFUSED + 1

_STUCK_SECONDS = 0.5  # an agent that Ctrl-C finds at one task for so long is named
_HIDDEN_MEMORY = (
    "it wrote to its `params` or to an undeclared `memory`, which would carry from hand to hand "
    "unseen; keep what changes in the `memory` of a CompiledBlueprint"
)

Ask = Callable[[Agent, View], Action]


class Player(NamedTuple):
    """One agent for one session. With no blueprint it is the caller, who decides for itself."""

    name: str
    blueprint: Blueprint | None
    seed: int = 0
    session: int = 0
    copy: int = (
        0  # tells apart the agents of a session, so that they draw differently as they start
    )
    alias: str = ""  # its name in the log, if that is another


def numbered(names: Sequence[str]) -> tuple[str, ...]:
    """Names for a table's players: `owl#1` and `owl#2` where `owl` sits twice."""
    return tuple(
        f"{name}#{names[: i + 1].count(name)}" if names.count(name) > 1 else name
        for i, name in enumerate(names)
    )


class Driver:
    """The agents of `players`, each made once. Copy `seated[player]` into `game["agents"]`.

    `ask(agent, view)` may stand in for `agent.act(view)`. With `stepwise`, compiled agents are
    asked from Python too. With `lazily`, a Python agent is made when it first sits down. With
    `audits`, for results whose intervals rest on it, an agent that claims to have no memory is held
    to that. Messages count hands from `first_hand`.
    """

    def __init__(
        self,
        players: Sequence[Player],
        *,
        ask: Ask | None = None,
        stepwise: bool = False,
        lazily: bool = False,
        audits: bool = False,
        first_hand: int = 0,
    ) -> None:
        self.players, self.ask, self._first_hand = players, ask, first_hand
        self._audits = audits
        self._agents: dict[int, Agent] = {}
        self._unlinked: set[int] = set()
        compiled: dict[CompiledBlueprint, list[int]] = {}
        for number, player in enumerate(players):
            if isinstance(player.blueprint, CompiledBlueprint) and not stepwise:
                compiled.setdefault(player.blueprint, []).append(number)
            elif player.blueprint is not None:
                self._unlinked.add(number)
        self._linked = [(each, Copies(plan, len(each))) for plan, each in compiled.items()]
        self._link()
        with ExitStack() as on_failure:
            on_failure.push(self)
            for number in () if lazily else sorted(self._unlinked):
                self.agent(number)
            on_failure.pop_all()

    def _link(self) -> None:
        self.seated = np.zeros(len(self.players), SEATED)
        for numbers, copies in self._linked:
            self.seated[numbers] = copies.seated()
        self.seated["player"] = np.arange(len(self.players))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._link()

    @property
    def in_python(self) -> bool:
        """Whether a loop has to come back with HAND_ENDED."""
        return bool(self._unlinked)

    def agent(self, player: int) -> Agent:
        """The agent of a player who is asked from Python."""
        if player not in self._agents:
            _, blueprint, seed, session, copy, _ = self.players[player]
            assert blueprint is not None
            with self._blaming(player, "at the start"):
                agent = blueprint.fresh(seed, session, copy)
            if self._audits and isinstance(agent, PythonAgent) and not blueprint.remembers:
                agent = AuditedAgent(agent)
            self._agents[player] = agent
        return self._agents[player]

    def memory(self, player: int) -> Record:
        """The live memory of a linked player."""
        numbers, copies = next(each for each in self._linked if player in each[0])
        return copies.memories[numbers.index(player)]

    def run(self, game: Game, loop: Callable[..., int], *arguments: Any) -> int:
        """Call a compiled loop until it comes back for a reason of its own, or for the caller."""
        while True:
            try:
                status = loop(*arguments)
            except AGENT_FAULTS as error:
                raise self.blame(game, error) from error
            except KeyboardInterrupt as interrupt:
                if came_in_a_loop(interrupt):
                    self._note_stuck(interrupt, game, seat_being_asked(game))
                raise
            if status == HAND_ENDED:
                self.report(game)
            elif status not in (PAUSED, REFUSED) or not self.answer(game):
                return status

    def play_hand(self, game: Game, seed: int, session: int, hand: int) -> Iterator[View]:
        """Deal and play a hand, yielding at the caller's turns for it to `give_answer`.

        No agent hears how the hand ended until `finish_hand`.
        """
        _start_hand(game.base, seed, session, hand)
        while self.run(game, _advance, game.base) != FINISHED:
            yield View(game, int(game["table"]["to_act"]))

    def finish_hand(self, game: Game) -> None:
        self.run(game, _teach_agents, game.base)
        self.report(game)

    def answer(self, game: Game) -> bool:
        """Decide for the seat at which the engine stopped. False if that is the caller's."""
        seat = int(game["table"]["to_act"])
        player = int(game["agents"][seat]["player"])
        if self.players[player].blueprint is None:
            return False
        view, began = View(game, seat), time.monotonic()
        try:
            if player not in self._unlinked:  # the engine stops at one only to refuse its action
                action = Action(int(game["refused_action"]))
            elif self.ask:
                action = self.ask(self.agent(player), view)
            else:
                action = self.agent(player).act(view)
            give_answer(game, checked_action(view, action))
        except AGENT_FAULTS as error:
            raise self.blame(game, error, seat) from error
        except KeyboardInterrupt as interrupt:
            if time.monotonic() - began > _STUCK_SECONDS:
                self._note_stuck(interrupt, game, seat)
            raise
        return True

    def report(self, game: Game) -> None:
        """Show a finished hand to the agents that are asked from Python."""
        players = game["agents"]["player"][: game["table"]["seats"]].tolist()
        for seat, player in enumerate(players):
            if player in self._unlinked:
                began = time.monotonic()
                try:
                    self.agent(player).hand_ended(HandResult(game, seat))
                except AGENT_FAULTS as error:
                    raise self.blame(game, error, seat) from error
                except KeyboardInterrupt as interrupt:
                    if time.monotonic() - began > _STUCK_SECONDS:
                        self._note_stuck(interrupt, game, seat)
                    raise

    def blame(self, game: Game, error: BaseException, seat: int | None = None) -> AgentError:
        """The error to raise for a fault of the agent in a seat, by default the one being asked."""
        seat = seat_being_asked(game) if seat is None else seat
        hand = game["table"]["hand_number"] + self._first_hand
        return self._error(game["agents"][seat]["player"], f"in hand {hand}", error)

    def _note_stuck(self, interrupt: KeyboardInterrupt, game: Game, seat: int) -> None:
        player = self.players[game["agents"][seat]["player"]]
        hand = game["table"]["hand_number"] + self._first_hand
        interrupt.add_note(
            f"The agent {player.name!r} was still busy with hand {hand} of session {player.session}"
        )

    @contextmanager
    def questioning(self, game: Game, seat: int) -> Iterator[None]:
        """For a block in which the caller itself asks that seat's agent something."""
        try:
            yield
        except AGENT_FAULTS as error:
            raise self.blame(game, error, seat) from error

    @contextmanager
    def _blaming(self, player: int, when: str) -> Iterator[None]:
        try:
            yield
        except AGENT_FAULTS as error:
            raise self._error(player, when, error) from error

    def _error(self, number: int, when: str, error: BaseException) -> AgentError:
        if isinstance(error, AgentError):
            return AgentError(*error.args)
        player = self.players[number]
        alias = f"as {player.alias} " if player.alias else ""
        return agent_error(player.name, f"{alias}{when} of session {player.session}", error)

    def close(self) -> None:
        """Close every agent that was made, even if one of them fails to."""
        agents, self._agents = self._agents, {}
        with ExitStack() as closing:
            for player, agent in agents.items():
                closing.callback(self._close, player, agent)
        for numbers, copies in self._linked if self._audits else ():
            if copies.has_hidden_memory():
                raise self._error(numbers[0], "by the end", InputError(_HIDDEN_MEMORY))

    def _close(self, player: int, agent: Agent) -> None:
        with self._blaming(player, "at the end"):
            agent.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            self.close()
        except AgentError:
            if error is None:  # otherwise the first failure is the one to tell
                raise


def give_answer(game: Game, action: int) -> None:
    """Hand the engine a legal action for the seat at which it paused."""
    game["answer"] = action
    game["answered"] = True


# Numba takes an array of one record from Python twenty times faster than the record itself.
@kernel
def _start_hand(games: NDArray[Any], seed: int, session: int, hand: int) -> None:
    start_hand(games[0], seed, session, hand)


@kernel
def _advance(games: NDArray[Any]) -> int:
    return advance(games[0])


@kernel
def _teach_agents(games: NDArray[Any]) -> int:
    teach_agents(games[0])
    return FINISHED
