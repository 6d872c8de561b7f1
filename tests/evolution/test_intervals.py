"""Intervals against simulations whose truth is known."""

import numpy as np
import pytest

from arena.evolution.analysis import analyze
from arena.evolution.options import Options
from arena.evolution.portrait import portray
from arena.evolution.sums import PayoffSums
from arena.evolution.survey import survey
from arena.evolution.table import all_profiles
from arena.log.reader import open_log

HAWK_DOVE = np.array([[-0.7, 0.6], [0, 0.3]])  # rests at 30% hawks
STAG_HUNT = np.array([[1, 0], [0.6, 0.6]])  # 60% of mixes end at hare


def noisy_portrait(matrix, seed, sessions=12, hands=50, session_noise=0.1):
    """Each session has its own luck, as a learner's has, on top of each hand's."""
    rng = np.random.default_rng(seed)
    pairs = np.repeat([[0, 0], [0, 1], [1, 1]], sessions, axis=0)
    means = matrix[pairs, pairs[:, ::-1]] + rng.normal(0, session_noise, pairs.shape)
    payoffs = rng.normal(means.repeat(hands, axis=0), 0.3)
    tally = PayoffSums(("a", "b"), np.zeros(2, np.int64), [2])
    blocks = np.arange(len(pairs)).repeat(hands)
    offsets = 2 * np.arange(len(blocks) + 1)
    tally.add(offsets, pairs.repeat(hands, axis=0).ravel(), payoffs.ravel(), blocks)
    table = tally.table(zero_sum=False, min_hands=50, runs=False, draws=60, seed=seed)
    return portray(table.strategies, table.games())


@pytest.mark.slow
def test_intervals_cover_the_true_attractor():
    ends = np.array([noisy_portrait(HAWK_DOVE, seed).attractors[0].x_ci95[0] for seed in range(50)])
    assert np.mean((ends[:, 0] < 0.3) & (ends[:, 1] > 0.3)) >= 0.88
    # And not by being wide: about two standard deviations of the estimates on each side.
    assert 3.2 < np.diff(ends).mean() / ends.mean(axis=1).std() < 5.6


@pytest.mark.slow
def test_intervals_cover_the_true_basin():
    portraits = [noisy_portrait(STAG_HUNT, seed) for seed in range(30)]
    hares = [min(portrait.attractors, key=lambda point: point.x[0]) for portrait in portraits]
    ends = np.array([point.basin_ci95 for point in hares])
    assert np.mean((ends[:, 0] < 0.6) & (ends[:, 1] > 0.6)) >= 0.85
    assert np.diff(ends).mean() < 6 * 0.028  # the estimate's standard error, by the delta method
    assert all(point.exists == 1 for point in hares)


def test_an_attractor_made_by_noise_is_often_missing_from_the_draws():
    portraits = [noisy_portrait(np.zeros((2, 2)), seed) for seed in range(5)]
    assert np.mean([point.exists for each in portraits for point in each.attractors]) < 0.85


def test_short_rows_of_heavy_tailed_hands_are_not_too_sure():
    """Labels mean nothing here, so every payoff is truly 0. One hand in 150 is a big pot."""
    covered = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        pots = np.where(rng.random(4000) < 1 / 150, 100, 2)
        payoffs = pots[:, None] * rng.permuted(np.tile([1.0, -1, 0, 0], (4000, 1)), axis=1)
        labels = rng.choice(3, payoffs.size, p=[0.6, 0.25, 0.15])
        tally = PayoffSums(("a", "b", "c"), np.zeros(3, np.int64), [4])
        tally.add(4 * np.arange(4001), labels, payoffs.ravel(), np.arange(4000) // 100)
        table = tally.table(zero_sum=True, min_hands=50, runs=True, draws=0, seed=0)
        short = ((table.status == "measured") & (table.hands < 300))[:, None] & (table.profiles > 0)
        covered += list(np.abs(table.payoffs[short]) < 2 * table.errors[short])
    assert 0.93 < np.mean(covered) < 1


def test_a_modelled_row_is_as_unsure_as_the_model_is_wrong():
    """Payoffs are exact and follow no pairwise rule. Five rows of the table are never played."""
    covered = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        profiles = all_profiles(np.zeros(3, np.int64), [6])
        truth = rng.normal(size=profiles.shape) / np.sqrt(np.maximum(profiles, 1))
        truth -= (truth * profiles).sum(axis=1, keepdims=True) / 6
        rows = rng.permutation(28)[5:].repeat(50)
        labels = np.array([np.arange(3).repeat(profile) for profile in profiles])[rows]
        tally, hands = (
            PayoffSums(("a", "b", "c"), np.zeros(3, np.int64), [6]),
            np.arange(len(rows) + 1),
        )
        tally.add(6 * hands, labels.ravel(), truth[rows[:, None], labels].ravel(), hands[:-1])
        table = tally.table(zero_sum=True, min_hands=50, runs=False, draws=100, seed=seed)
        cells = (table.status == "missing")[:, None] & (profiles > 0)
        covered += list(np.abs(table.payoffs - truth)[cells] < 2 * table.errors[cells])
    assert 0.8 < np.mean(covered) < 1


def duel(write_log, won, **columns):
    return write_log(["a", "b"], [[0, 1]] * len(won), np.column_stack([won, -won]), **columns)


def errors_of(log):
    """Of a's payoff against b: the table's, and the spread of the bootstrap draws."""
    table, _ = survey(open_log(log), Options(bootstrap=1000))
    return table.errors[1, 0], table.draws[:, 1, 0].std()


def test_a_clear_cycle_never_settles_in_any_draw(write_log):
    seated = np.array([[0, 1], [1, 2], [2, 0]] * 100)
    won = np.random.default_rng(0).normal(1, 1, len(seated))
    found = analyze(write_log(list("abc"), seated, np.column_stack([won, -won])), bootstrap=10)
    assert found.selection.unsettled_ci95.tolist() == [1, 1]


def test_agents_that_always_tie_are_neutral_in_every_draw(write_log):
    found = analyze(duel(write_log, np.zeros(100))).selection
    assert {(point.kind, point.exists) for point in found.rest_points} == {("neutral", 1)}


def test_a_learners_session_is_one_sample(write_log):
    sessions = np.random.default_rng(0).normal(size=30).round(2)
    log = duel(write_log, sessions.repeat(100), session=np.arange(30).repeat(100), learning=True)
    error, spread = errors_of(log)
    assert error == pytest.approx(sessions.std(ddof=1) / 30**0.5)
    assert spread == pytest.approx(error, rel=0.12)


def test_a_single_learning_session_has_no_intervals_and_says_why(write_log):
    found = analyze(duel(write_log, np.random.default_rng(0).normal(size=300), learning=True))
    assert found.selection.attractors[0].x_ci95 is None
    assert found.survey.winrates[0].same_window.ci95 is None
    assert "one sample" in found.warnings[0]


def test_the_rotations_of_a_deal_are_one_sample(write_log):
    rng = np.random.default_rng(0)
    cards, skill = rng.normal(0, 10, 500).round(2), rng.normal(size=500).round(2)
    won = np.column_stack([skill + cards, skill - cards]).ravel()
    error, spread = errors_of(duel(write_log, won, rotation=np.tile([0, 1], 500)))
    assert error == pytest.approx(skill.std(ddof=1) / 500**0.5)
    assert spread == pytest.approx(error, rel=0.1)


def test_piles_of_many_hands_give_the_plain_standard_error(write_log):
    # The button's edge alternates. It cancels within a pile only if piles do not keep step with it.
    noise = np.random.default_rng(0).normal(size=20_420)
    error, _ = errors_of(duel(write_log, noise + np.resize([1, -1], len(noise))))
    assert error == pytest.approx(len(noise) ** -0.5, rel=0.08)
