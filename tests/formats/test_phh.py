import random
import tomllib
from dataclasses import replace

import pytest
from pokerkit import Automation, HandHistory, NoLimitTexasHoldem

from tests.formats.samples import PHH, PHH_NETS, edited, nets, only_hand, only_refusal, read


def test_the_engine_pays_the_pots():
    assert nets(only_hand(PHH)) == PHH_NETS


def test_stacks_that_fall_short_are_rake():
    hand = only_hand(PHH + "finishing_stacks = [358, 357.5, 100]")
    assert (hand.decimals, hand.rake, nets(hand)["kite"]) == (1, 45, 2375)


def test_unknown_stacks_and_cards():
    actions = "actions = ['d dh p1 ????', 'p3 cbr 30', 'p1 f', 'p2 f']"
    hand = only_hand(
        edited(PHH, "[300, 120, 400]", "[inf, inf, inf]").split("actions")[0] + actions
    )
    assert (nets(hand)["heron"], hand.notes) == (15, "unknown stack, unknown rake")


def test_a_player_who_never_shows_gives_up_the_pot():
    text = edited(PHH, "8c8d", "????", "Qs',", "Qs', 'p1 sm KcKd', 'p2 sm AhAs', 'p3 sm ????'")
    assert nets(only_hand(text)) == PHH_NETS


def test_a_short_stack_never_gets_a_side_pot_that_the_others_gave_up():
    text = edited(PHH, "Qs',", "Qs', 'p2 sm AhAs', 'p1 sm', 'p3 sm'")
    assert only_refusal(text).startswith("unknown winner")
    assert "can win only 360" in only_refusal(text + "winnings = [0, 720, 0]")


def test_an_empty_name_is_an_anonymous_seat():
    hand = only_hand(edited(PHH, "'wren'", "''", "'heron'", "''"))
    assert [seat.anonymous for seat in hand.seats] == [True, False, True]


def test_one_bad_hand_among_many():
    bad = edited(PHH, "min_bet = 10", "min_bet = ")
    hands, refusals = read(f"# notes\n[1]\n{PHH}\n[2]\n{bad}\n[3]\n{PHH}")
    assert [hand.hand_id for hand in hands] == ["sample/1", "sample/3"]
    assert [(r.line, r.reason) for r in refusals] == [(15, "damaged TOML")]
    assert "line 19" in refusals[0].detail


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("'NT'", "'PO'", "another game"),
        ("cbr 30'", "cbr 19'", "heron bets or raises to 19 ('p3 cbr 19'), but the minimum is 20"),
        ("cbr 300", "cbr 301", "the stack allows only 300"),
        ("'p2 cc', 'p3 cc'", "'p3 cc', 'p2 cc'", "out of turn"),
        ("'p2 cc', 'p3 cc'", "'p2 cc'", "heron is still to act"),
        ("'p3 cc'", "'p4 cc'", "there is no player 'p4'"),
        ("8c8d", "????", "unknown winner"),
        ("min_bet = 10", "min_bet = 10\nfinishing_stacks = [720, 0, 100]", "can win only 360"),
        ("min_bet = 10", "min_bet = 10\nfinishing_stacks = [360, 360, 101]", "does not add up"),
        ("min_bet = 10", "min_bet = nan", "min_bet cannot hold"),
        ("min_bet = 10", "min_bet = 1e999999", "min_bet cannot hold"),
        ("min_bet = 10", "min_bet = " + "[" * 5000, "damaged TOML"),
        ("min_bet = 10", "a." * 50_000 + "a = 1", "too large"),
        ("[0, 0, 0]", "[0, 0]", "antes has 2 items, not 3"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(old, new, reason):
    assert reason in only_refusal(edited(PHH, old, new))


def played_by_pokerkit(rng):
    seats, big_blind_ante = rng.randint(2, 6), rng.random() < 0.3
    antes = [0, 6] + [0] * (seats - 2) if big_blind_ante else rng.choice([0, 0, 2])
    blinds = (3, 6, 12) if seats > 2 and rng.random() < 0.2 else (3, 6)
    by_hand = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
    automatic = tuple(one for one in Automation if one not in by_hand)
    game = NoLimitTexasHoldem(automatic, not big_blind_ante, antes, blinds, 6)
    state = game([rng.randint(20, 150) for _ in range(seats)], seats)
    deck = rng.sample([rank + suit for rank in "23456789TJQKA" for suit in "cdhs"], 52)
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif state.hole_dealee_index is not None:
            state.deal_hole(deck.pop() + deck.pop())
        elif state.board_dealing_count:
            state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
        elif (roll := rng.random()) < 0.3 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(rng.choice([least, rng.randint(least, most)]))
        elif roll > 0.8 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return HandHistory.from_game_state(game, state).dumps(), state.stacks


@pytest.mark.filterwarnings("ignore:A card being dealt")
def test_hands_that_pokerkit_played_reach_its_stacks():
    rng = random.Random(5)
    for _ in range(120):
        text, stacks = played_by_pokerkit(rng)
        assert [seat.stack + seat.net for seat in only_hand(text).seats] == stacks, text


def test_the_legal_scenarios_reach_their_stacks(shared):
    files = sorted((shared / "rules" / "legal").glob("*.phh"))
    assert files
    for file in files:
        text = file.read_text()
        hand = only_hand(text.replace("finishing_stacks", "_withheld"))
        stacks = [seat.stack + seat.net for seat in hand.seats]
        assert stacks == tomllib.loads(text)["finishing_stacks"], file.name
        assert only_hand(text) == replace(hand, notes=hand.notes.rpartition(", ")[0] or None)


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("below-minimum-reraise", "p2 cbr 250"),
        ("more-than-stack", "p3 cbr 101"),
        ("short-all-in-does-not-reopen", "p4 cbr 60"),
    ],
)
def test_the_illegal_scenarios_are_refused_by_name(shared, name, action):
    reason = only_refusal((shared / "rules" / "illegal" / f"{name}.phh").read_text())
    assert reason.startswith("illegal action") and action in reason


@pytest.mark.parametrize(
    ("zone", "utc"),
    [
        ("GMT-0430", "16:30"),
        ("UTC+2", "10:00"),
        ("+05:30", "06:30"),
        ("PDT", "19:00"),
        ("Q", "12:00"),
    ],
)
def test_any_time_zone(zone, utc):
    hand = only_hand(PHH + f"year = 2009\ntime = 12:00:00\ntime_zone_abbreviation = '{zone}'")
    assert f"{hand.time:%H:%M}" == utc


@pytest.mark.parametrize("field", ["winnings", "finishing_stacks"])
@pytest.mark.parametrize("blind", [1, 2])
def test_thirds_of_a_pot_keep_their_sum(field, blind):
    share = (600 + blind) / 3
    results = [0 if field == "winnings" else 200 - blind, share, share, share]
    hand = only_hand(
        f"variant = 'NT'\nantes = [0, 0, 0, 0]\nblinds_or_straddles = [{blind}, 4, 0, 0]\n"
        f"min_bet = 4\nstarting_stacks = [200, 200, 200, 200]\n{field} = {results}\n"
        "actions = ['p3 cbr 200', 'p4 cc', 'p1 f', 'p2 cc', 'd db AsKsQs', 'd db Js', 'd db Ts']"
    )
    won = [seat.net / 10**hand.decimals for seat in hand.seats]
    assert hand.rake == 0
    assert won == pytest.approx([-blind, *[blind / 3] * 3], abs=2e-6)


@pytest.mark.parametrize("results", ["", "finishing_stacks = [720, 0, 100]"])
def test_known_cards_are_mucked_by_showing_none(results):
    text = edited(PHH, "Qs',", "Qs', 'p1 sm KcKd', 'p2 sm ????', 'p3 sm ????'") + results
    assert nets(only_hand(text)) == {"wren": 420, "kite": -120, "heron": -300}


@pytest.mark.parametrize(
    "field", ["_x = [\n  [0],\n  [1]\n]", "_x = [\n[1] # one\n\n, [2]]", "_x = '''\n[1]\nx'''"]
)
def test_a_bracket_inside_a_value_is_no_heading(field):
    assert nets(only_hand(f"{field}\n{PHH}")) == PHH_NETS
    hands, refusals = read(f"[1]\n{field}\n{PHH}[2]\n{PHH}{field}\n")
    assert (len(hands), refusals) == (2, [])


@pytest.mark.parametrize("post", [5, 15])
def test_a_late_post_is_dead_where_the_stacks_say_so(post):
    play = "'p3 cc', 'p1 f', 'p2 cbr 20', 'p3 f'"
    text = edited(PHH, "[5, 10, 0]", f"[5, 10, -{post}]").partition("actions")[0]
    hand = only_hand(text + f"actions = [{play}]\nfinishing_stacks = [295, 140, 385]")
    assert nets(hand) == {"wren": -5, "kite": 20, "heron": -15}


def test_an_all_in_with_unknown_stacks_says_so():
    text = edited(PHH, "[300, 120, 400]", "[inf, inf, inf]")
    assert only_refusal(text).startswith("all-in with unknown stacks")
