"""The ranking of agents that did not all meet the same opposition."""

import json
from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

import arena as api
from arena.runner.order import by_head_to_head, is_balanced
from arena.runner.standings import Standings, in_order


def test_an_agent_stands_above_one_that_it_beat_whatever_their_means(arena, tmp_path):
    agents = {"a": "optimistic", "x": "conservative", "b": "random"}
    star = {"agents": agents, "matchups": [["a", "x"], ["b", "x"]], "variance_reduction": "aivat"}
    (tmp_path / "star.yaml").write_text(json.dumps(star))
    words = ["run", tmp_path / "star.yaml", "--hands", 3000, "--workers", 1]
    document = arena(*words, "--out", tmp_path / "run", "--json").json
    first, second, _ = document["ranking"]
    assert [row["agent"] for row in document["ranking"]] == ["a", "x", "b"]
    assert first["bb_per_100"] < second["bb_per_100"]
    assert (document["balanced"], document["not_compared"]) == (False, [["a", "b"]])
    for pair in document["cross_table"]:
        assert 0 < pair["ci95"][0] < pair["bb_per_100"] < pair["ci95"][1]

    findings = api.write_report(tmp_path / "run", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert findings[0].startswith("No agent is shown to be best. Only a is unbeaten")
    assert findings[1].endswith("a beats x. x beats b.")
    for text, cells in ((page, 2), (arena(*words, "--no-log").out, 1)):
        assert "Not compared, since they never met: a and b." in text
        assert text.count("not compared") == cells
        assert "too close to call" not in text


def results_of(tables):
    return [{"matchup": list(table)} for table in tables for _ in table]


@pytest.mark.parametrize(
    ("tables", "balanced"),
    [
        (combinations("abcd", 2), True),
        (combinations("abcde", 3), True),
        (combinations_with_replacement("abc", 4), True),
        (["abca"], True),
        (["ab", "ba", "aa"], True),
        (["ax", "bx"], False),
        (["ab", "cd"], False),
        (["ab", "bc", "ca", "ab"], False),
        (["aab", "bbc", "cca"], False),
    ],
)
def test_which_schedules_are_balanced(tables, balanced):
    assert is_balanced(results_of(tables)) == balanced


def win(agent, opponent, real=True):
    gap = {"bb_per_100": 2.0, "se": 0.5, "low": 1.0, "high": 3.0}
    return {"agent": agent, "opponent": opponent, "real": real} | gap


def test_no_order_contradicts_a_real_win_outside_a_circle():
    rng = np.random.default_rng(0)
    for _ in range(100):
        beats = rng.random((7, 7)) < 0.2
        beats &= ~beats.T
        ranking = [{"agent": agent, "bb_per_100": rng.normal()} for agent in range(7)]
        tiers = by_head_to_head(ranking, [win(*pair) for pair in np.argwhere(beats).tolist()])
        tier_of = {row["agent"]: i for i, tier in enumerate(tiers) for row in tier}
        reaches = np.linalg.matrix_power(beats + np.eye(7), 7) > 0
        for agent, other in np.argwhere(reaches):
            assert tier_of[agent] <= tier_of[other]
            assert (tier_of[agent] == tier_of[other]) == reaches[other, agent]


def by_mean(pairs):
    """Standings in which the means fall from a to d."""
    ranking = [{"agent": agent, "bb_per_100": -i} for i, agent in enumerate("abcd")]
    results = results_of(pair["agent"] + pair["opponent"] for pair in pairs)
    return Standings({"results": results, "ranking": ranking, "cross_table": pairs}, [])


def test_a_circle_is_named_and_a_win_within_luck_moves_nobody():
    pairs = [win("a", "b"), win("b", "c"), win("c", "a"), win("d", "a", real=False)]
    standings = in_order(by_mean(pairs))
    assert standings.ranking["agent"].tolist() == list("abcd")
    assert standings.notes[-1].endswith("no order fits their results: a, b, c.")


def test_results_that_were_stored_in_order_of_their_means_are_read_in_order(tmp_path):
    by_mean([win("b", "a"), win("a", "c"), win("a", "d")]).write(tmp_path)
    standings = Standings.read(tmp_path)
    assert standings.ranking["agent"].tolist() == list("bacd")
    standings.write(tmp_path)
    assert Standings.read(tmp_path).notes == standings.notes
