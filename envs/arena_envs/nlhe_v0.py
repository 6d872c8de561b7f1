"""No-limit hold'em as a PettingZoo AEC environment. docs/environments.md is its manual."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena_envs.agent.encoding import write_decision
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.codes import NOBODY
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.sizes import MASKED, write_menu
from arena_envs.engine.state import copy_game
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.kernels import kernel
from arena_envs.jit.streams import checked_seed
from arena_envs.rl.options import (
    RENDER_MODES,
    HandContext,
    HandWriter,
    Options,
    checked_writer,
)
from arena_envs.rl.render import render
from arena_envs.rl.rewards import add_rewards
from arena_envs.rl.spaces import MenuSpace, menu_code, nearest_code, observation_box, off_menu_code
from arena_envs.rl.spot import checked_spot, deal_around, deal_spot

__all__ = ["env", "raw_env"]


# The kernels take records as arrays of one, which Numba recognises twenty times as quickly.
Records = NDArray[Any]


@kernel
def _turn(games: Records, encoding: Records, menu: NDArray[np.int64]) -> int:
    table = games[0].table
    if table.to_act != NOBODY:
        write_menu(table, encoding[0].sizes, menu)
    return int(table.to_act)


@kernel
def _deal(
    games: Records, encoding: Records, menu: NDArray[np.int64], seed: int, hand: int, buy_in: bool
) -> int:
    game = games[0]
    if buy_in:
        for seat in range(game.rules.seats):
            game.table.stacks[seat] = 0
    start_hand(game, seed, 0, hand)
    return _turn(games, encoding, menu)


@kernel
def _play(games: Records, encoding: Records, menu: NDArray[np.int64], code: int) -> int:
    play_action(games[0], code)
    return _turn(games, encoding, menu)


@kernel
def _rewards(games: Records, all_in_equity: bool) -> NDArray[np.float64]:
    rewards = np.zeros(games[0].table.seats)
    add_rewards(games[0], all_in_equity, rewards)
    return rewards


@kernel
def _observe(
    games: Records,
    encoding: Records,
    menu: NDArray[np.int64],
    seat: int,
    observation: NDArray[np.float32],
    mask: NDArray[np.int8],
) -> None:
    game = games[0]
    write_decision(game.table, game.pockets[seat], encoding[0], observation, menu, mask)


class HoldemEnv(AECEnv):  # type: ignore[misc]
    """`player_N` sits in seat N. The keywords are the keys of `Options`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "nlhe_v0",
        "render_modes": RENDER_MODES,
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(self, recorder: HandWriter | None = None, **options: Any) -> None:
        super().__init__()
        self._options = Options.checked(options)
        self._recorder = checked_writer(recorder)
        self.render_mode = self._options.render_mode
        self.action_names, self.layout = self._options.action_names, self._options.layout
        self.possible_agents = [f"player_{seat}" for seat in range(self._options.seats)]
        self._seats = {name: seat for seat, name in enumerate(self.possible_agents)}
        self._game, self._encoding = self._options.new_game(), self._options.record().base
        self._menu = np.zeros(len(self.action_names), np.int64)
        self._size = self._options.size
        self._seed, self._next_hand, self._hands_left = checked_seed(None), 0, 0
        self._to_act, self._dealt = NOBODY, False
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self.action_spaces = {name: MenuSpace(self._menu) for name in self._seats}
        self.observation_spaces = {name: self._new_observation_space() for name in self._seats}

    def _new_observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, self._menu.shape, np.int8)
        return spaces.Dict({"observation": observation_box(self._options), "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> MenuSpace:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Start an episode. Without a seed the run of hands goes on, and the button moves."""
        spot = checked_spot(options, len(self._seats)) if options else None
        key, hand = (self._seed, self._next_hand) if seed is None else (checked_seed(seed), 0)
        if spot is None:
            seat = _deal(self._game.base, self._encoding, self._menu, key, hand, True)
        else:
            self._game = deal_spot(spot, self._options, key, 0, hand)
            hand = int(self._game["table"]["hand_number"])
            seat = _turn(self._game.base, self._encoding, self._menu)
        self._seed, self._next_hand, self._hands_left = key, hand + 1, self._options.hands
        self._dealt = True
        self.agents = names = self.possible_agents.copy()
        self.rewards = dict.fromkeys(names, 0.0)
        self._cumulative_rewards = dict.fromkeys(names, 0.0)
        self.terminations = dict.fromkeys(names, False)
        self.truncations = dict.fromkeys(names, False)
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in names}
        self._unheard: list[tuple[HandResult, ...]] = [()] * len(names)
        self._pass_turn(seat)

    def step(self, action: Any) -> None:
        """Play an index into the menu, or an `Action` for any legal amount."""
        if self._to_act == NOBODY:
            self._leave(action)
            return
        code = menu_code(action, self._menu)
        if code == MASKED and self._options.illegal == "nearest":
            code = nearest_code(action, self._game, self._options)
        if code == MASKED:
            code = off_menu_code(action, self.view(), self._menu, self._options)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._unheard[self._to_act] = ()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._pass_turn(_play(self._game.base, self._encoding, self._menu, code))

    def _leave(self, action: Any) -> None:
        if not self.agents:
            raise InputError("no episode is under way; call reset()")
        if action is not None:
            raise IllegalActionError("the episode is over, so the only legal action is None")
        name = self.agents.pop(0)
        del self.terminations[name], self.truncations[name], self.infos[name]
        del self._cumulative_rewards[name]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.agents:
            self.agent_selection = self.agents[0]

    def _pass_turn(self, seat: int) -> None:
        while seat == NOBODY:
            self._settle_hand()
            if not self._hands_left:
                self.terminations = dict.fromkeys(self.agents, True)
                break
            seat = _deal(
                self._game.base, self._encoding, self._menu, self._seed, self._next_hand, False
            )
            self._next_hand += 1
        self._to_act = seat
        self.agent_selection = self.possible_agents[max(seat, 0)]
        if self.render_mode == "human":
            self.render()

    def _settle_hand(self) -> None:
        self._hands_left -= 1
        won = _rewards(self._game.base, self._options.all_in_equity).tolist()
        for seat, name in enumerate(self.agents):
            self.rewards[name] += won[seat]
            self._cumulative_rewards[name] += won[seat]
            if self._hands_left:  # an episode's last hand stays on the table
                self._unheard[seat] += (HandResult(self._game, seat),)
        if self._recorder:
            context = HandContext(self._options, self._seed, 0, self.possible_agents)
            self._recorder.record(self._game, context)

    def _seat_of(self, agent: str | None) -> int:
        if not self._dealt:
            raise InputError("no hand has been dealt; call reset()")
        try:
            return self._seats[self.agent_selection if agent is None else agent]
        except KeyError:
            raise InputError(f"{agent!r} is not one of {', '.join(self._seats)}") from None

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        observation, mask = np.empty(self._size, np.float32), np.zeros(len(self._menu), np.int8)
        seat = self._seat_of(agent)
        _observe(self._game.base, self._encoding, self._menu, seat, observation, mask)
        return {"observation": observation, "action_mask": mask}

    def view(self, agent: str | None = None) -> View:
        """What `agent.act` takes: the table from one seat, by default the one to act."""
        return View(self._game, self._seat_of(agent))

    def results(self, agent: str | None = None) -> tuple[HandResult, ...]:
        """What `agent.hand_ended` takes: the hands that ended since this player last stepped."""
        seat = self._seat_of(agent)
        if self._to_act == NOBODY:
            return (*self._unheard[seat], HandResult(self._game, seat))
        return self._unheard[seat]

    def clone(self, redeal_for: str | None = None, seed: int | None = None) -> Self:
        """An independent copy, which does not record.

        With `redeal_for`, the cards that this player cannot see are dealt anew from `seed`.
        """
        # Spaces and settings are shared: copying them would cost far more than the table.
        shared = (self._options, self._encoding, self.layout, self.observation_spaces)
        # The game is passed through as well, for __setstate__ to copy.
        twin = deepcopy(self, {id(each): each for each in (*shared, self._game)})
        if redeal_for is not None:
            view = self.view(redeal_for)
            if self._to_act == NOBODY:
                raise InputError("the hand is over, so there is nothing to deal anew")
            twin._seed = checked_seed(seed)
            rng = np.random.default_rng(twin._seed)
            deal_around(twin._game, {view.seat: view.hole}, view.board, rng)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_recorder": None, "action_spaces": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _game=copy_game(state["_game"]))
        self.action_spaces = {name: MenuSpace(self._menu) for name in self._seats}

    def render(self) -> str | NDArray[np.uint8] | None:
        """The table as the selected player sees it."""
        return render(self.render_mode, self._game, self._seat_of(None), self.possible_agents)

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()


# The environment does its own checks, so there is no wrapped version.
env = raw_env = HoldemEnv
