"""The report, in headless Chromium."""

import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import arena as api
from arena.log.reader import open_log
from arena.log.story import steps_of
from arena.report.biggest_pots import pots_in_big_blinds
from tests.hands import hands_in, is_award

SCRIPT, TEX = "</script><script>alert(1)</script>", "$x^$"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    agents = {SCRIPT: "aggressive", TEX: "optimistic", "[bold]nit": "always-fold"}
    table = {"seats": 3, "stack": {"min": 20, "max": 300}}
    experiment = {"name": SCRIPT, "agents": agents, "table": table, "matchups": "all-profiles"}
    return api.run(experiment, tmp_path_factory.mktemp("run"), hands=1000)


@pytest.fixture(scope="module")
def page(run):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    file = run.folder / "report.html"
    api.write_report(run.folder, file, api.Filters(player=f"{TEX}#1"))
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.trouble = []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: page.trouble.append(what))
        page.on("request", lambda sent: sent.url == file.as_uri() or page.trouble.append(sent.url))
        page.goto(file.as_uri())
        yield page
        assert page.trouble == []


def test_it_opens_with_findings_and_names_stay_text(page):
    assert page.inner_text("h1") == SCRIPT
    assert page.inner_text("main > :first-child").startswith("Findings")
    assert f"{TEX}#1: " in page.inner_text("#findings")
    assert page.locator("script").count() == 2
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") > 3
    assert page.trouble == []


def test_tables_sort(page):
    table = page.locator("table").first
    for order in (-1, 1):
        table.get_by_role("button", name="bb/100").click()
        shown = [
            float(text.replace("−", "-"))
            for text in table.locator("td:nth-child(2)").all_inner_texts()
        ]
        assert shown == sorted(shown)[::order]


def test_the_replayer_steps_by_buttons_and_keys(page):
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#step").startswith("3/")
    page.keyboard.press("ArrowLeft")
    assert "big blind" in page.inner_text("#step")
    assert page.locator("#board .card").count() == 0
    page.click("#last")
    assert "Result" in page.inner_text("#step")
    assert page.locator("#board .card").count() == 5
    assert f"{TEX}#1" in page.locator(".name").all_inner_texts()


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_names_stay_text_in_the_terminal(arena, run):
    shown = arena("replay", run.folder, 4500).out
    assert all(name in shown for name in (SCRIPT, TEX, "[bold]nit"))
    assert "no hand has the id '0'" in arena("replay", run.folder, 0).err


def test_the_story_of_a_hand_accounts_for_every_chip(run):
    log = open_log(run.folder)
    pots = np.concatenate([pots_in_big_blinds(batch) for batch in log.batches()])
    for hand, pot in list(zip(hands_in(log), pots, strict=True))[::20]:
        *steps, last = steps_of(hand)
        assert {step.pot + sum(step.stacks) for step in steps} == {sum(last.stacks)}
        assert [step.pot for step in steps if not is_award(step)][-1] == pot * hand.big_blind
        assert last.pot == 0


def test_a_single_session_makes_no_claim(tmp_path):
    api.run({"agents": ["q-learning", "aggressive"], "hands": 200, "repeats": 1}, tmp_path)
    first, second = api.write_report(tmp_path, tmp_path / "report.html")
    assert "(no interval)" in first
    assert "cannot tell a real difference from luck" in second


def test_only_a_page_is_ever_replaced(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for out in (tmp_path, tmp_path / "pipe", run.folder / "manifest.json"):
        with pytest.raises(api.InputError, match="exists and is not a page"):
            api.write_report(run.folder, out)
