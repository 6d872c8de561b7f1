"""Decisions a second, with observations built, under the same random play on every side.

The play is an even choice of fold, call or pot-sized raise. A fold with nothing to call becomes
a check, and where the pot raise is not offered the all-in is taken, or else the call.
"""

import itertools
import os
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np

from arena_envs import nlhe_v0
from benchmarks.harness import Row, open_spiel_game, rate

TABLES, MANY_TABLES = 1024, 8192
# For each draw, the actions to try in turn.
OURS = ((0, 1), (1,), (2, 3, 1))
PETTINGZOO = ((0,), (1,), (3, 4, 1))


class Play:
    """One side's work, which also counts its hands."""

    def __init__(self) -> None:
        self.draws = itertools.cycle(np.random.default_rng(0).integers(3, size=100_003).tolist())
        self.decisions = self.hands = 0

    def count(self, decisions: int, hands: int) -> int:
        self.decisions, self.hands = self.decisions + decisions, self.hands + hands
        return decisions

    def __str__(self) -> str:
        return f"{self.decisions / self.hands:.2f}"


def aec(env: Any, play: Play, hands: int, choose: Callable[[int, Any], int]) -> Callable[[], int]:
    def work() -> int:
        decisions = 0
        for _ in range(hands):
            env.reset()
            for _ in env.agent_iter():
                observation, _, ended, _, _ = env.last()
                env.step(None if ended else choose(next(play.draws), observation["action_mask"]))
                decisions += not ended
        return play.count(decisions, hands)

    env.reset(seed=0)
    return work


def first_legal(actions: tuple[int, ...], mask: Any) -> int:
    for action in actions:
        if mask[action]:
            break
    return action


def pettingzoo(seats: int, play: Play) -> Callable[[], int]:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from pettingzoo.classic.rlcard_envs.texas_holdem_no_limit import raw_env

    env = raw_env(num_players=seats)
    game = env.env.game

    def choose(draw: int, mask: Any) -> int:
        # Its mask allows a fold with nothing to call.
        if draw == 0 and game.round.raised[game.game_pointer] == max(game.round.raised):
            return 1
        return first_legal(PETTINGZOO[draw], mask)

    return aec(env, play, 100, choose)


def vector(seats: int, play: Play, tables: int = TABLES, workers: int = 1) -> Callable[[], int]:
    options = {"opponents": "self-play", "seats": seats, "pot_fractions": [1], "workers": workers}
    envs = gymnasium.make_vec("arena.gym:Holdem-v0", tables, **options)
    bits = np.array([1, 2, 4, 8], np.int8)
    masks = [[number & bit for bit in bits] for number in range(16)]
    choice = np.array([[first_legal(actions, mask) for mask in masks] for actions in OURS])
    draws = np.random.default_rng(0).integers(3, size=(200 * TABLES // tables, tables))
    info = envs.reset(seed=0)[1]

    def work() -> int:
        nonlocal info
        hands = 0
        for row in draws:
            _, _, ended, _, info = envs.step(choice[row, info["action_mask"] @ bits])
            hands += int(np.count_nonzero(ended))
        return play.count(draws.size, hands)

    return work


def open_spiel(seats: int, play: Play) -> Callable[[], int]:
    game = open_spiel_game(seats)
    decks = np.random.default_rng(0).random((1000, 52)).argsort(axis=1).tolist()

    def work() -> int:
        decisions = 0
        for deck in decks:
            state, cards = game.new_initial_state(), iter(deck)
            while not state.is_terminal():
                if state.is_chance_node():
                    state.apply_action(next(cards))
                    continue
                state.observation_tensor()
                legal = state.legal_actions()
                for action in OURS[next(play.draws)]:
                    if action in legal:
                        break
                state.apply_action(action)
                decisions += 1
            state.returns()
        return play.count(decisions, len(decks))

    return work


def our_aec(seats: int, play: Play) -> Callable[[], int]:
    env = nlhe_v0.env(seats=seats, pot_fractions=[1])
    return aec(env, play, 1000, lambda draw, mask: first_legal(OURS[draw], mask))


def measure() -> Iterator[Row]:
    contests = (
        ("AEC environment", our_aec, "PettingZoo", pettingzoo, "rlcard", 10),
        (f"Vector environment, {TABLES} tables", vector, "OpenSpiel", open_spiel, "pyspiel", 16),
    )
    for (name, ours, peer, theirs, module, target), seats in itertools.product(contests, (2, 6)):
        work, our_play, their_play = f"{name}, {seats} seats", Play(), Play()
        speed = rate(ours(seats, our_play))
        if find_spec(module) is None:
            yield Row(work, speed, "decisions/s", note=f"{our_play} decisions a hand")
            continue
        their_speed = rate(theirs(seats, their_play))
        note = f"decisions a hand: {our_play} and {their_play}"
        yield Row(work, speed, "decisions/s", peer, their_speed, target, note)
    one, two = (rate(vector(6, Play(), MANY_TABLES, workers)) for workers in (1, 2))
    yield Row(f"Two workers, {MANY_TABLES} tables, 6 seats", two, "decisions/s", "one worker", one)
