"""The README's snippets, run as written and in order, in an empty folder, and the docs' claims."""

import importlib.util
import inspect
import re
import shlex
from pathlib import Path

import pytest
import yaml

import arena as api
from arena.experiment.bundled import find_experiment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STUDIES = [page for page in PAGES if page.parent.name == "studies"]


def snippets(page, heading):
    section = page.read_text(encoding="utf-8").split(f"# {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL)


@pytest.fixture
def follow(arena, tmp_path, monkeypatch):
    """Saves the snippets that start with a file's name, and runs the others."""
    monkeypatch.chdir(tmp_path)

    def run(heading, page=PAGES[0]):
        printed = ""
        for language, text in snippets(page, heading):
            if named := re.match(r"# (\w+\.\w+)\n", text):
                Path(named[1]).write_text(text)
            elif language == "python":
                exec(text, {})
            else:
                for words in (shlex.split(line, comments=True) for line in text.splitlines()):
                    if words[0] == "arena":
                        outcome = arena(*words[1:])
                        assert outcome.status == 0, outcome.err
                        printed += outcome.out
        return printed

    return run


@pytest.mark.slow
def test_write_and_judge_a_bot(follow):
    assert "mine(threshold=0.6)" in follow("Write and judge a bot")
    assert "Cross-table" in Path("duel.html").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(not importlib.util.find_spec("sb3_contrib"), reason="needs the extra rl")
def test_train_an_agent(follow):
    # A file in the working folder comes before the bundled one, which takes minutes.
    short = yaml.safe_load(find_experiment("self-play").read_text())
    short["train"] |= {"steps": 2048, "tables": 64, "hidden": [8]}
    Path("self-play").write_text(yaml.dump(short | {"judge_hands": 100}))
    assert re.search(r"(?s)against +hands.*cfr.*step-0+2048 v shark", follow("Train an agent"))


@pytest.mark.slow
def test_analyse_your_own_hands(follow):
    pool = {"players": 12, "shares": {"shark": 0.5, "fish": 0.5}}
    api.run({"matchups": {"pool": pool}, "table": {"seats": 6}, "hands": 1500}, "room")
    hero = api.players("room")["player"][0]
    api.export_hands("room", "pokerstars", "HandHistory/table.txt", hero=hero)
    assert f"{hero}: " in follow("Analyse your own hands")
    assert "Biggest pots" in Path("mine.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_solve_a_spot(follow):
    assert "The first player's value is" in follow("A first spot", ROOT / "docs" / "solver.md")
    assert Path("solved/strategy-check.png").exists()


def test_the_api_page_runs_and_lists_every_name(follow):
    page = ROOT / "docs" / "api.md"
    follow("Python API", page)
    for package in map(importlib.import_module, ("arena", "arena_agents", "arena_envs")):
        for name in package.__all__:
            assert getattr(package, name).__name__ == name
            assert re.search(rf"`{name}\b", page.read_text(encoding="utf-8"))


def test_the_api_page_gives_the_real_signatures():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for package in map(importlib.import_module, ("arena", "arena_agents", "arena_envs")):
        for name in package.__all__:
            member = getattr(package, name)
            if inspect.isfunction(member) or member in (api.Filters, api.Recorder):
                parameters = inspect.signature(member).parameters.values()
                bare = [each.replace(annotation=inspect.Parameter.empty) for each in parameters]
                assert f"`{name}{inspect.Signature(bare)}`" in page


def test_the_compiled_learner_of_the_agents_page_plays(follow):
    ((_, code),) = snippets(ROOT / "docs" / "agents.md", "Your own, compiled")
    Path("page_bots.py").write_text(code)
    tilter = {"type": "page_bots:tilter", "tilt": {"sweep": [0, 1]}}
    api.run({"agents": {"tilter": tilter}, "hands": 100}, "out")
    raises = api.players("out").set_index("player")["pfr"]
    assert raises["tilter(tilt=1)"] > 2 * raises["tilter(tilt=0)"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", STUDIES, ids=lambda page: page.name)
def test_a_study_names_the_script_that_writes_it(page):
    stamp = re.search(r"`make [^`]+`\s+runs\s+\[(\S+\.py)\]", page.read_text("utf-8"))
    assert re.search(r"write_page\(\s*__file__", (ROOT / stamp[1]).read_text("utf-8"))


def test_the_files_that_are_named_exist():
    sources = [
        path
        for folder in ("arena", "agents", "envs", "studies", "benchmarks", "experiments", "tests")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".yaml")
    ]
    for source in sources:
        for name in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8")):
            assert (ROOT / name).exists(), f"{source} names {name}"
    for page in PAGES:
        for name in re.findall(r"`(\w+/[\w/]+\.py)`", page.read_text("utf-8")):
            assert any(each.match(name) for each in sources), f"{page} names {name}"
