"""Fits the tables in fitted.npz: `python -m arena.luck.fit`.

The hands are played for this alone, by mixture agents whose thresholds, tactics and bet sizes
are drawn at random, at tables of every size and depth.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from arena.luck.fitted import FITTED_FILE
from arena.luck.rewind import copy_deal, rewind
from arena.luck.runouts import RUNOUTS, Runouts, find_equities
from arena.luck.value import (
    RESIDUALS_SHAPE,
    add_check_down,
    best_rival,
    betting_state_of,
    call_around,
    residual_set_of,
)
from arena_agents._parts.coarse import LEVELS, level_of
from arena_agents._parts.mixture import Mixture, Tactics, mixture_blueprint
from arena_envs.agent.compiled_agent import CompiledAgent
from arena_envs.agent.pocket import strength
from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import board_size_on, is_in_hand
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import deal_cards, play_action, start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.replay import action_of
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record
from arena_envs.jit.streams import hand_key

_SEED = 7_000_000_007
_TABLES, _HANDS = 4000, 3000
_DEALS = 3_000_000
_PRIOR_VISITS = 30.0  # the weight of a cell's neighbours against its own visits
_VISITS_AT_ZERO = 2  # the weight of 0 against those neighbours
_TACTIC_CONCENTRATION = 30  # of the Dirichlet distribution around each usual tactic


@kernel
def _sum_residuals(
    game: Game, rewound: Game, runouts: Runouts, session: int, sums: Any, visits: Any
) -> None:
    """Add up what each seat went on to win above a check-down on the board that really came."""
    table, seats = rewound.table, game.rules.seats
    stakes, checked_down = np.empty(seats, np.int64), np.empty(seats)
    runouts.seats = seats
    runouts.board_count = runouts.per_board = 1
    for hand in range(_HANDS):
        start_hand(game, _SEED, session, hand)
        advance(game)
        copy_deal(game, rewound)
        rewind(game.table, rewound, 0)
        key, mask = sum_cards(game.runout, 5)
        runouts.contenders = 0
        for seat in range(seats):
            cards = game.pockets[seat].cards
            runouts.hand_values[seat, 0] = value_with(key, mask, cards[0], cards[1])
        while not table.finished:
            pot = call_around(table, stakes)
            for seat in range(seats):
                checked_down[seat] = 0.0
                if is_in_hand(table, seat):
                    runouts.levels[seat] = level_of(strength(table, rewound.pockets[seat]))
            add_check_down(table, runouts, stakes, 1.0, 1.0, checked_down)
            find_equities(runouts, table.in_hand)
            residual_set = residual_set_of(table)
            for seat in range(seats):
                if is_in_hand(table, seat):
                    betting_state = betting_state_of(table, seat, pot)
                    mine = runouts.levels[seat]
                    theirs = best_rival(runouts.levels, table.in_hand & ~(1 << seat))
                    gain = (game.table.net[seat] - checked_down[seat]) / pot
                    for won in range(2):
                        weight = runouts.equities[seat] if won else 1 - runouts.equities[seat]
                        cell = residual_set, betting_state, mine, theirs, won
                        sums[cell] += weight * gain
                        visits[cell] += weight
            play_action(rewound, action_of(table, game.table.history[table.history_size]))


def _random_agent(rng: np.random.Generator) -> CompiledAgent:
    tactics = {
        name: tuple(
            rng.dirichlet(_TACTIC_CONCENTRATION * np.array(getattr(Tactics.checked({}), name)))
        )
        for name in ("weak", "medium", "strong")
    }
    mixture = Mixture.checked(
        tactics
        | {"weak_below": rng.uniform(0.1, 0.55), "strong_from": rng.uniform(0.55, 0.95)}
        | {"raise_size": rng.choice([0.5, 0.75, 1.0, 1.0, 1.0, 1.5])}
    )
    return mixture_blueprint(mixture).fresh()


def fit_residuals() -> NDArray[np.float64]:
    rng = np.random.default_rng(_SEED)
    sums, visits = np.zeros(RESIDUALS_SHAPE), np.zeros(RESIDUALS_SHAPE)
    for session in range(_TABLES):
        seats = int(rng.choice([2, 3, 6, 9], p=[0.8, 0.07, 0.1, 0.03]))
        stack = 200 if rng.random() < 0.5 else round(np.exp(rng.uniform(np.log(20), np.log(600))))
        table = TableConfig(seats=seats, stack=stack)
        game, agents = table.new_game(), [_random_agent(rng) for _ in range(seats)]
        for seat, agent in enumerate(agents):
            game["agents"][seat] = agent.seated
        _sum_residuals(game, table.new_game(), new_record(RUNOUTS), session, sums, visits)
    # A cell that was seldom met leans on its neighbours in level.
    near_sums, near_visits = (gaussian_filter(each, (0, 0, 1, 1, 0)) for each in (sums, visits))
    nearby = near_sums / (near_visits + _VISITS_AT_ZERO)
    residuals: NDArray[np.float64] = (sums + _PRIOR_VISITS * nearby) / (visits + _PRIOR_VISITS)
    return residuals


@kernel
def _count_transitions(game: Game, transitions: NDArray[np.float64]) -> None:
    """Count how two hands' levels change from street to street, by whether the first one wins."""
    levels = np.empty((4, 2), np.int64)
    one, other = game.pockets[0].cards, game.pockets[1].cards
    for deal in range(_DEALS):
        deal_cards(game, 2, hand_key(_SEED, -1, deal))
        for street in range(4):
            size = board_size_on(street)
            levels[street, 0] = level_of(strength_of(one[0], one[1], game.runout, size))
            levels[street, 1] = level_of(strength_of(other[0], other[1], game.runout, size))
        key, mask = sum_cards(game.runout, 5)
        lead = value_with(key, mask, one[0], one[1]) - value_with(key, mask, other[0], other[1])
        for street in range(3):
            now, then = levels[street], levels[street + 1]
            transitions[street, int(lead > 0), now[0], now[1], then[0], then[1]] += 1
            transitions[street, int(lead >= 0), now[0], now[1], then[0], then[1]] += 1


def count_transitions() -> NDArray[np.float64]:
    transitions = np.zeros((3, 2, LEVELS, LEVELS, LEVELS, LEVELS))
    _count_transitions(TableConfig(seats=2).new_game(), transitions)
    return transitions + transitions[:, ::-1].transpose(
        0, 1, 3, 2, 5, 4
    )  # as the other hand sees it


if __name__ == "__main__":
    residuals = fit_residuals().round(2).astype(np.float16)
    np.savez_compressed(
        FITTED_FILE, residuals=residuals, transitions=count_transitions().astype(np.int32)
    )
