"""The tables of hands, seats and decisions, and the export of the last."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from arena import Filters, players, read_decisions, read_hands, read_seats, run
from arena.frames import decisions
from arena.frames.seats import COLUMNS, TEXT_COLUMNS
from arena.stats.catalogue import STATISTICS
from arena_envs.engine.codes import CALL, PREFLOP, RAISE, STREETS
from tests.hands import hands_in

BIG_BLIND = 4


def betting_of(view):
    words, bets, street = [], [0] * view.seats, 0
    for entry in view.history:
        if entry.street > street:
            words, bets, street = [*words, "/"], [0] * view.seats, entry.street
        bets[entry.seat] += 0 if entry.kind == "ante" else entry.amount
        added, total = entry.amount / BIG_BLIND, bets[entry.seat] / BIG_BLIND
        codes = {"fold": "f", "check": "x", "call": f"c{added:g}", "bet": f"b{added:g}"}
        code = (codes | {"raise": f"r{total:g}"}).get(entry.kind, f"p{added:g}")
        words.append(f"{(entry.seat - view.button - 1) % view.seats}:{code}")
    return " ".join([*words, "/"] if view.street > street else words)


def test_a_decision_has_what_the_agent_saw_and_did(witnessed):
    rows = read_decisions(witnessed.log)
    assert len(rows) == len(witnessed.seen) > 2000
    for row, (view, folds, total) in zip(rows.itertuples(), witnessed.seen, strict=True):
        me = view.seat
        assert (row.position, row.street) == (view.position, STREETS[view.street])
        assert row.cards == "".join(map(str, sorted(view.hole, reverse=True)))
        assert (row.board, row.made_hand) == ("".join(map(str, view.board)), view.made_hand)
        assert (row.betting, row.players_in) == (betting_of(view), sum(view.in_hand))
        assert row.raises == len(re.findall("[br]", row.betting.split("/")[-1]))
        rivals = [seat for seat in range(4) if seat != me and view.in_hand[seat]]
        covered = max(view.stacks[seat] + view.bets[seat] for seat in rivals) - view.bets[me]
        chips = {
            "pot_bb": view.pot,
            "bet_bb": view.bets[me],
            "to_call_bb": view.to_call,
            "min_raise_to_bb": view.min_raise_to if view.can_raise else np.nan,
            "stack_bb": view.stacks[me],
            "effective_stack_bb": min(view.stacks[me], max(covered, 0)),
            "amount_bb": 0 if folds else total - view.bets[me] if total else view.to_call,
            "raise_to_bb": total or np.nan,
            "stack_4_bb": np.nan,
            **{f"stack_{i}_bb": view.stacks[(view.button + 1 + i) % 4] for i in range(4)},
        }
        ours = [BIG_BLIND * getattr(row, name) for name in chips]
        assert np.array_equal(ours, list(chips.values()), equal_nan=True)
        passive = "fold" if folds else "call" if view.to_call else "check"
        assert row.action == (("raise" if max(view.bets) else "bet") if total else passive)


def test_outcomes_are_those_of_the_seat(witnessed):
    rows = read_decisions(witnessed.log).filter(regex="^(outcome_|hand_id$|seat$)")
    both = rows.merge(read_seats(witnessed.log), on=["hand_id", "seat"])
    assert len(both) == len(rows)
    for name in ("net_bb", "pot_bb", "street", "showdown", "shown"):
        assert both[f"outcome_{name}"].tolist() == both[name].tolist()


def test_seats_add_up_to_players_and_to_hands(witnessed):
    seats = read_seats(witnessed.log, stats="all")
    totals = seats.groupby("player", observed=True).sum(numeric_only=True)
    for player in players(witnessed.log, "all").to_dict("records"):
        own = totals.loc[player["player"]]
        assert own.net == player["net"]
        for name in STATISTICS:
            chances = player[f"{name}_opportunities"]
            assert own[f"{name}_opportunities"] == chances
            assert own[name] == pytest.approx(np.nan_to_num(player[name] * chances))
    assert seats.showdown.equals(seats.went_to_showdown)
    assert (seats.street != "preflop").equals(seats.saw_flop)
    assert not seats.rake_paid[~seats.won_hand].any()
    by_hand = seats.groupby("hand_id", sort=False)[["net", "adjusted", "rake_paid"]].sum()
    rake = read_hands(witnessed.log).rake.to_numpy()
    assert rake.sum() > 0
    for column in (-by_hand.net, -by_hand.adjusted, by_hand.rake_paid):
        assert column.to_numpy() == pytest.approx(rake)


def test_pots_and_their_types(witnessed):
    rows = read_hands(witnessed.log).itertuples()
    for row, hand in zip(rows, hands_in(witnessed.log), strict=True):
        stakes = sorted(sum(e.amount for e in hand.history if e.seat == seat) for seat in range(4))
        assert row.pot == sum(stakes) - (stakes[-1] - stakes[-2])
        kinds = [entry.kind for entry in hand.history if entry.street == PREFLOP]
        unraised = "limped" if CALL in kinds or hand.board else "walk"
        types = [unraised, "single-raised", "3-bet", "4-bet"]
        assert row.pot_type == types[min(kinds.count(RAISE), 3)]


def test_the_export_is_the_table_however_it_is_cut(arena, witnessed, tmp_path, monkeypatch):
    whole = read_decisions(witnessed.log)
    monkeypatch.setattr(decisions, "_ROWS", 500)
    file = tmp_path / "decisions.parquet"
    done = arena("export", witnessed.log, "--format", "decisions", "--out", tmp_path, "--json").json
    assert done["exported"] == len(whole)
    pd.testing.assert_frame_equal(pd.read_parquet(file), whole, check_categorical=False)


def test_the_export_hides_names_and_unseen_cards_and_keeps_to_the_filters(arena, tmp_path):
    agents = ["gambler", "fish", "shark"]
    run({"agents": agents, "hands": 200}, tmp_path / "log", workers=1)
    words = ["--format", "decisions", "--out", tmp_path, "--anonymize", "--hero", "fish"]
    assert arena("export", tmp_path / "log", *words, "--player", "fish").status == 0
    file = tmp_path / "decisions.parquet"
    rows, true = pd.read_parquet(file), read_decisions(tmp_path / "log", Filters("fish"))
    assert rows.hand_id.nunique() == 400
    assert all(name.startswith("player-") for name in rows.player.cat.categories)
    assert not any(name.encode() in file.read_bytes() for name in agents)
    seen = (true.player == "fish") | true.outcome_shown
    for name in ("cards", "hand", "made_hand"):
        assert rows[name].notna().tolist() == seen.tolist()


def test_the_manual_has_every_column_and_text_is_known_as_such(witnessed):
    page = (Path(__file__).parents[2] / "docs" / "tables.md").read_text(encoding="utf-8")
    seats = read_seats(witnessed.log)
    names = [*seats, *read_decisions(witnessed.log)]
    assert [name for name in names if f"`{re.sub('_[1-8]_', '_0_', name)}`" not in page] == []
    assert set(COLUMNS) - set(seats.select_dtypes(["number", bool])) == set(TEXT_COLUMNS)
