import random
import tarfile
from itertools import pairwise

import numpy as np
import pytest

from arena import import_hands
from arena.log.hand import LoggedEntry, hands_of
from arena.log.notes import Note, has_note
from arena.log.played import batch_of_played
from arena.log.pots import pots_in_big_blinds
from arena.log.reader import open_log
from arena.log.story import steps_of
from arena.log.walk import (
    deals_of,
    histories_of,
    load_deal,
    load_history,
    replay_of_hand,
)
from arena_envs.agent.encoding import Encoding, write_observation
from arena_envs.engine import codes
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.record import new_recording, record_hand
from arena_envs.engine.replay import (
    new_replay,
    play_entry,
    play_next,
    reach_decision,
    start_replay_of,
)
from arena_envs.errors import InputError
from tests.engine.random_hands import random_action, random_game
from tests.field import paper
from tests.formats import samples
from tests.hands import batch_of, is_award

BY_SEAT = ("starting_stacks", "stacks", "bets", "committed")
BETTING = (
    "seats button big_blind street board_size pot dead_money top_bet last_raise in_hand with_chips "
    "waiting to_act to_call can_raise min_raise_to max_raise_to finished"
)
ENCODING = Encoding(hand_strength=True)


def betting_of(table):
    state = {name: table[name].item() for name in BETTING.split()}
    state |= {name: table[name][: table["seats"]].tolist() for name in BY_SEAT}
    history = table["history"][: table["history_size"]]
    return state | {"history": history[["seat", "street", "kind", "amount"]].tolist()}


def observation_of(game):
    table, seen = game["table"], np.zeros(ENCODING.size, np.float32)
    write_observation(table, game["pockets"][table["to_act"]], ENCODING.record(), seen)
    return seen.tolist()


def all_that_is_seen(game):
    table = game["table"]
    cards = table["board"].tolist(), table["shown"][: table["seats"]].tolist()
    return betting_of(table), cards, observation_of(game)


def played(game, rng, look):
    seen = []
    while not game["table"]["finished"]:
        seen.append(look(game))
        play_action(game, random_action(rng, game["table"]))
    return seen


def walked(replay, look):
    seen = []
    while reach_decision(replay):
        seen.append(look(replay))
        play_entry(replay)
    return seen


def test_a_logged_hand_gives_the_table_and_the_observation_of_every_decision():
    rng, replay, decisions = random.Random(1), new_replay(), 0
    for _ in range(300):
        config, game = random_game(rng)
        start_hand(game, rng.getrandbits(40), 0, config.seats - 1)  # the log's button is last
        seen = played(game, rng, all_that_is_seen)
        recording = new_recording(1, config.seats)
        record_hand(recording, game, 0)
        batch = batch_of_played(recording, config, list("abcdefghij"))
        load_history(replay, histories_of(batch), 0)
        load_deal(replay, deals_of(batch), 0)
        assert walked(replay, all_that_is_seen) == seen
        decisions += len(seen)
    assert decisions > 1500


def test_a_played_table_is_walked_wherever_its_button_is():
    rng = random.Random(2)
    for _ in range(100):
        _, game = random_game(rng)
        seen = played(game, rng, lambda game: betting_of(game["table"]))
        replay = new_replay()
        start_replay_of(replay, game["table"])
        assert walked(replay, lambda replay: betting_of(replay["table"])) == seen


def assert_matches_a_plain_count(hand):
    """The price, pot and stacks at each decision, summed from the history alone."""
    tables = walked(replay_of_hand(hand), lambda replay: betting_of(replay["table"]))
    decisions = [at for at, entry in enumerate(hand.history) if entry.kind < codes.ANTE]
    for at, table in zip(decisions, tables, strict=True):
        entry, before = hand.history[at], hand.history[:at]
        stacks, bets = [seat.stack for seat in hand.seats], [0] * len(hand.seats)
        for seat, street, kind, amount in before:
            stacks[seat] -= amount
            if street == entry.street and kind not in (codes.ANTE, codes.DEAD_BLIND):
                bets[seat] += amount
        assert table["history"] == before
        assert (table["to_act"], table["street"]) == (entry.seat, entry.street)
        assert (table["stacks"], table["bets"]) == (stacks, bets)
        assert table["pot"] == sum(each.amount for each in before)
        assert table["to_call"] == min(max(bets) - bets[entry.seat], stacks[entry.seat])
        if entry.kind == codes.RAISE and not has_note(hand.notes, Note.IRREGULAR_RAISE):
            assert table["can_raise"]


def assert_the_pot_is_what_was_paid_out(hand):
    steps = list(steps_of(hand))
    before_payout = next(step for step, after in pairwise(steps) if is_award(after))
    paid = steps[-1]
    assert paid.pot == 0
    if not has_note(hand.notes, Note.CASH_OUT):
        winnings = sum(paid.stacks) - sum(before_payout.stacks)
        assert winnings + hand.rake + hand.fees == before_payout.pot + hand.promotion


SHORT_BIG_BLIND = paper.hand(
    "utg calls 2, btn folds, sb calls 1 / sb checks, utg bets 2, sb folds",
    "sb bb utg btn",
    blinds="sb small 1, bb big 1",
    stacks={"bb": 1},
)
IMPORTED = {
    "dead and posted blinds": samples.STARS,
    "a cap and a second board": samples.CAPPED,
    "a promotion": samples.GG,
    "a straddle": samples.edited(
        samples.PHH, "[5, 10, 0]", "[5, 10, 20]", "'p3 cbr 30', ", "", "0, 0, 0", "1, 1, 1",
        "cbr 300", "cbr 299",
    ),
    "an unknown stack": samples.edited(samples.PHH, "400]", "inf]"),
    "a big blind ante": samples.edited(samples.PHH, "[0, 0, 0]", "[0, 10, 0]"),
    "a raise that nobody can call": samples.edited(
        samples.GG, "99ffee00: calls $9.75",
        "99ffee00: raises $10 to $20\nUncalled bet ($10) returned to 99ffee00",
    ),
    "iPoker": samples.IPOKER,
}  # fmt: skip


@pytest.mark.parametrize("case", IMPORTED)
def test_imported_hands_match_a_plain_count(case):
    hand = samples.only_hand(IMPORTED[case])
    assert_matches_a_plain_count(hand)
    assert_the_pot_is_what_was_paid_out(hand)


@pytest.mark.parametrize(
    ("name", "file", "note"),
    [("stars-odd", "", Note.CAPPED), ("stars-nl50", "table-001.txt", Note.IRREGULAR_RAISE)],
)
def test_unusual_real_hands_match_a_plain_count(shared, tmp_path, name, file, note):
    with tarfile.open(shared / "data" / f"{name}.tar.xz") as packed:
        packed.extractall(tmp_path / "files", filter="data")
    import_hands(tmp_path / "files" / name / file, tmp_path / "log")
    batches = open_log(tmp_path / "log").batches()
    hands = [
        hand for batch in batches for hand in hands_of(batch.where(batch["notes"].astype(bool)))
    ]
    assert any(has_note(hand.notes, note) for hand in hands)
    for hand in hands:
        assert_matches_a_plain_count(hand)
        assert_the_pot_is_what_was_paid_out(hand)


def test_a_short_big_blind_is_called_in_full():
    assert_matches_a_plain_count(SHORT_BIG_BLIND)
    tables = walked(replay_of_hand(SHORT_BIG_BLIND), lambda replay: betting_of(replay["table"]))
    assert [table["to_call"] for table in tables] == [1, 2, 1, 0, 0, 2]


def test_a_fold_out_of_turn_leaves_the_others_waiting():
    hand = paper.hand("btn folds, utg raises 6, sb folds, bb folds", "sb bb utg btn")
    assert_matches_a_plain_count(hand)
    tables = walked(replay_of_hand(hand), lambda replay: betting_of(replay["table"]))
    assert [table["waiting"] for table in tables] == [0b1111, 0b0111, 0b0011, 0b0010]


def test_dead_money_is_no_part_of_an_uncalled_bet():
    hand = paper.hand("sb calls 1, bb checks / bb checks, sb folds", "bb sb")
    hand.history.insert(0, LoggedEntry(0, codes.PREFLOP, codes.DEAD_BLIND, 2))
    assert pots_in_big_blinds(batch_of([hand])).tolist() == [3]


def test_an_ante_that_nobody_matched_goes_back():
    text = samples.edited(
        samples.PHH, "[0, 0, 0]", "[4, 4]", "[5, 10, 0]", "[5, 10]", "[300, 120, 400]", "[3, 120]",
        ", 'heron'", "", " 'd dh p3 8c8d',", "", "min_bet", "ante_trimming_status = true\nmin_bet",
        "'p3 cbr 30', 'p1 cbr 300  # all-in', 'p2 cc', 'p3 cc',", "",
    )  # fmt: skip
    steps = list(steps_of(samples.only_hand(text)))
    assert "kite takes back 6" in [step.text for step in steps]
    assert steps[-2].text.endswith("the pot of 6")


def test_a_replay_stops_at_its_end():
    replay = replay_of_hand(paper.walk())
    assert [play_next(replay) for _ in range(5)] == [True, True, True, False, False]


def test_a_hand_too_big_for_the_table_is_refused():
    crowd = paper.hand("a folds", "sb bb a b c d e f g h i")
    with pytest.raises(InputError, match="over 10 seats"):
        histories_of(batch_of([crowd]))
