"""The value function's residuals fitted to two agents, from what they say they would do.

The betting is walked once with the real engine. The cards are replaced by a small model: two
levels of strength that change from street to street, and which hand wins in the end. No hand of
the run is used.
"""

import contextlib
import functools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.luck.fitted import fitted
from arena.luck.value import BUTTONS_FIRST_STATES, betting_state_of, call_around
from arena_agents._parts.coarse import LEVELS, level_of
from arena_agents._parts.mixture import Mixture, mixture_blueprint
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.faults import AgentError
from arena_envs.agent.session import Driver, Player
from arena_envs.agent.stated import stated_probabilities
from arena_envs.agent.view import View
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import parse_cards
from arena_envs.cards.strength import strength_of_all
from arena_envs.engine.codes import BOARD_SIZES, FLOP, FOLD_ACTION, MAX_SEATS
from arena_envs.engine.config import Rake, TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.state import Game, copy_game

Values = NDArray[np.float64]  # the button's chips, by its level, its rival's, and losing or winning

_BOARDS = (parse_cards("Ks9d4h7cJd"), parse_cards("Qh8h3cTd2h"))  # one dry, one with draws
_ANY_HOLES = (parse_cards("2c2d"), parse_cards("3h3s"))  # probes take their place at each decision
_PROBES = 4  # holdings for each level on each board
_MOST_ACTIONS = 6
_FLOOR = 1e-9  # added to each probability, so that every level takes one of the actions kept
_SHOWDOWN: Values = np.broadcast_to([-0.5, 0.5], (LEVELS, LEVELS, 2))  # in pots
# An agent that cannot be asked is taken to play like this one.
_STAND_IN = mixture_blueprint(Mixture.checked({"weak_below": 0.3, "strong_from": 0.7}))


@dataclass(frozen=True)
class _Model:
    """Compiled agents with equal parameters share a solution, whatever their blueprint."""

    identity: Hashable
    blueprint: Blueprint = field(compare=False)

    @classmethod
    def of(cls, blueprint: Blueprint) -> "_Model":
        if isinstance(blueprint, CompiledBlueprint):
            memory = b"" if blueprint.memory is None else blueprint.memory.tobytes()
            return cls((blueprint.probabilities, blueprint.params.tobytes(), memory), blueprint)
        return cls(blueprint, blueprint)


class _Solution(NamedTuple):
    residuals: dict[tuple[int, int], Values]  # by the two seats' betting states
    deal_luck: NDArray[np.float64]  # the button's, by the two levels


def _strengths(board: list[int]) -> NDArray[np.float64]:
    strengths = np.empty(len(HOLDINGS))
    strength_of_all(np.array(board, np.int8), len(board), strengths)
    return strengths


def _levels(strengths: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.reshape([level_of(each) for each in strengths.flat], strengths.shape)


@functools.cache
def _probes(board: int, street: int) -> NDArray[np.int8]:
    """Holdings spread over each level in turn, or the nearest where the board leaves a gap."""
    strengths = _strengths(_BOARDS[board][: BOARD_SIZES[street]])
    aims = (np.arange(LEVELS * _PROBES)[:, None] + 0.5) / (LEVELS * _PROBES)
    misses = np.abs(strengths - aims) + (_levels(strengths) != _levels(aims)) + (strengths < 0)
    probes: NDArray[np.int8] = HOLDINGS[misses.argmin(axis=1)]
    return probes


@functools.cache
def _deal_probabilities() -> NDArray[np.float64]:
    """The exact probability of each pair of levels before the flop."""
    members = np.eye(LEVELS)[_levels(_strengths([]))]
    holders = members.T @ np.eye(52)[HOLDINGS].sum(axis=1)
    sizes = members.sum(axis=0)
    # All pairs of holdings, less those that share a card; a holding shares two with itself.
    pairs: NDArray[np.float64] = np.outer(sizes, sizes) - holders @ holders.T + np.diag(sizes)
    return pairs / float(pairs.sum())


class _Walk:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._stakes = np.empty(MAX_SEATS, np.int64)
        self.residuals: dict[tuple[int, int], Values] = {}

    def value(self, game: Game) -> Values:
        """The first table to reach a pair of betting states stands for all the others there."""
        table = game["table"]
        if table["finished"]:
            return int(table["pot"]) * _SHOWDOWN
        pot: int = call_around(table, self._stakes)
        states = betting_state_of(table, 0, pot), betting_state_of(table, 1, pot)
        if states not in self.residuals:
            # Small raises can lead back to these states, which then have their usual residual.
            self.residuals[states] = fitted().residuals[0, states[0]].astype(np.float64)
            shape = (LEVELS, 1, 1) if table["to_act"] == 0 else (1, LEVELS, 1)
            policy = self._policy(game).items()
            value = sum(each.reshape(shape) * self._after(game, code) for code, each in policy)
            self.residuals[states] = value / pot - _SHOWDOWN
        return pot * (_SHOWDOWN + self.residuals[states])

    def _after(self, game: Game, action: int) -> Values:
        after = copy_game(game)
        play_action(after, action)
        if action == FOLD_ACTION:
            return np.full(_SHOWDOWN.shape, float(after["table"]["net"][0]))
        value, street = self.value(after), game["table"]["street"]
        if after["table"]["finished"] or after["table"]["street"] == street:
            return value
        moved: Values = np.einsum("wabcd,cdw->abw", fitted().transitions[street], value)
        return moved

    def _policy(self, game: Game) -> dict[int, NDArray[np.float64]]:
        """The probability of each of the likeliest actions, by level, the likeliest first."""
        table = game["table"]
        seat, street, size = int(table["to_act"]), int(table["street"]), table["board_size"]
        policy: dict[int, Any] = {}
        for board in range(len(_BOARDS) if street else 1):
            probes = _probes(board, street)
            table["board"][:size] = _BOARDS[board][:size]
            game["pockets"][seat]["cards"] = probes[0]
            view = View(game, seat)
            agent = self._driver.agent(game["agents"][seat]["player"])
            with self._driver.questioning(game, seat):
                codes, stated = stated_probabilities(agent, view, probes)
            for code, probability in zip(codes, stated, strict=True):
                by_level = probability.reshape(LEVELS, -1).sum(axis=1)
                policy[code] = policy.get(code, 0) + by_level + _FLOOR
        likeliest = sorted(policy, key=lambda code: -policy[code].sum())[:_MOST_ACTIONS]
        total = sum(policy[code] for code in likeliest)
        return {code: policy[code] / total for code in likeliest}


@functools.lru_cache(maxsize=64)
def _solutions(table: TableConfig, models: tuple[_Model, ...]) -> dict[int, _Solution]:
    """By the player on the button.

    Where an agent fails the usual residuals stand. The fault is reported, with its hand, if it
    shows in play.
    """
    solutions = {}
    players = [Player("model", model.blueprint) for model in models]
    with contextlib.suppress(AgentError), Driver(players, stepwise=True) as driver:
        for button in range(2):
            with contextlib.suppress(AgentError):
                solutions[button] = _solve(table, driver, button)
    return solutions


def _solve(table: TableConfig, driver: Driver, button: int) -> _Solution:
    game, walk = table.new_game(), _Walk(driver)
    game["agents"][:2] = driver.seated[[button, 1 - button]]
    start_hand(game, 0, 0, 0)
    game["pockets"]["cards"][:2] = _ANY_HOLES
    game["runout"] = _BOARDS[0]
    start, equity = walk.value(game), fitted().preflop_equity
    by_levels = start[..., 0] * (1 - equity) + start[..., 1] * equity
    return _Solution(walk.residuals, by_levels - (by_levels * _deal_probabilities()).sum())


def _as_models(models: Sequence[Blueprint | None]) -> tuple[_Model, ...]:
    return tuple(_Model.of(model or _STAND_IN) for model in models)


def _as_solved(table: TableConfig) -> TableConfig:
    return table.model_copy(update={"stack": table.usual_stack, "rake": Rake(rate=0)})


def fit_to_agents(
    table: TableConfig,
    models: Sequence[Blueprint | None],
    residuals: NDArray[np.float32],
    deal_luck: NDArray[np.float64],
) -> None:
    """Fill both players' sets of `residuals`, and `deal_luck`. A black box has no model."""
    residuals[1] = residuals[0]
    if not any(models):
        return
    for button, solution in _solutions(_as_solved(table), _as_models(models)).items():
        blind = 1 - button
        for (button_state, blind_state), residual in solution.residuals.items():
            residuals[button, button_state] = residual
            residuals[blind, blind_state] = -residual.transpose(1, 0, 2)[..., ::-1]
        # Swapping the two hands leaves this part of the deal's luck, so it is taken out on its own.
        deal_luck[button] = (solution.deal_luck + solution.deal_luck.T) / 2


def quick_tables(table: TableConfig, models: Sequence[Blueprint | None]) -> tuple[Values, Values]:
    """The swings and all of the deal's luck, for `correct_quickly`."""
    return _quick_tables(_as_solved(table), _as_models(models))


@functools.lru_cache(maxsize=64)
def _quick_tables(table: TableConfig, models: tuple[_Model, ...]) -> tuple[Values, Values]:
    residuals = np.stack([fitted().residuals[0]] * 2)
    deal_luck = np.zeros((2, LEVELS, LEVELS))
    for button, solution in _solutions(table, models).items():
        for (button_state, _), residual in solution.residuals.items():
            residuals[button, button_state] = residual
        deal_luck[button] = solution.deal_luck
    after_cards = _SHOWDOWN + residuals[:, BUTTONS_FIRST_STATES[FLOP:]]
    before_cards = np.einsum("swabcd,psecdw->pseabw", fitted().transitions, after_cards)
    return before_cards[..., 1] - before_cards[..., 0], deal_luck
