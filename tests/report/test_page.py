"""What the report says and draws, in headless Chromium."""

import base64
import os
import re
import shlex

import numpy as np
import pytest

import arena as api
from arena.log.pots import pots_in_big_blinds
from arena.log.reader import open_log
from arena.log.story import steps_of
from arena.log.writer import LogWriter
from tests.field import paper
from tests.hands import batch_of, hands_in, is_award

SCRIPT, TEX, MARKUP = "</script><script>alert(1)</script>", "$x^$", "[bold]nit"
PICTURES = "[...document.images].map(image => [image.currentSrc, image.width, image.naturalWidth])"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    agents = {SCRIPT: "always-call", TEX: "shark", MARKUP: "always-fold"}
    table = {"seats": 2, "stack": {"min": 20, "max": 300}}
    experiment = {"name": SCRIPT, "agents": agents, "table": table}
    return api.run(experiment, tmp_path_factory.mktemp("run"), hands=5000, workers=1)


@pytest.fixture(scope="module")
def pages(run):
    files = {name: run.folder / f"{name}.html" for name in ("tournament", "player")}
    api.write_report(run.folder, files["tournament"])
    api.write_report(run.folder, files["player"], api.Filters(player=TEX))
    return files


def svg_of(source):
    return base64.b64decode(source.partition(",")[2]).decode()


def test_a_tournament_opens_with_who_is_best_and_names_stay_text(visit, pages):
    page = visit(pages["tournament"])
    assert page.inner_text("h1") == SCRIPT
    assert page.inner_text("main > :first-child").startswith(f"Who is best?\n\n{TEX}\n")
    assert f"{TEX} beats {SCRIPT} and {MARKUP}." in page.inner_text("#findings")
    assert page.locator("script").count() == 2


def test_a_player_is_told_money_skill_and_where_it_goes(visit, run, pages):
    page = visit(pages["player"])
    questions = page.locator("#findings h2").all_inner_texts()
    assert questions[:3] == [f"What did {TEX} win?", "Is it skill?", "Where does it go?"]
    net = sum(
        seat.net for hand in hands_in(run.folder) for seat in hand.seats if seat.player == TEX
    )
    headlines = page.locator(".headline").all_inner_texts()
    assert headlines[:2] == [f"{net:+,} chips", "A winning player"]
    assert "attractor" in page.inner_text("#evolution")
    assert not re.search("attractor|mixes", page.inner_text("#findings"))


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1100])
@pytest.mark.parametrize("name", ["tournament", "player"])
def test_every_picture_is_captioned_and_legible(visit, pages, name, width):
    page = visit(pages[name], width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    pictures = page.evaluate(PICTURES)
    assert len(pictures) == 3
    assert len(page.locator("figure").all()) == len(page.locator("figcaption:not(:empty)").all())
    for source, pixels, natural_width in pictures:
        assert natural_width
        svg = svg_of(source)
        points = float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])
        # Matplotlib draws text from outlines of 100 points.
        sizes = [
            100 * float(each) for each in re.findall(r"scale\(([\d.]+) -\1\)", svg) if each != "1"
        ]
        assert min(sizes) * pixels / points > 10.5


def test_an_agent_has_one_colour(visit, pages):
    ranking, bankrolls, simplex = map(
        svg_of, np.array(visit(pages["tournament"]).evaluate(PICTURES))[:, 0]
    )
    best, second, third = re.findall(r"stroke: (#\w+); stroke-width: 2.5", ranking)
    assert len({best, second, third}) == 3
    # The first panel has the best agent, and the population ends with it alone.
    assert re.findall(r"stroke: (#\w+); stroke-width: 1.3", bankrolls)[:2] == [second, best]
    assert best in simplex and second not in simplex and third not in simplex


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tournament", "player"])
def test_there_are_no_code_names_and_advice_can_be_followed(visit, arena, pages, name, monkeypatch):
    page = visit(pages[name])
    commands = page.locator("main section:not(#reproduce) code").all_inner_texts()
    page.evaluate("document.querySelectorAll('code, #reproduce').forEach(part => part.remove())")
    assert not re.findall(r"\w+_\w+|τ|CENTREWIRE|HIOS|--\w+|`", page.inner_text("body"))
    monkeypatch.chdir(pages[name].parents[1])
    assert commands
    for command in commands:
        words = shlex.split(command)[1:]
        if "AGENT" in words:  # the reader fills this in, so only the options can be checked
            words.append("--help")
        assert arena(*words).status == 0, command


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tournament", "player"])
def test_a_figure_has_one_interval(visit, pages, name):
    text = visit(pages[name]).inner_text("main").replace("−", "-")
    figure = r"[-+][\d,]+\.\d"
    found = set(
        re.findall(rf"({figure})(?:\t| bb/100[^(\n]*\(95% interval )({figure} to {figure})", text)
    )
    # One agent's gain is the other's loss, so signs are dropped.
    found = {(value[1:], frozenset(re.findall(r"[\d,.]+", ends))) for value, ends in found}
    assert len(found) > 3
    assert len(found) == len(dict(found))


@pytest.mark.parametrize("hands", [1, 38])
@pytest.mark.parametrize("player", [None, "sb"])
def test_a_few_hands_draw_nothing(tmp_path, hands, player):
    paper.write_log(tmp_path, [paper.walk(hand_id=str(i)) for i in range(hands)])
    findings = api.write_report(tmp_path, tmp_path / "page.html", api.Filters(player=player))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "sb" in findings[0]
    assert "<img" not in page
    assert page.count("<option>") >= min(hands, 20)
    assert "Not conclusive: there is too little data" in page
    assert ("too few hands to draw a graph" in page) == bool(player)
    assert not re.search(r"\bnan\b", page)


@pytest.mark.slow
def test_each_leak_has_hands_that_show_it(visit, tmp_path):
    agents = {f"shark{i}": "shark" for i in range(5)} | {"loose": {"type": "fish", "vpip": 0.65}}
    experiment = {"agents": agents, "matchups": [list(agents)], "table": {"seats": 6}}
    api.run(experiment, tmp_path, hands=2000, workers=1)
    findings = api.write_report(tmp_path, tmp_path / "page.html", api.Filters(player="loose"))
    assert any("plays too many hands" in finding for finding in findings)
    page = visit(tmp_path / "page.html")
    page.click("#leaks p:has-text('raises too few of the hands') + .citation a")
    before_the_flop = page.inner_text("#story").partition("Flop")[0]
    assert "loose calls" in before_the_flop and "loose raises" not in before_the_flop


def test_several_owners_are_told_how_to_merge(arena, tmp_path, monkeypatch):
    hands = [paper.walk(source=site, hand_id=str(i)) for i, site in enumerate("abb")]
    with LogWriter(tmp_path / "log") as writer:
        for site in "ab":
            writer.add_heroes(site, ["bb"])
        writer.add(batch_of(hands))
    monkeypatch.chdir(tmp_path)
    caveat, won, *_ = api.write_report("log", "page.html")
    assert won == "bb (b) won 2 chips in 2 hands."
    merged, other = (shlex.split(each)[1:] for each in re.findall("`(.*?)`", caveat))
    assert "won 3 chips in 3 hands" in arena(*merged).out
    assert "bb (a) won 1 chip" in arena(*other).out


class Broken:
    def act(self, view):
        raise RuntimeError


@pytest.mark.slow
def test_faults_are_among_the_answers(tmp_path):
    experiment = {"agents": {"broken": Broken, "rock": "rock"}, "faults": {"then": "fold"}}
    api.run(experiment, tmp_path, hands=10, workers=1)
    assert "Some decisions of broken failed" in api.write_report(tmp_path, tmp_path / "a.html")[-1]


def test_names_stay_text_in_the_terminal(arena, run):
    shown = arena("replay", run.folder, 1).out
    assert all(name in shown for name in (SCRIPT, TEX))
    assert MARKUP in arena("replay", run.folder, 10_001).out
    assert "no hand has the id '0'" in arena("replay", run.folder, 0).err


def test_the_story_of_a_hand_accounts_for_every_chip(tmp_path):
    table = {"seats": 4, "stack": {"min": 20, "max": 300}}
    experiment = {"agents": ["aggressive"], "table": table}
    log = open_log(api.run(experiment, tmp_path, hands=300, workers=1).folder)
    pots = np.concatenate([pots_in_big_blinds(batch) for batch in log.batches()])
    for hand, pot in zip(hands_in(log), pots, strict=True):
        *steps, last = steps_of(hand)
        assert {step.pot + sum(step.stacks) for step in steps} == {sum(last.stacks)}
        assert [step.pot for step in steps if not is_award(step)][-1] == pot * hand.big_blind
        assert last.pot == 0


def test_a_single_session_makes_no_claim(tmp_path):
    api.run({"agents": ["q-learning", "aggressive"], "hands": 200, "repeats": 1}, tmp_path)
    first, second = api.write_report(tmp_path, tmp_path / "report.html")
    assert "(no interval)" in first
    assert "cannot tell a real difference from luck" in second
    assert "<img" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_only_a_page_is_ever_replaced(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for out in (tmp_path, tmp_path / "pipe", run.folder / "manifest.json"):
        with pytest.raises(api.InputError, match="exists and is not a page"):
            api.write_report(run.folder, out)
