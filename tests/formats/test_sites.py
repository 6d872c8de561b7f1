from dataclasses import replace

import pytest

from arena.formats import site
from arena.formats.check.drafts import check_hands
from arena.formats.draft import CALL_TO, PUTS_IN, Draft, HandError
from arena.formats.text_hands import pass_over
from arena_envs.engine import codes
from tests.formats.samples import IGNITION, IPOKER, PHH, STARS, edited, only_hand, read


def test_no_two_sites_claim_a_source():
    sources = [source for each in site.all_sites() for source in each.sources]
    assert len(sources) == len(set(sources))


def test_the_first_mark_tells_the_format():
    header = STARS.partition("\n")[0]
    assert only_hand(f"{IPOKER}\n{header}\n").source == "ipoker"
    assert only_hand(edited(STARS, "heron", "<session x")).source == "pokerstars"
    assert only_hand(f"{PHH}# {IGNITION[:20]}\n").source == "phh"


def test_a_tie_is_refused(monkeypatch):
    phh = site.recognise(PHH)
    monkeypatch.setattr(site, "all_sites", lambda: (phh, replace(phh, name="Twin")))
    with pytest.raises(HandError, match="it could be PHH or Twin"):
        site.recognise(PHH)


@pytest.mark.parametrize("line", ["7 pays 7", "kite tips $1", "kite tips [0,50€]", "Bonus: 20."])
def test_an_unknown_line_with_an_amount_is_quoted(line):
    with pytest.raises(HandError) as caught:
        pass_over(line, ["7", "kite"])
    assert caught.value.detail == repr(line)


@pytest.mark.parametrize("line", ["7 joins at seat #3", "$5 bill: waves [9h 10c]", "at 10:11:12"])
def test_names_cards_and_times_are_no_amounts(line):
    assert pass_over(line, ["7", "$5 bill"]) is None


def test_amounts_may_be_totals_or_additions():
    draft = Draft("sample", small_blind=1, big_blind=2)
    draft.seat_players([(1, "wren", 50), (2, "kite", 50)], button=1)
    draft.act(1, codes.PREFLOP, codes.SMALL_BLIND, 1)
    draft.act(0, codes.PREFLOP, codes.BIG_BLIND, 2)
    draft.act(1, codes.PREFLOP, PUTS_IN, 5)
    draft.act(0, codes.PREFLOP, CALL_TO, 6)
    draft.deal_board(0, 0, [0, 1, 2])
    draft.act(0, codes.FLOP, codes.FOLD)
    draft.results[1] = 12
    assert check_hands([draft])[0]["seat_net"].tolist() == [-6, 6]


@pytest.mark.parametrize("other", [IGNITION, IPOKER, PHH], ids=["ignition", "ipoker", "phh"])
def test_another_sites_hands_in_the_same_file_are_reported(other):
    hands, refusals = read(STARS + other)
    assert hands == [only_hand(STARS)]
    assert [refusal.reason for refusal in refusals] == ["another site"]
