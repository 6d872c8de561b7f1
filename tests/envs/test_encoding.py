import re
from pathlib import Path

import numpy as np
import pytest

from arena_envs import Action, nlhe_v0
from arena_envs.agent.encoding import Encoding

DECISIONS = ("fold", "check", "call", "bet", "raise")


def described(view, slots):
    """The observation as docs/environments.md describes it, from a Python agent's view."""
    unit, seats = 100 * view.big_blind, view.seats
    clockwise = [(view.seat + step) % seats for step in range(seats)]
    mine, raises = view.to_act == view.seat, view.to_act == view.seat and view.can_raise

    def hot(size, indices):
        return np.isin(range(size), indices)

    def by_seat(values):
        return [values[seat] for seat in clockwise] + [0] * (10 - seats)

    streets, pot, committed = [[], [], [], []], 0, [0] * seats
    for seat, street, kind, amount in view.history:
        pot += amount
        committed[seat] += amount
        if kind in DECISIONS:
            who = (clockwise.index(seat) + 1) / 10
            streets[street].append(
                [who, kind in DECISIONS[1:3], kind in DECISIONS[3:], amount / pot]
            )
    return {
        "hole": hot(52, view.hole),
        "board": hot(52, view.board),
        "turn_and_river": [*((card + 1) / 52 for card in view.board[3:]), 0, 0][:2],
        "street": hot(4, view.street),
        "position": hot(10, (view.seat - view.button) % seats),
        "pot": view.pot / unit,
        "to_call": mine * view.to_call / unit,
        "pot_odds": mine * view.to_call / (view.pot + view.to_call),
        "min_raise_to": raises * view.min_raise_to / unit,
        "max_raise_to": raises * view.max_raise_to / unit,
        "seated": by_seat([1] * seats),
        "in_hand": by_seat(view.in_hand),
        "stacks": np.divide(by_seat(view.stacks), unit),
        "bets": np.divide(by_seat(view.bets), unit),
        "committed": np.divide(by_seat(committed), unit),
        "history": np.ravel([(moves[-slots:] + [[0] * 4] * slots)[:slots] for moves in streets]),
        "hand_strength": view.strength,
    }


def decisions(env, hands):
    """Stops at each decision of random play, which calls often enough to reach the river."""
    rng = np.random.default_rng(0)
    for hand in range(hands):
        env.reset(seed=None if hand else 0)
        while not env.terminations["player_0"]:
            yield
            legal = np.flatnonzero(env.last()[0]["action_mask"])
            env.step(1 if rng.random() < 0.6 else rng.choice(legal))


@pytest.mark.parametrize(("seats", "slots"), [(2, 10), (5, 3), (10, 1)])
def test_every_index_is_as_documented(seats, slots):
    env = nlhe_v0.env(
        seats=seats, ante=1, stack={"min": 2, "max": 400}, history=slots, hand_strength=True
    )
    streets = set()
    for _ in decisions(env, 80 // seats):
        streets.add(env.view().street)
        for name in (env.agent_selection, "player_1"):
            expected = described(env.view(name), slots)
            assert list(expected) == list(env.layout)
            got = env.observe(name)["observation"]
            np.testing.assert_allclose(got, np.hstack(list(expected.values())), rtol=1e-6)
    assert streets == {0, 1, 2, 3}


def test_the_manual_gives_the_real_indices():
    manual = (Path(__file__).parents[2] / "docs" / "environments.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+)(?:–(\d+))? \| `(\w+)` \|", manual, re.MULTILINE)
    listed = {name: slice(int(first), int(last or first) + 1) for first, last, name in rows}
    assert listed == Encoding(hand_strength=True).layout


@pytest.mark.parametrize("seats", [2, 6])
def test_no_hidden_card_leaks(seats):
    """Two hands that differ in every card that one player cannot see look the same to them."""
    rng = np.random.default_rng(1)
    first, second = (nlhe_v0.env(seats=seats, hand_strength=True, render_mode="ansi") for _ in "ab")
    for _ in decisions(first, 25):
        view = first.view()
        known = [*view.hole, *view.board]
        deck = rng.permutation(np.setdiff1d(range(52), known)).tolist()
        hole = {seat: [deck.pop(), deck.pop()] for seat in range(seats)} | {view.seat: view.hole}
        actions, bets = [], {}
        for seat, street, kind, amount in view.history:
            bets[seat, street] = bets.get((seat, street), 0) + amount
            if kind in DECISIONS:
                actions.append(
                    Action.raise_to(bets[seat, street]) if kind in DECISIONS[3:] else kind
                )
        spot = {"hole": hole, "board": [*view.board, *deck][:5], "button": view.button}
        second.reset(seed=99, options=spot | {"actions": actions})
        assert second.agent_selection == first.agent_selection
        for key, seen in first.last()[0].items():
            assert seen.tobytes() == second.last()[0][key].tobytes()
        assert first.render().partition(",")[2] == second.render().partition(",")[2]


def test_the_menu_holds_each_legal_size_once():
    env = nlhe_v0.env(seats=3, stack={"min": 1, "max": 60}, pot_fractions=[0.1, 0.25, 1, 3])
    for _ in decisions(env, 30):
        view, made = env.view(), []
        mask = env.last()[0]["action_mask"]
        for action in np.flatnonzero(mask[2:]) + 2:
            twin = env.clone()
            twin.step(action)
            made.append(view.bets[view.seat] + twin.view().history[len(view.history)].amount)
        sizes = [int(part * (view.pot + view.to_call) + 0.5) for part in (0.1, 0.25, 1, 3, 999)]
        totals = np.clip(max(view.bets) + np.array(sizes), view.min_raise_to, view.max_raise_to)
        assert made == (sorted(set(totals)) if view.can_raise else [])
        assert mask[:2].tolist() == [view.to_call > 0, 1]
