"""What is claimed about populations whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.text import Text

import arena as api
from arena.evolution.analysis import analyze
from arena.evolution.findings import long_run, percent
from arena.evolution.options import Options
from arena.evolution.portrait import interval_around
from arena.evolution.support import Doubt, doubt_about, strategies_differ
from arena.evolution.survey import survey
from arena.log.reader import open_log
from arena.plots.evolution import evolution_figures


@pytest.fixture
def pool(write_log):
    """Heads-up among ten players. A seat bets when its cards are good, and good cards win.

    Half of the players also bluff so often, and win `edge` a hand from the others.
    """

    def write(seed, bluffs=0.0, edge=0.0, hands=2000):
        rng = np.random.default_rng(seed)
        first = rng.integers(10, size=hands)
        seated = np.column_stack([first, (first + rng.integers(1, 10, hands)) % 10])
        bluffer = seated % 2
        cards = rng.normal(size=hands)[:, None] * [1, -1]
        bets = (cards > 0) | (rng.random(cards.shape) < bluffs * bluffer)
        won = cards + edge * (bluffer - bluffer[:, ::-1])
        names = [f"p{i}" for i in range(10)]
        return write_log(names, seated, won, np.ones_like(bets), bets, "site")

    return write


@pytest.fixture
def scheme(tmp_path):
    path = tmp_path / "two.yaml"
    path.write_text("window: 20\nstrategies:\n  meek: {agr: {below: 1.3}}\n  bold: {}\n")
    return str(path)


def texts(figure):
    return " ".join(text.get_text() for text in figure.findobj(Text))


@pytest.mark.slow
def test_identical_players_seldom_pass_though_their_own_labels_always_differ(pool, scheme):
    passed = []
    for seed in range(40):
        table, found = survey(open_log(pool(seed)), Options(scheme=scheme))
        assert strategies_differ(table)
        passed.append(doubt_about(table, found.blind_table, 50) is None)
    assert np.mean(passed) <= 0.05


@pytest.mark.slow
def test_a_card_room_of_identical_players_gets_no_claim_anywhere(tmp_path):
    room = {"players": 200, "shares": {"style": 1}, "spread": 0}
    experiment = {"hands": 150_000, "table": {"seats": 6}, "agents": ["style"]}
    api.run(experiment | {"matchups": {"pool": room}}, tmp_path / "room", workers=1)
    found = analyze(tmp_path / "room", scheme="postflop", bootstrap=30)
    assert found.selection.attractors[0].x[2] > 0.7  # the paper's answer is still there
    assert not found.conclusive
    assert not any(point.supported for point in found.selection.rest_points)
    assert found.findings[0].startswith("Not conclusive")
    assert all("do not bear that out" in finding for finding in found.findings[1:])
    for figure in evolution_figures(found, arrows=False).values():
        assert f"{found.hands_used:,} hands at 6 seats, with same-window labels" in texts(figure)
        assert "Not conclusive" in texts(figure)
        assert "basin" not in texts(figure)


def test_the_terminal_and_the_page_show_no_unsupported_rest_point(arena, write_log, tmp_path):
    won = np.random.default_rng(0).normal(size=600)
    log = write_log(["a", "b"], [[0, 1]] * 600, np.column_stack([won, -won]))
    printed = arena("analyze", log, "--bootstrap", 20).out
    assert "Not conclusive" in printed and "attractor" not in printed
    api.write_report(log, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "Not conclusive" in page and "mix ends" not in page and "<img" not in page


def test_a_real_edge_is_conclusive_under_same_window_labels(pool, scheme):
    found = analyze(pool(0, bluffs=0.6, edge=0.5), scheme=scheme, bootstrap=40)
    assert found.conclusive
    assert found.findings[0].startswith("Under selection, every mix ends at 100% bold.")


def test_luck_that_hides_a_real_loss_is_not_taken_for_a_win(pool, scheme):
    log = pool(0, bluffs=0.3, edge=-0.2, hands=12_000)
    same = analyze(log, scheme=scheme, bootstrap=40)
    assert same.selection.attractors[0].x.tolist() == [0, 1]
    assert same.doubt is Doubt.NO_FIRM_OUTCOME
    previous = analyze(log, scheme=scheme, labels="previous-window", bootstrap=40)
    assert previous.findings[0].startswith("Under selection, every mix ends at 100% meek.")


def test_a_sure_loser_is_a_claim_though_the_winner_is_unknown(write_log):
    rng = np.random.default_rng(0)
    luck = rng.normal(size=300)
    won = np.concatenate([luck - luck.mean() + 0.01, rng.normal(1, 1, 600)])
    seated = np.repeat([[0, 1], [0, 2], [1, 2]], 300, axis=0)
    found = analyze(write_log(list("abc"), seated, np.column_stack([won, -won])), bootstrap=60)
    assert found.conclusive
    assert found.selection.shown_attractors == []
    assert found.to_dict()["selection"]["fates"] == {"c": pytest.approx([0, 0], abs=0.005)}
    assert found.findings[0].startswith("Under selection, c ends at 0%;")


def test_the_dynamic_whose_outcome_is_known_is_told_first():
    found = analyze([[4, 0], [3, 3]])
    unknown = replace(found.selection, rest_points=())
    first, *_, last = long_run([unknown, found.selection_mutation], None, None)
    assert first.sentence.startswith("Under selection and mutation")
    assert last.sentence == "Under selection, where the population ends is undetermined."


def test_a_cycle_is_conclusive_though_all_earn_alike_overall(write_log):
    seated = np.array([[0, 1], [1, 2], [2, 0]] * 100)
    won = np.random.default_rng(0).normal(1, 1, len(seated))
    found = analyze(write_log(list("abc"), seated, np.column_stack([won, -won])), bootstrap=20)
    assert found.findings[0] == "Under selection, 100% of mixes never settle."


def test_a_given_matrix_is_conclusive_and_a_log_without_draws_is_not(pool, scheme):
    assert analyze([[4, 0], [3, 3]]).conclusive
    found = analyze(pool(0), scheme=scheme, bootstrap=0)
    assert not found.conclusive
    assert all(finding.endswith("unchecked.") for finding in found.findings[1:])


def test_every_estimate_in_a_game_of_noise_is_within_its_interval(write_log):
    rng = np.random.default_rng(0)
    seated = np.array([rng.choice(12, 4, replace=False) for _ in range(2000)])
    names = [f"{agent}#{copy}" for agent in "abc" for copy in range(4)]
    found = analyze(write_log(names, seated, rng.normal(0, 5, seated.shape)), bootstrap=10)
    for portrait in (found.selection, found.selection_mutation):
        pairs = [(portrait.unsettled, portrait.unsettled_ci95)]
        pairs += [(point.basin, point.basin_ci95) for point in portrait.attractors]
        for point in portrait.rest_points:
            if point.x_ci95 is not None:
                pairs += zip(point.x, point.x_ci95, strict=True)
        assert all(low <= estimate <= high for estimate, (low, high) in pairs)


def test_shares_in_words():
    assert percent(0.56, interval_around(0.56, [0, 0.1, 0.31])) == "56% (0–56)"
    assert percent(1, np.array([0, 1])) == "undetermined"
