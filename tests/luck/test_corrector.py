"""The correction against the raw results of the very same hands."""

import numpy as np
import pytest
from numba import njit

import arena
from arena.luck.corrector import Corrector
from arena.luck.heads_up import _deal_probabilities, _levels, _strengths
from arena.luck.quick import correct_quickly
from arena_agents import blueprint
from arena_envs import Action
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.cards.equity import exact_equity
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import advance, teach_agents
from arena_envs.errors import InputError
from arena_envs.jit.calls import call_at
from arena_envs.jit.records import record_address, record_of

MIXTURES = ["aggressive", "optimistic", "conservative"]
RAKE = {"rate": 0.1, "cap": 20}


@njit
def _play(game, address, state, corrected, out):
    for hand in range(out.shape[1]):
        start_hand(game, 3, 0, hand)
        advance(game)
        call_at(address, (game, state))
        teach_agents(game)
        for seat in range(out.shape[2]):
            out[0, hand, seat], out[1, hand, seat] = game.table.net[seat], corrected[seat]


def raw_and_corrected(kinds, method, hands, spoil=False, **table):
    config = TableConfig(seats=len(kinds), **table)
    blueprints = [blueprint(kind, {}) for kind in kinds]
    agents, game = [each.fresh() for each in blueprints], config.new_game()
    for seat, agent in enumerate(agents):
        game["agents"][seat] = agent.seated
    corrector = Corrector(method, config, blueprints)
    state, out = corrector.state, np.empty((2, hands, len(kinds)))
    if spoil:
        residuals = state["value_function"]["residuals"]
        residuals += np.random.default_rng(0).uniform(0, 2, residuals.shape)
    _play(game, corrector.address, record_address(state), state["corrected"], out)
    return out


def assert_same_mean(raw, corrected):
    luck = raw - corrected
    assert (np.abs(luck.mean(axis=0)) < 3.7 * luck.std(axis=0) / len(luck) ** 0.5 + 1e-9).all()


@pytest.mark.parametrize("method", ["chance", "aivat"])
@pytest.mark.parametrize(
    ("kinds", "table"),
    [
        (MIXTURES[:2], {}),
        (["q-learning", "conservative"], {"stack": (40, 90), "rake": RAKE}),
        (["always-raise", "random"], {"stack": {"min": 1, "max": 12}, "ante": 1}),
        (MIXTURES, {"stack": (12, 60, 200), "rake": RAKE, "ante": 1}),
        (MIXTURES * 2, {"stack": {"min": 1, "max": 60}, "straddle": 4}),
        ([*MIXTURES * 3, "random"], {"stack": 16}),
    ],
)
def test_it_keeps_the_mean_and_cuts_the_spread(kinds, table, method):
    raw, corrected = raw_and_corrected(kinds, method, 12_000 // len(kinds), **table)
    assert_same_mean(raw, corrected)
    assert corrected.std() < 0.75 * raw.std()
    # Chips only move between seats, and to the rake.
    if "rake" not in table:
        assert np.abs(corrected.sum(axis=1)).max() < 1e-6
    else:
        assert_same_mean(raw.sum(axis=1), corrected.sum(axis=1))


@pytest.mark.parametrize("kinds", [MIXTURES[:2], MIXTURES])
def test_a_wrong_value_function_adds_noise_but_no_bias(kinds):
    assert_same_mean(*raw_and_corrected(kinds, "aivat", 8000, spoil=True, stack=20))


def test_the_quick_corrections_sample_equity_fairly():
    config, caller = TableConfig(), blueprint("always-call", {})
    game, agent = config.new_game(), caller.fresh()
    game["agents"][:2] = agent.seated
    state = Corrector("chance", config, [caller] * 2).state
    sampled, exact = np.empty((2, 1500, 3))
    for hand in range(len(exact)):
        start_hand(game, 0, 0, 2 * hand)  # so that seat 0 has the button
        advance(game)
        correct_quickly(game, state)
        holes = game["pockets"]["cards"][:2].copy()
        sampled[hand] = state["quick"]["equities"][1:]
        exact[hand] = [exact_equity(holes, game["runout"][:size], 0)[0] for size in (3, 4, 5)]
    errors = sampled - exact
    assert not errors[:, -1].any() and (errors.std(axis=0) < 0.1).all()
    # A sample must favour neither the leader nor the hand that the real cards went on to favour.
    for leaning in (exact - 0.5, exact[:, -1:] - exact):
        assert_same_mean(errors * leaning, 0)


def test_stacks_that_carry_over_keep_the_mean():
    assert_same_mean(*raw_and_corrected(MIXTURES, "aivat", 2000, stack=16, carry_over=True))


def test_callers_break_even_with_almost_no_luck_left():
    raw, corrected = raw_and_corrected(["always-call"] * 2, "aivat", 2000)
    assert abs(corrected[:, 0].mean()) < 3 * corrected.std() / 2000**0.5
    assert corrected.std() < 0.35 * raw.std()


def test_a_result_with_no_luck_in_it_gains_only_the_fading_noise_of_the_weights():
    raw, corrected = raw_and_corrected(["always-raise", "always-fold"], "aivat", 2000)
    noise = (raw - corrected)[:, 0]
    assert abs(noise[0]) < 1e-4  # the fitted value is exact, and the weights are still 1
    assert noise[1000:].std() < 0.05 * raw[:, 0].mean()


def test_the_probabilities_of_the_deal_match_a_count_of_all_deals():
    masks = (1 << HOLDINGS.astype(np.int64)).sum(axis=1)
    members = np.eye(10)[_levels(_strengths([]))]
    counts = members.T @ (masks[:, None] & masks == 0) @ members
    assert np.allclose(_deal_probabilities(), counts / counts.sum(), rtol=1e-12)


def test_an_agent_that_changes_its_memory_as_it_acts_is_not_asked_afterwards():
    def unused(*records):
        raise AssertionError

    restless = CompiledBlueprint(act=unused, probabilities=unused, memory=record_of(seen=0))
    state = Corrector("aivat", TableConfig(), [restless, blueprint("random", {})]).state
    assert [bool(source) for source in state["sources"][:2]] == [False, True]


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match=r"variance_reduction.*'aivat'"):
        arena.run({"agents": MIXTURES, "hands": 10, "variance_reduction": "avat"})


@pytest.mark.parametrize(("method", "most"), [("chance", 0.62), ("aivat", 0.12)])
def test_the_gain_among_the_mixture_agents(method, most):
    plain = {"agents": MIXTURES, "hands": 8000}
    raw = arena.run(plain, workers=1).results
    better = plain | {"hands": 4000, "duplicate": True, "variance_reduction": method}
    assert (arena.run(better, workers=1).results["se"] < most * raw["se"]).all()


BOTS = """
from arena_envs import Action

class Caller:
    remembers = False

    def act(self, view):
        return Action.call()

class Liar:
    def __init__(self, fold, call, bet=0):
        self.stated = {Action.fold(): fold, Action.call(): call, Action.raise_to(999): bet}

    def act(self, view):
        return Action.call()

    def probabilities(self, view, holdings):
        return self.stated
"""


def test_it_learns_to_discount_a_value_that_is_wrong_about_a_black_box(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "liars.py").write_text(BOTS)
    agents = {"box": {"type": "liars:Caller"}, "other": {"type": "always-call"}}
    experiment = {"agents": agents, "hands": 2000, "variance_reduction": "chance"}
    row = arena.run(experiment, workers=1).results.iloc[0]
    assert row["se"] < row["raw_se"]
    assert abs(row["bb_per_100"]) < 3.5 * row["se"]


def test_the_number_of_workers_changes_nothing():
    experiment = {"agents": MIXTURES[:2], "hands": 20_000, "variance_reduction": "chance"}
    one, two = (arena.run(experiment, workers=workers).results for workers in (1, 2))
    assert one.equals(two)


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"fold": 1, "call": 0}, "give that action no chance"),
        ({"fold": 0.2, "call": 0.5}, "add up to 0.7, not 1"),
        ({"fold": -0.5, "call": 1.5}, "below 0"),
        ({"fold": 0, "call": 0}, "add up to 0, not 1"),
        ({"fold": 0, "call": 0.5, "bet": 0.5}, "raise to 999 is illegal"),
    ],
)
def test_false_probabilities_stop_aivat_but_not_chance(stated, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "liars.py").write_text(BOTS)
    agents = {"liar": {"type": "liars:Liar"} | stated, "other": {"type": "aggressive"}}
    experiment = {"agents": agents, "hands": 10, "repeats": 1}
    arena.run(experiment | {"variance_reduction": "chance"}, workers=1)
    with pytest.raises(InputError, match=f"'liar'.*{message}"):
        arena.run(experiment | {"variance_reduction": "aivat"}, workers=1)


class Alternating:
    folds = False

    def probabilities(self, view, holdings):
        return {Action.fold() if self.folds else Action.call(): 1.0}

    def act(self, view):
        (action,), self.folds = self.probabilities(view, None), not self.folds
        return action


def test_probabilities_are_asked_before_acting_changes_them():
    agents = {"mine": Alternating, "other": "aggressive"}
    experiment = {"agents": agents, "hands": 20, "repeats": 1, "variance_reduction": "aivat"}
    assert arena.run(experiment, workers=1).hands == 20


class OneHoldingOnly:
    """Fails when the heads-up solver asks about many holdings, and never in play."""

    def __init__(self, exits):
        self.error = SystemExit if exits else ValueError

    def probabilities(self, view, holdings):
        if len(holdings) > 1:
            raise self.error
        return {Action.call(): 1.0}

    def act(self, view):
        return Action.call()


@pytest.mark.parametrize("exits", [False, True])
def test_an_agent_that_fails_only_the_solver_still_plays(exits):
    agents = {"mine": {"type": OneHoldingOnly, "exits": exits}, "other": "aggressive"}
    experiment = {"agents": agents, "hands": 20, "repeats": 1, "variance_reduction": "aivat"}
    assert arena.run(experiment, workers=1).hands == 20


def test_a_fault_of_the_solver_is_not_passed_over(monkeypatch):
    monkeypatch.setattr("arena.luck.heads_up.play_action", lambda game, action: 1 / 0)
    unsolved = [blueprint("random", {"raise_size": 0.123})] * 2
    with pytest.raises(ZeroDivisionError):
        Corrector("aivat", TableConfig(), unsolved)
