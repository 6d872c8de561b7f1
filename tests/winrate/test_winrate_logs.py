"""`winrate` and its command, on whole logs."""

import numpy as np
import pytest

from arena import Filters, run
from arena.log.hand import LoggedEntry
from arena.log.reader import open_log
from arena.plots.figures import render
from arena.plots.winrate import winrate_figures
from arena.stats.styles import STYLES
from arena.winrate.analysis import estimate_winrate
from arena.winrate.estimates import NEED_CARDS
from arena.winrate.opponents import HANDS_FOR_A_READ, STRANGER
from arena.winrate.results import results_of
from arena_envs.engine.codes import DEAD_BLIND, PREFLOP

ACES_V_KINGS = 0.82637  # AhAs against KhKs


def test_the_json_has_every_estimator_and_agrees_with_players(arena, played):
    found = arena("winrate", played, "--player", "aggressive", "--json").json["estimators"]
    assert list(found) == ["raw", "equity", "ols_raw", "ols_equity", *NEED_CARDS]
    (player,) = arena("players", played, "--player", "aggressive", "--json").json
    assert found["raw"]["bb_per_100"] == pytest.approx(player["bb_per_100"])
    assert found["raw"]["ci95"] == pytest.approx(player["ci95"])
    assert found["card_luck"]["se"] < found["equity"]["se"] < found["raw"]["se"]


@pytest.mark.slow
def test_equity_moves_chips_between_players_and_makes_none(played):
    log = open_log(played)
    rows = [np.concatenate(list(results_of(log, player, False))) for player in range(3)]
    assert (rows[0]["equity"] != rows[0]["raw"]).sum() > 100
    assert sum(each["equity"] - each["raw"] for each in rows) == pytest.approx(0, abs=1e-9)
    strangers = rows[0]["opponents"][:, STRANGER]
    assert strangers.tolist() == [1] * HANDS_FOR_A_READ + [0] * (12_000 - HANDS_FOR_A_READ)


def test_an_all_in_bears_rake_and_fees_and_shares_promotions_and_dead_money(shove, log_of):
    hand = shove("AhAs", "KhKs", 204, rake=5, fees=1, promotion=10)
    hand.seats[1].stack += 1
    hand.history.insert(0, LoggedEntry(1, PREFLOP, DEAD_BLIND, 1))
    equity = estimate_winrate(log_of([hand])).estimators.bb_per_100["equity"]
    assert equity == pytest.approx(100 * (ACES_V_KINGS * 405 - 201) / 2, abs=0.5)


def test_a_player_among_copies_in_duplicate_breaks_even_exactly(tmp_path):
    table = {"seats": 3, "blinds": [1, 3]}  # thirds of a big blind leave rounding errors
    file = {"agents": ["shark"], "matchups": [["shark"] * 3], "table": table, "duplicate": True}
    run(file, tmp_path, hands=400, workers=1)
    report = estimate_winrate(tmp_path, "shark#1")
    assert report.headline == "equity"
    assert report.estimators.loc["raw", ["bb_per_100", "se"]].tolist() == [0, 0]
    assert "do not lean" in report.findings[2]
    assert "No clear effect was found for: opponents, time." in report.findings  # no stack depth


def test_a_cash_out_stands(shove, log_of):
    hand = shove("AhAs", "KhKs", 127)
    hand.seats[1].cash_out = 327
    assert estimate_winrate(log_of([hand])).estimators.bb_per_100["equity"] == 6350


def test_equity_is_distrusted_when_losers_muck(shove, log_of):
    hands = [shove("8h8s", "", 200) if i % 2 else shove("8h8s", "KhKs", -200) for i in range(1200)]
    report = estimate_winrate(log_of(hands))
    assert report.hidden_all_ins == 600
    assert "not shown" in report.estimators.doubt["equity"]
    assert report.headline != "equity"


def test_cards_known_only_at_showdown_are_not_used(shove, log_of):
    report = estimate_winrate(log_of([shove("AhAs" * (i % 2), "KhKs", 200) for i in range(20)]))
    assert list(report.estimators.index) == ["raw", "equity", "ols_raw", "ols_equity"]
    assert "10 of 20 hands" in report.left_out["hios_start_raw"]
    assert report.starting_hands is None


def test_centrewire_windows_and_filters(shove, log_of):
    nets = np.random.default_rng(0).choice([-200, 200], 200)
    log = log_of([shove("", "", int(net)) for net in nets], hours=12)
    report = estimate_winrate(log)
    last = report.centrewire.groupby("window").last()
    assert last.hands.to_dict() == {"cumulative": 200, "rolling": 60}
    assert last.raw["rolling"] == pytest.approx(50 * nets[-60:].mean())
    slope = np.polyfit(np.arange(60), 50 * nets[-60:].cumsum(), 1)[0]
    assert last.ols_raw["rolling"] == pytest.approx(slope)
    assert estimate_winrate(log, filters=Filters(until="2024-01-10")).hands == 20


@pytest.mark.parametrize(
    ("hero", "settings", "samples"),
    [("optimistic", {"duplicate": True}, 150), ("q-learning", {"repeats": 8}, 8)],
)
def test_errors_count_samples_as_the_run_did(tmp_path, hero, settings, samples):
    experiment = {"agents": [hero, "aggressive"], "hands": 150} | settings
    run(experiment, tmp_path, workers=1)
    report = estimate_winrate(tmp_path, hero)
    log = open_log(tmp_path)
    rows = np.concatenate(list(results_of(log, log.player_id(hero), False)))
    means = 100 * rows["raw"].reshape(samples, -1).mean(axis=1)
    assert report.samples == samples
    assert report.estimators.se["raw"] == pytest.approx(means.std(ddof=1) / samples**0.5)


def test_one_learning_session_has_no_error(arena, tmp_path):
    run({"agents": ["q-learning", "aggressive"], "hands": 600, "repeats": 1}, tmp_path, workers=1)
    document = arena("winrate", tmp_path, "--player", "q-learning", "--json").json
    assert {each["se"] for each in document["estimators"].values()} == {None}
    assert "single sample" in document["findings"][1]


@pytest.mark.slow
def test_the_pictures_are_saved(arena, played, tmp_path):
    outcome = arena("winrate", played, "--player", "optimistic", "--out", tmp_path)
    assert "quote this" in outcome.out
    assert len(list(tmp_path.glob("*.png"))) == 6


def test_opponents_are_described_in_words_that_name_no_agent(arena, tmp_path):
    agents = {"me": "optimistic", "first": "always-call", "second": "always-raise"}
    matchups = [["me", "first"], ["me", "second"]]
    run({"agents": agents, "matchups": matchups, "hands": 3000}, tmp_path, workers=1)
    report = estimate_winrate(tmp_path, "me")
    labels = winrate_figures(report)["regression"].axes[0].get_yticklabels()
    for text in (arena("winrate", tmp_path, "--player", "me").out, str(labels)):
        assert "loose-passive" in text
        assert "loose-aggressive" in text
        assert not any(name in text for name in STYLES)
    assert {"fish", "gambler"} <= {*report.regression.level, *report.regression.against}


def test_one_hand_of_an_oddly_named_player(arena, shove, log_of, tmp_path):
    log = log_of([shove("AhAs", "KhKs", 200, me="[red]$x^$")])
    assert "[red]$x^$: +10,000.0 bb/100 over 1 hand." in arena("winrate", log).out
    for figure in winrate_figures(estimate_winrate(log)).values():
        render(figure, tmp_path / "picture.svg", "svg")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "name a player with --player"),
        (["--player", "agressive"], "did you mean 'aggressive'?"),
        (["--player", "aggressive", "--seats", "6"], "no hand passes"),
        (["--player", "aggressive", "--elastic-net", "0"], "from 0.01 to 1"),
    ],
)
def test_mistakes_get_one_line(arena, played, words, cause):
    outcome = arena("winrate", played, *words)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err
