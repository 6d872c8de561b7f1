import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

from arena import Filters, InputError
from arena.log.hand import Hand, LoggedEntry, Seat
from arena.log.reader import open_log
from arena.log.schema import SCHEMA
from arena.log.writer import LogWriter
from tests.hands import batch_of, hands_in

START = datetime(2024, 3, 1, tzinfo=UTC)


def hand(number, source="pokerstars", **fields):
    seats = [Seat("Hero", 1, 100, 3, 4, True, 5), Seat(f"rival{number % 2}", 2, 90, net=-5)]
    seats += [Seat("Player 3", 3, 80, anonymous=True)] * (number % 3 == 0)
    moves = [LoggedEntry(0, 0, 6, 5), LoggedEntry(1, 0, 7, 10)]
    usual = {"time": START + timedelta(hours=number), "currency": "USD", "decimals": 2}
    return Hand(source, str(number), 5, 10, 6, seats, moves, [7, 8, 9], **(usual | fields))


def write(folder, *groups):
    for hands in groups:
        with LogWriter(folder) as writer:
            writer.add(batch_of(hands))
    return folder


def test_hands_come_back_whole_and_in_time_order(tmp_path):
    hands = [hand(-1, time=None), *map(hand, range(60)), hand(60, other_boards=[7, 8, 9, 1, 2])]
    shuffled = random.Random(0).sample(hands, len(hands))
    assert hands_in(write(tmp_path, *(shuffled[i::3] for i in range(3)))) == hands


def test_other_tools_read_it_as_it_is(tmp_path):
    parts = write(tmp_path, [hand(1), hand(2)], [hand(4)]) / "hands"
    assert pd.read_parquet(parts)["seat_player"][0].tolist() == ["Hero", "rival1"]
    assert pl.read_parquet(parts / "*.parquet")["seat_net"].list.first().sum() == 15
    assert duckdb.sql(f"select sum(seat_net[1]) from '{parts}/*.parquet'").fetchall() == [(15,)]


def test_every_column_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "log.md").read_text()
    assert [name for name in SCHEMA.names if f"`{name}`" not in page] == []


def test_a_player_is_a_site_and_a_name(tmp_path):
    log = open_log(write(tmp_path, [hand(0), hand(1, "ipoker")]))
    assert sorted(log.players) == ["Hero (ipoker)", "Hero (pokerstars)", "rival0", "rival1"]
    assert next(log.batches(["seat_player"]))["seat_player"][2] == -1
    with pytest.raises(InputError, match="could be any of"):
        log.player_id("Hero")
    with pytest.raises(InputError, match="did you mean 'rival"):
        log.player_id("rival")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (Filters(player="rival1"), range(1, 72, 2)),
        (Filters(since="2024-03-02", until="2024-03-02"), range(24, 48)),
        (Filters(until="2024-03-01T05:00+02:00"), range(4)),
        (Filters(stakes="€0,05/€0,10"), range(70, 72)),
        (Filters(player=["rival0", "rival1"], stakes=["€0.10", "1/2"]), range(70, 72)),
        (Filters(stakes=["€0.10", "$0.10"]), range(72)),
        (Filters(stakes=0.1, seats=3), range(0, 72, 3)),
    ],
)
def test_filters(tmp_path, filters, expected):
    write(tmp_path, [hand(i, currency="EUR" if i >= 70 else "USD") for i in range(72)])
    assert [int(each.hand_id) for each in hands_in(tmp_path, filters)] == list(expected)


def test_filters_that_leave_nothing_say_so(tmp_path):
    with pytest.raises(InputError, match="no hand passes the filters --stakes 1/2"):
        hands_in(write(tmp_path, [hand(0)]), Filters(stakes="1/2"))


@pytest.mark.parametrize("harm", ["missing", "cut", "flipped"])
def test_a_harmed_part_is_named(tmp_path, harm):
    part = write(tmp_path, [hand(0)], [hand(1)]) / "hands" / "part-000001.parquet"
    content = bytearray(part.read_bytes())
    content[40] ^= 1
    part.write_bytes(content[:-9] if harm == "cut" else content)
    if harm == "missing":
        part.unlink()
    with pytest.raises(InputError, match=r"part-000001\.parquet"):
        hands_in(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    (write(tmp_path, [hand(0)]) / "manifest.json").write_text(json.dumps({"format_version": 99}))
    for opener in (open_log, LogWriter):
        with pytest.raises(InputError, match=r"format version 99.*upgrade"):
            opener(tmp_path)


def test_a_second_writer_is_refused(tmp_path):
    with LogWriter(tmp_path), pytest.raises(InputError, match="another process is writing"):
        LogWriter(tmp_path)


def test_an_interrupted_writer_leaves_the_log_as_it_was(tmp_path):
    write(tmp_path, [hand(0)])
    with pytest.raises(KeyboardInterrupt), LogWriter(tmp_path) as writer:
        writer.add(batch_of([hand(1)]))
        raise KeyboardInterrupt
    assert hands_in(tmp_path) == [hand(0)]


def test_a_log_of_format_1_is_still_read():
    """Two rotations of a corrected deal, then two hands as sites give them."""
    log = open_log(Path(__file__).parent / "data" / "format-1")
    *simulated, plain, odd = hands_in(log)
    assert [[(seat.player, seat.net) for seat in each.seats] for each in simulated] == [
        [("always-fold", -2), ("always-raise", 2)],
        [("always-raise", 1), ("always-fold", -1)],
    ]
    assert plain == hand(0)
    assert odd == hand(1, "ipoker", other_boards=[7, 8, 9, 1, 2], fees=1, notes="run twice")
    batch = next(log.batches())
    assert batch["sample"].tolist() == [0, 0, 1, 2]
    assert batch["seat_corrected"][:4].tolist() == pytest.approx([-2.0, 2.0, 1.0, -1.0], abs=1e-4)
    assert log.players[log.player_id()] == "Hero (pokerstars)"
