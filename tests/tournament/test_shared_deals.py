import numpy as np
import pandas as pd
import pytest

import arena as api

DICE = """
from arena_envs import Action
class Bot:
    remembers = False
    def __init__(self, rng):
        self.rng = rng
    def act(self, view):
        return Action.fold() if view.to_call and self.rng.random() < 0.3 else Action.call()
"""


def against_copies(agent, copy, **keys):
    """Its three matchups are one and the same, so together they are worth no more than one."""
    agents = {"one": agent} | dict.fromkeys("abc", copy)
    matchups = [["one", name] for name in "abc"]
    return {"agents": agents, "matchups": matchups, "shared_deals": True} | keys


def test_every_matchup_gets_the_same_cards_and_dice_and_each_session_others(arena, tmp_path):
    (tmp_path / "shared_dice.py").write_text(DICE)
    experiment = against_copies("shared_dice:Bot", "random", hands=50, repeats=2)
    (tmp_path / "shared.yaml").write_text(str(experiment))
    api.run(tmp_path / "shared.yaml", tmp_path / "run", workers=1)
    sessions = pd.read_parquet(tmp_path / "run" / "hands").groupby("session")
    for column in ("seat_card1", "seat_net"):
        played = [np.stack(hands[column]).tolist() for _, hands in sessions]
        assert played[0] == played[1] == played[2] != played[3] == played[4] == played[5]
    assert "shared their deals" in arena("players", tmp_path / "run").err


@pytest.mark.parametrize(
    ("agent", "keys", "tolerance"),
    [
        ("aggressive", {"hands": 5000}, 0.2),
        ("aggressive", {"hands": 7, "repeats": 300, "duplicate": True}, 0.2),
        ("aggressive", {"hands": 2000, "variance_reduction": "aivat"}, 0.2),
        ("q-learning", {"hands": 100}, 1e-9),
    ],
)
def test_the_rankings_error_allows_for_the_shared_luck(agent, keys, tolerance):
    run = api.run(against_copies(agent, "optimistic", **keys), workers=1)
    error = run.ranking.set_index("agent")["se"]["one"]
    assert error == pytest.approx(run.results["se"][0], rel=tolerance)


def test_until_may_leave_a_matchup_one_session_beside_a_learners_thirty():
    agents = ["aggressive", "optimistic", "q-learning"]
    run = api.run({"agents": agents, "hands": 2000, "shared_deals": True}, until=1000)
    own = run.results.query("player == 'aggressive'")
    assert own["hands"].tolist() == [2000, 60_000]
    error = run.ranking.set_index("agent")["se"]["aggressive"]
    assert error == pytest.approx(own["se"].mean(), rel=0.2)


def test_twins_who_swap_seats_on_the_same_deals_tie_exactly():
    experiment = {"agents": dict.fromkeys("ab", "aggressive"), "matchups": [["a", "b"], ["b", "a"]]}
    run = api.run(experiment | {"shared_deals": True, "variance_reduction": "aivat"}, hands=200)
    assert run.cross_table[["bb_per_100", "se", "real"]].to_numpy().tolist() == [[0, 0, False]]


def test_a_pool_has_no_matchups_to_share_deals():
    pool = {"players": 30, "shares": {"shark": 1}}
    with pytest.raises(api.InputError, match="shared_deals: it does not apply to a pool"):
        api.run({"matchups": {"pool": pool}, "shared_deals": True})
