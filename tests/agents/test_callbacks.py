"""What a Python agent is handed from inside the compiled loop."""

import copy
import gc
import pickle
import sys

import cloudpickle
import numpy as np
import pytest

import arena as api
from arena_envs import Action, HandResult, View, hand_strength
from arena_envs.agent.dice import Dice
from arena_envs.agent.generator import Generator, fractions_from
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.agent.session import Driver, Player
from arena_envs.agent.view import packed
from arena_envs.engine.config import TableConfig
from arena_envs.jit.streams import hand_key, subkey

TABLE = {"seats": 3, "stack": 5000, "rake": {"rate": 0.05, "cap": 7}}
KEPT = []


class Hoarder:
    def __init__(self, rng):
        self.rng = rng

    def act(self, view):
        KEPT.append((view, roll := self.rng.integers(4)))
        if view.can_raise and roll == 0:
            return Action.raise_to(min(view.min_raise_to + view.pot, view.max_raise_to))
        return Action.fold() if roll == 1 else Action.call()

    def hand_ended(self, result):
        KEPT.append((result, self.rng.random()))


@pytest.fixture
def kept():
    KEPT.clear()
    api.run({"agents": {"bot": Hoarder}, "table": TABLE, "matchups": [["bot"] * 3], "repeats": 1},
            hands=60, workers=1)  # fmt: skip
    seen = KEPT.copy()
    KEPT.clear()
    return seen


def test_kept_views_and_dice_are_those_of_an_engine_that_pauses(kept):
    game = TableConfig.checked(TABLE).new_game()
    with Driver([Player("bot", PythonBlueprint(Hoarder, {}, takes_rng=True))] * 3) as driver:
        game["agents"][:3] = driver.seated
        for hand in range(60):
            list(driver.play_hand(game, 0, 0, hand))
            driver.finish_hand(game)
    for (seen, roll), (expected, expected_roll) in zip(kept, KEPT, strict=True):
        assert (packed(seen), roll) == (packed(expected), expected_roll)
        assert repr(seen.to_dict()) == repr(expected.to_dict())


def test_a_view_holds_only_numbers_and_its_own_bytes_and_we_let_go_of_it(kept):
    views = [seen for seen, _ in kept]
    kept.clear()
    assert {type(each) for each in gc.get_referents(*views)} == {int, bool, bytes, type}
    assert {sys.getrefcount(views[i]) for i in range(len(views))} == {2}


def test_views_and_results_can_be_copied(kept):
    for kind in (View, HandResult):
        seen = next(seen for seen, _ in kept if type(seen) is kind)
        seen.note = "mine"
        for twin in (copy.deepcopy(seen), pickle.loads(pickle.dumps(seen))):
            assert (type(twin), twin.to_dict(), twin.note) == (kind, seen.to_dict(), "mine")


@pytest.mark.parametrize(
    ("kind", "own"),
    [(View, "bets to_act to_call can_raise min_raise_to max_raise_to"), (HandResult, "nets rake")],
)
def test_what_an_agent_sets_is_kept_in_copies(kept, kind, own):
    shared = "seat seats button big_blind hand_number street pot stacks player_ids history strength"
    original = next(seen for seen, _ in kept if type(seen) is kind)
    for name in f"{shared} {own}".split():
        seen = copy.copy(original)
        setattr(seen, name, [0.5])
        for twin in (seen, copy.copy(seen), pickle.loads(pickle.dumps(seen))):
            assert getattr(twin, name) == [0.5] != getattr(original, name)


def test_a_copy_with_other_hole_cards_has_their_strength(kept):
    view = next(seen for seen, _ in kept if type(seen) is View and seen.street)
    other = [card for card in np.arange(52, dtype=np.int8) if card not in view.board + view.hole]
    twin = copy.copy(view)
    twin.hole = other[:2]
    assert twin.hole == tuple(other[:2]) != view.hole
    assert twin.strength == hand_strength(other[:2], view.board) != view.strength


class ListensForAWhile:
    def act(self, view):
        if view.hand_number == 5:
            self.hand_ended = lambda result: KEPT.append(result.hand_number)
        if view.hand_number == 8:
            vars(self).pop("hand_ended", None)
        return Action.call()


def test_an_agent_may_take_up_hand_ended_and_drop_it():
    KEPT.clear()
    agents = {"bot": ListensForAWhile, "rival": "always-call"}
    api.run({"agents": agents, "repeats": 1}, hands=12, workers=1)
    assert KEPT == [5, 6, 7]


def test_the_dice_are_keyed_as_numpy_would_be_told_to():
    dice = Dice(5, 6, 0)
    for hand in range(20):
        dice = pickle.loads(pickle.dumps(dice)) if hand == 10 else dice
        dice.rng.integers(3)  # which leaves half a number over
        dice.turn_to(hand, 1)
        key, state = subkey(hand_key(5, 6, hand), 1) % 2**64, dice.rng.bit_generator.state
        assert state["state"] == {"state": key << 64 | key, "inc": key << 1 | 1}
        assert not state["has_uint32"]


def test_the_generators_short_cut_gives_numpys_numbers():
    ours, numpys = Generator(np.random.PCG64(0)), np.random.default_rng(0)
    for arguments in [(3,), (1,), (2, 9), (256,), (257,), (-1, 2), (0, 3, 2), (np.int8(5),)] * 200:
        assert repr(ours.integers(*arguments)) == repr(numpys.integers(*arguments))
        assert (ours.random(), ours.choice(7)) == (numpys.random(), numpys.choice(7))
    for rng in (ours, numpys):  # a draw of 0 is one that has to be made again
        rng.bit_generator.state |= {"has_uint32": 1, "uinteger": 0}
    assert ours.integers(255) == numpys.integers(255)
    assert ours.bit_generator.state == numpys.bit_generator.state


@pytest.mark.parametrize("kind", [Generator, np.random.Generator])
def test_many_generators_rolled_at_once_give_numpys_numbers(kind):
    ours = [Generator(np.random.PCG64(0)), kind(np.random.PCG64(1))]
    numpys = [np.random.default_rng(seed) for seed in range(2)]
    assert fractions_from(ours * 3).tolist() == [rng.random() for rng in numpys * 3]


class Raiser:
    remembers = False

    def __init__(self, number):
        self.number = np.dtype(number).type

    def act(self, view):
        return Action(self.number(view.min_raise_to)) if view.can_raise else Action.call()


def test_a_raise_made_from_a_whole_float_is_played():
    def won(number):
        agents = {"bot": {"type": Raiser, "number": number}, "rival": "aggressive"}
        run = api.run({"agents": agents}, hands=50, workers=1)
        return run.rows["results"][0]["bb_per_100"]

    assert won("float64") == won("float32") == won("int64") != 0


@pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda held: pickle.loads(cloudpickle.dumps(held))]
)
def test_an_agent_that_holds_methods_of_its_dice_can_be_copied(copied):
    rng = Dice(5, 6, 0).rng
    random, integers = copied([rng.random, rng.integers])
    assert [random(), integers(6), random()] == [rng.random(), rng.integers(6), rng.random()]
