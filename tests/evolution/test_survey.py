"""From hands to labels and a payoff table."""

from collections import Counter, defaultdict

import numpy as np
import pytest

import arena
from arena.evolution.analysis import analyze
from arena.evolution.options import Options
from arena.evolution.schemes import load_scheme
from arena.evolution.survey import survey
from arena.log.filters import Filters
from arena.log.reader import open_log


def surveyed(log, seats=None, **options):
    return survey(open_log(log, Filters(seats=seats)), Options(**{"bootstrap": 0, **options}))


def room(hands=2500, regulars=12, strangers=0, sizes=(3,), seed=0):
    rng = np.random.default_rng(seed)
    count = regulars + strangers
    presence = np.append(np.ones(regulars), np.full(strangers, 0.02))
    vpip = rng.uniform(0.1, 0.5, count)
    seated = [
        rng.choice(count, rng.choice(sizes), replace=False, p=presence / presence.sum())
        for _ in range(hands)
    ]
    return {
        "names": [f"p{i}" for i in range(count)],
        "seated": seated,
        "won": [rng.integers(-9, 9, len(row)) for row in seated],
        "plays": [rng.random(len(row)) < vpip[row] for row in seated],
        "source": "site",
    }


@pytest.mark.parametrize(
    ("scheme", "vpip", "agr", "label"),
    [
        ("preflop", 24 / 100, 0, "tight"),
        ("preflop", 25 / 100, 0, "semi-loose"),
        ("preflop", 35 / 100, 0, "loose"),
        ("postflop", 0, 0.99, "passive"),
        ("postflop", 0, 1, "neutral"),
        ("postflop", 0, np.inf, "aggressive"),
        ("complete", 0.2, 1.9, "rock"),
        ("complete", 0.2, 2, "shark"),
        ("complete", 0.25, 1.9, "fish"),
        ("complete", 0.25, 2, "gambler"),
    ],
)
def test_the_papers_thresholds(scheme, vpip, agr, label):
    rules = load_scheme(scheme)
    assert list(rules.strategies)[rules.label(*np.array([[vpip], [0], [agr]]))[0]] == label


@pytest.mark.parametrize("labels", ["same-window", "previous-window"])
def test_the_table_matches_a_plain_python_count(write_log, monkeypatch, labels):
    monkeypatch.setattr("arena.log.writer.PART_HANDS", 700)
    hands = room(strangers=30, sizes=(3, 3, 4))
    history = defaultdict(list)
    for players, plays in zip(hands["seated"], hands["plays"], strict=True):
        for player, played in zip(players, plays, strict=True):
            history[player].append(played)

    def label(player, number):
        own, window = history[player], number // 100
        last = len(own) // 100 - 1
        if last < 0:
            return "few_hands"
        if labels == "previous-window":
            if window == 0:
                return "first_window"
            seen = own[100 * window - 100 : 100 * window]
        else:
            seen = own[100 * last :] if window >= last else own[100 * window : 100 * window + 100]
        return int(np.mean(seen) >= 0.25) + int(np.mean(seen) >= 0.35)

    played, left_out, cells = Counter(), Counter(), defaultdict(list)
    for players, won in zip(hands["seated"], hands["won"], strict=True):
        found = [label(player, played[player]) for player in players]
        played.update(players)
        reasons = ["table_size"] * (len(players) != 3) + sorted(
            filter(str.__instancecheck__, found)
        )
        left_out.update(reasons[:1])
        for own, payoff in zip(found, won - won.mean(), strict=True):
            if not reasons:
                cells[tuple(np.bincount(found, minlength=3)), own].append(payoff)

    table, account = surveyed(write_log(**hands), labels=labels)
    assert +Counter(account.left_out) == left_out
    assert len(table.profiles) == 10
    for (profile, own), payoffs in cells.items():
        row = table.profiles.tolist().index(list(profile))
        assert table.hands[row] * profile[own] == len(payoffs)
        assert table.observed[row, own] == pytest.approx(np.mean(payoffs), abs=1e-9)
    assert (table.profiles * table.payoffs).sum(axis=1) == pytest.approx(0, abs=1e-9)


def test_rake_is_spread_unless_kept_and_corrected_values_are_used(write_log):
    seated, won = [[0, 1]] * 60, [[2, -3]] * 60
    log = write_log(["a#1", "b#1"], seated, won, seat_corrected=np.tile([100, -200], 60))
    assert surveyed(log)[0].payoffs[1].tolist() == [1.5, -1.5]
    assert surveyed(log, payoffs="raw")[0].payoffs[1].tolist() == [2.5, -2.5]
    assert surveyed(log, payoffs="raw", rake="keep")[0].observed[1].tolist() == [2, -3]


def test_thin_and_missing_rows_come_from_the_pairwise_model(write_log):
    # Each a wins 1 from the average b. Nobody plays (1 a, 3 b), and (3 a, 1 b) is played once.
    seated = [[0, 1, 3, 4]] * 200 + [[0, 1, 2, 3]]
    won = [[2, 2, -2, -2]] * 200 + [[1, 1, 1, -3]]
    table, _ = surveyed(write_log(["a#1", "a#2", "a#3", "b#1", "b#2"], seated, won))
    assert table.status.tolist() == ["exact", "thin", "measured", "missing", "exact"]
    assert table.payoffs[3] == pytest.approx([3, -1])


def test_table_sizes_are_chosen_or_combined(write_log):
    log = write_log(**room(sizes=(2, 3, 3)))
    assert surveyed(log)[1].sizes == [3]
    assert surveyed(log, seats=2)[1].sizes == [2]
    table, account = surveyed(log, seats="all")
    assert (table.hands.sum(), len(table.profiles)) == (2500, 6 + 10)
    heads_up = 2 * account.hands_by_size[2]
    assert table.size_weights[0] == heads_up / (heads_up + 3 * account.hands_by_size[3])


def test_strangers_are_too_little_data_until_they_are_shrunk(write_log):
    log = write_log(**room(hands=3000, regulars=0, strangers=200))
    refused = analyze(log)
    assert (refused.hands_used, refused.selection) == (0, None)
    assert "--unknown shrink" in refused.too_little_data
    assert "--seats all" in refused.too_little_data
    found = analyze(log, unknown="shrink", bootstrap=0)
    assert (found.hands_used, found.survey.shrunk_share, found.too_little_data) == (3000, 1, None)


def test_a_shrunk_previous_label_knows_nothing_of_its_own_hand(write_log):
    hands = room(hands=3000, regulars=0, strangers=400)
    rng = np.random.default_rng(1)
    hands["plays"] = [rng.random(3) < 0.25 for _ in hands["seated"]]
    hands["won"] = [10 * plays for plays in hands["plays"]]
    tight = surveyed(write_log(**hands), unknown="shrink")[1].winrates[0]
    assert tight.same_window.ci95[1] < 0
    assert tight.previous_window.ci95[0] < 0 < tight.previous_window.ci95[1]


def test_two_populations_are_the_button_and_the_big_blind(write_log):
    names, button_wins = ["a#1", "a#2", "b#1", "b#2"], np.array([[1, 2], [3, 4]])
    seated = np.array([[0, 1], [0, 2], [2, 0], [2, 3]] * 60)  # big blind, button
    won = button_wins[seated[:, 1] // 2, seated[:, 0] // 2]
    found = analyze(write_log(names, seated, np.column_stack([-won, won])), populations=2)
    assert found.strategies == ["button: a", "button: b", "big blind: a", "big blind: b"]
    assert found.payoff_table.payoffs[:, :2].sum(axis=1).tolist() == [1, 2, 3, 4]
    assert found.selection.attractors[0].x.tolist() == [0, 1, 1, 0]


def test_identical_agents_show_a_false_gap_only_under_same_window_labels(tmp_path):
    experiment = {
        "agents": ["shark"],
        "table": {"seats": 6},
        "matchups": [["shark"] * 6],
        "hands": 60_000,
    }
    arena.run(experiment, out=tmp_path / "twins", workers=1)
    found = analyze(tmp_path / "twins", scheme="postflop", bootstrap=0)
    *_, neutral, aggressive = found.survey.winrates
    assert neutral.same_window.ci95[1] < 0 < aggressive.same_window.ci95[0]
    for each in (neutral, aggressive):
        assert each.previous_window.ci95[0] < 0 < each.previous_window.ci95[1]
    assert any("disagree" in warning for warning in found.warnings)
