import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

import arena as api
from arena.log.reader import open_log
from tests.support import parts_of

MIXTURES = ["aggressive", "optimistic", "conservative"]


def hands_in(folder):
    return pd.read_parquet(folder / "hands")


def test_the_command_reports_what_the_log_holds(arena, tmp_path):
    file, out = tmp_path / "basics.yaml", tmp_path / "out"
    file.write_text("agents: [aggressive, optimistic, conservative]\nrepeats: 2")
    report = arena("run", file, "--out", out, "--hands", 500, "--json").json
    seats = hands_in(out).explode(["seat_player", "seat_net"])
    assert report["hands"] == len(seats) / 2 == 3000
    for number, result in enumerate(report["results"]):
        own = seats[
            (seats["session"] % 3 == number // 2) & (seats["seat_player"] == result["player"])
        ]
        won = own["seat_net"].astype(float) / 2 * 100
        assert result["bb_per_100"] == pytest.approx(won.mean())
        assert np.diff(result["ci95"]) / 2 == pytest.approx(1.9623 * won.sem(), rel=1e-4)
    assert (out / "bankroll.png").stat().st_size > 0
    assert api.__version__ in (out / "experiment.yaml").read_text()


def test_folding_every_hand_loses_the_blinds():
    results = api.run({"agents": ["always-raise", "always-fold"], "hands": 1000}).results
    assert results["bb_per_100"].tolist() == [75, -75]


@pytest.mark.parametrize("agents", [MIXTURES, ["q-learning", "aggressive", "random"]])
def test_any_number_of_workers_gives_the_same_log(tmp_path, agents):
    experiment = {"agents": agents, "hands": 20_000, "repeats": 2, "table": {"seats": 3}}
    runs = [api.run(experiment, tmp_path / str(count), workers=count) for count in (1, 3)]
    assert len(parts_of(tmp_path / "1")) > 1
    assert parts_of(tmp_path / "1") == parts_of(tmp_path / "3")
    pd.testing.assert_frame_equal(runs[0].results, runs[1].results, check_exact=True)


def test_the_cards_depend_on_the_seed_and_not_on_the_agents(tmp_path):
    def cards(name, agents, seed):
        api.run({"agents": agents, "hands": 50}, tmp_path / name, seed=seed)
        return np.stack(hands_in(tmp_path / name)["seat_card1"]).tolist()

    assert cards("a", ["random"], 1) == cards("b", MIXTURES[:2], 1) != cards("c", ["random"], 2)


def test_the_resolved_file_plays_the_same_hands(tmp_path):
    agents = {
        "owl": {"type": "conservative", "raise_size": {"sweep": [0.5, 1]}},
        "fox": "deceptive",
    }
    first = api.run({"agents": agents, "matchups": [["owl", "fox"]], "hands": 99}, tmp_path / "a")
    api.run(tmp_path / "a" / "experiment.yaml", tmp_path / "b")
    assert first.results["player"].tolist() == [
        "owl(raise_size=0.5)",
        "fox",
        "owl(raise_size=1)",
        "fox",
    ]
    assert parts_of(tmp_path / "a") == parts_of(tmp_path / "b")


def test_all_profiles_seats_every_mix_in_shuffled_order(tmp_path):
    experiment = {"agents": MIXTURES, "table": {"seats": 6}, "matchups": "all-profiles"}
    results = api.run(experiment, tmp_path, hands=120).results
    assert results["matchup"].nunique() == 28
    assert results["player"][:2].tolist() == ["aggressive#1", "aggressive#2"]
    one_session = hands_in(tmp_path).query("session == 12")
    assert one_session["seat_player"].map(tuple).nunique() > 60


def test_a_session_with_memory_is_one_sample(tmp_path):
    experiment = {"agents": ["q-learning", "aggressive"], "hands": 200}
    many, one = api.run(experiment, tmp_path), api.run(experiment | {"repeats": 1})
    sessions = many.sessions.query("player == 'q-learning'")["bb_per_100"]
    assert len(sessions) == 30
    assert many.results["se"][0] == pytest.approx(sessions.sem())
    assert next(open_log(tmp_path).batches(["sample"]))["sample"][-1] == 29
    assert one.results["low"].isna().all()
    assert "single session" in one.notes[0]


def test_duplicate_plays_each_deal_in_every_rotation(tmp_path):
    experiment = {"agents": MIXTURES, "table": {"seats": 3}, "hands": 200, "duplicate": True}
    results, hands = api.run(experiment, tmp_path).results, hands_in(tmp_path)
    for _, deal in hands.groupby("hand_number"):
        assert deal["seat_card1"].map(tuple).nunique() == 1
        assert {players[0] for players in deal["seat_player"]} == set(MIXTURES)
    seats = hands.explode(["seat_player", "seat_net"]).query("seat_player == 'aggressive'")
    deals = seats.groupby("hand_number")["seat_net"].mean().astype(float) * 50
    assert (results["hands"][0], results["se"][0]) == (600, pytest.approx(deals.sem()))


def test_in_duplicate_each_rotation_has_its_own_memory():
    """Two copies of a learner then mirror each other exactly."""
    experiment = {"agents": ["q-learning"], "hands": 300, "repeats": 2, "duplicate": True}
    assert api.run(experiment).sessions["bb_per_100"].tolist() == [0, 0, 0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["aggressive", "q-learning"])
def test_intervals_cover_the_truth_of_a_mirror_match(agent):
    """With seats and cards alike, an agent wins nothing from itself."""
    hands, repeats = (1000, 1) if agent == "aggressive" else (100, 10)
    experiment = {"agents": [agent], "matchups": [[agent] * 2] * 400, "repeats": repeats}
    results = api.run(experiment, hands=hands).results[::2]
    assert 0.92 <= ((results["low"] < 0) & (results["high"] > 0)).mean() <= 0.98


@pytest.mark.slow
def test_the_cross_table_rarely_parts_equal_agents_and_always_unequal_ones():
    agents = dict.fromkeys("abcde", "aggressive")
    runs = [api.run({"agents": agents, "hands": 500}, seed=seed, workers=1) for seed in range(100)]
    assert sum(run.cross_table["real"].any() for run in runs) <= 10
    run = api.run({"agents": agents | {"nit": "always-fold"}, "hands": 2000})
    assert run.ranking["agent"].tolist()[-1] == "nit"
    assert run.cross_table.query("opponent == 'nit'")["real"].all()


def test_until_stops_at_the_width_or_at_the_cap():
    experiment = {"agents": MIXTURES, "hands": 1000}
    runs = [api.run(experiment, until=40, workers=workers).results for workers in (1, 2)]
    assert (runs[0]["high"] - runs[0]["bb_per_100"]).between(30, 40).all()
    pd.testing.assert_frame_equal(*runs)
    capped = api.run(experiment, until=1, max_hands=5000)
    assert capped.hands == 15_000
    assert "cap" in capped.notes[0]
    with pytest.raises(api.InputError, match="less than one session of 1,000"):
        api.run(experiment, until=1, max_hands=999)


def test_until_keeps_to_the_limit_on_sessions(monkeypatch):
    monkeypatch.setattr("arena.tournament.tournament.MAX_SESSIONS", 30)
    run = api.run({"agents": MIXTURES, "hands": 10}, until=1)
    assert (run.hands, "cap of 100 hands" in run.notes[-1]) == (300, True)


def test_copies_in_duplicate_tie_exactly():
    agents = dict.fromkeys(["<a>", "b"], "aggressive")
    run = api.run({"agents": agents, "duplicate": True, "variance_reduction": "aivat"}, hands=50)
    assert run.results[["bb_per_100", "low", "high"]].to_numpy().tolist() == [[0, 0, 0]] * 2
    assert run.results["worth_hands"].isna().all()
    assert "&lt;a&gt;" in run._repr_html_()


def test_until_first_looks_at_a_learner_after_30_sessions():
    run = api.run({"agents": ["q-learning", "random"], "hands": 50, "repeats": 2}, until=1e6)
    assert run.hands == 30 * 50


def test_stacks_can_carry_over(tmp_path):
    table = {"carry_over": True, "stack": 1000}
    api.run({"agents": ["always-call"], "table": table, "hands": 20, "repeats": 1}, tmp_path)
    seats = hands_in(tmp_path).explode(["seat_player", "seat_stack", "seat_net"])
    own = seats.query("seat_player == 'always-call#1'")
    assert own["seat_stack"].tolist()[1:] == (own["seat_stack"] + own["seat_net"]).tolist()[:-1]


def test_a_folder_is_never_overwritten(arena, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "duel.yaml").write_text(yaml.dump({"agents": ["random"], "hands": 10}))
    outs = [arena("run", "duel.yaml", "--json").json["out"] for _ in range(2)]
    assert outs == ["runs/duel", "runs/duel-2"]
    refused = arena("run", "duel.yaml", "--out", "runs/duel")
    assert (refused.status, "never overwritten" in refused.err) == (2, True)
    assert arena("run", "duel.yaml", "--no-log", "--json").json["out"] is None


def test_bankroll_curves_reach_tensorboard(tmp_path):
    from studies.curves import read_curves

    run = api.run(
        {"agents": ["always-raise", "always-fold"]}, tmp_path, hands=200, tensorboard=True
    )
    curve = read_curves(tmp_path / "tensorboard").query("tag.str.endswith('/always-raise')")
    assert curve["value"].tolist() == (0.75 * curve["step"]).tolist()
    assert run.curves["bankroll"].max() == 150


def test_a_short_run_loads_no_library_that_it_does_not_need(tmp_path):
    script = (
        "import arena, sys\n"
        "arena.run({'agents': ['aggressive', 'optimistic'], 'hands': 100}, 'out')\n"
        "print(*sys.modules)"
    )
    api.run({"agents": ["aggressive", "optimistic"], "hands": 1})  # compiling loads more
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, text=True
    ).split()
    assert {"numba", "pyarrow"} <= set(loaded)
    assert not {"matplotlib", "pandas", "scipy.optimize", "scipy.sparse"} & set(loaded)
