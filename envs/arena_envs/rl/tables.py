"""Tables with agents seated at them: what the Gymnasium and vector environments both step."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint, CompiledBlueprint
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.engine.dealer import play_action
from arena_envs.engine.state import GAME, SEATED, Game, seat_being_asked
from arena_envs.errors import InputError
from arena_envs.jit.records import NOTHING, copy_record, new_record
from arena_envs.rl import stepping
from arena_envs.rl.options import HandWriter, Options, Sitting, checked_seed, checked_writer
from arena_envs.rl.spot import Spot, checked_spot, deal_spot

MAX_TABLES = 32_768
_MAX_REDEALS = 1000
Opponents = Sequence[tuple[str, Blueprint]]
# Makes the error to raise from an opponent's name, when it failed, and its own error.
Blame = Callable[[str, str, BaseException], Exception]


class Outcome(NamedTuple):
    """One step's results, a row for each table. The fields are `run_tables`'s outputs."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    rewards: NDArray[np.float64]
    won: NDArray[np.float64]
    hands: NDArray[np.int64]
    ended: NDArray[np.bool_]
    last_observations: NDArray[np.float32]  # filled only where an episode ended


class Tables:
    """The caller has seat 0, or with no opponents every seat. Opponents fill the rest in turn."""

    def __init__(
        self,
        count: int,
        options: Options,
        opponents: Opponents,
        blame: Blame,
        recorder: HandWriter | None,
        autoreset: bool,
    ) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_TABLES:
            raise InputError(f"num_envs should be from 1 to {MAX_TABLES:,}, not {count!r}")
        free = options.seats - 1
        if len(opponents) > count * free:
            raise InputError(f"{len(opponents)} opponents do not fit in {count * free} free seats")
        self.options, self.opponents, self._blame = options, list(opponents), blame
        self.recorder = checked_writer(recorder)
        self.games, self.slots = np.zeros(count, GAME), np.zeros(count, stepping.SLOT)
        fresh = options.new_game()
        self.games["rules"] = fresh["rules"]
        self.games["table"]["player_ids"] = fresh["table"]["player_ids"]
        self.menus = np.zeros((count, len(options.action_names)), np.int64)
        self.plan = new_record(stepping.PLAN)
        self.plan["encoding"], self.plan["hands"] = options.record(), options.hands
        self.plan["self_play"], self.plan["autoreset"] = not opponents, autoreset
        # The index of the opponent in each seat; -1 for the caller.
        self.seating = np.full((count, options.seats), -1)
        if opponents:
            self.seating[:, 1:] = np.arange(count * free).reshape(count, free) % len(opponents)
        self._records: dict[int, tuple[NDArray[Any], NDArray[Any]]] = {}
        self._python_agents: dict[tuple[int, int], Agent] = {}
        self._seeded = self.under_way = False

    def game(self, table: int) -> Game:
        return self.games[table : table + 1][0]

    def names(self, table: int) -> list[str]:
        """The players' names by seat, with #1, #2 after any that sits more than once."""
        if not self.opponents:
            return [f"player_{seat}" for seat in range(self.options.seats)]
        names = ["learner", *(self.opponents[index][0] for index in self.seating[table, 1:])]
        return [
            f"{name}#{names[: seat + 1].count(name)}" if names.count(name) > 1 else name
            for seat, name in enumerate(names)
        ]

    def view(self, table: int) -> View:
        if not self._seeded:
            raise InputError("no hand has been dealt; call reset()")
        if table not in range(len(self.games)):
            raise InputError(f"the tables are numbered from 0 to {len(self.games) - 1}")
        return View(self.game(table), int(self.slots["seat"][table]))

    def seat_compiled(self, index: int, blueprint: CompiledBlueprint) -> None:
        """Make opponent `index` this agent. Its seats share parameters, and not memory."""
        seats = int((self.seating == index).sum())
        memory = new_record(NOTHING) if blueprint.memory is None else blueprint.memory
        self.opponents[index] = (self.opponents[index][0], blueprint)
        self._records[index] = np.array([blueprint.params]), np.repeat(np.array([memory]), seats)
        self._link(index)

    def _link(self, index: int) -> None:
        blueprint, (params, memories) = self.opponents[index][1], self._records[index]
        assert isinstance(blueprint, CompiledBlueprint)
        seated = np.zeros(len(memories), SEATED)
        seated[:] = (*blueprint.addresses(), params.ctypes.data, memories.ctypes.data)
        seated["memory"] += memories.itemsize * np.arange(len(memories))
        self.games["agents"][np.nonzero(self.seating == index)] = seated

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"recorder": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, plan=copy_record(state["plan"]))
        for index in self._records:
            self._link(index)

    def _start_afresh(self, seed: int) -> None:
        self.plan["seed"], self.slots[:] = seed, 0
        for index, (name, blueprint) in enumerate(self.opponents):
            if isinstance(blueprint, CompiledBlueprint):
                self.seat_compiled(index, blueprint)
                continue
            for table, seat in np.argwhere(self.seating == index).tolist():
                try:
                    self._python_agents[table, seat] = blueprint.fresh(seed, table)
                except (Exception, SystemExit) as error:
                    raise self._blame(name, "at the start", error) from error
        self._seeded = True

    def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> Outcome:
        """Start an episode at every table. Only a seed makes the opponents forget."""
        spot = checked_spot(options, self.options.seats)
        if seed is not None or not self._seeded:
            self._start_afresh(checked_seed(seed))
        self.under_way = False
        self.slots["phase"], self.slots["hands_played"] = stepping.DEAL, 0
        self.slots["acted"] = False
        if spot:
            for table in range(len(self.games)):
                self._set_up(table, spot)
        return self.run(spot)

    def _set_up(self, table: int, spot: Spot) -> None:
        slot = self.slots[table]
        game = deal_spot(spot, self.options, int(self.plan["seed"]), table, int(slot["next_hand"]))
        if game["table"]["finished"]:
            raise InputError("the hand is over at this spot, so there is nothing to decide")
        game["agents"] = self.games["agents"][table]
        self.games[table : table + 1].view(np.uint8)[:] = game.base.view(np.uint8)
        slot["next_hand"], slot["phase"] = game["table"]["hand_number"] + 1, stepping.PLAY

    def take(self, actions: NDArray[np.int64], codes: NDArray[np.int64]) -> int:
        """Hand in the caller's actions for `run`; or return a table where one is illegal."""
        if not self.under_way:
            raise InputError("no episode is under way; call reset()")
        return stepping.take_actions(self.games, self.slots, self.menus, actions, codes)

    def run(self, spot: Spot | None = None) -> Outcome:
        """Play on to the caller's turns. A spot is dealt again until the caller gets one."""
        count, size = len(self.games), self.options.size
        outcome = Outcome(
            np.empty((count, size), np.float32),
            np.zeros(self.menus.shape, np.int8),
            np.zeros(count),
            np.zeros(self.seating.shape),
            np.zeros(count, np.int64),
            np.zeros(count, np.bool_),
            np.empty((count, size), np.float32),
        )
        self.plan["tell_python"] = bool(self._python_agents or self.recorder or spot)
        self.under_way = False  # and it stays so if an opponent fails
        while self._run_compiled(outcome):
            for table in np.flatnonzero(self.slots["phase"] > stepping.OVER).tolist():
                self._serve(table, spot)
        self.under_way = bool(self.plan["autoreset"]) or not outcome.ended[0]
        return outcome

    def _run_compiled(self, outcome: Outcome) -> int:
        try:
            return stepping.run_tables(self.games, self.slots, self.plan.base, self.menus, *outcome)
        except Exception as error:
            # Tables are run in order, so it stopped at the first that waits for nobody.
            table = int((self.slots["phase"] < stepping.CALLER).argmax())
            raise self._fault(table, seat_being_asked(self.game(table)), error) from error

    def _fault(self, table: int, seat: int, error: BaseException) -> Exception:
        hand = self.games["table"]["hand_number"][table]
        return self._blame(self.names(table)[seat], f"in hand {hand} of session {table}", error)

    def _serve(self, table: int, spot: Spot | None) -> None:
        game, slot = self.game(table), self.slots[table]
        if slot["phase"] == stepping.IDLE or (spot and slot["owed_hands"] > _MAX_REDEALS):
            raise InputError(f"the learner had no decision in {slot['owed_hands']:,} hands running")
        if slot["phase"] == stepping.PYTHON_HEARS:
            self._announce(table, game)
            slot["phase"] = stepping.SETTLED
            if spot:
                self._set_up(table, spot)
            return
        view = View(game, int(game["table"]["to_act"]))
        try:
            if slot["phase"] == stepping.ILLEGAL:
                action = Action(int(game["refused_action"]))
            else:
                action = self._python_agents[table, view.seat].act(view)
            play_action(game, checked_action(view, action))
        except (Exception, SystemExit) as error:
            raise self._fault(table, view.seat, error) from error
        slot["phase"] = stepping.PLAY

    def _announce(self, table: int, game: Game) -> None:
        for seat in range(1, self.options.seats):
            if agent := self._python_agents.get((table, seat)):
                try:
                    agent.hand_ended(HandResult(game, seat))
                except (Exception, SystemExit) as error:
                    raise self._fault(table, seat, error) from error
        if self.recorder:
            learning = any(blueprint.remembers for _, blueprint in self.opponents)
            sitting = Sitting(
                self.options, int(self.plan["seed"]), table, self.names(table), learning
            )
            self.recorder.record(game, sitting)

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()
