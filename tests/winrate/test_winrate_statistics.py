"""The estimators on made-up results, whose truth is known."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from arena.winrate.blocks import Calendar
from arena.winrate.card_luck import HOLE_LUCK, ON_HOLE
from arena.winrate.estimates import estimates_of
from arena.winrate.flops import ENDS_PREFLOP
from arena.winrate.lasso import USUAL_CURVE, predicted_winrates
from arena.winrate.leaks import starting_hand_table
from arena.winrate.regression import regression_of
from arena.winrate.results import ROW
from arena.winrate.spread import hands_to_settle
from arena.winrate.starting_hands import DEALT, EQUITIES, FLOP_COUNTS
from arena.winrate.sums import RAW, winnings_of
from arena_envs.cards.notation import STARTING_HANDS

WORTH = 30 * EQUITIES[:, 4] ** 2 - 1


def made_up(rng, hands, noise=5.0):
    rows = np.zeros(hands, ROW)
    rows["sample"], rows["hand"] = np.arange(hands), rng.choice(169, hands, p=DEALT)
    rows["stratum"], rows["depth"] = ENDS_PREFLOP, 100
    rows["position"], rows["opponents"][:, 0] = np.arange(hands) % 6, 1
    rows["luck"][:, :ON_HOLE] = HOLE_LUCK[rows["hand"]]
    rows["raw"] = rows["equity"] = WORTH[rows["hand"]] + noise * rng.standard_normal(hands)
    return rows


def summed(rows):
    return winnings_of(np.array_split(rows, 3), Calendar.of_hands(len(rows)))


def estimated(rows, with_cards=True):
    return estimates_of(summed(rows), with_cards, None)


def test_the_mean_and_the_slope_are_the_textbook_ones():
    rows = made_up(np.random.default_rng(0), 3000)
    table, won = estimated(rows), 100 * rows["raw"]
    assert table.bb_per_100["raw"] == pytest.approx(won.mean())
    assert table.se["raw"] == pytest.approx(won.std(ddof=1) / 3000**0.5)
    slope = np.polyfit(np.arange(3000), won.cumsum(), 1)[0]
    assert table.bb_per_100["ols_raw"] == pytest.approx(slope)
    assert table.se["ols_raw"] == pytest.approx(1.2**0.5 * table.se["raw"], rel=0.1)


def test_strata_remove_all_the_luck_when_they_decide_the_result():
    rng = np.random.default_rng(1)
    rows = made_up(rng, 30_000, noise=0)
    assert estimated(rows).bb_per_100["hios_start_raw"] == pytest.approx(100 * DEALT @ WORTH)
    shares = FLOP_COUNTS / 19_600
    rows["stratum"] = (rng.random((30_000, 1)) > shares.cumsum(axis=1)[rows["hand"]]).sum(axis=1)
    rows["raw"] = rows["equity"] = rows["stratum"]
    table = estimated(rows)
    truth = 100 * DEALT @ shares @ np.arange(16)
    assert table.bb_per_100["hios_flop_raw"] == pytest.approx(truth, abs=0.15)
    assert table.se["hios_flop_raw"] < 0.1 * table.se["raw"]


def test_a_starting_hand_never_dealt_takes_the_overall_mean():
    rows = made_up(np.random.default_rng(2), 30_000, noise=0)
    rows = rows[rows["hand"] != 0]
    expected = DEALT[1:] @ WORTH[1:] + DEALT[0] * rows["raw"].mean()
    assert estimated(rows).bb_per_100["hios_start_raw"] == pytest.approx(100 * expected)


@pytest.mark.slow
def test_intervals_cover_the_truth_when_sessions_differ():
    rng, truth, covered = np.random.default_rng(3), 100 * DEALT @ WORTH, 0
    for _ in range(150):
        rows = made_up(rng, 3000)
        rows["sample"] //= 100
        rows["raw"] = rows["equity"] = rows["raw"] + rng.standard_normal(30)[rows["sample"]]
        table = estimated(rows)
        covered += (table.low < truth) & (truth < table.high)
    assert (covered / 150).between(0.9, 0.995).all()


def test_an_estimator_far_from_the_mean_is_marked():
    rows = made_up(np.random.default_rng(4), 6000)
    rows["raw"][2000:4000] += 5  # the slope weights the middle most
    assert estimated(rows).reliable[["raw", "ols_raw"]].tolist() == [True, False]


def test_the_regression_agrees_with_statsmodels():
    rng = np.random.default_rng(5)
    rows = made_up(rng, 5000)
    rows["depth"] = rng.choice([100, 100, 150], 5000)
    fish = rng.binomial(5, 0.3, 5000) / 5
    rows["opponents"][:, 0], rows["opponents"][:, 2] = 1 - fish, fish
    rows["raw"] += 2 * fish + (rows["depth"] > 120)
    frame = pd.DataFrame({name: rows[name] for name in ("raw", "hand", "position", "depth")})
    frame = frame.assign(fish=fish, time=np.arange(5000) / 5000)
    formula = "raw ~ C(hand) + C(position) + C(depth) + fish + time"
    fit = smf.ols(formula, frame).fit()
    ours = regression_of(summed(rows), RAW, True).set_index("level")
    for level, term in {
        "fish": "fish",
        "last hand": "time",
        "120 to 200 bb": "C(depth)[T.150.0]",
        "small blind": "C(position)[T.4]",
        "cutoff": "C(position)[T.1]",
    }.items():
        assert ours.bb_per_100[level] == pytest.approx(100 * fit.params[term])
        assert ours.se[level] == pytest.approx(100 * fit.bse[term], rel=0.2)
    assert ours.bb_per_100["AA"] == pytest.approx(100 * fit.predict(frame.assign(hand=0)).mean())


@pytest.mark.parametrize("l1_ratio", [1, 0.5])
def test_predictions_are_nearer_the_truth_than_the_results(l1_ratio):
    dealt = 20_000 * DEALT
    won = dealt * WORTH + 8 * dealt**0.5 * np.random.default_rng(6).standard_normal(169)
    predicted = predicted_winrates(won, dealt, l1_ratio)
    assert DEALT @ (predicted - WORTH) ** 2 < 0.4 * DEALT @ (won / dealt - WORTH) ** 2


@pytest.mark.slow
@pytest.mark.parametrize("hands", [500, 4000])
def test_few_hands_with_big_pots_still_put_aces_above_eights_above_seven_deuce(hands):
    rng = np.random.default_rng(8)
    aces, eights, worst = (STARTING_HANDS.index(name) for name in ("AA", "88", "72o"))
    for _ in range(10):
        dealt = rng.choice(169, hands, p=DEALT)
        big_pot = rng.random(hands) < EQUITIES[dealt, 4] ** 2
        won = WORTH[dealt] + big_pot * rng.choice([-100, 100], hands)
        predicted = predicted_winrates(np.bincount(dealt, won, 169), np.bincount(dealt, None, 169))
        assert predicted[aces] > predicted[eights] > predicted[worst]


@pytest.mark.parametrize(("steepness", "noise"), [(0, 0.25), (0, 0), (-1, 1e-6), (3, 1e-6)])
def test_the_prior_gives_way_to_clear_results(steepness, noise):
    dealt, truth = 5000 * DEALT, steepness * USUAL_CURVE - 0.75
    won = dealt * truth + noise * dealt**0.5 * np.random.default_rng(9).standard_normal(169)
    assert predicted_winrates(won, dealt) == pytest.approx(truth, rel=0.05, abs=0.1)


def test_a_planted_leak_is_named_and_a_lumpy_but_sound_player_is_not():
    rng, dealt = np.random.default_rng(7), np.tile(5000 * DEALT, (100, 1))
    lumpy = WORTH + 0.6 * (EQUITIES[:, 0] > 0.55)

    def leaks(rates):
        won = dealt * rates + 12 * dealt**0.5 * rng.standard_normal(dealt.shape)
        table = starting_hand_table(won, dealt, predicted_winrates(won.sum(0), dealt.sum(0)))
        return table.hand[table.leak].tolist()

    assert sum(bool(leaks(lumpy)) for _ in range(10)) <= 1
    assert leaks(lumpy - 1.5 * (np.array(STARTING_HANDS) == "AJo")) == ["AJo"]


def test_aces_that_fall_below_the_usual_curve_in_a_long_log_are_no_leak():
    rng, dealt = np.random.default_rng(10), np.tile(10_000 * DEALT, (100, 1))
    truth = 30 * np.maximum(EQUITIES[:, 4] - 0.21, 0)  # straighter at the top than the prior
    won = dealt * truth + 5 * dealt**0.5 * rng.standard_normal(dealt.shape)
    predicted = predicted_winrates(won.sum(0), dealt.sum(0))
    assert predicted[0] == pytest.approx(truth[0], rel=0.1)
    assert not starting_hand_table(won, dealt, predicted).leak.any()


def test_the_hands_that_would_settle_it():
    # 1 bb/100 at a deviation of 80 per 100 hands needs (2.8 × 80)² hundreds of hands.
    assert hands_to_settle(1, 8, 1.96, 10_000) == 5_000_000
    assert hands_to_settle(-20, 8, 1.96, 10_000) == 0
