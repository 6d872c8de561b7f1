from pathlib import Path

import numpy as np
import pytest

import arena as api
from arena_agents import make
from arena_agents.cfr import DEFAULT_PATH
from arena_agents.cfr.buckets import BUCKETS, bucket_of, load_tables
from arena_envs import Action, InputError, hand_strength, nlhe_v0
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.isomorphism import RENAMINGS, board_classes
from arena_envs.engine.sizes import smaller_size_weight

FORMAT_1 = Path(__file__).with_name("data") / "cfr-format-1.npz"
TO_THE_RIVER = ["raise to 400", "call", "check", "check", "check", "check"]


@pytest.fixture(scope="module")
def stored():
    return make("cfr")


@pytest.fixture(scope="module")
def searcher():
    return make("cfr", search="river")


def view_after(*actions, board="Ks9h5d3c2h", hole=("AhAd", "QcQd"), stack=10_000):
    env = nlhe_v0.env(blinds=(50, 100), stack=stack)
    env.reset(seed=0, options={"actions": actions, "board": board, "hole": hole, "button": 0})
    return env.view()


def folds(agent, view):
    live = HOLDINGS[~np.isin(HOLDINGS, view.board).any(axis=1)]
    return agent.probabilities(view, live).get(Action.fold(), np.zeros(len(live)))


def test_there_are_as_many_classes_of_boards_as_the_literature_counts():
    flops = board_classes(3)
    assert (len(flops.boards), flops.sizes.sum(), set(flops.sizes)) == (1755, 22100, {4, 12, 24})


def test_a_bucket_does_not_depend_on_the_names_of_the_suits():
    load_tables()
    rng = np.random.default_rng(0)
    for _ in range(300):
        cards = rng.permutation(52)[:7].astype(np.int8)
        strength = hand_strength(cards[:2], cards[2:])
        for street in range(4):
            buckets = {
                bucket_of(street, each[0], each[1], each[2:], strength)
                for each in RENAMINGS[:, cards].copy()
            }
            assert len(buckets) == 1
            assert buckets.pop() < BUCKETS[street]


def test_the_shipped_file_is_small():
    assert DEFAULT_PATH.stat().st_size < 12_000_000


def test_a_bet_between_two_sizes_is_answered_by_their_pseudo_harmonic_mixture(stored):
    smaller, between, larger = (
        folds(stored, view_after("raise to 200", "call", f"bet {chips}"))
        for chips in (300, 400, 600)
    )
    weight = smaller_size_weight(0.75, 1.5, 1.0)
    assert weight == pytest.approx(7 / 12)
    assert between == pytest.approx(weight * smaller + (1 - weight) * larger, abs=1e-6)
    assert smaller.mean() < larger.mean()


@pytest.mark.parametrize("stack", [500, 2000, 10_000, 100_000])
def test_it_calls_a_shove_with_aces_and_not_with_seven_two(stored, stack):
    for hole, action in (("AhAd", Action.call()), ("7h2d", Action.fold())):
        view = view_after("all-in", hole=("KcKd", hole), board="", stack=stack)
        assert stored.probabilities(view, [view.hole])[action] > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("stack", [16, 60, 200, 1000])
@pytest.mark.parametrize("size", [0.01, 3, 1000])
def test_it_beats_a_blind_raiser_at_any_stack(size, stack):
    agents = {"cfr": "cfr", "blind": {"type": "always-raise", "raise_size": size}}
    run = api.run({"agents": agents, "table": {"stack": stack}, "hands": 30_000, "duplicate": True})
    assert run.results["low"][0] > 0


def test_it_is_refused_at_a_larger_table():
    with pytest.raises(InputError, match="cfr plays heads-up only"):
        api.run({"agents": ["cfr", "shark"], "table": {"seats": 3}, "hands": 30})


def test_search_never_folds_the_nuts_and_tells_every_size_apart(searcher):
    mean_folds = []
    for chips in (170, 530, 1900):
        view = view_after(*TO_THE_RIVER, f"bet {chips}", hole=("6h4h", "QcQd"))
        assert searcher.probabilities(view, [view.hole]).get(Action.fold(), 0) < 0.01
        mean_folds.append(folds(searcher, view).mean())
    assert mean_folds == sorted(set(mean_folds))


def test_search_does_not_depend_on_what_it_was_asked_before(searcher):
    lines = [[], ["check"], ["check", "bet 333"], ["bet 333", "raise to 777", "raise to 1999"]]
    views = [view_after(*TO_THE_RIVER, *line) for line in lines]
    forwards = [searcher.probabilities(view, [view.hole]) for view in views]
    backwards = [searcher.probabilities(view, [view.hole]) for view in reversed(views)]
    assert forwards == backwards[::-1]


def test_search_plays_legally_against_odd_bets_at_odd_stacks():
    agents = {
        "cfr": {"type": "cfr", "search": "river"},
        "odd": {"type": "random", "raise_size": 0.21},
    }
    table = {"stack": {"min": 3, "max": 900}, "ante": 1}
    run = api.run({"agents": agents, "table": table, "hands": 400})
    assert run.hands == 400  # one session, as it has no memory


def test_a_turn_search_goes_on_to_the_river_through_bets_of_its_own_and_others():
    agent = make("cfr", search="turn")
    to_the_turn = ["raise to 400", "call", "bet 800", "call", "bet 1111"]
    for line in ([], ["call", "bet 2400"]):
        view = view_after(*to_the_turn, *line, hole=("KhKd", "QcQd"), stack=6000)
        assert agent.probabilities(view, [view.hole]).get(Action.fold(), 0) < 0.01
        assert 0.1 < folds(agent, view).mean() < 0.95


@pytest.mark.parametrize(
    "damage",
    [
        lambda arrays: arrays.pop("seat_0"),
        lambda arrays: arrays.update(probabilities_0=arrays["probabilities_0"][:-1]),
        lambda arrays: arrays["children_0"].__setitem__(0, 7),
        lambda arrays: arrays["street_0"].__setitem__(0, 4),
    ],
)
def test_a_damaged_strategy_is_refused(tmp_path, damage):
    with np.load(FORMAT_1) as saved:
        arrays = dict(saved)
    damage(arrays)
    np.savez(tmp_path / "agent.npz", **arrays)
    with pytest.raises(InputError, match="is damaged"):
        make("cfr", path=tmp_path / "agent.npz")
