"""Two names never become one in silence."""

import codecs

import pytest

from arena.export.exporting import export_hands
from arena.formats import sources
from arena.formats.importing import import_hands
from arena.log.reader import open_log
from tests.formats.samples import CAPPED, IPOKER, PHH, STARS, edited, nets, only_hand, only_refusal


def two_hands(text, name, number):
    return edited(text, name, "Mäx") + edited(text, name, "Möx", number, number + "1")


TEXTS = {
    "pokerstars": two_hands(CAPPED, "kite", "#7002"),
    "phh": two_hands("[1]\n" + PHH, "kite", "[1"),
}


def similar_names(log):
    return sorted(name for name in open_log(log).players if name.startswith("M"))


@pytest.mark.parametrize("format", TEXTS)
def test_a_file_that_is_not_utf8_needs_its_encoding(arena, tmp_path, format):
    file, log = tmp_path / "hands.txt", tmp_path / "log"
    file.write_text(TEXTS[format], encoding="cp1252")
    refused = arena("import", file, "--out", log)
    assert refused.status == 2 and not log.exists()
    assert all(words in refused.err for words in ("hands.txt", "not UTF-8", "--encoding"))
    assert arena("import", file, "--out", log, "--encoding", "windows-1252").status == 0
    assert similar_names(log) == ["Mäx", "Möx"]


def test_a_second_import_adds_the_hands_that_needed_the_encoding(tmp_path):
    file, log = tmp_path / "hands.txt", tmp_path / "log"
    file.write_text(edited(CAPPED, "#7002", "#5") + TEXTS["pokerstars"], encoding="cp1252")
    first = import_hands(file, log)
    assert (first.imported, first.causes) == (1, {"not UTF-8": 2})
    second = import_hands(file, log, encoding="cp1252")
    assert (second.imported, second.duplicates, similar_names(log)) == (2, 1, ["Mäx", "Möx"])


def test_two_such_names_at_one_table():
    text = edited(PHH, "wren", "Mäx", "kite", "Möx")
    assert only_refusal(text.encode("cp1252")).startswith("not UTF-8")


def test_a_files_own_word_comes_before_the_option(tmp_path):
    (tmp_path / "a.txt").write_text(STARS, encoding="utf-8-sig")
    (tmp_path / "b.xml").write_text(edited(IPOKER, "tern", "térn"), encoding="utf-8")
    assert import_hands(tmp_path, tmp_path / "log", encoding="cp1251").skipped == []
    assert {"Zoë [x]", "térn & co"} < set(open_log(tmp_path / "log").players)


def test_xml_that_is_not_what_it_declares():
    raw = edited(IPOKER, "tern", "térn", "€", "$").encode("cp1252")
    assert "correct its XML declaration" in only_refusal(raw)


def test_damage_under_a_byte_order_mark_is_kept_with_a_warning(arena, tmp_path):
    file, log = tmp_path / "hands.txt", tmp_path / "log"
    file.write_bytes(codecs.BOM_UTF8 + TEXTS["pokerstars"].encode("cp1252"))
    outcome = arena("import", file, "--out", log)
    assert outcome.status == 0 and "hands.txt is not UTF-8" in outcome.err
    again = import_hands(export_hands(log, "pokerstars", tmp_path / "out").file, tmp_path / "back")
    assert (again.imported, again.warnings) == (2, [])


def test_a_bad_byte_outside_the_names_spoils_only_itself():
    text = edited(CAPPED, "*** HOLE CARDS ***", '*** HOLE CARDS ***\nkite said, "olé"')
    assert nets(only_hand(text.encode("cp1252"))) == nets(only_hand(CAPPED))


def test_a_letter_may_span_two_reads(tmp_path, monkeypatch):
    raw = edited(CAPPED, "kite", "梟").encode("shift_jis")
    monkeypatch.setattr(sources, "_BLOCK_BYTES", raw.index("梟".encode("shift_jis")) + 1)
    (tmp_path / "hands.txt").write_bytes(raw)
    import_hands(tmp_path / "hands.txt", tmp_path / "log", encoding="shift_jis")
    assert "梟" in open_log(tmp_path / "log").players


@pytest.mark.parametrize("name", ["ansi-ish", "hex", ""])
def test_an_unknown_encoding(arena, tmp_path, name):
    outcome = arena("import", tmp_path, "--out", tmp_path / "log", "--encoding", name)
    assert outcome.status == 2 and f"--encoding: {name!r} is unknown" in outcome.err
