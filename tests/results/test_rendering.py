"""One table and one list of findings, in the terminal and on the page."""

import math

import pytest

import arena as api
from arena.cli.output import show
from arena.report.markup import cells_of, note_of
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable
from arena.runner.result_tables import cross_table, results_table
from arena.runner.standings import Standings


def texts(cells):
    return [[cell.text for cell in row] for row in cells]


def test_the_page_typesets_figures_and_leaves_names_alone(capsys):
    rows = [
        {"agent": "q-learning", "bb_per_100": -1234.56, "ci95": [-2000, 5]},
        {"agent": "-1", "bb_per_100": math.nan, "ci95": None},
    ]
    table = ResultTable([Column.words("agent"), *WINRATE_COLUMNS], rows)
    show(table)
    shown = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert shown[2:4] == ["q-learning -1,234.6 -2,000.0 to +5.0", "-1 - -"]
    cells = cells_of(table)
    assert texts(cells) == [["q-learning", "−1,234.6", "−2,000.0 to +5.0"], ["-1", "–", "–"]]
    assert [cell.value for cell in cells[1]] == [None, -math.inf, -math.inf]


def test_a_long_table_is_cut_on_the_page_and_says_so(monkeypatch):
    monkeypatch.setattr("arena.report.markup.MOST_ROWS", 200)
    table = ResultTable([Column.count("n")], [{"n": n} for n in range(1000)], "Title", "Note.")
    assert len(cells_of(table)) == 200
    assert note_of(table) == "Note. The first 200 of 1,000 rows."


def test_the_cross_table_mirrors_each_pair():
    pairs = [
        {"agent": "a", "opponent": "b", "bb_per_100": 7.0, "real": True},
        {"agent": "b", "opponent": "c", "bb_per_100": -2.0, "real": False},
    ]
    rows = {"ranking": [{"agent": name} for name in "abc"], "cross_table": pairs}
    assert texts(cross_table(Standings(rows, [])).cells()) == [
        ["1", "a", "", "+7.0*", "not compared"],
        ["2", "b", "-7.0*", "", "-2.0 "],
        ["3", "c", "not compared", "+2.0 ", ""],
    ]


def test_matchups_with_one_title_stay_apart_in_the_terminal(capsys):
    agents = {"a": "random", "b": "random"}
    experiment = {"agents": agents, "table": {"seats": 4}, "matchups": [[*"aabb"], [*"abab"]]}
    table = results_table(api.run(experiment, hands=5, workers=1))
    show(table)
    assert capsys.readouterr().out.count("2 × a v 2 × b") == 2
    assert [row[0].text for row in cells_of(table)] == ["2 × a v 2 × b"] * 8


@pytest.fixture(scope="module")
def solo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    api.run({"agents": ["random"]}, folder / "solo", hands=20, workers=1)
    return folder / "solo"


def page_of(log):
    api.write_report(log, log / "page.html", api.Filters(seats=2))  # with no bankrolls to draw
    return (log / "page.html").read_text(encoding="utf-8")


def test_a_section_with_too_little_data_says_so(solo):
    page = page_of(solo)
    assert "evolution needs two strategies" in page
    assert "no telling whether the field has real groups" in page
    assert solo.parent.name not in page


def test_a_section_with_too_much_data_says_so(solo, monkeypatch):
    monkeypatch.setattr("arena.field.census.MOST_PLAYERS", 1)
    assert "2 players are more than the limit of 1" in page_of(solo)


@pytest.mark.parametrize("analysis", ["study_field", "analyze"])
def test_any_other_mistake_stops_the_report(solo, monkeypatch, analysis):
    def damaged(log):
        raise api.InputError("this part of the log is damaged")

    monkeypatch.setattr(f"arena.report.field_sections.{analysis}", damaged)
    with pytest.raises(api.InputError, match="damaged"):
        page_of(solo)
