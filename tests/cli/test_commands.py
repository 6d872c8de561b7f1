import io
import pkgutil

import pytest

from arena.cli import commands
from arena.cli.main import main
from arena.cli.output import printable

NAMES = [each.name.rstrip("_") for each in pkgutil.iter_modules(commands.__path__)]
LOG_READERS = [
    "analyze",
    "breakdown",
    "export",
    "field",
    "hands",
    "players",
    "replay",
    "report",
    "winrate",
]


@pytest.mark.parametrize("name", NAMES)
def test_help_has_an_example(arena, name):
    assert f"arena {name}" in arena(name, "--help").out.partition("Example")[2]


@pytest.mark.parametrize("name", LOG_READERS)
def test_every_log_reader_takes_the_filters_and_names_a_missing_log(arena, name, tmp_path):
    more = {
        "breakdown": ["--by", "month"],
        "export": ["--format", "csv", "--out", tmp_path / "out.csv"],
        "replay": [1],
    }
    filters = ["--from", "2024-01-01", "--to", "2024-02-01", "--stakes", "1/2", "--seats", 6]
    outcome = arena(name, "nowhere", *more.get(name, []), "--player", "Hero", *filters, "--json")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "nowhere" in outcome.err


def test_agents_lists_every_type_with_documented_parameters(arena):
    agents = {each["type"]: each for each in arena("agents", "--json").json}
    assert {"random", "q-learning", "bou", "gambler", "trained", "policy"} <= set(agents)
    parameters = [(kind, each) for kind in agents for each in agents[kind]["parameters"]]
    assert [(kind, each["name"]) for kind, each in parameters if not each["meaning"]] == []


def test_control_codes_in_a_name_do_not_reach_the_terminal():
    assert printable("a\x1b[2J\rb") == r"a\x1b[2J\rb"


def test_help_cuts_no_summary_short(arena):
    assert "..." not in arena("--help").out.partition("Commands:")[2]


def test_output_survives_an_encoding_that_lacks_its_letters(tmp_path, monkeypatch):
    (tmp_path / "duel.yaml").write_text("agents: {梟: random}\nhands: 5", encoding="utf-8")
    monkeypatch.setattr("sys.stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    with pytest.raises(SystemExit, match="0"):
        main(["run", str(tmp_path / "duel.yaml"), "--no-log"])
    pipe.flush()
    assert b"?#1" in pipe.buffer.getvalue()
