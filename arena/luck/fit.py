"""Fits the allowances that ship in this folder: `python -m arena.luck.fit`.

The hands are played for this alone, by mixture agents whose thresholds, tactics and bet sizes
are drawn at random, at tables of every size and depth.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.luck.corrector import ALLOWANCES_FILE
from arena.luck.outlook import OUTLOOK, Outlook, grade_of, share_out
from arena.luck.replay import copy_deal, next_action, rewind
from arena.luck.value import (
    ALLOWANCE_SHAPE,
    add_check_down,
    best_rival,
    call_around,
    spot_of,
)
from arena_agents._mixture import Mixture, Tactics, mixture_blueprint
from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.compiled import strength
from arena_envs.contract import CompiledAgent
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.state import Game, new_record
from arena_envs.kernels import kernel
from arena_envs.table_config import TableConfig

_SEED = 7_000_000_007
_TABLES, _HANDS = 6000, 4000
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
            for seat in range(seats):
                if is_in_hand(table, seat):
                    spot, mine = spot_of(table, seat, pot), outlook.grades[seat]
                    theirs = best_rival(outlook.grades, table.in_hand & ~(1 << seat))
                    gain = (game.table.net[seat] - checked_down[seat]) / pot
                    for won in range(2):
                        weight = outlook.shares[seat] if won else 1 - outlook.shares[seat]
                        sums[spot, mine, theirs, won] += weight * gain
                        visits[spot, mine, theirs, won] += weight
            play_action(replay, next_action(game.table, table))


def _random_agent(rng: np.random.Generator) -> CompiledAgent:
    tactics = {
        name: tuple(rng.dirichlet(30 * np.array(getattr(Tactics(), name))))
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
    from scipy.ndimage import gaussian_filter

    near_sums, near_visits = (gaussian_filter(each, (0, 1, 1, 0)) for each in (sums, visits))
    nearby = near_sums / (near_visits + 2)
    allowances: NDArray[np.float64] = (sums + _PRIOR_VISITS * nearby) / (visits + _PRIOR_VISITS)
    return allowances


if __name__ == "__main__":
    np.savez_compressed(ALLOWANCES_FILE, allowances=fit_allowances().round(2).astype(np.float16))
