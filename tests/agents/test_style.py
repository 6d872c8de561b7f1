import numpy as np
import pytest

import arena_agents
from arena_agents import blueprint
from arena_envs.agent.view import View
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.engine.codes import BET, CALL, PREFLOP, RAISE
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import give_cards, play_action, start_hand
from arena_envs.engine.loop import FINISHED, advance
from arena_envs.errors import InputError

SIX = TableConfig(seats=6, blinds=(5, 10), stack=1000)


def figures(agents, hands=30_000):
    """VPIP, PFR and AGR by seat, counted here from the engine's history."""
    game = SIX.new_game()
    for seat, agent in enumerate(agents):
        game["agents"][seat] = agent.seated
    table, histories = game["table"], []
    history = table["history"]
    for hand in range(hands):
        start_hand(game, 77, 0, hand)
        assert advance(game) == FINISHED
        histories.append(history[: table["history_size"]].tobytes())
    moves = np.frombuffer(b"".join(histories), history.dtype)
    hand = np.repeat(np.arange(hands), [len(each) // history.itemsize for each in histories])
    kind, early = moves["kind"], moves["street"] == PREFLOP
    for seat in range(6):
        own = moves["seat"] == seat
        vpip = len(set(hand[own & early & np.isin(kind, [CALL, RAISE])])) / hands
        pfr = len(set(hand[own & early & (kind == RAISE)])) / hands
        bets = (own & ~early & np.isin(kind, [BET, RAISE])).sum()
        yield vpip, pfr, bets / (own & ~early & (kind == CALL)).sum()


@pytest.mark.parametrize(
    "targets",
    [
        [(0.12, 0.1, 2.5), (0.6, 0.1, 0.6), (0.22, 0.18, 4), (0.35, 0.2, 1.5), (0.5, 0.35, 3)],
        [(0.18, 0.06, 0.8), (0.3, 0.22, 2.5), (0.45, 0.15, 1.2)],
    ],
)
def test_it_meets_its_targets_at_a_mixed_table(targets):
    agents = [arena_agents.make("style", vpip=v, pfr=p, agr=a) for v, p, a in targets]
    agents += map(
        arena_agents.make, ["aggressive", "optimistic", "conservative"][: 6 - len(agents)]
    )
    for (vpip, pfr, agr), found in zip(targets, figures(agents), strict=False):
        assert found[:2] == pytest.approx((vpip, pfr), abs=0.03)
        assert found[2] == pytest.approx(agr, rel=0.2)


def test_the_papers_rules_label_each_preset_by_its_name():
    kinds = ["rock", "shark", "fish", "gambler", "shark", "fish"]
    names = [["rock", "shark"], ["fish", "gambler"]]
    found = figures([arena_agents.make(kind) for kind in kinds], 10_000)
    assert [names[vpip >= 0.25][int(agr >= 2)] for vpip, _, agr in found] == kinds


def view_after(*actions, config=SIX):
    game = config.new_game()
    start_hand(game, 3, 0, 0)
    for action in actions:
        play_action(game, action)
    return View(game, game["table"]["to_act"])


def shares(view, kind="shark"):
    """Each action's probability over all the hands that the agent could hold."""
    possible = HOLDINGS[view.strengths(HOLDINGS) >= 0]
    stated = arena_agents.make(kind).probabilities(view, possible)
    assert sum(stated.values()) == pytest.approx(1)
    return {action.code: chances.mean() for action, chances in stated.items()}


def test_it_plays_more_hands_on_the_button_and_fewer_against_a_raise():
    first, button, raised = (shares(view_after(*each))[-1] for each in [(), [-1] * 3, (-1, -1, 30)])
    assert button < first - 0.1
    assert button < raised - 0.05


def test_it_folds_more_as_the_price_rises():
    two = TableConfig(blinds=(5, 10), stack=1000)
    folds = [shares(view_after(30, 0, bet, config=two))[-1] for bet in (15, 60, 240)]
    assert folds[0] + 0.1 < folds[1] < folds[2] - 0.05


def test_it_has_several_bet_sizes_and_never_folds_for_free():
    offered = shares(view_after(30, 0, config=TableConfig(blinds=(5, 10), stack=1000)))
    assert -1 not in offered
    assert len([code for code in offered if code > 0]) == 3


def test_it_goes_on_with_a_draw_that_is_weaker_than_a_hand_it_folds():
    game = TableConfig(blinds=(5, 10), stack=1000).new_game()
    start_hand(game, 0, 0, 0)
    game["runout"][:3] = 44, 36, 1  # Kc Jc 2d
    for action in (30, 0, 30):
        play_action(game, action)
    give_cards(game, 0, 4, 8)  # 3c 4c
    view, holdings = View(game, 0), [[4, 8], [18, 31]]  # and 6h 9s
    assert np.diff(view.strengths(holdings)) > 0
    stated = arena_agents.make("style").probabilities(view, holdings)
    draw, nothing = next(chances for action, chances in stated.items() if action.code == -1)
    assert draw < 0.5 < nothing


@pytest.mark.parametrize("vpip", [0, 1])
@pytest.mark.parametrize("agr", [0.1, 20])
def test_the_extremes_still_give_probabilities(vpip, agr):
    agent = arena_agents.make("style", vpip=vpip, pfr=vpip, agr=agr)
    for view in (view_after(), view_after(1000), view_after(*[0] * 6, 900)):
        stated = agent.probabilities(view, HOLDINGS[view.strengths(HOLDINGS) >= 0])
        assert sum(stated.values()) == pytest.approx(1)


def test_pfr_follows_vpip_unless_it_is_given():
    assert blueprint("shark", {"vpip": 0.1}).params["pfr"] == pytest.approx(0.08)
    assert not blueprint("shark", {}).remembers
    with pytest.raises(InputError, match=r"pfr: 0\.3 is above vpip 0\.2"):
        blueprint("shark", {"pfr": 0.3})
