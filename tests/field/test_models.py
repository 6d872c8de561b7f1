"""The field's models, on made-up counts whose truth is known."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from arena.field import clusters
from arena.field.census import BLOCKS, NAMES, Census
from arena.field.missing import hands_needed, match_missing
from arena.field.read_check import check_reads
from arena.stats.shrinkage import field_shrinkage, tune_shrinkage


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("chance", [0.2, 0.01])
def test_hands_needed_match_the_closed_form(rng, chance):
    hands = np.exp(rng.uniform(0, 8, 8000)).astype(int)
    needed, low, high = hands_needed(hands, rng.binomial(hands, chance) > 0)
    assert needed == pytest.approx(np.log(0.05) / np.log(1 - chance), rel=0.15)
    assert low <= needed <= high


def test_hands_needed_are_not_guessed_beyond_the_data(rng):
    hands = rng.integers(1, 100, 500)
    assert np.isnan(hands_needed(hands, rng.binomial(hands, 0.002) > 0)[0])
    assert np.isnan(hands_needed(hands + 1000, np.ones(500, bool))[0])


def test_matching_borrows_observed_rates_from_similar_players(rng):
    looseness = rng.uniform(0.1, 0.9, (400, 1))
    opportunities = np.column_stack([np.arange(400) % 2 * 200, np.arange(400) < 3])
    done = rng.binomial(opportunities, looseness)
    rates = match_missing(done, opportunities, looseness, rng)
    assert (rates[1::2, 0] == done[1::2, 0] / 200).all()
    assert np.isin(rates[::2, 0], rates[1::2, 0]).all()
    assert np.corrcoef(rates[::2, 0], looseness[::2, 0])[0, 1] > 0.95
    assert np.isnan(rates[3:, 1]).all()  # three donors are too few


def test_shrinkage_recovers_a_beta_prior(rng):
    true = rng.beta(6, 14, (5000, 1))
    opportunities = rng.integers(0, 60, true.shape)
    done = rng.binomial(opportunities, true)
    for found in (
        field_shrinkage(done, opportunities),
        tune_shrinkage(done, opportunities, true, true * 0 + 1),
    ):
        assert found.mean == pytest.approx(0.3, abs=0.01)
        assert found.weight == pytest.approx(20, rel=0.2)
        low, high = found.interval(found.rates(done, opportunities), opportunities)
        assert 0.92 < ((low < true) & (true < high)).mean() < 0.98


def test_one_player_is_not_their_own_prior():
    assert field_shrinkage(np.array([[40.0]]), np.array([[100.0]])).weight < 1


@pytest.mark.slow
@pytest.mark.parametrize(("linked", "least", "most"), [(True, 0, 0.7), (False, 0.97, 1.1)])
def test_a_read_gains_only_where_statistics_tell_of_each_other(rng, linked, least, most):
    players, shape = 100, (100, BLOCKS + 1, len(NAMES))
    true = rng.uniform(0.2, 0.6, (players, 1, 1 if linked else len(NAMES)))
    opportunities = np.full(shape, 3) * (np.arange(BLOCKS + 1) > 0)[:, None]
    done, opportunities = rng.binomial(opportunities, true).cumsum(1), opportunities.cumsum(1)
    rows, nobody = np.arange(players), np.zeros(len(NAMES))
    totals = (np.full(players, 400), done[:, -1], opportunities[:, -1])
    check = check_reads(Census(rows, *totals, rows, done, opportunities, nobody, nobody, 0, 6), rng)
    assert least < check.ratio < most
    assert check.ci95[0] < check.ratio < check.ci95[1]


def test_groups_are_found_and_a_continuum_is_not_cut_into_islands(rng):
    kinds = rng.choice(3, 200, p=[0.6, 0.25, 0.15])
    noise = rng.normal(0, 0.03, (200, len(clusters.STYLE)))
    found = clusters.find_groups(rng.uniform(0.3, 1, (3, len(clusters.STYLE)))[kinds] + noise)
    assert adjusted_rand_score(kinds, found.labels) == 1 and len(set(found.islands)) == 3
    for spread in (rng.uniform(0, 1, (200, 1)), rng.exponential(0.1, (200, 1)), 0):
        assert len(set(clusters.find_groups(spread + noise).islands)) == 1


def test_small_groups_far_apart_are_not_a_continuum(rng):
    points = rng.uniform(0.3, 1, (5, len(clusters.STYLE))).repeat(4, axis=0)
    assert len(set(clusters.find_groups(rng.normal(points, 0.01)).islands)) == 5


def test_the_map_is_classical_scaling(rng):
    points = rng.normal(size=(40, len(clusters.STYLE))) * np.arange(len(clusters.STYLE), 0, -1)
    places = clusters.draw_up_map(points).place(points)
    centring = np.eye(40) - 1 / 40
    values, vectors = np.linalg.eigh(-centring @ squareform(pdist(points) ** 2) @ centring / 2)
    assert pdist(places) == pytest.approx(pdist(vectors[:, -2:] * np.sqrt(values[-2:])))
    assert np.corrcoef(places[:, 0], points[:, 0])[0, 1] > 0.8


def test_styles_allow_for_the_size_of_the_table():
    assert "loose-aggressive" in clusters.describe(0.45, 0.7, seats=6)
    assert "tight-aggressive" in clusters.describe(0.45, 0.7, seats=2)
