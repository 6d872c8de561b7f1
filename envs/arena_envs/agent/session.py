"""The one driver of a session.

Tournaments, card rooms, environments and the rest each have a compiled loop of their own, which
comes back whenever it needs Python. The driver does all that is not particular to a loop: it makes
and links the agents, answers for the Python ones, tells them results, and closes them.
"""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.batches import give_answers, views_at
from arena_envs.agent.callbacks import Ask, Callback
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Agent
from arena_envs.agent.faults import AGENT_FAULTS, AgentError
from arena_envs.agent.linking import Copies
from arena_envs.agent.memory_audit import AuditedAgent
from arena_envs.agent.outside.supervised import Supervised
from arena_envs.agent.player import Player as Player
from arena_envs.agent.python_agent import PythonAgent, PythonBlueprint, Rngs, WantsOneAtATime
from arena_envs.agent.referee import Referee, as_seated
from arena_envs.agent.view import HandResult, View, checked_action, refusal
from arena_envs.agent.witness import Witness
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
_ROLLS_ITS_OWN = (
    "the agent {!r} is asked one decision at a time, since its act_many draws from the `rng` of "
    "one hand; write act_many(self, views, rngs), which is given a generator for each view"
)
_BYPASSES_ACT = (
    "the agent {!r} has an `act` of its own, but is asked through the act_many that it inherits; "
    "if they play differently, override both, or set `act_many = None`"
)
_HIDDEN_MEMORY = (
    "it wrote to its `params` or to an undeclared `memory`, which would carry from hand to hand "
    "unseen; keep what changes in the `memory` of a CompiledBlueprint"
)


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
    to that. Messages count hands from `first_hand`. A run gives a `referee`, and the error of an
    agent that stops it then has a `case`.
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
        referee: Referee | None = None,
    ) -> None:
        self.players, self.ask = players, ask
        self.referee = referee or Referee()
        self._conduct = [self.referee.conduct[player.name] for player in players]
        self._witness = Witness(players, first_hand, referee is not None and not referee.folds)
        self._audits = audits
        self._agents: dict[int, Agent] = {}
        self._unlinked: set[int] = set()
        self._callbacks: dict[int, Callback] = {}
        compiled: dict[tuple[CompiledBlueprint, int], list[int]] = {}
        for number, player in enumerate(players):
            blueprint = player.blueprint and as_seated(player.blueprint, self.referee.rules)
            if isinstance(blueprint, CompiledBlueprint) and not stepwise:
                compiled.setdefault((blueprint, player.worker), []).append(number)
            elif blueprint is not None:
                self._unlinked.add(number)
        self._linked = [(each, Copies(plan, len(each))) for (plan, _), each in compiled.items()]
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

    def call_back(self) -> None:
        """Link the Python agents of this process too, which makes them ten times cheaper to ask.

        It is for a loop that asks its agents only to play, and a driver that is never copied.
        Call it again after a change of `ask`.
        """
        for number in sorted(self._unlinked):
            if isinstance(agent := self.agent(number), PythonAgent | AuditedAgent):
                conduct, transcript = self._conduct[number], self._witness.transcript
                self._callbacks[number] = Callback(number, agent, conduct, transcript)
                self._unlinked.remove(number)
        for number, callback in self._callbacks.items():
            callback.link(self.seated[number], self.ask)

    @property
    def is_called_back(self) -> NDArray[np.bool_]:
        """By player."""
        return np.isin(np.arange(len(self.players)), list(self._callbacks))

    @property
    def in_python(self) -> bool:
        """Whether a loop has to come back with HAND_ENDED."""
        return bool(self._unlinked)

    def agent(self, player: int) -> Agent:
        """The agent of a player who is asked from Python."""
        if player not in self._agents:
            with self._witness.blaming(player, "at the start"):
                self._agents[player] = self.referee.make_agent(self.players[player], self._audits)
        return self._agents[player]

    def memory(self, player: int) -> Record:
        """The live memory of a linked player."""
        linked = self._copies_of(player)
        assert linked is not None
        copies, index = linked
        return copies.memories[index]

    def _copies_of(self, player: int) -> tuple[Copies, int] | None:
        places = (
            (copies, numbers.index(player)) for numbers, copies in self._linked if player in numbers
        )
        return next(places, None)

    def run(self, game: Game, loop: Callable[..., int], *arguments: Any) -> int:
        """Call a compiled loop until it comes back for a reason of its own, or for the caller."""
        while True:
            self._witness.game, began = game, time.monotonic()
            try:
                status = loop(*arguments)
            except AGENT_FAULTS as error:
                raise self.blame(game, error) from error
            except KeyboardInterrupt as interrupt:
                seat, is_long = seat_being_asked(game), time.monotonic() - began > _STUCK_SECONDS
                is_called_back = game["agents"][seat]["player"] in self._callbacks
                if came_in_a_loop(interrupt) or (is_long and is_called_back):
                    self._witness.note_stuck(interrupt, game, seat)
                raise
            finally:
                self._witness.game = None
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
        # NumPy finds a field several times faster in an array of one record than in the record.
        seat = game.base["table"]["to_act"].item()
        player = game.base["agents"]["player"].item(seat)
        if self.players[player].blueprint is None:
            return False
        view, began = View(game, seat), time.monotonic()
        try:
            if player in self._unlinked:
                action = self._decide(player, view)
            else:  # the engine stops at one only to refuse its action
                action = Action(int(game["refused_action"]))
            give_answer(game, checked_action(view, action))
        except AGENT_FAULTS as error:
            raise self.blame(game, error, seat) from error
        except KeyboardInterrupt as interrupt:
            if time.monotonic() - began > _STUCK_SECONDS:
                self._witness.note_stuck(interrupt, game, seat)
            raise
        finally:
            self._witness.task = None
        return True

    def answer_many(
        self, games: NDArray[Any], tables: NDArray[np.intp], player: int, rngs: Rngs
    ) -> None:
        """Have one agent decide at all these tables at once. It may raise WantsOneAtATime."""
        agent, views, conduct = self.agent(player), views_at(games, tables), self._conduct[player]
        assert isinstance(agent, PythonAgent | AuditedAgent)
        blueprint = self.players[player].blueprint
        if isinstance(blueprint, PythonBlueprint) and blueprint.batches_bypass_act:
            warnings.warn(_BYPASSES_ACT.format(self.players[player].name), stacklevel=1)
        began = time.perf_counter()
        try:
            with self._witness.blaming(player, f"in act_many for {len(views):,} hands"):
                actions = agent.act_many(views, rngs)
        except WantsOneAtATime:
            warnings.warn(_ROLLS_ITS_OWN.format(self.players[player].name), stacklevel=1)
            raise
        except KeyboardInterrupt as interrupt:
            if time.perf_counter() - began > _STUCK_SECONDS:
                self._witness.note_stuck(interrupt, games[tables[0]], views[0].seat)
            raise
        conduct.seconds += time.perf_counter() - began
        conduct.decisions += len(views)
        if (row := give_answers(games, tables, actions)) is not None:
            asked = int(games[tables[row]]["agents"][views[row].seat]["player"])
            raise self._witness.error(asked, views[row], refusal(views[row], actions[row]))

    def _decide(self, player: int, view: View) -> Action:
        agent = self._show(player, view)
        began, conduct = time.perf_counter(), self._conduct[player]
        action = self.ask(agent, view) if self.ask else agent.act(view)
        if type(agent) is not Supervised:  # which keeps its own time
            conduct.seconds += time.perf_counter() - began
            conduct.decisions += 1
        return action

    def _show(self, player: int, seen: View | HandResult) -> Agent:
        agent = self._agents.get(player) or self.agent(player)
        self._witness.task = (player, seen)
        if self._witness.transcript:
            self._witness.transcript.add(player, seen)
        return agent

    def report(self, game: Game) -> None:
        """Show a finished hand to the agents that are asked from Python."""
        players = game.base["agents"]["player"].tolist()[0][: game.base["table"]["seats"].item()]
        for seat, player in enumerate(players):
            if player in self._unlinked:
                result, began = HandResult(game, seat), time.monotonic()
                try:
                    self._show(player, result).hand_ended(result)
                except AGENT_FAULTS as error:
                    raise self.blame(game, error, seat) from error
                except KeyboardInterrupt as interrupt:
                    if time.monotonic() - began > _STUCK_SECONDS:
                        self._witness.note_stuck(interrupt, game, seat)
                    raise
                finally:
                    self._witness.task = None

    def blame(self, game: Game, error: BaseException, seat: int | None = None) -> AgentError:
        """The error to raise for a fault of the agent in a seat, by default the one being asked."""
        seat = seat_being_asked(game) if seat is None else seat
        player = int(game["agents"][seat]["player"])
        seen = HandResult(game, seat) if game["table"]["finished"] else View(game, seat)
        blamed = self._witness.error(player, seen, error)
        if not isinstance(error, AgentError):
            linked = self._copies_of(player)
            blamed.case = self._witness.case(player, seen, self.ask is not None, linked)
        return blamed

    @contextmanager
    def questioning(self, game: Game, seat: int) -> Iterator[None]:
        """For a block in which the caller itself asks that seat's agent something."""
        try:
            yield
        except AGENT_FAULTS as error:
            raise self.blame(game, error, seat) from error

    def close(self) -> None:
        """Close every agent that was made, even if one of them fails to."""
        agents, self._agents = self._agents, {}
        with ExitStack() as closing:
            closing.callback(self._witness.close)
            for player, agent in agents.items():
                closing.callback(self._close, player, agent)
        for numbers, copies in self._linked if self._audits else ():
            if copies.has_hidden_memory():
                raise self._witness.error(numbers[0], "by the end", InputError(_HIDDEN_MEMORY))

    def _close(self, player: int, agent: Agent) -> None:
        with self._witness.blaming(player, "at the end"):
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
    game.base["answer"] = action
    game.base["answered"] = True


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
