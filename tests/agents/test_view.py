import numpy as np
import pytest

import arena
from arena_envs import Action, Range, View, compiled, equity
from arena_envs.cards.made_hands import DRAW_NAMES, MADE_HANDS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.positions import POSITIONS
from arena_envs.rl.spot import deal_around

TEXT = "22+,A2s+,KQo:0.5"


def views_of_checked_hands(hands):
    game = TableConfig(seats=3).new_game()
    for hand in range(hands):
        start_hand(game, 0, 0, hand)
        while not game["table"]["finished"]:
            yield game, View(game, int(game["table"]["to_act"]))
            play_action(game, compiled.CALL_ACTION)


@pytest.mark.parametrize("seats", range(2, 11))
def test_positions_round_the_table(seats):
    late = ["early"] * 5 + ["hijack", "cutoff", "button"]
    expected = ["small blind", "big blind", *late[10 - seats :]]
    game = TableConfig(seats=seats, ante=1, straddle=4 if seats > 2 else 0).new_game()
    for button in range(seats):
        start_hand(game, 0, 0, button)
        small_blind = button if seats == 2 else button + 1
        assert [View(game, (small_blind + i) % seats).position for i in range(seats)] == expected


class RaisesInTwoPositions:
    remembers = False

    def act(self, view):
        if view.position in ("hijack", "small blind") and view.can_raise:
            return Action.raise_to(view.max_raise_to)
        return Action.fold()


@pytest.mark.parametrize("seats", [2, 7])
def test_positions_are_those_of_the_tracker_statistics(tmp_path, seats):
    agents = {"raiser": RaisesInTwoPositions, "caller": "always-call"}
    arena.run({"agents": agents, "table": {"seats": seats}}, tmp_path / "run", hands=56, workers=1)
    stats = [f"pfr_{name.replace(' ', '_')}" for name in POSITIONS]
    players = arena.players(tmp_path / "run", stats=stats)
    raisers = players[players["player"].str.startswith("raiser")]
    expected = {"pfr_small_blind"} if seats == 2 else {"pfr_hijack", "pfr_small_blind"}
    assert {stat for stat in stats if raisers[stat].max() > 0} == expected


def test_a_views_equity_is_against_one_opponent_and_blind_to_hidden_cards():
    rng = np.random.default_rng(0)
    for game, view in views_of_checked_hands(2):
        share = view.equity(TEXT)
        if view.street >= 2:
            assert share == pytest.approx(equity([view.hole, TEXT], view.board).shares[0])
        deal_around(game, {view.seat: view.hole}, view.board, rng)
        assert View(game, view.seat).equity(Range(TEXT)) == share


def test_compiled_agents_are_told_the_same():
    hands, seen = Range(TEXT), set()
    for game, view in views_of_checked_hands(20):
        table, pocket = game["table"], game["pockets"][view.seat]
        draws = compiled.draws(table, pocket)
        assert compiled.equity(table, pocket, hands.weights) == view.equity(hands)
        assert (compiled.weight_in(pocket, hands.weights) > 0) == (view.hole in hands)
        assert POSITIONS[compiled.position(table, view.seat)] == view.position
        assert MADE_HANDS[compiled.made_hand(table, pocket)] == view.made_hand
        assert draws == sum(draw for draw, name in DRAW_NAMES.items() if name in view.draws)
        seen.update(view.draws)
    assert seen == set(DRAW_NAMES.values())
