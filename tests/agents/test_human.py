import cloudpickle
import numpy as np
import pytest
import yaml

import arena
from arena.stats.styles import STYLES, style_of
from arena_agents import blueprint, make
from arena_agents._loading.saved import load_agent, save_agent
from arena_agents.human.population import DEFAULT_PATH, KINDS
from arena_agents.human.situation import (
    BETTING,
    SITUATION_FEATURES,
    describe_situation,
    read_betting,
)
from arena_agents.human.sizes import SIZE, read_size, spot_of, total_of
from arena_envs.agent.action import Action
from arena_envs.agent.view import View
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.cards.notation import parse_cards
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.errors import InputError
from arena_envs.jit.records import new_record
from tests.support import parts_of

CENTS = {"blinds": (25, 50), "stack": 5000}
PEOPLE = dict.fromkeys("abcde", "human")


def game_after(actions, hand=0, **table):
    game = TableConfig(**(CENTS | table)).new_game()
    start_hand(game, 0, 0, hand)
    for action in actions:
        play_action(game, action)
    return game


def view_of(game):
    return View(game, int(game["table"]["to_act"]))


def betting_of(game):
    betting = new_record(BETTING)
    read_betting(game["table"], betting)
    return betting


def table_of(agents, **more):
    table = CENTS | {"seats": len(agents)}
    return {"agents": agents, "matchups": [list(agents)], "table": table} | more


def shown(folder, agents, hands):
    arena.run(table_of(agents), folder, hands=hands, workers=1)
    return arena.players(folder).set_index("player")


@pytest.mark.parametrize("stack", [{"min": 1, "max": 500}, {"min": 1, "max": 10**15}])
def test_every_feature_is_set_and_stays_small_at_any_table(stack):
    wild, seen = make("random"), []
    for hand in range(200):
        game = game_after([], hand, seats=3 + hand % 8, stack=stack, ante=5, straddle=100)
        while not game["table"]["finished"]:
            seen.append(np.full(SITUATION_FEATURES + 1, np.nan, np.float32))
            describe_situation(game["table"], betting_of(game), seen[-1])
            play_action(game, wild.act(view_of(game)).code)
    features = np.array(seen)
    assert np.isnan(features[:, -1]).all()
    assert features[:, :-1].min() >= 0 and features[:, :-1].max() <= 4


@pytest.mark.parametrize(
    ("before", "total", "elsewhere", "there"),
    [
        ([], 110, [], 110),  # 2.2 big blinds
        ([125], 375, [150], 450),  # three times the raise
        ([125, 0], 82, [160, 0], 105),  # the button for 33%, rounded down
        ([125, 0], 50, [400, 0], 50),  # the least bet
        ([0, 0], 50, [400, 0], 400),  # half the pot, which happens to be the least
        ([135, 0], 150, [210, 0], 250),  # whole big blinds
    ],
)
def test_a_size_is_chosen_in_the_same_way_in_another_pot(before, total, elsewhere, there):
    game, size = game_after(before), new_record(SIZE)
    read_size(game["table"], spot_of(game["table"], betting_of(game)), total, size)
    assert total_of(game["table"], size) == total
    assert total_of(game_after(elsewhere)["table"], size) == there


def test_it_states_the_same_whatever_it_was_asked_before():
    views = [view_of(game_after(actions, hand)) for actions in ([], [150, 0]) for hand in (0, 2)]
    views.append(view_of(game_after([], stack=300)))
    asked = make("human")
    for view in views:
        stated = asked.probabilities(view, [view.hole])
        assert stated == make("human").probabilities(view, [view.hole])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("stack", [5000, 10**9])
def test_against_a_shove_it_calls_with_the_best_and_folds_the_worst(seed, stack):
    agent = make("human", seed=seed, kind="shark")
    view = view_of(game_after([stack], stack=stack))
    best, worst = agent.probabilities(view, [parse_cards("AhAd"), parse_cards("7h2d")])[
        Action.fold()
    ]
    assert best < 0.05 and worst > 0.95
    view = view_of(game_after([0] * 6 + [stack - 50], stack=stack))
    holdings = HOLDINGS[~np.isin(HOLDINGS, view.board).any(axis=1)]
    order = np.argsort(view.strengths(holdings))
    best, worst = agent.probabilities(view, holdings[order[[-1, 0]]])[Action.fold()]
    assert best < 0.05 and worst > 0.95


@pytest.mark.parametrize("targets", [(0.15, 0.12, 3.0), (0.5, 0.08, 0.8)])
def test_it_shows_its_targets_at_six_seats(tmp_path, targets):
    vpip, pfr, agr = targets
    tuned = {"type": "human", "vpip": vpip, "pfr": pfr, "agr": agr}
    others = {f"p{number}": "human" for number in range(15)}
    lineups = [["tuned", *five] for five in np.reshape(list(others), (-1, 5)).tolist()]
    experiment = {"agents": {"tuned": tuned} | others, "matchups": lineups, "table": {"seats": 6}}
    arena.run(experiment, tmp_path, hands=8000, workers=1)
    row = arena.players(tmp_path).set_index("player").loc["tuned"]
    assert (row.vpip, row.pfr) == pytest.approx((vpip, pfr), abs=0.02)
    assert row.agr == pytest.approx(agr, rel=0.2)


def test_each_kind_shows_as_that_kind(tmp_path):
    agents = {kind: {"type": "human", "kind": kind} for kind in KINDS}
    rows = shown(tmp_path, agents | {"a": "human", "b": "human"}, 20_000)
    assert [STYLES[style_of(rows.vpip[kind], rows.agr[kind], 1.0)] for kind in KINDS] == list(KINDS)


def test_it_plays_more_hands_at_a_short_table(tmp_path):
    vpips = [
        shown(
            tmp_path / str(seats),
            {f"p{i}": {"type": "human", "person": 0} for i in range(seats)},
            1500,
        ).vpip.mean()
        for seats in (2, 4, 10)
    ]
    assert vpips[0] > vpips[1] + 0.1 > vpips[2] + 0.15


def test_the_seed_of_make_draws_the_person_unless_one_is_named():
    def who(**keywords):
        return make("human", **keywords).memory["style_bias"].tobytes()

    assert len({who(seed=seed) for seed in range(10)}) > 7
    assert who(seed=3) == who(seed=4, person=3)


def test_in_a_run_the_name_draws_the_person_and_the_seed_does_not(tmp_path):
    def who(seed):
        arena.run(table_of(PEOPLE | {"human": "human"}), tmp_path / str(seed), hands=2, seed=seed)
        agents = yaml.safe_load((tmp_path / str(seed) / "experiment.yaml").read_text())["agents"]
        return [each["person"] for each in agents.values()]

    first = who(1)
    assert first == who(2) and len(set(first)) == 6 and first[-1] == 0


def test_workers_play_the_same_duplicate_deals(tmp_path):
    experiment = table_of(PEOPLE, duplicate=True, repeats=3, hands=300)
    for workers in (1, 2):
        arena.run(experiment, tmp_path / str(workers), workers=workers)
    assert parts_of(tmp_path / "1") == parts_of(tmp_path / "2") != []


def test_people_share_one_network_even_after_pickling():
    people = [blueprint("human", {"person": number}) for number in range(50)]
    copies = cloudpickle.loads(cloudpickle.dumps(people))
    assert len({id(each.params) for each in copies}) == 1
    assert people[0].memory.nbytes < 2000 and not people[0].remembers


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"kind": "whale"}, "kind: 'whale' is not known"),
        ({"vpip": 25}, "vpip: should be less than or equal to 0.9"),
        ({"vpip": 0.2, "pfr": 0.3}, "pfr: 0.3 is above vpip 0.2"),
        ({"person": -1}, "person: should be greater than or equal to 0"),
        ({"path": DEFAULT_PATH.parents[1] / "bou" / "bou.npz"}, "type bou, not human"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=message):
        make("human", **settings)


@pytest.mark.parametrize("name", ["weights", "style", "hands", "step"])
def test_a_damaged_file_is_refused(tmp_path, name):
    settings, arrays = load_agent(DEFAULT_PATH, "human")
    save_agent(tmp_path / "agent.npz", "human", settings, arrays | {name: arrays[name][1:]})
    with pytest.raises(InputError, match=r"path: .* is damaged"):
        make("human", path=tmp_path / "agent.npz")
