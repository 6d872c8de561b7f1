"""Tables with agents seated at them: what the Gymnasium and vector environments both step."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.session import Driver, Player, numbered
from arena_envs.agent.view import View
from arena_envs.engine.state import GAME, Game
from arena_envs.errors import InputError
from arena_envs.jit.records import copy_record, new_record
from arena_envs.jit.streams import checked_seed
from arena_envs.rl import stepping
from arena_envs.rl.batching import Batching
from arena_envs.rl.options import HandContext, HandWriter, Options, checked_writer
from arena_envs.rl.seating import CALLER, Opponent, draw_opponents, pool_of
from arena_envs.rl.spot import Spot, checked_spot, deal_spot
from arena_envs.rl.workers import Workers

MAX_TABLES = 32_768
_MAX_REDEALS = 1000
Opponents = Sequence[Opponent]
Seeds = int | list[int | None] | None


class StepOutputs(NamedTuple):
    """One step's results, a row for each table. The fields are `run_tables`'s outputs."""

    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    rewards: NDArray[np.float64]
    won: NDArray[np.float64]
    hands: NDArray[np.int64]
    ended: NDArray[np.bool_]
    last_rows: NDArray[np.int64]  # where an episode ended, for `Tables.last_observations`


class Tables:
    """The caller has seat 0, or with no opponents every seat.

    Opponents fill the rest in turn or, with `draws`, are drawn for each seat of each episode.
    """

    def __init__(
        self,
        count: int,
        options: Options,
        opponents: Opponents,
        recorder: HandWriter | None,
        autoreset: bool,
        draws: bool = False,
        workers: int | None = 1,
    ) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_TABLES:
            raise InputError(f"num_envs should be from 1 to {MAX_TABLES:,}, not {count!r}")
        free = options.seats - 1
        if len(opponents) > count * free and not draws:
            raise InputError(f"{len(opponents)} opponents do not fit in {count * free} free seats")
        self.options, self.opponents = options, list(opponents)
        self.recorder = checked_writer(recorder)
        self.games, self.slots = np.zeros(count, GAME), np.zeros(count, stepping.SLOT)
        fresh = options.new_game()
        self.games["rules"] = fresh["rules"]
        self.games["table"]["player_ids"] = fresh["table"]["player_ids"]
        self.menus = np.zeros((count, len(options.action_names)), np.int64)
        self.setup = new_record(stepping.SETUP)
        self.setup["encoding"], self.setup["hands"] = options.record(), options.hands
        self.setup["autoreset"] = autoreset
        self.setup["nearest"] = options.illegal == "nearest"
        self.setup["all_in_equity"] = options.all_in_equity
        self._workers = Workers(workers, int(count))
        self._pool = pool_of(opponents if draws else [], count * free, len(self._workers.shares))
        self._last_observations = np.zeros((count, options.size), np.float32)
        # The index of the opponent in each seat.
        self.seating = np.full((count, options.seats), CALLER)
        if opponents:
            self.seating[:, 1:] = np.arange(count * free).reshape(count, free) % len(opponents)
        self._driver = Driver([])
        self._batching = Batching(self._driver)
        self._seeded = self.under_way = False

    @property
    def is_self_play(self) -> bool:
        """Whether the caller may have other seats than its own."""
        return not self.opponents or any(each.blueprint is None for each in self.opponents)

    def game(self, table: int) -> Game:
        return self.games[table : table + 1][0]

    def names(self, table: int) -> list[str]:
        """The players' names by seat, with #1, #2 after any that sits more than once."""
        if not self.opponents:
            return [f"player_{seat}" for seat in range(self.options.seats)]
        return list(
            numbered(["learner", *(self.opponents[i].name for i in self.seating[table, 1:])])
        )

    def view(self, table: int) -> View:
        if not self._seeded:
            raise InputError("no hand has been dealt; call reset()")
        if table not in range(len(self.games)):
            raise InputError(f"the tables are numbered from 0 to {len(self.games) - 1}")
        return View(self.game(table), int(self.slots["seat"][table]))

    def replace_opponents(self, opponents: Opponents) -> None:
        """Put others like them in the opponents' places, even in the middle of a hand."""
        self.opponents = list(opponents)
        if self._seeded:
            self._seat_fresh_agents()

    def _seat_fresh_agents(self) -> None:
        self._driver.close()
        if len(self._pool):
            self._driver = Driver(self._pooled_players(), lazily=True)
        else:
            self._driver = Driver(self._seated_players())
            is_caller = np.array([each.blueprint is None for each in self._driver.players])
            seats = self.options.seats
            self.slots["callers"] = is_caller.reshape(-1, seats) @ (1 << np.arange(seats))
            self.games["agents"]["player"][:, :seats] = np.arange(self.seating.size).reshape(
                -1, seats
            )
        self._batching = Batching(self._driver)
        self._link()

    def _seated_players(self) -> list[Player]:
        players = []
        streams = self.slots[["seed", "session", "worker"]].tolist()
        for table, seating in enumerate(self.seating.tolist()):
            seed, session, worker = streams[table]
            for seat, (name, index) in enumerate(zip(self.names(table), seating, strict=True)):
                blueprint = None if index == CALLER else self.opponents[index].blueprint
                players.append(Player(name, blueprint, seed, session, copy=seat - 1, worker=worker))
        return players

    def _pooled_players(self) -> list[Player]:
        """In the order that `pool_of` numbers them."""
        players, free = [Player("learner", None)], self.options.seats - 1
        streams = self.slots[["seed", "session", "worker"]].tolist()
        for index, (name, blueprint, _) in enumerate(self.opponents):
            if self._pool["has_copies"][index]:
                players += [
                    Player(name, blueprint, seed, session, copy=index * free + seat, worker=worker)
                    for seed, session, worker in streams
                    for seat in range(free)
                ]
            elif blueprint is not None:
                players += [
                    Player(name, blueprint, worker=i) for i in range(len(self._workers.shares))
                ]
        return players

    def _link(self) -> None:
        if self._driver.players:
            agents = self.games["agents"][:, : self.options.seats]
            agents[:] = self._driver.seated[agents["player"]]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"recorder": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, setup=copy_record(state["setup"]))
        self._link()

    def _seed_all(self, seed: int | None) -> None:
        """The tables are the sessions of one seed."""
        checked = checked_seed(seed)
        self.slots[:] = 0
        self.slots["seed"], self.slots["session"] = checked, np.arange(len(self.slots))

    def _seed_each(self, seeds: Sequence[int | None]) -> None:
        """A table is the first session of its seed. With None, it goes on with its deals."""
        given = [table for table, seed in enumerate(seeds) if seed is not None]
        checked = [checked_seed(seeds[table]) for table in given]
        if not self._seeded:
            self._seed_all(None)
        self.slots[given] = 0
        self.slots["seed"][given] = checked

    def _start_afresh(self, seed: Seeds) -> None:
        if isinstance(seed, list):
            self._seed_each(seed)
        else:
            self._seed_all(seed)
        self.slots["worker"] = self._workers.of_table
        self._seat_fresh_agents()
        self._seeded = True

    def reset(self, seed: Seeds, options: Mapping[str, Any] | None) -> StepOutputs:
        """Start an episode at every table. Only a seed makes the opponents forget."""
        spot = checked_spot(options, self.options.seats)
        if seed is not None or not self._seeded:
            self._start_afresh(seed)
        self.under_way = False
        self.slots["phase"], self.slots["hands_played"] = stepping.DEAL, 0
        self.slots["acted"] = False
        if spot:
            for table in range(len(self.games)):
                self._draw(table)
                self._set_up(table, spot)
        return self.run(spot)

    def _draw(self, table: int) -> None:
        if len(self._pool):
            game, slot, seated = self.game(table), self.slots[table], self._driver.seated
            draw_opponents(game, slot, table, self._pool, seated, self.seating[table])

    def _set_up(self, table: int, spot: Spot) -> None:
        slot = self.slots[table]
        seed, session = int(slot["seed"]), int(slot["session"])
        game = deal_spot(spot, self.options, seed, session, int(slot["next_hand"]))
        if game["table"]["finished"]:
            raise InputError("the hand is over at this spot, so there is nothing to decide")
        game["agents"] = self.games["agents"][table]
        game["table"]["player_ids"] = self.games["table"]["player_ids"][table]
        self.games[table : table + 1].view(np.uint8)[:] = game.base.view(np.uint8)
        slot["next_hand"], slot["phase"] = game["table"]["hand_number"] + 1, stepping.PLAY

    def take(self, actions: NDArray[np.int64], codes: NDArray[np.int64]) -> int:
        """Hand in the caller's actions for `run`; or return a table where one is illegal."""
        if not self.under_way:
            raise InputError("no episode is under way; call reset()")
        return stepping.take_actions(
            self.games, self.slots, self.setup.base, self.menus, actions, codes
        )

    def run(self, spot: Spot | None = None) -> StepOutputs:
        """Play on to the caller's turns. A spot is dealt again until the caller gets one."""
        count, size = len(self.games), self.options.size
        outcome = StepOutputs(
            np.empty((count, size), np.float32),
            np.zeros(self.menus.shape, np.int8),
            np.zeros(count),
            np.zeros(self.seating.shape),
            np.zeros(count, np.int64),
            np.zeros(count, np.bool_),
            np.empty(count, np.int64),
        )
        self.setup["tell_python"] = bool(self._batching.needs_results or self.recorder or spot)
        self.under_way = False  # and it stays so if an opponent fails
        while self._workers.add_up(partial(self._run_compiled, outcome)):
            if self._batching.is_used:
                waiting = np.flatnonzero(self.slots["phase"] == stepping.DRIVER_ANSWERS)
                self.slots["phase"][self._batching.answer(self.games, waiting)] = stepping.PLAY
            for table in np.flatnonzero(self.slots["phase"] > stepping.OVER).tolist():
                self._serve(table, spot)
        self.under_way = bool(self.setup["autoreset"]) or not outcome.ended[0]
        return outcome

    def last_observations(self, outcome: StepOutputs) -> NDArray[np.float32]:
        """Of the episodes that the latest `run` ended, in the order of their tables."""
        return self._last_observations.take(outcome.last_rows[outcome.ended], axis=0)

    def _run_compiled(self, outcome: StepOutputs, share: range) -> int:
        try:
            return stepping.run_tables(
                share.start,
                share.stop,
                self.games,
                self.slots,
                self.setup.base,
                self.menus,
                self._pool,
                self._driver.seated,
                self.seating,
                self._last_observations,
                *outcome,
            )
        except Exception as error:
            # Tables are run in order, so it stopped at the first that waits for nobody.
            table = next(i for i in share if self.slots["phase"][i] < stepping.CALLER)
            raise self._driver.blame(self.game(table), error) from error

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
        self._driver.answer(game)
        slot["phase"] = stepping.PLAY

    def _announce(self, table: int, game: Game) -> None:
        self._driver.report(game)
        if self.recorder:
            learning = any(plan and plan.remembers for _, plan, _ in self.opponents)
            seed = int(self.slots["seed"][table])
            context = HandContext(self.options, seed, table, self.names(table), learning)
            self.recorder.record(game, context)

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()
        self._workers.close()
        self._driver.close()
