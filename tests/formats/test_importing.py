import csv
import json
import tarfile
import zipfile
from collections import Counter

import pytest

import arena as arena_api
from arena.formats import duplicates, importing, sources
from arena.formats.importing import import_hands
from arena.log.reader import open_log
from arena_envs.errors import InputError
from tests.formats.samples import (
    CAPPED,
    GG,
    IPOKER,
    PHH,
    STARS,
    edited,
    nets,
    only_hand,
    only_refusal,
)
from tests.hands import hands_in

TEXTS = {"a.txt": STARS + CAPPED, "b.txt": GG, "c.xml": IPOKER, "d.phh": PHH}
MAIL = "From: a@example.com\nContent-Type: text/plain;\n charset=utf-8\n\n"
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text).replace("\n", "\n\n").encode(),
    "e-mail": lambda text: (MAIL + text).encode(),
}


def write(folder, encode=str.encode):
    folder.mkdir(parents=True)
    for name, text in TEXTS.items():
        (folder / name).write_bytes(encode(text))
    return folder


def stored(log):
    return hands_in(log)


def test_a_mixed_folder(arena, tmp_path):
    folder, log = write(tmp_path / "in"), tmp_path / "log"
    (folder / "Thumbs.db").write_bytes(bytes(range(256)))
    (folder / "e.txt").write_text(GG + edited(GG, "Hold'em No Limit", "Omaha Pot Limit"))
    before = {file: file.read_bytes() for file in folder.iterdir()}
    reason = "another game: 'Omaha Pot Limit'"
    assert arena("import", folder, "--out", log, "--json").json == {
        "imported": 5,
        "duplicates": 1,
        "skipped": [{"file": str(folder / "e.txt"), "line": GG.count("\n") + 1, "reason": reason}],
        "ignored": [str(folder / "Thumbs.db")],
        "warnings": [],
    }
    assert before == {file: file.read_bytes() for file in folder.iterdir()}
    opened = open_log(log)
    owners = {opened.players[i] for i in opened.heroes}
    assert owners == {"kite (pokerstars)", "Hero (ggpoker)", "Hero (ipoker)"}
    assert not {"Player 3", "99ffee00"} & set(opened.players)
    assert reason in arena("import", folder, "--out", log, "--list-skipped").out


@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(tmp_path, way):
    import_hands(write(tmp_path / "plain"), tmp_path / "one")
    assert import_hands(write(tmp_path / "saved", SAVED[way]), tmp_path / "other").skipped == []
    assert stored(tmp_path / "one") == stored(tmp_path / "other")


def test_a_zip_file_is_read_like_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "download.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in (TEXTS | {"e.txt": STARS[:600]}).items():
            packed.writestr(name, text)
    result = import_hands(tmp_path / "download.zip", tmp_path / "log")
    assert result.imported == 5
    assert [skip.file for skip in result.skipped] == [str(tmp_path / "download.zip" / "e.txt")]


def test_importing_again_adds_only_new_hands(tmp_path, monkeypatch):
    monkeypatch.setattr(duplicates, "_MOST_RECENT", 1)
    monkeypatch.setattr(importing, "BATCH_HANDS", 2)
    folder = write(tmp_path / "in")
    import_hands(folder, folder / "log")
    (folder / "more.txt").write_text(edited(STARS, "#7001", "#7003"))
    (folder / "copy.phh").write_text(PHH)
    (folder / "other.phh").write_text(edited(PHH, "8c8d", "9c9d"))
    again = import_hands(folder, folder / "log", time_zone="Asia/Tokyo")
    assert (again.imported, again.duplicates, again.skipped) == (2, 6, [])
    assert len(stored(folder / "log")) == 7


def test_a_sites_hands_without_ids_are_told_apart_by_their_play(tmp_path):
    for name, cards in (("a", "8c8d"), ("b", "9c9d")):
        (tmp_path / f"{name}.phh").write_text(edited(PHH, "8c8d", cards) + "venue = 'PokerStars'")
    assert import_hands(tmp_path, tmp_path / "log").imported == 2


@pytest.mark.parametrize("at_once", [True, False])
def test_one_id_with_two_stacks_counts_once_and_is_reported(tmp_path, at_once):
    (tmp_path / "a.txt").write_text(CAPPED + STARS, encoding="utf-8")
    if not at_once:
        import_hands(tmp_path, tmp_path / "log")
    (tmp_path / "b.txt").write_text(edited(STARS, "€1,200", "€1,209") + STARS, encoding="utf-8")
    for _ in range(2):
        (skip,) = import_hands(tmp_path, tmp_path / "log").skipped
        assert (skip.file, skip.line) == (str(tmp_path / "b.txt"), 1)
        assert skip.reason.startswith("conflicting copy: hand 7001")
    assert [hand.seats[0].stack for hand in stored(tmp_path / "log")] == [4000, 120_000]


@pytest.mark.parametrize(("lost", "is_warned"), [(1, False), (3, True)])
def test_a_warning_when_enough_of_a_sites_hands_are_lost(tmp_path, lost, is_warned):
    bad, omaha = edited(GG, "$21.5", "$25"), edited(GG, "Hold'em No", "Omaha Pot")
    (tmp_path / "a.txt").write_text(GG * 150 + bad * lost + omaha * 50)
    (tmp_path / "b.txt").write_text(CAPPED * 300)
    warnings = import_hands(tmp_path, tmp_path / "log").warnings
    assert ["3 of 153 ggpoker hands" in warning for warning in warnings] == [True] * is_warned


def test_an_unknown_zone_is_the_users_with_a_warning(tmp_path):
    (tmp_path / "a.phh").write_text(PHH + "year = 2020\ntime = 12:00:00\ntime_zone = 'Moon'")
    result = import_hands(tmp_path, tmp_path / "log", time_zone="UTC+3")
    assert "'Moon'" in result.warnings[0] and stored(tmp_path / "log")[0].time.hour == 9


def test_awkward_hands_of_each_format(shared):
    folder = shared / "cases" / "imports"
    for name, case in json.loads((folder / "expected.json").read_text()).items():
        raw = (folder / name).read_bytes()
        if "refused_for" in case:
            assert case["refused_for"] in only_refusal(raw), name
        else:
            assert nets(only_hand(raw)) == {k: round(100 * v) for k, v in case["nets"].items()}


def test_a_link_to_a_folder_is_counted(tmp_path):
    folder = write(tmp_path / "in")
    (folder / "loop").symlink_to(folder)
    assert import_hands(folder, tmp_path / "log").ignored == [str(folder / "loop")]


def test_a_tournaments_log_takes_no_other_hands(tmp_path):
    log = tmp_path / "run"
    arena_api.run({"agents": ["random", "always-call"], "hands": 4}, out=log, workers=1)
    with pytest.raises(InputError, match="`arena run` wrote this log"):
        import_hands(write(tmp_path / "in"), log)
    assert len(stored(log)) == 4


def test_an_interrupted_import_leaves_the_log_as_it_was(tmp_path, monkeypatch):
    folder, log = write(tmp_path / "in"), tmp_path / "log"
    import_hands(folder / "b.txt", log)
    before = stored(log)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(importing, "BATCH_HANDS", 1)
        patch.setattr("arena.log.writer.PART_HANDS", 1)
        patch.setattr("arena.formats.sites.phh.hands._read_hand", interrupt)
        with pytest.raises(KeyboardInterrupt):
            import_hands(folder, log)
    assert stored(log) == before
    assert import_hands(folder, log).imported == 4


def test_the_time_zone_moves_only_files_that_name_none(tmp_path):
    import_hands(write(tmp_path / "in"), tmp_path / "log", time_zone="Europe/Berlin")
    hours = {hand.hand_id: hand.time.hour for hand in stored(tmp_path / "log") if hand.time}
    assert hours == {"31": 18, "7002": 17, "7001": 16, "RC55": 9}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        ("", "it is empty"),
        ("hi", "not a hand history"),
        (GG[:500], "cut off"),
    ],
)
def test_nothing_to_read_is_an_error_and_makes_no_log(arena, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "hands.txt").write_text(content)
    outcome = arena("import", tmp_path / "hands.txt", "--out", tmp_path / "log")
    assert outcome.status == 2
    assert cause in outcome.err and "hands.txt" in outcome.err and outcome.err.count("\n") == 1
    assert not (tmp_path / "log").exists()


def test_a_file_above_the_limit_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", len(IPOKER.encode()))
    assert import_hands(write(tmp_path / "in"), tmp_path / "log").causes == {"too large": 1}


def unpack(shared, name, folder):
    with tarfile.open(shared / "data" / f"{name}.tar.xz") as packed:
        packed.extractall(folder, filter="data")
    return folder


def test_real_totals_match_to_the_cent(shared, tmp_path):
    result = import_hands(unpack(shared, "stars-zoom", tmp_path / "in"), tmp_path / "log")
    assert (result.imported, result.skipped) == (3812, [])
    hands, nets = Counter(), Counter()
    for seat in (seat for hand in stored(tmp_path / "log") for seat in hand.seats):
        hands[seat.player] += 1
        nets[seat.player] += seat.net
    with (shared / "data" / "expected" / "stars-zoom.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    expected = {row["player"]: (int(row["hands"]), int(row["net_cents"])) for row in rows}
    assert {name: (hands[name], nets[name]) for name in hands} == expected


def test_a_real_name_with_damaged_bytes_keeps_its_totals(shared, tmp_path):
    with (shared / "data" / "expected" / "stars-nl50.csv").open(encoding="utf-8") as file:
        (row,) = [row for row in csv.DictReader(file) if "\ufffd" in row["player"]]
    files = unpack(shared, "stars-nl50", tmp_path / "in").rglob("*.txt")
    damaged = [file for file in files if "\ufffd" in file.read_text("utf-8", "replace")]
    result = import_hands(damaged, tmp_path / "log")
    assert len(damaged) == 13 and row["player"][:8] in result.warnings[0]
    seats = [seat for hand in stored(tmp_path / "log") for seat in hand.seats]
    nets = [seat.net for seat in seats if seat.player == row["player"]]
    assert (len(nets), sum(nets)) == (int(row["hands"]), int(row["net_cents"]))


@pytest.mark.slow
def test_every_pluribus_hand_reaches_its_stacks(shared, tmp_path):
    result = import_hands(unpack(shared, "pluribus", tmp_path / "in"), tmp_path / "log")
    assert (result.imported, result.skipped) == (10_000, [])
    hands = stored(tmp_path / "log")
    assert not any(hand.rake or hand.notes for hand in hands) and not result.warnings
    assert sum(hand.decimals for hand in hands) == 8
    nets = [s.net / 10**h.decimals for h in hands for s in h.seats if s.player == "Pluribus"]
    assert sum(nets) == -70_864


CUT_GG = GG.partition("*** SUMMARY")[0]


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ([STARS, GG + "\n\n" + CUT_GG], "1 of 2 ggpoker hands (50.0%)"),
        ([GG, CUT_GG], "1 of 2 ggpoker hands (50.0%)"),
        ([STARS, CAPPED, GG, CUT_GG], "1 of 4 hands (25.0%)"),
    ],
    ids=["its file's source", "the only source", "no known source"],
)
def test_skipped_hands_are_set_against_their_own_source(files, warning, tmp_path):
    for number, text in enumerate(files):
        (tmp_path / f"{number}.txt").write_text(text, encoding="utf-8")
    (said,) = import_hands(tmp_path, tmp_path / "log").warnings
    assert said.startswith(f"{warning} were skipped, most often for 'cut off'")
