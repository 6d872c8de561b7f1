"""Leaks in a player's statistics, and the order of `winrate`'s answer."""

import numpy as np
import pytest

from arena import estimate_winrate, players, run
from arena.log.reader import open_log
from arena.log.writer import LogWriter
from arena.results.findings import Kind, sentences
from arena.stats.samples import SUMS, sums_of
from arena.winrate.habits import HABITS, compare_habits
from arena.winrate.names import ESTIMATOR_NAMES
from arena.winrate.regulars import likely_winners

SHARKS = {
    f"shark{i}": {"type": "shark", "vpip": vpip, "pfr": vpip - 0.04}
    for i, vpip in enumerate([0.18, 0.2, 0.21, 0.23, 0.25])
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    agents = SHARKS | {"loose": {"type": "fish", "vpip": 0.65, "pfr": 0.1}}
    run(
        {"agents": agents, "matchups": [list(agents)], "table": {"seats": 6}, "hands": 6000},
        folder,
        workers=1,
    )
    duel = tmp_path_factory.mktemp("duel")
    run({"agents": SHARKS, "matchups": [["shark0", "shark1"]], "hands": 3000}, duel, workers=1)
    with LogWriter(folder) as writer:
        for batch in open_log(duel).batches():
            writer.add(batch)
    return folder


def test_a_loose_passive_player_is_told_so_after_the_answer(arena, table):
    text = " ".join(arena("winrate", table, "--player", "loose").out.split())
    said = ["loose lost", "losing player", "at showdown", "plays too many hands", "raises too few"]
    places = [text.index(words) for words in [*said, "arena leaks", "quote this"]]
    assert places == sorted(places)
    assert not any(key in text for key in [*ESTIMATOR_NAMES, *HABITS] if "_" in key)


def test_a_sound_player_is_judged_at_their_usual_table_and_has_no_leak(table):
    habits = estimate_winrate(table, "shark0").habits.set_index("statistic")
    assert habits.opportunities["vpip"] == 6000 < players(table).hands.max()
    assert len(habits) > 10
    assert set(habits.leak) == {""}


def counts(rng, rate, opportunities):
    return np.array([sums_of(rng.random(opportunities) < rate) for _ in HABITS], SUMS)


def test_luck_seldom_accuses_a_player_whose_rates_are_at_the_edge():
    rng = np.random.default_rng(0)
    winners = np.array([counts(rng, rate, 2000) for rate in np.linspace(0.2, 0.3, 40)])
    at_edge = [compare_habits(counts(rng, 0.33, 40), winners) for _ in range(200)]
    assert np.mean([(habits.leak != "").any() for habits in at_edge]) < 0.06
    assert set(compare_habits(counts(rng, 0.5, 1000), winners).leak) == {"high"}


def test_a_lucky_loser_is_no_winning_regular():
    rng = np.random.default_rng(1)
    truth = np.repeat([10.0, -40.0], 200)
    errors = np.repeat([5.0, 80.0], 200)
    rates = rng.normal(truth, errors)
    assert (rates[200:] > 0).sum() > 50
    winners = likely_winners(rates, errors)
    assert winners[:200].mean() > 0.9
    assert not likely_winners(rates[200:], errors[200:]).any()


@pytest.mark.parametrize(
    ("anonymous", "why"), [(True, "does not name"), (False, "no opponent has")]
)
def test_a_field_without_regulars_is_owned_up_to(shove, log_of, anonymous, why):
    hand = shove("AhAs", "KhKs", 200)
    hand.seats[0].anonymous = anonymous
    report = estimate_winrate(log_of([hand]))
    assert why in sentences(report.findings_with_kinds, Kind.TOO_LITTLE_DATA)[0]
    assert "arena leaks" not in str(report)
