"""Games whose answers are known in closed form."""

import itertools
import math

import numpy as np
import pytest
from scipy.integrate import odeint
from scipy.optimize import brentq

from arena.evolution.analysis import analyze
from arena.evolution.given import table_of_matrices, table_of_matrix, table_of_rows
from arena.evolution.orbits import trajectories
from arena.evolution.portrait import portray
from arena.evolution.table import PayoffTable, all_profiles

FIRST = np.zeros(1, np.int64)


def solved(table, tau=0.0):
    return portray(table.strategies, table.games(tau))


def kinds(portrait):
    return {tuple(point.x.round(4).tolist()): point.kind for point in portrait.rest_points}


def table_from(payoff, strategies, sizes):
    population = np.zeros(strategies, np.int64)
    profiles = all_profiles(population, sizes)
    payoffs = np.array([payoff(row) for row in profiles], float)
    return table_of_rows([f"s{i}" for i in range(strategies)], population, profiles, payoffs)


def random_table(seed, strategies, sizes):
    rng = np.random.default_rng(seed)
    return table_from(lambda _: rng.normal(size=strategies), strategies, sizes)


def rock_paper_scissors(win, loss):
    return table_of_matrix([[0, -loss, win], [win, 0, -loss], [-loss, win, 0]])


def test_fitness_is_the_expected_payoff_and_the_papers_average_is_an_option():
    table, even = table_of_matrix([[3, 0], [5, 1]]), np.array([[0.5, 0.5]])
    assert table.games().fitness(even, FIRST)[0] == pytest.approx([1.5, 3.0])
    assert table.games(paper_fitness=True).fitness(even, FIRST)[0] == pytest.approx([0.75, 2.75])


@pytest.mark.parametrize("sizes", [[6], [2, 4]])
def test_fitness_matches_a_sum_over_every_seating(sizes):
    table, mix = random_table(1, 3, sizes), np.array([0.2, 0.5, 0.3])
    payoffs = dict(zip(map(tuple, table.profiles), table.payoffs, strict=True))
    expected = np.zeros(3)
    for size in sizes:
        for own, *others in itertools.product(range(3), repeat=size):
            row = tuple(np.bincount([own, *others], minlength=3))
            expected[own] += mix[others].prod() * payoffs[row][own] / len(sizes)
    assert table.games().fitness(mix[None], FIRST)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("strategies", "sizes"), [(8, [6]), (5, [2, 5])])
def test_fitness_and_slopes_at_many_points_match_the_plain_polynomial(strategies, sizes):
    rng = np.random.default_rng(0)
    profiles = all_profiles(np.zeros(strategies, int), sizes)
    payoffs = rng.normal(size=(3, *profiles.shape))
    status = np.full(len(profiles), "measured")
    table = PayoffTable(
        tuple("abcdefgh"[:strategies]),
        np.zeros(strategies, int),
        profiles,
        payoffs[0],
        status,
        draws=payoffs[1:],
    )
    games = table.games()
    # Runs of points in which the same strategies have died out, and runs of one game.
    logs = rng.normal(size=(400, strategies)) - rng.choice([0, 9, 60], (4, strategies)).repeat(
        100, 0
    )
    shares, game = games.normalised(np.exp(logs)), np.sort(rng.integers(3, size=400))

    def plain(shares):
        products = np.column_stack([shares, np.ones(400)])[:, games.factors].prod(axis=2)
        return np.einsum("pit,pt->pi", games.weights[game], products)

    fitness, slopes = games.fitness_and_slopes(shares, game)
    assert np.abs(fitness - plain(shares)).max() < 1e-12
    nudge = np.exp(1e-6 * (np.arange(strategies) == 2))
    assert (
        np.abs(slopes[:, :, 2] - (plain(shares * nudge) - plain(shares / nudge)) / 2e-6).max()
        < 1e-7
    )


def test_hawk_dove_mixes_at_value_over_cost():
    value, cost = 3, 10
    portrait = solved(table_of_matrix([[(value - cost) / 2, value], [0, value / 2]]))
    assert kinds(portrait) == {(0.3, 0.7): "attractor", (1, 0): "repeller", (0, 1): "repeller"}
    assert portrait.attractors[0].basin == 1


def test_stag_hunt_has_two_basins():
    portrait = solved(table_of_matrix([[4, 0], [3, 3]]))
    assert kinds(portrait) == {(1, 0): "attractor", (0, 1): "attractor", (0.75, 0.25): "repeller"}
    assert [point.basin for point in portrait.attractors] == pytest.approx([0.75, 0.25], abs=1e-3)


@pytest.mark.parametrize(
    ("win", "loss", "centre", "unsettled"),
    [
        (1, 1, "neutral", 1),
        (2, 1, "attractor", 0),
        (1.01, 1, "attractor", 0),
        (1, 2, "repeller", 1),
    ],
)
def test_rock_paper_scissors(win, loss, centre, unsettled):
    portrait = solved(rock_paper_scissors(win, loss))
    corners = dict.fromkeys([(1, 0, 0), (0, 1, 0), (0, 0, 1)], "saddle")
    assert kinds(portrait) == {**corners, (0.3333,) * 3: centre}
    assert portrait.unsettled == pytest.approx(unsettled, abs=0.002)


@pytest.mark.parametrize(("loss", "basins"), [(100, [1]), (100.25, [1]), (101, [])])
def test_slight_mutation_draws_in_every_orbit_unless_the_spiral_outruns_it(loss, basins):
    portrait = solved(rock_paper_scissors(100, loss), tau=0.1)
    assert [point.basin for point in portrait.attractors] == basins


def test_neutral_orbits_keep_the_product_of_the_shares():
    start = np.array([[0.6, 0.3, 0.1]])
    path = trajectories(rock_paper_scissors(1, 1).games(), start, np.linspace(0, 60, 50))
    assert path[0].prod(axis=1) == pytest.approx(start.prod(), rel=0.01)


def test_a_public_good_that_needs_three_of_five():
    cost = 0.2

    def payoff(row):
        return (row[0] >= 3) - cost, float(row[0] >= 3)

    def gain(x):  # a giver decides the matter when exactly two of the other four give
        return math.comb(4, 2) * x**2 * (1 - x) ** 2 - cost

    low, high = brentq(gain, 0, 0.5), brentq(gain, 0.5, 1)
    portrait = solved(table_from(payoff, 2, [5]))
    found = [(point.kind, point.x[0], point.basin) for point in portrait.rest_points]
    assert found == [
        ("attractor", pytest.approx(high), pytest.approx(1 - low, abs=1e-3)),
        ("attractor", 0, pytest.approx(low, abs=1e-3)),
        ("repeller", 1, None),
        ("repeller", pytest.approx(low), None),
    ]


def test_basins_are_volumes():
    # With payoffs on the diagonal the largest a[i] * x[i] wins, which gives exact volumes.
    a = np.array([1, 2, 3, 1.5])
    winners = (np.random.default_rng(0).dirichlet(np.ones(4), 400_000) * a).argmax(axis=1)
    portrait = solved(table_of_matrix(np.diag(a)))
    assert len(portrait.rest_points) == 15
    for point in portrait.attractors:
        assert point.basin == pytest.approx(np.mean(winners == point.x.argmax()), abs=0.006)


@pytest.mark.parametrize(("seed", "tau"), [(0, 0.1), (1, 1.0), (2, 0.01), (3, 0.001)])
def test_selection_mutation_rests_at_the_boltzmann_shares(seed, tau):
    portrait = solved(random_table(seed, 3, [4]), tau)
    assert sum(point.basin for point in portrait.attractors) == 1
    for point in portrait.attractors:
        fitness = portrait.games.fitness(point.x[None], FIRST)[0]
        boltzmann = np.exp((fitness - fitness.max()) / tau)
        assert point.x == pytest.approx(boltzmann / boltzmann.sum(), abs=1e-6)


@pytest.mark.parametrize("edge", [0.05, 0.36, 1, 30])
def test_a_constant_edge_leaves_one_attractor_under_mutation(edge):
    (attractor,) = solved(table_of_matrix([[0, edge], [-edge, 0]]), tau=0.1).attractors
    behind = 1 / (1 + math.exp(edge / 0.1))
    assert attractor.x == pytest.approx([1 - behind, behind], abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_every_isolated_rest_point_of_a_matrix_game_is_found(seed):
    matrix, expected = np.random.default_rng(seed).normal(size=(4, 4)), set()
    for face in filter(any, map(np.array, itertools.product([False, True], repeat=4))):
        x = np.zeros(4)
        x[face] = np.linalg.solve(matrix[face][:, face], np.ones(face.sum()))
        if (x / x.sum() >= 0).all():
            expected.add(tuple((x / x.sum()).round(4).tolist()))
    assert set(kinds(solved(table_of_matrix(matrix)))) == expected


@pytest.mark.parametrize("tau", [0, 0.3])
def test_two_populations_follow_the_papers_equations(tau):
    rng = np.random.default_rng(4)
    a, b = rng.normal(size=(2, 3)), rng.normal(size=(3, 2))

    def change(x, payoffs):
        return x * (payoffs - x @ payoffs) + tau * x * (x @ np.log(x) - np.log(x))

    def both(state, _):
        p, q = state[:2], state[2:]
        return np.append(change(p, a @ q), change(q, b @ p))

    start, times = np.array([0.3, 0.7, 0.2, 0.5, 0.3]), np.linspace(0, 5, 6)
    ours = trajectories(table_of_matrices(a, b).games(tau), start[None], times)[0]
    assert ours == pytest.approx(odeint(both, start, times), abs=1e-3)


def test_two_populations_in_the_battle_of_the_sexes_and_matching_pennies():
    battle = solved(table_of_matrices([[2, 0], [0, 1]], [[1, 0], [0, 2]]))
    assert kinds(battle)[0.6667, 0.3333, 0.3333, 0.6667] == "saddle"
    assert [point.basin for point in battle.attractors] == pytest.approx([0.5, 0.5], abs=0.005)
    pennies = solved(table_of_matrices([[1, -1], [-1, 1]], [[-1, 1], [1, -1]]))
    assert (kinds(pennies)[(0.5,) * 4], pennies.unsettled) == ("neutral", 1)


def test_a_weakly_dominant_strategy_attracts_despite_a_zero_eigenvalue():
    assert kinds(solved(table_of_matrix([[1, 1], [1, 0]])))[1, 0] == "attractor"


def test_twin_strategies_leave_a_line_of_neutral_points():
    portrait = solved(table_of_matrix([[0, 0, 1], [0, 0, 1], [-1, -1, 0]]))
    assert (portrait.attractors, portrait.stalled) == ([], 1)


@pytest.mark.parametrize(("factor", "shift"), [(1e-6, 0), (1e6, 0), (1, 1000)])
def test_selection_ignores_the_unit_and_origin_of_payoffs(factor, shift):
    found = analyze(np.array([[-1, 2], [0, 1]]) * factor + shift).selection
    assert [point.x.round(4).tolist() for point in found.attractors] == [[0.5, 0.5]]
