from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import norm

from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.likeness.betting import betting_of
from arena.likeness.classifier import Side, held_out_auc
from arena.likeness.features import hand_features
from arena.log.batch import Batch
from arena.log.reader import open_log
from arena.log.schema import NAME
from arena.log.writer import LogWriter
from arena.stats.table_sessions import table_sessions
from arena_envs import hand_strength
from arena_envs.engine.config import TableConfig
from tests.hands import hands_in

SIX = TableConfig(seats=6, blinds=(25, 50), stack=5000)


def write_room(folder, seed, hands=3000, **settings):
    pool = Pool(players=300, shares={"mine": 1}, spread=0)
    room = open_room(pool, SIX, {"mine": ("shark", settings)}, hands, seed, Path())
    with LogWriter(folder) as writer:
        for batch in room.units[0].batches():
            writer.add(batch)
    return folder


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return write_room(tmp_path_factory.mktemp("likeness") / "log", 0)


def test_the_auc_is_that_of_two_normals():
    rng = np.random.default_rng(0)
    first, second = (
        Side(pd.DataFrame({"x": rng.normal(mean, 1, 6000)}), np.arange(6000)) for mean in (0, 1)
    )
    assert held_out_auc(first, second, rng).auc == pytest.approx(norm.cdf(0.5**0.5), abs=0.015)


def test_a_mark_of_each_table_session_gives_nothing_away():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(30), 50)
    first, second = (Side(pd.DataFrame({"x": rng.random(30)[groups]}), groups) for _ in range(2))
    found = held_out_auc(first, second, rng)
    assert found.low < 0.5 < found.high
    leaking = (Side(side.features, np.arange(len(groups))) for side in (first, second))
    assert held_out_auc(*leaking, rng).auc > 0.95


def test_hidden_cards_names_and_the_chip_do_not_show(log):
    batch = next(open_log(log).batches())
    columns = {name: batch[name] for name in batch.table.column_names if name.startswith("action_")}
    for name in ("small_blind", "big_blind", "seat_stack", "seat_net", "action_amount"):
        columns[name] = 10 * batch[name]
    for name in ("max_seats", "board", "seat_number", "seat_shown", "seat_player"):
        columns[name] = batch[name]
    for name in ("seat_card1", "seat_card2"):
        columns[name] = np.where(batch["seat_shown"], batch[name], -1)
    names = [name[::-1] for name in batch.players]
    other = Batch.of(
        names, batch.seat_offsets, batch.action_offsets, source="site", currency="EUR", **columns
    )
    seconds = np.ones(len(batch))
    pd.testing.assert_frame_equal(
        *(hand_features(each, betting_of(each), seconds) for each in (batch, other))
    )


def test_showdowns_have_the_strength_of_the_hands_shown(log):
    expected = [
        hand_strength([seat.card1, seat.card2], hand.board)
        for hand in hands_in(log)
        for seat in hand.seats
        if seat.shown
    ]
    found = betting_of(next(open_log(log).batches())).showdowns["strength"]
    assert found.tolist() == pytest.approx(expected)


def test_a_hand_lasts_until_the_next_at_its_table():
    columns = {
        "table": pa.array(["a", "b", "a", "a", "b", "a"], NAME),
        "time": 1000 * np.array([0, 5, 30, 1000, 65, 1020]),
        "notes": pa.nulls(6, NAME),
    }
    batch = Batch(pa.table(columns))
    found = table_sessions(batch)
    assert found.number.tolist() == [0, 1, 0, 2, 1, 2]
    np.testing.assert_array_equal(found.seconds, [30, 60, np.nan, 20, np.nan, np.nan])


def test_it_names_what_differs_and_nothing_where_nothing_does(arena, log, tmp_path):
    def compared(other):
        return arena("likeness", log, "--against", other, "--hands", 1000, "--json").json

    alike = compared(write_room(tmp_path / "alike", 1))
    assert alike["tests"][0]["ci95"][0] < 0.5 < alike["tests"][0]["ci95"][1]
    assert not [tell for tell in alike["tells"] if tell["test"] == "play"]
    unlike = compared(write_room(tmp_path / "unlike", 1, raise_size=2.0))
    assert unlike["tests"][0]["auc"] > 0.8
    assert unlike["tells"][0]["feature"] == "open_size"


def test_too_little_is_said_and_mistakes_are_named(arena, log, tmp_path):
    short = arena("likeness", log, "--against", write_room(tmp_path / "short", 1, hands=5))
    assert short.status == 0 and "each log needs 40 hands" in short.out
    assert "the same log" in arena("likeness", log, "--against", log).err
    assert "--hands: give 40" in arena("likeness", log, "--against", log, "--hands", 1).err
