"""The replayer and the tables, in headless Chromium."""

from itertools import combinations

import pytest

import arena as api
from arena_envs.cards.notation import parse_cards
from tests.field import paper

STRANGERS = 300
STACK = 1_234_567
BOXES = """selector => [...document.querySelectorAll(selector)].map(
    part => part.getBoundingClientRect().toJSON())"""


def everyone_all_in(seats):
    """It is run three times, and `me` has aces."""
    names = ["sb", "bb", *(f"a_very_long_screen_name_{i}" for i in range(seats - 2))]
    calls = [f"{name} calls {STACK}" for name in names[2:]]
    moves = [*calls, f"sb calls {STACK - 1}", f"bb calls {STACK - 2}"]
    moves[0] = moves[0].replace("calls", "raises")
    hand = paper.hand(
        ", ".join(moves),
        " ".join(names),
        stacks=dict.fromkeys(names, STACK),
        nets=dict.fromkeys(names, -STACK) | {"sb": STACK * (seats - 1)},
        hand_id=f"seats-{seats}",
        board=list(parse_cards("2h7c9d3sKh")),
        other_boards=list(parse_cards("2h7c9d3s4h") + parse_cards("2h7c9d3sQh")),
    )
    hand.seats[0].player = "me"
    hand.seats[0].card1, hand.seats[0].card2 = parse_cards("AsAd")
    return hand


def against_a_stranger(number):
    """The stranger raises, and `me` wins as many chips as their number."""
    script = f"sb raises {number - 1}, bb raises {2 * number - 2}, sb folds"
    nets = {"bb": number, "sb": -number}
    stacks = dict.fromkeys(nets, 1000)
    hand = paper.hand(script, "bb sb", nets=nets, stacks=stacks, hand_id=str(number))
    hand.seats[0].player = "me"
    hand.seats[1].player = f"stranger{number}"
    return hand


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    hands = [*map(everyone_all_in, range(2, 11)), *map(against_a_stranger, range(4, 4 + STRANGERS))]
    log = paper.write_log(tmp_path_factory.mktemp("log"), hands)
    api.write_report(log, log / "page.html", api.Filters(player="me"))
    return log / "page.html"


def choose(page, hand_id):
    labels = page.locator("#hand option").all_inner_texts()
    page.select_option("#hand", label=next(each for each in labels if each.endswith(f" {hand_id}")))


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return min(across, down) > 0.5


def test_it_steps_by_buttons_and_keys_and_pays_out_every_board(visit, file):
    page = visit(file)
    choose(page, "seats-2")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#step").startswith("3/")
    page.keyboard.press("ArrowLeft")
    assert "big blind" in page.inner_text("#step")
    assert page.locator("#boards .card").count() == 0
    page.click("#last")
    rivers = page.locator("#boards .cards > :last-child").all_inner_texts()
    assert rivers == ["K♥", "4♥", "Q♥"]
    assert page.inner_text("#story").count("me wins") == 3
    assert "Result for me: +1,234,567" in page.inner_text("#step")
    assert page.inner_text("#pot") == "Pot 0"
    assert page.inner_text("#bottom .name") == "me"


@pytest.mark.slow
@pytest.mark.parametrize("width", [390, 1100])
def test_nothing_on_the_table_covers_anything_else(visit, file, width):
    page = visit(file, width)
    for seats in range(2, 11):
        choose(page, f"seats-{seats}")
        for line, chips in ((seats + 1, ".bet"), (-1, ".net")):
            page.locator("#story .line").nth(line).dispatch_event("click")
            assert page.locator(chips).count() == seats
            room, *parts = page.evaluate(BOXES, f"#room, .card, .plate, #pot, {chips}")
            assert not any(overlap(*pair) for pair in combinations(parts, 2)), seats
            assert all(
                room["left"] <= each["left"] < each["right"] <= room["right"] for each in parts
            )


def test_it_is_in_step_after_back(visit, file, tmp_path):
    page = visit(file)
    choose(page, "seats-5")
    page.click("#next")
    (tmp_path / "elsewhere.html").write_text("<link rel=icon href=data:,>")
    visit(tmp_path / "elsewhere.html")
    page.go_back()
    assert page.input_value("#hand").endswith("seats-5")
    assert page.inner_text("#heading").startswith("Hand seats-5,")
    page.click("#next")
    assert page.inner_text("#step").startswith("3/")
    assert page.locator(".seat").count() == 5


def test_every_cited_hand_is_in_the_replayer(visit, file):
    page = visit(file)
    links = page.locator(".citation a").all()
    assert links
    for link in links:
        link.click()
        hand_id = link.get_attribute("title").split()[-1]
        assert page.inner_text("#heading").startswith(f"Hand {hand_id},")
        assert page.input_value("#hand").endswith(f" {hand_id}")


def test_sorting_takes_in_every_row_and_leaves_the_keys_working(visit, file):
    page = visit(file)
    table = page.locator("#opponents .table")
    for first in ("bb", "stranger4"):
        table.get_by_role("button", name="net").click()
        assert table.locator("td").first.inner_text() == first
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#step").startswith("2/")


def test_any_opponent_is_found_with_the_result_against_them(visit, file):
    table = visit(file).locator("#opponents .table")
    assert table.locator(".more span").inner_text() == f"Showing 10 of {STRANGERS + 9}"
    table.get_by_role("button", name="Show more").click()
    assert table.locator("tbody tr").count() == 110
    table.locator("input").fill("Stranger299")
    assert table.locator("td").all_inner_texts()[:3] == ["stranger299", "1", "+299 chips"]
    table.locator("input").fill("nobody")
    assert table.locator(".more").inner_text() == "Nothing matches"


def test_names_stay_in_view_when_a_table_scrolls(visit, file):
    page = visit(file, 390)
    page.wait_for_selector("#opponents .goes-on")
    page.locator("#opponents .scroll").evaluate("scroller => scroller.scrollLeft = 1000")
    page.wait_for_selector("#opponents .goes-on", state="detached")
    frame, name, *_, last = page.evaluate(BOXES, "#opponents :is(.frame, tbody tr:first-child td)")
    assert name["left"] == pytest.approx(frame["left"], abs=1)
    assert last["right"] == pytest.approx(frame["right"], abs=1)
