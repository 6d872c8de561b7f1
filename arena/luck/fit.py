"""Fits the tables in fitted.npz: `python -m arena.luck.fit`.

The hands are played for this alone, by mixture agents whose thresholds, tactics and bet sizes
are drawn at random, at tables of every size and depth.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from arena.luck.fitted import FITTED_FILE
from arena.luck.rewind import copy_deal, next_action, rewind
from arena.luck.runouts import GRADES, OUTLOOK, Outlook, grade_of, share_out
from arena.luck.value import (
    ALLOWANCE_SHAPE,
    add_check_down,
    best_rival,
    call_around,
    crowd_page,
    spot_of,
)
from arena_agents._parts.mixture import Mixture, Tactics, mixture_blueprint
from arena_envs.agent.contract import CompiledAgent
from arena_envs.agent.pocket import strength
from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import deal_cards, play_action, start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record
from arena_envs.jit.streams import hand_key

_SEED = 7_000_000_007
_TABLES, _HANDS = 4000, 3000
_DEALS = 3_000_000
_PRIOR_VISITS = 30.0


@kernel
def _tally(
    game: Game, replay: Game, outlook: Outlook, session: int, sums: Any, visits: Any
) -> None:
    """Add up what each seat went on to win above a check-down on the board that really came."""
    table, seats = replay.table, game.rules.seats
    stakes, checked_down = np.empty(seats, np.int64), np.empty(seats)
    outlook.seats, outlook.scenes, outlook.runouts = seats, 1, 1
    for hand in range(_HANDS):
        start_hand(game, _SEED, session, hand)
        advance(game)
        copy_deal(game, replay)
        rewind(game.table, replay, 0)
        key, mask = sum_cards(game.runout, 5)
        outlook.contenders = 0
        for seat in range(seats):
            cards = game.pockets[seat].cards
            outlook.values[seat, 0] = value_with(key, mask, cards[0], cards[1])
        while not table.finished:
            pot = call_around(table, stakes)
            for seat in range(seats):
                checked_down[seat] = 0.0
                if is_in_hand(table, seat):
                    outlook.grades[seat] = grade_of(strength(table, replay.pockets[seat]))
            add_check_down(table, outlook, stakes, 1.0, 1.0, checked_down)
            share_out(outlook, table.in_hand)
            page = crowd_page(table)
            for seat in range(seats):
                if is_in_hand(table, seat):
                    spot, mine = spot_of(table, seat, pot), outlook.grades[seat]
                    theirs = best_rival(outlook.grades, table.in_hand & ~(1 << seat))
                    gain = (game.table.net[seat] - checked_down[seat]) / pot
                    for won in range(2):
                        weight = outlook.shares[seat] if won else 1 - outlook.shares[seat]
                        sums[page, spot, mine, theirs, won] += weight * gain
                        visits[page, spot, mine, theirs, won] += weight
            play_action(replay, next_action(game.table, table))


def _random_agent(rng: np.random.Generator) -> CompiledAgent:
    tactics = {
        name: tuple(rng.dirichlet(30 * np.array(getattr(Tactics.checked({}), name))))
        for name in ("weak", "medium", "strong")
    }
    mixture = Mixture.checked(
        tactics
        | {"weak_below": rng.uniform(0.1, 0.55), "strong_from": rng.uniform(0.55, 0.95)}
        | {"raise_size": rng.choice([0.5, 0.75, 1.0, 1.0, 1.0, 1.5])}
    )
    return mixture_blueprint(mixture).fresh()


def fit_allowances() -> NDArray[np.float64]:
    rng = np.random.default_rng(_SEED)
    sums, visits = np.zeros(ALLOWANCE_SHAPE), np.zeros(ALLOWANCE_SHAPE)
    for session in range(_TABLES):
        seats = int(rng.choice([2, 3, 6, 9], p=[0.8, 0.07, 0.1, 0.03]))
        stack = 200 if rng.random() < 0.5 else round(np.exp(rng.uniform(np.log(20), np.log(600))))
        table = TableConfig(seats=seats, stack=stack)
        game, agents = table.new_game(), [_random_agent(rng) for _ in range(seats)]
        for seat, agent in enumerate(agents):
            game["agents"][seat] = agent.seated
        _tally(game, table.new_game(), new_record(OUTLOOK), session, sums, visits)
    # A cell that was seldom met leans on its neighbours in grade.
    near_sums, near_visits = (gaussian_filter(each, (0, 0, 1, 1, 0)) for each in (sums, visits))
    nearby = near_sums / (near_visits + 2)
    allowances: NDArray[np.float64] = (sums + _PRIOR_VISITS * nearby) / (visits + _PRIOR_VISITS)
    return allowances


@kernel
def _count_moves(game: Game, moves: NDArray[np.float64]) -> None:
    """Count how two hands' grades move from street to street, by whether the first one wins."""
    grades = np.empty((4, 2), np.int64)
    one, other = game.pockets[0].cards, game.pockets[1].cards
    for deal in range(_DEALS):
        deal_cards(game, 2, hand_key(_SEED, -1, deal))
        for street in range(4):
            size = street + 2 if street else 0
            grades[street, 0] = grade_of(strength_of(one[0], one[1], game.runout, size))
            grades[street, 1] = grade_of(strength_of(other[0], other[1], game.runout, size))
        key, mask = sum_cards(game.runout, 5)
        lead = value_with(key, mask, one[0], one[1]) - value_with(key, mask, other[0], other[1])
        for street in range(3):
            now, then = grades[street], grades[street + 1]
            moves[street, int(lead > 0), now[0], now[1], then[0], then[1]] += 1
            moves[street, int(lead >= 0), now[0], now[1], then[0], then[1]] += 1


def count_moves() -> NDArray[np.float64]:
    moves = np.zeros((3, 2, GRADES, GRADES, GRADES, GRADES))
    _count_moves(TableConfig(seats=2).new_game(), moves)
    return moves + moves[:, ::-1].transpose(0, 1, 3, 2, 5, 4)  # as the other hand sees it


if __name__ == "__main__":
    allowances = fit_allowances().round(2).astype(np.float16)
    np.savez_compressed(FITTED_FILE, allowances=allowances, moves=count_moves().astype(np.int32))
