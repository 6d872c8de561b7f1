"""PokerNow, Open Hand History and ACPC: exports of their hands, and real files."""

import json
import re
import tarfile
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest

import arena
from arena_envs.acpc.game_file import GameDefinition
from tests.formats import open_samples as samples
from tests.formats.samples import read
from tests.hands import hands_in


@pytest.mark.parametrize("format", ["phh", "pokerstars"])
def test_an_export_brings_back_the_same_play(tmp_path, format):
    rows = samples.POKERNOW_ROWS + samples.BOUNTY_ROWS + samples.BOMB_POT_ROWS
    for name, text in {"a": samples.pokernow(rows), "b": samples.OHH, "c": samples.ACPC}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "game").write_text(str(samples.ACPC_GAME))
    arena.import_hands(tmp_path, tmp_path / "log", game=tmp_path / "game")
    arena.export_hands(tmp_path / "log", format, tmp_path / "out.phhs")
    assert arena.import_hands(tmp_path / "out.phhs", tmp_path / "again").skipped == []
    before, after = (
        [(hand.seats, hand.history) for hand in hands_in(tmp_path / log)]
        for log in ("log", "again")
    )
    assert len(before) == 6
    assert after == before


def real_files(shared, archive, pattern):
    with tarfile.open(shared / "data" / f"{archive}.tar.xz") as packed:
        members = [member for member in packed if re.search(pattern, member.name)]
        return [packed.extractfile(member).read().decode() for member in members]


def final_stacks(hand):
    return {seat.player: Fraction(seat.stack + seat.net, 10**hand.decimals) for seat in hand.seats}


def test_real_pokernow_nets_lead_to_the_next_stacks(shared):
    changes, top_ups = Counter(), 0
    for text in real_files(shared, "sites", r"pokernow/.*\.csv"):
        hands, refusals = read(text)
        assert (len(hands), refusals) == (text.count("-- starting hand"), [])
        top_ups += text.count("The admin updated the player")
        for hand, following in pairwise(hands):
            left = final_stacks(hand)
            changes.update(s.stack == left[s.player] for s in following.seats if left.get(s.player))
    assert changes[True] > 3000
    assert changes[False] <= top_ups


def test_real_ohh_nets_lead_to_the_next_stacks(shared):
    changes = Counter()
    for text in real_files(shared, "sites", r"\.ohh$"):
        hands, refusals = read(text)
        objects = [
            json.loads(each, parse_float=Fraction)["ohh"] for each in text.split("\n\n") if each
        ]
        assert {refusal.reason for refusal in refusals} == {"another game"}
        assert len(hands) == sum(each["game_type"] == "Holdem" for each in objects)
        after = {each["game_number"]: following for each, following in pairwise(objects)}
        for hand in hands:
            left = final_stacks(hand)
            for player in after.get(hand.hand_id, {"players": []})["players"]:
                gain = player["starting_stack"] - left.get(player["name"], player["starting_stack"])
                changes[(gain > 0) - (gain < 0)] += player["name"] in left
    # Three are top-ups of 10 or 20. One player who only folds has a stack cut, then raised.
    assert (changes[-1], changes[1]) == (1, 4)
    assert changes[0] > 3900


@pytest.mark.parametrize("players", [2, 3])
def test_a_real_dealers_hands_add_up_to_its_score(shared, tmp_path, players):
    (text,) = real_files(shared, "acpc", rf"{players}p.*r0\.log")
    (tmp_path / "game").write_text(str(GameDefinition(50, 100, (20000,) * players)))
    hands, refusals = read(text, tmp_path / "game")
    assert (len(hands), refusals) == (text.count("STATE:"), [])
    if players == 2:  # the other match was stopped before its score
        score = int(re.search(r"SCORE:(-?\d+)", text)[1])
        assert sum(s.net for hand in hands for s in hand.seats if s.player == "p1") == score
