"""PHH hands that state no winnings are paid in full, and every winrate from them says so."""

import pytest

from arena.export.exporting import export_hands
from arena.formats.importing import import_hands
from arena.log.caveats import winrate_caveats
from arena.log.filters import Filters
from arena.log.reader import open_log
from tests.formats.samples import PHH, only_hand
from tests.hands import hands_in

FOR_MONEY = PHH + "currency_symbol = '$'\nvenue = 'PokerStars'\ntable = 'Alp'\n"
PAID = "winnings = [359, 358, 0]\n"
WARNING = "too high by the rake of 30 of the 40 hands"


def write(path, texts):
    path.write_text("".join(f"[{i}]\n{text}hand = {i}\n" for i, text in enumerate(texts, 1)))
    return path


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    texts = [FOR_MONEY + "year = 2009\n"] * 30 + [FOR_MONEY + PAID + "year = 2010\n"] * 10
    return write(tmp_path_factory.mktemp("phh") / "hands.phhs", texts)


@pytest.fixture(scope="module")
def log(file):
    import_hands(file, file.parent / "log")
    return file.parent / "log"


@pytest.mark.parametrize(
    ("more", "notes"),
    [
        ("", "unknown rake"),
        ("winnings = [0, 0, 0]", "unknown rake"),
        ("_rake = 0", None),
        ("winnings = [360, 360, 0]", None),
        ("finishing_stacks = [360, 360, 100]", None),
    ],
)
def test_only_a_hand_without_results_is_noted(more, notes):
    assert only_hand(FOR_MONEY + more).notes == notes


def test_the_import_warns(arena, file, tmp_path):
    outcome = arena("import", file, "--out", tmp_path / "log", "--json")
    assert WARNING in outcome.err and WARNING in outcome.json["warnings"][0]


@pytest.mark.parametrize(
    "words", [["players"], ["winrate", "--player", "kite"], ["analyze", "--scheme", "agent"]]
)
def test_a_winrate_comes_with_the_warning(arena, log, words):
    outcome = arena(words[0], log, *words[1:])
    assert outcome.status == 0 and WARNING in " ".join((outcome.out + outcome.err).split())


def test_the_report_warns_once(arena, log, tmp_path):
    assert arena("report", log, "--out", tmp_path / "page.html").out.count(WARNING) == 1
    assert WARNING in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_only_the_hands_that_pass_the_filters_count(log):
    assert winrate_caveats(open_log(log, Filters(since="2010-01-01"))) == []


@pytest.mark.parametrize("texts", [[PHH] * 3, [FOR_MONEY] + [FOR_MONEY + PAID] * 100])
def test_chips_or_a_rare_hand_leave_winrates_without_a_warning(tmp_path, texts):
    import_hands(write(tmp_path / "hands.phhs", texts), tmp_path / "log")
    assert winrate_caveats(open_log(tmp_path / "log")) == []


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
def test_an_export_keeps_the_note(log, tmp_path, format):
    import_hands(export_hands(log, format, tmp_path / "out").file, tmp_path / "back")
    assert [hand.notes for hand in hands_in(tmp_path / "back")] == ["unknown rake"] * 30 + [
        None
    ] * 10
