"""`arena hands`, against pandas on the whole table."""

import re
import sqlite3
from contextlib import closing

import pytest

from arena import Filters, import_hands, read_hands, read_seats, search_hands
from arena.frames.condition import only_reading
from arena.log import reader
from tests.formats.samples import STARS


@pytest.fixture(scope="module")
def seats(witnessed):
    return read_seats(witnessed.log, stats="three_bet,vpip,aggression")


@pytest.mark.parametrize(
    ("where", "meant"),
    [
        ("three_bet and net_bb < 0", None),
        ("vpip and not three_bet", None),
        ("three_bet_opportunities > 0 and not three_bet", None),
        ("not (showdown or aggression > 1)", None),
        ('position == "button" or hand in ["AA", "KK"]', None),
        ("position = 'big blind' AND 3-bet = True", "position == 'big blind' and three_bet"),
        ("player <> 'ann' and net between -1/2 and 3", "player != 'ann' and -0.5 <= net <= 3"),
        ("abs(net_bb) > pot_bb / seats", None),
        ("hand like 'A_s'", "hand.str.fullmatch('A.s')"),
        ("hand_id = 17 and time == None", "hand_id == '17'"),
        ("net_bb > --5", "net_bb > 5"),
    ],
)
def test_a_condition_means_what_it_says(witnessed, seats, where, meant):
    found = search_hands(witnessed.log, where, top=0).seats
    expected = seats.query(meant or where, engine="python")
    assert 0 < len(found) < len(seats)
    for name in ("hand_id", "seat"):
        assert found[name].tolist() == expected[name].tolist()


@pytest.mark.parametrize(("sort", "rising"), [("net_bb", True), ("-net_bb", False)])
def test_the_top_is_that_of_all_batches(arena, witnessed, seats, monkeypatch, sort, rising):
    whole = reader.Log._tables

    def pieces(*given):
        return (table[i : i + 90] for table in whole(*given) for i in range(0, len(table), 90))

    monkeypatch.setattr(reader.Log, "_tables", pieces)
    monkeypatch.setattr(reader, "ROW_GROUP_HANDS", 8)
    found = arena("hands", witnessed.log, "--player", "cy", "--sort", sort, "--top", 30, "--json")
    own = seats[seats.player == "cy"].sort_values("net_bb", ascending=rising, kind="stable")
    assert [row["hand_id"] for row in found.json] == own.hand_id[:30].tolist()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--where", "thre_bet"], "did you mean 'three_bet'"),
        (["--sort", "netbb"], "--sort: 'netbb' is no column or statistic; did you mean 'net_bb'"),
        (["--where", "position = 'buton'"], "did you mean 'button'"),
        (["--where", "player in ('ann', 'bop')"], "did you mean 'bob'"),
        (["--where", "position = button"], "put it in quotes"),
        (["--where", "month = 2024-03"], "a value in quotes"),
        (["--where", "showdown = 'yes'"], "true and false"),
        (["--where", "street >= 'turn'"], "street in (...)"),
        (["--where", "-5 < net_bb < 5"], "two things at a time"),
        (["--where", "vpip & net_bb < 0"], "write `and`"),
        (["--where", "hand = 'AA"], "never closed"),
        (["--where", "net_bb <"], "stops short"),
        (["--where", "position = 'button' or 'cutoff'"], "without a column"),
        (["--where", "pot_type = 3-bet"], "put a value in quotes"),
        (["--where", "cards = 'KhAh'"], "higher card first"),
        (["--where", "vpip pfr"], "cannot be read"),
        (["--where", "vpip; pfr"], "no meaning"),
        (["--where", "open('notes.txt')"], "'open' is no column"),
        (["--where", "1 in (select 1)"], "'select' is no column"),
        (["--top", "-1"], "0 for all"),
    ],
)
def test_a_mistake_gets_one_clear_line(arena, witnessed, words, said):
    outcome = arena("hands", witnessed.log, *words)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert said in outcome.err


def test_an_empty_answer_says_why(arena, witnessed):
    outcome = arena("hands", witnessed.log, "--where", "vpip_early or stakes = '2/5'", "--json")
    assert outcome.json == []
    assert "The chance for vpip_early never came" in outcome.err
    assert "did you mean '2/4'" in outcome.err


def test_the_authorizer_alone_keeps_sqlite_from_files(tmp_path):
    file = tmp_path / "other.db"
    with closing(sqlite3.connect(":memory:")) as database:
        database.set_authorizer(only_reading)
        for query in ("attach ? as other", "vacuum into ?", "select load_extension(?)"):
            with pytest.raises(sqlite3.DatabaseError, match="authoriz"):
                database.execute(query, [str(file)])
    assert not file.exists()


def test_what_is_listed_is_replayed_and_exported(arena, witnessed, tmp_path):
    words = ["hands", witnessed.log, "--player", "ann", "--sort", "net", "--top", 3]
    ids = [row["hand_id"] for row in arena(*words, "--json").json]
    shown = arena(*words, "--replay", "--out", tmp_path / "worst.phhs").out
    assert re.findall(r"^Hand (\d+)", shown, re.MULTILINE) == ids
    import_hands(tmp_path / "worst.phhs", tmp_path / "log")
    assert sorted(read_hands(tmp_path / "log").hand_id) == sorted(ids)


def test_the_owner_is_searched_unless_others_are_asked_for(tmp_path):
    (tmp_path / "hands.txt").write_text(STARS, encoding="utf-8")
    import_hands(tmp_path / "hands.txt", log := tmp_path / "log")
    everybody = read_seats(log)
    (owner,) = search_hands(log).players
    assert set(search_hands(log).seats.player) == {owner}
    assert search_hands(log, everyone=True).matches == len(everybody)
    others = everybody[everybody.player != owner]
    assert search_hands(log, f"player != '{owner}'").matches == len(others)
    other = others.player.iloc[0]
    assert set(search_hands(log, filters=Filters(other)).seats.player) == {other}
    day = f"{everybody.time.iloc[0]:%Y-%m-%d}"
    assert search_hands(log, f"time between '{day}' and '{day} 23:59:59'").matches
    assert not search_hands(log, f"time < '{day}'").matches
