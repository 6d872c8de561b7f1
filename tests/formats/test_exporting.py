import csv
import json
import re
from dataclasses import replace

import pytest
from pokerkit import HandHistory

import arena as arena_api
from arena.export import exporting
from arena.export.exporting import export_hands
from arena.formats.importing import import_hands
from arena.log.filters import Filters
from arena.log.reader import open_log
from tests.formats.samples import CAPPED, GG, IGNITION, IPOKER, PHH, STARS, edited
from tests.hands import hands_in

TABLES = {
    "uneven": {"seats": 6, "stack": {"min": 3, "max": 150}},
    "antes": {"seats": 4, "ante": 2, "straddle": 4, "stack": {"min": 1, "max": 40}},
    "heads-up": {"seats": 2, "ante": 1, "stack": {"min": 1, "max": 12}},
    "raked": {"seats": 3, "rake": 0.05},
}


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    for name, table in TABLES.items():
        seated = [["random"] * table["seats"]]
        experiment = {"agents": ["random"], "matchups": seated, "table": table, "hands": 100}
        arena_api.run(experiment, out=folder / name, workers=1)
    for i, text in enumerate([STARS, CAPPED, GG, IGNITION, IPOKER, PHH]):
        (folder / f"{i}.txt").write_text(text, encoding="utf-8")
    import_hands(sorted(folder.glob("*.txt")), folder / "sites")
    return folder


def hands(log):
    return [replace(hand, session=0, hand_number=0) for hand in hands_in(log)]


def round_trip(log, format, folder, **options):
    file = export_hands(log, format, folder / "out", **options).file
    assert import_hands(file, folder / "back").skipped == []
    return hands(folder / "back")


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
@pytest.mark.parametrize("name", [*TABLES, "sites"])
def test_importing_an_export_gives_the_same_hands(logs, tmp_path, monkeypatch, name, format):
    monkeypatch.setattr(exporting, "BUFFER_HANDS", 37)
    assert round_trip(logs / name, format, tmp_path) == hands(logs / name)
    assert set(open_log(tmp_path / "back").manifest.heroes) == set(
        open_log(logs / name).manifest.heroes
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("name", "format"),
    [("uneven", "phh"), ("antes", "phh"), ("heads-up", "phh"), ("uneven", "pokerstars")],
)
def test_pokerkit_reaches_the_same_stacks(logs, tmp_path, name, format):
    text = export_hands(logs / name, format, tmp_path / "out").file.read_text()
    load = HandHistory.loads_all if format == "phh" else HandHistory.from_pokerstars
    for history, hand in zip(load(text), hands(logs / name), strict=True):
        assert list(history)[-1].stacks == [seat.stack + seat.net for seat in hand.seats]


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
def test_a_hero_sees_only_their_own_cards_and_those_shown(logs, tmp_path, format):
    seen = round_trip(logs / "uneven", format, tmp_path, hero="random#2")
    for hand, whole in zip(seen, hands(logs / "uneven"), strict=True):
        for seat, known in zip(hand.seats, whole.seats, strict=True):
            visible = known.shown or known.player == "random#2"
            assert seat == (known if visible else replace(known, card1=-1, card2=-1))
    back = open_log(tmp_path / "back")
    assert back.players[back.player_id()] == "random#2"


@pytest.mark.parametrize("format", ["phh", "pokerstars", "csv"])
def test_anonymizing_leaves_no_name(logs, tmp_path, format):
    text = export_hands(logs / "sites", format, tmp_path / "a", anonymize=True).file.read_text()
    assert not any(seat.player in text for hand in hands(logs / "sites") for seat in hand.seats)


def test_anonymizing_keeps_people_apart(logs, tmp_path):
    pairs = zip(
        round_trip(logs / "sites", "phh", tmp_path, anonymize=True),
        hands(logs / "sites"),
        strict=True,
    )
    aliases = {
        (new.player, (hand.source, old.player))
        for renamed, hand in pairs
        for new, old in zip(renamed.seats, hand.seats, strict=True)
        if not old.anonymous
    }
    assert len(aliases) == len(dict(aliases)) == len(open_log(logs / "sites").players)


def test_a_raise_that_nobody_can_call_suits_both_readers(tmp_path):
    text = edited(
        STARS, "Seat 6: heron (€300", "Seat 6: heron (€150", "€710", "€410", "€398", "€98"
    )
    bets = "kite: bets €500\nheron: calls €200 and is all-in\nUncalled bet (€300)"
    idle = "kite: checks\nheron: bets €50\nkite: raises €50 to €100\nUncalled bet (€50)"
    (tmp_path / "in.txt").write_text(edited(text, bets, idle), encoding="utf-8")
    import_hands(tmp_path / "in.txt", tmp_path / "log")
    (hand,) = hands(tmp_path / "log")
    assert "irregular raise" in hand.notes
    assert round_trip(tmp_path / "log", "phh", tmp_path) == [hand]
    (history,) = HandHistory.loads_all((tmp_path / "out").read_text(encoding="utf-8"))
    stacks = list(history)[-1].stacks
    assert sum(stacks) * 100 - hand.rake == sum(seat.stack + seat.net for seat in hand.seats)


def named(tmp_path, *names):
    players = json.dumps(names)
    (tmp_path / "in.phh").write_text(edited(PHH, "['wren', 'kite', 'heron']", players))
    import_hands(tmp_path / "in.phh", tmp_path / "log")
    return tmp_path / "log"


def test_csv_has_a_row_for_each_seat_and_no_formula(tmp_path):
    log = named(tmp_path, "=cmd()", 'a,"b"\n', "@sum")
    with export_hands(log, "csv", tmp_path / "out.csv").file.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["player"] for row in rows] == ["'=cmd()", 'a,"b"\n', "'@sum"]
    assert [(row["net"], row["net_bb"]) for row in rows[1:]] == [
        ("240", "24.0000"),
        ("-300", "-30.0000"),
    ]
    assert [rows[0][key] for key in ("cards", "board", "pot", "preflop", "flop")] == [
        "KcKd",
        "2s7hJd4cQs",
        "720",
        "post 5/raise to 300",
        "",
    ]


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
def test_awkward_names_survive(tmp_path, format):
    log = named(tmp_path, 'x said, "y', "*** FLOP ***", "Seat 1: \\ 'é' (1 in chips)")
    assert round_trip(log, format, tmp_path) == hands(log)


def test_a_name_cannot_add_a_line(tmp_path):
    (hand,) = round_trip(named(tmp_path, "a", "b\na: folds", "c"), "pokerstars", tmp_path)
    assert [seat.net for seat in hand.seats] == [60, 240, -300]


def test_the_command_filters_and_never_overwrites(arena, logs, tmp_path):
    words = ["export", logs / "sites", "--format", "phh", "--out", tmp_path / "one.phh", "--json"]
    assert "name it .phhs" in arena(*words).err
    assert list(tmp_path.iterdir()) == []
    assert arena(*words, "--stakes", "1/2").json["exported"] == 1
    assert HandHistory.loads((tmp_path / "one.phh").read_text().partition("\n_")[0]).hand == 7002
    assert "this file exists" in arena(*words, "--stakes", "1/2").err
    assert arena(*words, "--stakes", "1/2", "--overwrite").status == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--format", "stars"], "did you mean 'pokerstars'"),
        (["--format", "csv", "--hero", "Hero"], "could be any of"),
        (["--format", "csv", "--hero", "nobody"], "no player 'nobody'"),
    ],
)
def test_mistakes(arena, logs, tmp_path, words, message):
    outcome = arena("export", logs / "sites", "--out", tmp_path / "out", *words)
    assert outcome.status == 2 and message in outcome.err


def numbers_in(log, file, **options):
    text = export_hands(log, "pokerstars", file, **options).file.read_text(encoding="utf-8")
    return re.findall(r"Hand #(\d+):", text)


def test_no_two_runs_share_a_hand_number_and_no_option_changes_one(logs, tmp_path):
    runs = [numbers_in(logs / name, tmp_path / name) for name in TABLES]
    assert len({number for run in runs for number in run}) == 400
    assert numbers_in(logs / "uneven", tmp_path / "a", hero="random#2", anonymize=True) == runs[0]
    assert {"7001", "7002", "55"} < set(numbers_in(logs / "sites", tmp_path / "b"))
    (undated, *_) = numbers_in(logs / "sites", tmp_path / "c")
    assert numbers_in(logs / "sites", tmp_path / "d", filters=Filters(stakes="5/10"))[0] == undated


def test_trackers_find_the_hero_and_the_cash_out(tmp_path):
    cashed = edited(STARS, "collected €309 from main pot", "cashed out the hand for €250")
    (tmp_path / "in.txt").write_text(cashed, encoding="utf-8")
    (tmp_path / "all-cards.txt").write_text(IGNITION)
    import_hands(tmp_path, tmp_path / "log")
    text = export_hands(tmp_path / "log", "pokerstars", tmp_path / "out").file.read_text("utf-8")
    assert re.search(r"cashed out the hand for €250\S* \| Cash Out Fee €0", text)
    assert re.findall(r"Dealt to (.*) \[", text) == ["Small Blind", "Hero", "kite"]
