"""`arena analyze`, its files and its pictures."""

import io
import json
import resource

import numpy as np
import pytest
from scipy import stats

from arena.evolution.analysis import analyze
from arena.evolution.winrates import StrategyWinrate
from arena.plots.evolution import evolution_figures
from arena.plots.figures import render

HAWK_DOVE = "n_hawk,n_dove,u_hawk,u_dove\n2,0,-3.5,0\n1,1,3,0\n0,2,0,1.5\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def tournament(write_log):
    rng = np.random.default_rng(0)
    names = [f"{agent}#{copy}" for agent in ("$x^$", "[red]", "_owl") for copy in (1, 2, 3)]
    seated = np.array([rng.choice(9, 3, replace=False) for _ in range(3000)])
    return write_log(names, seated, rng.normal(seated // 3, 1))


def test_a_log_gives_json_a_table_and_pictures(arena, tournament, tmp_path):
    out = tmp_path / "plots"
    found = arena("analyze", tournament, "--bootstrap", 20, "--out", out, "--json").json
    assert sorted(found["strategies"]) == ["$x^$", "[red]", "_owl"]
    assert (found["hands_used"], len(found["table"]), found["scheme"]) == (3000, 10, "agent")
    for dynamic in ("selection", "selection_mutation"):
        (attractor,) = found[dynamic]["attractors"]
        assert attractor["x"][found["strategies"].index("_owl")] > 0.99
        assert (attractor["basin"], attractor["exists"]) == (1, 1)
    assert found["conclusive"] and found["selection"]["attractors"][0]["supported"]
    assert json.loads((out / "analysis.json").read_text()) == found
    for kind, start in {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        assert (out / f"simplex.{kind}").read_bytes().startswith(start)

    again = arena("analyze", out / "table.csv", "--json").json
    assert not again["conclusive"]  # the table cannot show how much of it is luck
    for row, first in zip(again["table"], found["table"], strict=True):
        assert row.items() <= first.items()
    assert again["selection"]["attractors"][0]["x"] == found["selection"]["attractors"][0]["x"]


def test_the_printed_summary(arena, tournament):
    printed = arena("analyze", tournament, "--bootstrap", 0, "--strategies", "[red],$x^$").out
    assert "with a strategy that was not chosen" in printed
    assert "Under selection, every mix ends at 100% [red]." in printed


@pytest.mark.parametrize(
    "text",
    [
        HAWK_DOVE,
        "Hawks\n\nN_hawk; u_hawk; N_dove; u_dove;\n2;-3,5;;\n;;;\n1;3;1;0\n0;;2;1,5\n",
        HAWK_DOVE.replace(",", "\t").replace("-", "−"),
        "Hawks, doves\nBy weight, in grams\n" + HAWK_DOVE.replace(",", ";").replace(".", ","),
        "n_hawk,n_dove,u_hawk,u_dove\n2,0,–3.5,#DIV/0!\n1,1,3,0\n0,2,—,1.5\n",
        ",dove,hawk\nhawk,3,-3.5\ndove,1.5,0\n",
    ],
)
def test_tables_as_spreadsheets_save_them(arena, file, text):
    found = arena("analyze", file(text, encoding="utf-16"), "--json").json
    assert found["strategies"] == ["hawk", "dove"]
    assert found["selection"]["attractors"][0]["x"] == pytest.approx([0.3, 0.7])


def test_a_pair_of_matrices_and_its_table_read_back(arena, file, tmp_path):
    first = file(",left,middle,right\nup,1,1,1\ndown,2,2,2\n", "a.csv")
    second = file(",down,up\nright,0,0\nleft,1,9\nmiddle,2,0\n", "b.csv")
    found = analyze(first, second)
    assert found.selection.attractors[0].x.tolist() == [0, 1, 0, 1, 0]
    table = found.save(tmp_path / "out")[0]
    again = arena("analyze", table, "--populations", 2, "--json").json
    assert again["selection"] == found.selection.to_dict()


def test_a_missing_row_is_never_zero(arena, file):
    found = arena("analyze", file(HAWK_DOVE.replace("1,1,3,0\n", "")), "--json").json
    assert found["too_little_data"].startswith("Too little data")
    assert found["selection"]["attractors"] == []
    assert (found["table"][1]["u_hawk"], found["table"][1]["status"]) == (None, "missing")


def test_an_empty_payoff_is_missing_even_if_it_has_hands(file):
    text = "n_a,n_b,u_a,u_b,hands\n2,0,,0,90\n1,1,3,1,90\n0,2,0,1,90\n"
    assert analyze(file(text)).too_little_data


def test_names_stay_text_in_the_written_table(file, tmp_path):
    given = file('n_a,"n_b;=cmd()",u_a,"u_b;=cmd()"\n2,0,1,0\n1,1,3,1\n0,2,0,1\n')
    written = analyze(given).save(tmp_path / "out")[0]
    assert written.read_text().startswith('n_a,"n_b;=cmd()",u_a,')
    assert analyze(written).strategies == ["a", "b;=cmd()"]


def test_a_round_robin_lacks_the_mirror_match_only_where_it_matters(write_log):
    seated, won = [[0, 1], [1, 0]] * 30, np.array([[1, -1], [-2, 2]] * 30)
    unraked = analyze(write_log(["a", "b"], seated, won), rake="keep", bootstrap=0)
    assert unraked.payoff_table.status.tolist() == ["exact", "measured", "exact"]
    interval = pytest.approx(tuple(stats.ttest_1samp([100, 200] * 30, 0).confidence_interval()))
    assert unraked.survey.winrates[0].same_window == StrategyWinrate(60, 150, interval)
    raked = analyze(write_log(["a", "b"], seated, won - 0.1), rake="keep")
    assert raked.too_little_data.endswith("all-profiles`, which plays every mix; or more hands.")


def test_a_scheme_of_ones_own(arena, file, write_log):
    text = "window: 20\nstrategies:\n  nit: {vpip: {below: 0.1}}\n  wild: {agr: {at_least: 3}}\n"
    seated = np.array([[0, 1], [0, 2]] * 400)
    log = write_log(list("abc"), seated, 1.0 * (seated == 1), seated > 0, seated == 1, "site")
    found = arena("analyze", log, "--scheme", file(text, "mine.yaml"), "--json").json
    assert (found["window"], found["hands_used"], found["left_out"]["no_rule"]) == (20, 400, 400)
    assert found["selection"]["attractors"][0]["x"] == [0, 1]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "no payoffs here"),
        (HAWK_DOVE.replace("u_dove", "u_dve"), [], "table.csv:1: no column 'u_dove'"),
        (HAWK_DOVE.replace("1.5", "lots"), [], "table.csv:4: u_dove: 'lots' is not a number"),
        (HAWK_DOVE.replace("1.5", "inf"), [], "table.csv:4: u_dove: inf is beyond the limit"),
        (HAWK_DOVE.replace("1.5", '"1,500"'), [], "can be read two ways"),
        ("n_a;n_b;u_a;u_b\n2;0;1.500;0\n1;1;2,5;0\n0;2;0;1\n", [], "write 1500 or 1.5000"),
        (
            HAWK_DOVE + "3,3,-0.5,1.5\n",
            [],
            "table.csv:5: this row has 6 players, but others have 2",
        ),
        ("n_a,n_A,u_a\n2,0,1\n1,1,2\n0,2,3\n", [], "no column 'u_A'"),
        ("0,-1,1\n1,0,-1\n-1,1,0\n", [], "strategies named along its top"),
        (HAWK_DOVE + "1,1,2,2\n", [], "table.csv:5: the same players as on line 3"),
        (HAWK_DOVE + "1,1.5,2,2\n", [], "table.csv:5: the n_ columns count players"),
        (HAWK_DOVE + "1,999,2,2\n", [], "table.csv:5: a row needs 2 to 40 players"),
        (HAWK_DOVE, ["--tau", "0"], "--tau:"),
        (HAWK_DOVE, ["--labels", "previous"], "did you mean 'previous-window'?"),
        (HAWK_DOVE, ["--scheme", "preflop"], "this is for a log"),
        (HAWK_DOVE, ["--strategies", "hawk,dov"], "did you mean 'dove'?"),
    ],
)
def test_bad_tables_and_options(arena, file, text, options, message):
    outcome = arena("analyze", file(text), *options)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err


def test_the_table_being_read_is_not_replaced(arena, file, tmp_path):
    assert arena("analyze", file(HAWK_DOVE), "--out", tmp_path).status == 2
    assert (tmp_path / "table.csv").read_text() == HAWK_DOVE


@pytest.mark.parametrize(("most_bytes", "name"), [(10, "table.csv"), (10_000, "simplex.png")])
def test_a_full_disk_names_the_file(arena, file, tmp_path, most_bytes, name):
    words = ["analyze", file(HAWK_DOVE), "--format", "png", "--out", tmp_path / "out"]
    assert arena(*words).status == 0
    whole = (tmp_path / "out" / name).read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
    try:
        outcome = arena(*words)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome.status == 1
    assert f"{tmp_path / 'out' / name}: File too large" in outcome.err
    assert (tmp_path / "out" / name).read_bytes() == whole


def test_bad_schemes(arena, file, tournament):
    assert "did you mean 'preflop'?" in arena("analyze", tournament, "--scheme", "preflp").err
    percent = file("strategies:\n  a: {vpip: {below: 25}}\n  b: {}\n", "mine.yaml")
    refusal = arena("analyze", tournament, "--scheme", percent).err
    assert "mine.yaml:2: strategies.a.vpip: is a fraction: write 0.25 for 25%" in refusal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "names"),
    [
        ([np.eye(2)], ["simplex", "shares"]),
        ([np.eye(2), np.eye(2)], ["simplex", "shares"]),
        ([np.diag([1, 2, 3, 4])], ["simplex", "triangles", "shares"]),
        ([np.eye(5)], ["shares"]),
    ],
)
def test_each_number_of_strategies_gets_its_pictures(game, names):
    figures = evolution_figures(analyze(*game, tau=5), arrows=False)
    assert list(figures) == names
    render(figures[names[0]], io.BytesIO(), "png")
