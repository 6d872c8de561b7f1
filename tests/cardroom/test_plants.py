"""Each plant is sought by a plain detector, which reads nothing but the log."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import arena as holdem
from arena.cardroom import room as rooms
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena_envs.engine.codes import ANTE, BET, RAISE
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError
from tests.support import parts_of

TABLE = TableConfig(seats=6, blinds=(50, 100), stack=10_000)
POOL = {"players": 60, "shares": {"shark": 0.5, "fish": 0.5}, "regulars": 1, "timed": True}
PLANTS = ("soft_play", "chip_dumping", "multi_accounts", "bots")


def room_of(plants, hands=30_000, agents=None, folder=Path(), **pool):
    pool = Pool.checked(POOL | {"plants": plants} | pool)
    return open_room(pool, TABLE, agents or {}, hands, 0, folder)


def every_plant(strength):
    return {name: {"rate": 4 / 60, "strength": strength} for name in PLANTS}


def hands_of(room):
    return pa.concat_tables(batch.table for batch in room.units[0].batches())


def actions_of(room):
    """A row for each decision, with its player's net and its hand's duration."""
    hands = hands_of(room).to_pandas()
    hands["seconds"] = -hands.groupby("table", observed=True).time.diff(-1).dt.total_seconds()
    lists = ["action_seat", "action_street", "action_kind", "action_amount"]
    actions = hands[["seconds", *lists]].explode(lists).astype(float).reset_index(names="hand")
    actions.columns = actions.columns.str.removeprefix("action_")
    seats = hands[["seat_player", "seat_net"]].explode(["seat_player", "seat_net"])
    seats = seats.set_axis(["player", "net"], axis=1).astype({"net": int}).reset_index(names="hand")
    seats["seat"] = seats.groupby("hand").cumcount().astype(float)
    return actions[actions.kind < ANTE].merge(seats)


def two_way_flops(actions):
    late = actions[actions.street > 0].assign(bet=lambda rows: rows.kind == BET)
    flops = late.sort_values("player").groupby("hand")
    flops = flops.agg(
        players=("player", "nunique"),
        one=("player", "first"),
        other=("player", "last"),
        net=("net", "first"),
        bet=("bet", "any"),
    )
    return flops[flops.players == 2].groupby(["one", "other"])


def soft_play(actions):
    """Pairs who are alone on the flop and do not bet."""
    flops = two_way_flops(actions).bet
    return -(flops.sum() + 5) / (flops.size() + 5)


def chip_dumping(actions):
    """Pairs whose pots go one way."""
    nets = two_way_flops(actions).net
    return nets.agg(lambda net: abs(np.sign(net).sum()) / np.sqrt(len(net)))


def multi_accounts(actions):
    """Pairs who bet the same amounts, and never meet."""

    def overlaps(rows, key):
        counts = rows.groupby([key, "player"]).size().unstack(fill_value=0).astype(float)
        return (counts.T @ counts).rename_axis(index="one", columns="other")

    sizes = overlaps(actions[actions.kind.isin([BET, RAISE])], "amount")
    cosines = sizes / np.sqrt(np.outer(np.diag(sizes), np.diag(sizes)))
    scores = (cosines * (overlaps(actions, "hand") == 0)).stack()
    return scores[[one < other for one, other in scores.index]]


def bots(actions):
    """Those in whose hands an action takes least time."""
    counts = actions.groupby("hand").kind.transform("size")
    late = actions.assign(pace=actions.seconds / counts)[actions.street > 0]
    return -late.groupby("player").pace.median()


@pytest.fixture(scope="module", params=[0.0, 1.0])
def planted(request):
    room = room_of(every_plant(request.param))
    return request.param, room.plants, actions_of(room)


@pytest.mark.slow
@pytest.mark.parametrize("detector", [soft_play, chip_dumping, multi_accounts, bots])
def test_a_detector_finds_a_plant_at_full_strength_and_not_at_none(planted, detector):
    strength, plants, actions = planted
    truth = plants[plants.plant == detector.__name__]
    guilty = set(truth.player)
    if detector is not bots:
        guilty = {tuple(sorted(pair)) for pair in zip(truth.player, truth.partner, strict=True)}
    found = guilty & set(detector(actions).nlargest(len(guilty)).index)
    assert len(truth) == 4
    assert found == guilty if strength else len(found) < len(guilty) / 2


def test_colluders_sit_together_and_the_chips_go_to_the_taker(planted):
    strength, plants, actions = planted
    hands = actions.groupby("player").hand.agg(set)
    pairs = plants[plants.plant.isin(["soft_play", "chip_dumping"])]
    shared = [
        len(hands[a] & hands[b]) / len(hands[a]) for a, b in pairs[["player", "partner"]].values
    ]
    assert np.mean(shared) > 0.7 if strength else np.mean(shared) < 0.25
    if strength:
        won = actions.drop_duplicates(["hand", "player"]).groupby("player").net.sum()
        by_role = won[pairs.player].groupby(pairs.role.to_numpy())
        assert by_role.max()["giver"] < 0 < by_role.min()["taker"]


def test_at_no_strength_the_log_is_the_honest_one():
    honest, planted = (room_of(plants, 3000) for plants in ({}, every_plant(0)))
    assert hands_of(honest).equals(hands_of(planted))
    assert honest.players.equals(planted.players)


def test_an_account_has_one_seat_when_two_people_share_it():
    plants = {
        "multi_accounts": {"rate": 0.5, "strength": 0.5},
        "bots": {"rate": 0.5, "strength": 0.7},
    }
    room = room_of(plants, 500, players=8)
    assert all(len(set(names)) == len(names) for names in hands_of(room)["seat_player"].to_pylist())
    assert set(room.plants.player) == set(room.players.player)


def test_python_agents_collude_and_can_be_bots(tmp_path):
    (tmp_path / "plant_bots.py").write_text(
        "from arena_envs import Action\n"
        "class Raiser:\n"
        "    def act(self, view):\n"
        "        return Action.raise_to(view.min_raise_to) if view.can_raise else Action.call()\n"
    )
    pool = {"players": 2, "shares": {"plant_bots:Raiser": 1}, "plants": {"soft_play": {"rate": 1}}}
    pair = open_room(Pool.checked(pool), TableConfig(), {}, 20, 0, tmp_path)
    assert not actions_of(pair).kind.isin([BET, RAISE]).any()
    room = room_of({"bots": {"rate": 0.1, "agent": "plant_bots:Raiser"}}, 10, folder=tmp_path)
    assert set(room.players.query("type == 'plant_bots:Raiser'").player) == set(room.plants.player)


def test_workers_and_resuming_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(rooms, "SESSION_HANDS", 1000)
    pool = POOL | {"plants": every_plant(0.6)}
    experiment = {"hands": 3000, "table": {"seats": 6}, "matchups": {"pool": pool}}
    holdem.run(experiment, tmp_path / "one", workers=1)
    play = rooms.RoomSession.batches

    def interrupted(session, *arguments):
        if session.number == 2:
            raise KeyboardInterrupt
        return play(session, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(rooms.RoomSession, "batches", interrupted)
        holdem.run(experiment, tmp_path / "two", workers=1)
    holdem.run(experiment, tmp_path / "two", workers=2, resume=True)
    assert parts_of(tmp_path / "one") == parts_of(tmp_path / "two")
    truths = [pd.read_csv(tmp_path / name / "plants.csv") for name in ("one", "two")]
    assert len(truths[0]) == 16 and truths[0].equals(truths[1])


@pytest.mark.parametrize(
    ("plants", "message"),
    [
        ({"softplay": {"rate": 0.1}}, "plants.softplay: unknown key; did you mean 'soft_play'"),
        ({"bots": {"rate": 2}}, "plants.bots.rate: should be less than or equal to 1"),
        ({"bots": {"strength": 1}}, "plants.bots: 'rate' is missing"),
        ({"bots": {"rate": 0.1, "agent": "shrak"}}, "plants.bots.agent: unknown agent; did you"),
        ({"bots": {"rate": 0.6}, "soft_play": {"rate": 0.6}}, "plants: they need 72 accounts"),
    ],
)
def test_mistakes_are_named(plants, message):
    with pytest.raises(InputError, match=message):
        room_of(plants)
