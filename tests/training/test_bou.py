import numpy as np
import pandas as pd
import pytest

import arena
from arena import train
from arena.log.reader import open_log
from arena.training.bou.clusters import regions_around
from arena.training.bou.deals import UNSEEN, Evidence, read_evidence
from arena.training.bou.genetic import search_split
from arena.training.bou.opponents import fit_opponents
from arena.training.bou.rollouts import Decisions, Rollouts
from arena.training.bou.verdicts import MIXED, SUCCESSFUL, UNSUCCESSFUL, judge
from arena_agents import make
from arena_agents.bou import DEFAULT_PATH
from arena_agents.bou.regions import load_regions, save_regions
from arena_agents.bou.situation import COORDINATES, STRATEGIES
from arena_envs.engine.config import Rake
from arena_envs.errors import InputError

SMALL = {"type": "bou", "hands": 2000, "queries": 2000, "regions": [2, 8], "generations": 1}


def log_of(folder, agents, hands, seats=2):
    experiment = {"agents": agents, "hands": hands, "table": {"seats": seats}}
    arena.run(experiment, folder, workers=1)
    return open_log(folder)


def winrates(agent, opponents, hands=500, repeats=40):
    agents = {"subject": agent} | {name: name for name in opponents}
    matchups = [["subject", name] for name in opponents]
    experiment = {"agents": agents, "matchups": matchups, "hands": hands, "repeats": repeats}
    sessions = arena.run(experiment, workers=1, log=False).sessions
    rates = sessions[sessions["player"] == "subject"]["bb_per_100"].to_numpy()
    return rates.reshape(len(opponents), repeats)


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    log = log_of(tmp_path_factory.mktemp("log"), ["conservative", "always-call"], 30_000)
    return read_evidence([log], 10**6, np.random.default_rng(0)), log.players.index("conservative")


def test_an_opponent_with_open_cards_is_fitted_to_its_true_table(evidence):
    found, player = evidence
    opponents = fit_opponents(found)
    true = np.repeat([(0.7, 0.25, 0.05), (0.3, 0.4, 0.3), (0.05, 0.25, 0.7)], [3, 5, 2], axis=0)
    assert np.abs(opponents.probabilities[player, 1] - true).max() < 0.06  # first in, on the button
    assert opponents.raise_sizes[player] == pytest.approx(1, abs=0.02)


def test_an_opponent_with_hidden_cards_keeps_its_frequencies(evidence):
    found, player = evidence
    hidden = np.zeros_like(found.moves)
    hidden[:, :, UNSEEN] = found.moves.sum(axis=2)
    opponents = fit_opponents(Evidence(found.deals, hidden, found.raises))
    probabilities = opponents.probabilities[player, 1]
    made = hidden[player, 1, UNSEEN]
    assert probabilities.mean(axis=0) == pytest.approx(made / made.sum(), abs=0.01)
    assert (np.diff(probabilities[:, 0]) < 0).all() and (np.diff(probabilities[:, 2]) > 0).all()


def test_outcomes_match_the_closed_form_against_a_player_who_always_folds(tmp_path):
    log = log_of(tmp_path, ["always-fold"], 3000)
    found = read_evidence([log], 10**6, np.random.default_rng(0))
    opponents = fit_opponents(found)
    opponents.probabilities[:] = (1, 0, 0)
    regions = regions_around(np.zeros((1, COORDINATES), np.float32))
    decisions = Rollouts(found.deals, opponents, Rake(), 0).play(
        3000, regions, np.ones(1, bool), ""
    )
    # The small blind loses half a blind by folding and wins one otherwise. Strength is 0.3 to 0.5.
    outcomes = decisions.outcomes[decisions.points[:, 0] == 2]
    assert len(outcomes) > 500
    assert np.allclose(outcomes, [1 - 1.5 * folds for folds in (0.3, 0.7, 0.3)])


def test_a_verdict_needs_both_size_and_certainty():
    rng = np.random.default_rng(0)
    cells = np.repeat(range(4), [2000, 2000, 2000, 20])
    gaps, noise = np.array([[1, 0.01, 0.3, 5], [1, 0.01, 30, 0.1]])[:, cells]
    luck = rng.normal(size=(len(cells) // 2, 1, 3)) * [[1], [-1]]  # in pairs that cancel
    outcomes = luck.reshape(-1, 3) * noise[:, None]
    outcomes[:, 1] += gaps
    verdicts = judge(Decisions(None, outcomes, np.arange(len(cells))), cells, 4, tolerance=0.05)
    clear = [UNSUCCESSFUL, SUCCESSFUL, UNSUCCESSFUL]
    assert verdicts.labels.tolist() == [clear, [SUCCESSFUL] * 3, [MIXED] * 3, [MIXED] * 3]


def test_repeats_of_one_deal_add_no_certainty():
    rng, cells = np.random.default_rng(0), np.repeat(range(400), 50)
    outcomes, deals = rng.normal(size=(len(cells), 3)), np.arange(len(cells))
    repeated = Decisions(None, outcomes.repeat(10, axis=0), deals.repeat(10))
    labels = judge(repeated, cells.repeat(10), 400, tolerance=0).labels
    assert (labels == judge(Decisions(None, outcomes, deals), cells, 400, 0).labels).all()
    assert 0.02 < (labels == UNSUCCESSFUL).mean() < 0.08  # two one-sided tests at 2.5%


def test_the_genetic_search_finds_the_feature_that_matters():
    rng = np.random.default_rng(0)
    points, outcomes = rng.random((6000, COORDINATES), np.float32), rng.normal(size=(6000, 3))
    outcomes[:, 0] += np.where(points[:, 4] > 0.5, 1, -1)
    split = search_split(Decisions(points, outcomes, np.arange(6000)), 12, 5, rng)
    assert split.subset[4] == 1 and split.gain > 0.35


@pytest.mark.parametrize("seats", [2, 6])
def test_a_few_dozen_hands_are_enough_to_train_on(tmp_path, seats, capsys):
    log = log_of(tmp_path / "log", ["always-call", "aggressive"], 24, seats)
    file = {"train": SMALL | {"log": str(log.folder)}}
    (path,) = train(file, tmp_path / "first")
    assert "only 24 hands" in capsys.readouterr().err
    assert load_regions(path) == load_regions(train(file, tmp_path / "again")[0])
    regions = pd.read_csv(tmp_path / "first" / "regions.csv")
    assert set(regions["plays"]) <= set(STRATEGIES) and regions["decisions"].sum() > 1000


def test_it_learns_to_beat_the_opponent_of_its_log(tmp_path):
    file = {"train": SMALL | {"hands": 10_000, "regions": 16}, "opponents": ["always-raise"]}
    bou = winrates({"type": "bou", "path": str(train(file, tmp_path)[0])}, ["always-raise"])
    for name in STRATEGIES:
        assert (bou - winrates({"type": name}, ["always-raise"])).mean() > 50


def test_the_default_beats_every_fixed_choice_where_the_best_one_differs():
    opponents = ["always-call", "always-raise", "shark", "fish"]
    bou, *fixed = (winrates({"type": name}, opponents) for name in ("bou", *STRATEGIES))
    assert len(set(np.mean(fixed, axis=2).argmax(axis=0))) > 1
    for rates in fixed:
        leads = (bou - rates).mean(axis=0)
        assert leads.mean() > 2 * leads.std() / np.sqrt(len(leads))


@pytest.mark.parametrize(("field", "value"), [("strategies", 3), ("parts", 5), ("parts", 0)])
def test_a_map_that_points_out_of_bounds_is_refused(tmp_path, field, value):
    regions = load_regions(DEFAULT_PATH)
    regions[field][0] = value
    save_regions(tmp_path / "bad.npz", regions)
    with pytest.raises(InputError, match="damaged"):
        make("bou", path=tmp_path / "bad.npz")
