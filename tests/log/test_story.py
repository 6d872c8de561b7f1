"""The end of a hand's story, against the winners that the sites' own files name."""

import re
import tarfile

from arena import import_hands
from arena.log.story import steps_of
from arena_envs.cards.notation import parse_cards
from tests.field import paper
from tests.formats import samples
from tests.hands import hands_in, is_award


def awards_in(hand):
    return [step.text for step in steps_of(hand) if is_award(step)]


def test_a_hand_run_twice_has_both_boards_and_a_winner_on_each():
    hand = samples.only_hand(samples.CAPPED)
    *steps, last = steps_of(hand, owner=1)
    assert last.boards == (list(parse_cards("2h7c9d3sKh")), list(parse_cards("2h7c9d3s4h")))
    assert [(step.text, step.pot) for step in steps[-5:]] == [
        ("Second board: 2h 7c 9d 3s 4h", 8000),
        ("heron shows Qs Qd (pair, then pair)", 8000),
        ("kite shows Kc Jd (pair, then high card)", 8000),
        ("kite wins $40.00 of the pot on the first board", 4000),
        ("heron wins $40.00 of the pot on the second board", 0),
    ]
    assert steps[-1].stacks == last.stacks == (3950, 3950)
    assert last.text == "Result for kite: -$0.50 (-0.2 bb); rake $1.00"


def three_way(cards, nets):
    hand = paper.hand(
        "btn raises 200, sb calls 49, bb calls 198",
        "sb bb btn",
        stacks={"sb": 50},
        nets=nets,
        board=list(parse_cards("2h7c9d3sKh")),
    )
    for seat, held in zip(hand.seats, cards, strict=True):
        if held:
            seat.card1, seat.card2 = parse_cards(held)
    return hand


def test_each_side_pot_has_its_own_winners():
    hand = three_way(["AsAd", "QsQd", "QhQc"], {"sb": 100, "bb": -50, "btn": -50})
    assert awards_in(hand) == [
        "sb wins the main pot of 150",
        "bb and btn share the side pot of 300",
    ]


def test_the_best_hand_wins_nothing_if_it_was_mucked():
    hand = three_way(["AsAd", "QsQd", "JhJc"], {"sb": -50, "bb": 250, "btn": -200})
    assert awards_in(hand) == ["bb wins the main pot of 150", "bb wins the side pot of 300"]


def test_without_the_cards_those_who_were_paid_share_it_all():
    hand = three_way(["", "", ""], {"sb": 100, "bb": 100, "btn": -200})
    assert awards_in(hand) == ["sb and bb share the pot of 450"]


def test_replay_ends_with_the_owners_result(arena, tmp_path):
    (tmp_path / "gg.txt").write_text(samples.GG)
    import_hands(tmp_path / "gg.txt", tmp_path / "log")
    last_line = arena("replay", tmp_path / "log", "RC55").out.strip().splitlines()[-1]
    assert last_line.startswith("Result for Hero: +$")
    assert last_line.endswith("(pot $0.00)")
    other = arena("replay", tmp_path / "log", "RC55", "--player", "Hero", "--json").json
    assert last_line.startswith(other["hands"][0]["steps"][-1])


def test_real_pots_go_to_those_whom_the_site_paid(shared, tmp_path):
    with tarfile.open(shared / "data" / "stars-odd.tar.xz") as packed:
        packed.extractall(tmp_path / "files", filter="data")
    import_hands(tmp_path / "files", tmp_path / "log")
    paid = {}
    for file in (tmp_path / "files").rglob("*.txt"):
        for text in file.read_text(encoding="utf-8-sig").split("PokerStars ")[1:]:
            found = re.findall(r"^(.+) collected \S+ from (main|side|) ?pot", text, re.MULTILINE)
            found += [(name, "") for name in re.findall(r"(?m)^(.+) cashed out the hand", text)]
            paid[re.search(r"#(\d+)", text)[1]] = set(found)
    kinds = set()
    for hand in hands_in(tmp_path / "log"):
        told = {
            (hand.seats[seat].player, "".join(re.findall(r" (main|side) pot", step.text)))
            for step in filter(is_award, steps_of(hand))
            for seat in step.actors
        }
        assert told == paid[hand.hand_id], hand.hand_id
        assert ("the site keeps" in awards_in(hand)[0]) == (hand.notes == "cash-out")
        kinds |= {kind for _, kind in told}
    assert kinds == {"", "main", "side"}
