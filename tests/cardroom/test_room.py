import itertools
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena as holdem
from arena.cardroom import room as rooms
from arena.cardroom.population import head_counts
from arena.cardroom.room import open_room
from arena.evolution.labels import AgentLabels
from arena.experiment.pool import Pool
from arena.log.reader import open_log
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError

TABLE = TableConfig.checked({"seats": 6, "blinds": [5, 10], "stack": 1000, "rake": 0.05})
SHARES = {"shark": 0.4, "fish": 0.5, "aggressive": 0.1}

BOTS = """
from numba import njit
from arena_envs import Action

class Counter:
    "Folds for its first `shy` hands, and calls from then on."
    def __init__(self, shy=0):
        self.shy = shy
    def act(self, view):
        return Action.fold() if self.shy > 0 else Action.call()
    def hand_ended(self, result):
        self.shy -= 1

class Broken:
    def act(self, view):
        return 1 / 0

@njit
def tiny_raise(table, pocket, params, memory, stream):
    return 1
"""


def room_of(hands=2000, table=TABLE, agents=None, folder=Path(), seed=1, **pool):
    pool = Pool.checked({"players": 300, "shares": SHARES} | pool)
    return open_room(pool, table, agents or {}, hands, seed, folder)


def seats_of(room):
    """A row for each seat of each hand."""
    frames, before = [], 0
    for batch in (batch for unit in room.units for batch in unit.batches()):
        frame = {name: batch[f"seat_{name}"] for name in ("number", "stack", "net")}
        frame |= {name: np.repeat(batch[name], batch.seats) for name in ("table", "time", "rake")}
        frame["player"] = np.array(batch.players)[batch["seat_player"]]
        frame["hand"] = before + np.repeat(np.arange(len(batch)), batch.seats)
        actor = np.repeat(batch.seat_offsets[:-1], np.diff(batch.action_offsets))
        folds = (actor + batch["action_seat"])[batch["action_kind"] == 0]
        frame["folded"] = np.isin(np.arange(len(frame["net"])), folds)
        frames.append(pd.DataFrame(frame))
        before += len(batch)
    return pd.concat(frames).merge(room.players[["player", "agent", "regular"]], how="left")


@pytest.fixture(scope="module")
def seats():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rooms, "SESSION_HANDS", 15_000)
        return seats_of(room_of(40_001))


def test_it_deals_the_hands_asked_for_in_time_order_over_weeks(seats):
    assert seats.hand.nunique() == 40_001
    assert seats.time.is_monotonic_increasing
    times = pd.to_datetime(seats.time, unit="ms")
    assert pd.Timestamp("2024-01-01") <= times.min() < pd.Timestamp("2024-01-03")
    assert pd.Timestamp("2024-01-27") < times.max() < pd.Timestamp("2024-01-29")
    assert times.dt.hour.between(18, 23).sum() > 1.5 * times.dt.hour.between(6, 11).sum()


def test_the_money_adds_up_and_nobody_has_two_seats(seats):
    hands = seats.groupby("hand").agg(net=("net", "sum"), rake=("rake", "first"))
    assert (hands.net == -hands.rake).all() and hands.rake.sum() > 0
    assert not seats.duplicated(["hand", "player"]).any()
    assert not seats.duplicated(["hand", "number"]).any()


def test_people_come_and_go_and_a_few_play_most_hands(seats):
    assert seats.groupby("table").player.nunique().median() > 15
    assert 0.03 < (seats.groupby("hand").size() < 6).mean() < 0.3
    assert 0.4 < seats.regular.mean() < 0.7  # they are a tenth of the players


def test_stacks_carry_over_but_for_rebuys(seats):
    seats = seats.assign(
        turn=seats.groupby("table").hand.rank("dense"), end=seats["stack"] + seats.net
    )
    last = seats.groupby(["table", "number"])[["player", "turn", "end"]].shift()
    stayed = (last.player == seats.player) & (last.turn == seats.turn - 1)
    short = np.where(seats.regular, last.end < 1000, last.end < 10)
    expected = np.where(short, 1000, last.end)
    # The rest stood up, and took the same seat again at once.
    assert (seats["stack"] == expected)[stayed].mean() > 0.999
    assert (seats["stack"][~stayed | (seats["stack"] != expected)] == 1000).all()
    assert (stayed & short & ~seats.regular).sum() > 100


def test_the_button_moves_to_the_next_taken_seat(seats):
    for _, table in list(seats.groupby("table"))[:5]:
        orders = table.groupby("hand").number.agg(list).tolist()
        for before, now in itertools.pairwise(orders):
            assert now[-1] == min(now, key=lambda number: (number - before[-1] - 1) % 6)


def test_fast_fold_deals_full_tables_of_new_faces():
    room = room_of(fast_fold=True)
    seats = seats_of(room)
    table = seats[seats.table == seats.table.mode()[0]].groupby("hand").player.agg(set).tolist()
    assert {len(players) for players in table} == {6}
    assert np.mean([len(a & b) for a, b in itertools.pairwise(table)]) < 1.5
    assert set(next(room.units[0].batches())["notes"]) == {"fast-fold"}


@pytest.mark.parametrize("fast_fold", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        {"seats": 2, "stack": 1},
        {"seats": 3, "stack": [10, 50, 400], "ante": 3, "straddle": 4},
        {"seats": 10, "stack": {"min": 5, "max": 500}},
    ],
)
def test_the_smallest_pool_fills_any_table(table, fast_fold):
    table = TableConfig.checked(table)
    pool = {"players": table.seats, "shares": {"gambler": 1}, "sitting": 3, "days": 1}
    seats = seats_of(room_of(300, table, fast_fold=fast_fold, **pool))
    assert seats.hand.nunique() == 300 and seats.net.sum() == 0
    assert not seats.duplicated(["hand", "player"]).any()


def test_a_seed_gives_one_room_wherever_it_is_played():
    unit = room_of(500).units[0]
    again, other = pickle.loads(pickle.dumps(room_of(500).units[0])), room_of(500, seed=2).units[0]
    assert next(unit.batches()).table.equals(next(again.batches()).table)
    assert not np.array_equal(next(unit.batches())["seat_net"], next(other.batches())["seat_net"])


def test_the_truth_has_the_shares_and_everyone_differs():
    players = room_of().players
    assert players.type.value_counts().to_dict() == {"shark": 120, "fish": 150, "aggressive": 30}
    assert players.parameters.is_unique
    assert players[players.type == "fish"].vpip.mean() == pytest.approx(0.45, abs=0.02)
    assert room_of(spread=0).players.parameters.nunique() == 3
    assert head_counts([0.999, 0.001, 0], 10) == [9, 1, 0]


def test_each_python_player_has_their_own_parameters_and_memory(tmp_path):
    (tmp_path / "room_bots.py").write_text(BOTS)
    pool = {"players": 12, "shares": {"mine": 0.5, "fish": 0.5}, "vary": {"mine": {"shy": [3, 30]}}}
    room = room_of(600, agents={"mine": ("room_bots:Counter", {})}, folder=tmp_path, **pool)
    truth = room.players.set_index("player").parameters
    mine = seats_of(room).query("agent == 'mine'")
    assert mine.player.nunique() > 2
    for name, folded in mine.groupby("player").folded:
        shy = json.loads(truth[name])["shy"]
        assert folded[:shy].mean() > 0.5 and not folded[shy:].any()
    assert next(room.units[0].batches())["learning"].all()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Broken", r"line 16.*ZeroDivision"), ("tiny_raise", "is illegal")],
)
def test_a_failing_agent_is_named(tmp_path, name, cause):
    (tmp_path / "room_bots.py").write_text(BOTS)
    room = room_of(shares={f"room_bots:{name}": 0.5, "fish": 0.5}, folder=tmp_path)
    with pytest.raises(InputError, match=rf"(?s)'room_bots:{name}' failed as player\d+.*{cause}"):
        seats_of(room)


@pytest.mark.parametrize(
    ("pool", "message"),
    [
        ({"shares": {"shark": 0.2, "fish": 0.7}}, "shares: they add up to 0.9, not 1"),
        ({"shares": {"shrak": 1}}, "shares.shrak: unknown agent; did you mean 'shark'"),
        ({"shares": {}}, "needs `shares`"),
        ({"players": 5}, "players: 5 cannot fill 6 seats"),
        (
            {"vary": {"fish": {"vpp": [0.1, 0.2]}}},
            "vary.fish.vpp: unknown key; did you mean 'vpip'",
        ),
        ({"vary": {"fish": {"agr": [2, 1]}}}, "vary.fish.agr: 2 is above 1"),
        ({"vary": {"owl": {}}}, "vary.owl: it is not among"),
        ({"hold_out": 0.5}, "only to a pool that is `like` a log"),
    ],
)
def test_mistakes_are_named(pool, message):
    with pytest.raises(InputError, match=message):
        room_of(**pool)


def test_a_range_of_whole_numbers_is_not_rounded_for_a_fraction():
    players = room_of(vary={"fish": {"agr": [1, 3]}}).players.query("type == 'fish'")
    assert players.agr.between(1, 3).all() and players.agr.is_unique


def test_the_bundled_experiment_writes_a_log_and_its_truth(arena, tmp_path):
    file, log = Path(__file__).parents[2] / "experiments/card-room.yaml", tmp_path / "log"
    assert arena("run", file, "--hands", 3000, "--out", log, "--json").json["hands"] == 3000
    truth = pd.read_csv(log / "players.csv")
    assert {row["player"] for row in arena("players", log, "--json").json} <= set(truth.player)
    assert set(truth.type) == {"human"}
    assert set(truth.kind) == set(truth.agent) == {"rock", "shark", "fish", "gambler"}
    assert not truth.duplicated(["vpip", "pfr", "agr"]).any()


def test_a_room_of_humans_alone_is_labelled_by_their_kinds(tmp_path):
    pool = {"players": 40, "shares": {"human": 1}}
    holdem.run(
        {"hands": 500, "table": {"seats": 6}, "matchups": {"pool": pool}}, tmp_path, workers=1
    )
    log = open_log(tmp_path)
    labels = AgentLabels(log, np.ones(len(log.players), int))
    kinds = pd.read_csv(tmp_path / "players.csv", index_col="player").kind[log.players]
    assert set(labels.strategies) == set(kinds) and kinds.nunique() > 2


def test_a_given_human_is_the_same_for_all_and_has_a_kind():
    agents = {"pro": ("human", {"kind": "shark"})}
    players = room_of(10, agents=agents, shares={"pro": 1}, players=8, spread=0).players
    assert set(players.kind) == {"shark"} and players.vpip.nunique() == 1
