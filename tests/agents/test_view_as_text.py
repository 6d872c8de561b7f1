import json
import pickle

import pytest

from arena_envs import Action, Card, HandResult, InputError, View
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import give_cards, play_action, start_hand


def game_after(*codes):
    game = TableConfig(seats=3, stack=(200, 100, 30), ante=1).new_game()
    start_hand(game, 0, 0, 0)
    game["runout"] = [Card(card) for card in ("Kh", "7h", "2c", "9s", "3d")]
    for seat, hole in enumerate(("Ah Kd", "Qc Jc", "8s 8d")):
        give_cards(game, seat, *(int(Card(card)) for card in hole.split()))
    for code in codes:
        play_action(game, code)
    return game


def test_a_view_prints_as_a_table():
    assert str(View(game_after(6, 0, 0, 0, 23), 0)) == (
        "Hand 0, flop. Board: Kh 7h 2c. Pot: 44.\n"
        "seat  position     cards  stack  bet\n"
        "0     button       Ah Kd  193    0    you, to act\n"
        "1     small blind  ?? ??  93     0\n"
        "2     big blind    ?? ??  0      23   all-in\n"
        "Preflop: seat 1 posts the ante of 1; seat 2 posts the ante of 1; "
        "seat 0 posts the ante of 1; seat 1 posts the small blind of 1; "
        "seat 2 posts the big blind of 2; seat 0 raises to 6; seat 1 calls 5; seat 2 calls 4.\n"
        "Flop: seat 1 checks; seat 2 bets 23, all-in.\n"
        "You are seat 0, with Ah Kd (top pair). You may fold, call 23, raise to between 46 and 193."
    )


def test_a_result_prints_the_cards_that_were_shown_and_no_others():
    text = str(HandResult(game_after(6, 0, 0, 0, 23, 0, -1), 2))
    assert (
        "0     button       Ah Kd  237    37\n1     small blind  ?? ??  93     -7   folded" in text
    )
    assert text.endswith("Your result: -30.")


@pytest.mark.parametrize("kind", [View, HandResult])
def test_a_dict_has_every_attribute_as_json_holds_it(kind):
    seen = kind(game_after(6, 0, 0, 0, 23, *([] if kind is View else [0, -1])), 0)
    plain = seen.to_dict()
    names = {name for name in dir(seen) if name[0] != "_" and not callable(getattr(seen, name))}
    assert set(plain) == names
    assert json.loads(json.dumps(plain)) == plain
    assert (plain["hole"], plain["board"][:3]) == (["Ah", "Kd"], ["Kh", "7h", "2c"])
    assert plain["history"][5] == {"seat": 0, "street": 0, "kind": "raise", "amount": 6}
    assert plain["stacks"] == list(seen.stacks)
    if kind is HandResult:
        assert plain["shown"] == {"0": ["Ah", "Kd"], "2": ["8s", "8d"]}


def test_a_card_is_made_from_its_name():
    assert [Card("Ah"), Card("10c"), Card(" kd"), Card(0)] == [50, 32, 45, 0]
    assert repr(pickle.loads(pickle.dumps(Card("Ah")))) == "Ah"
    with pytest.raises(InputError, match="'Ax' is not a card"):
        Card("Ax")


def test_a_check_is_a_call_of_nothing():
    assert Action.check() == Action.call()
