from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

import arena as holdem
from arena.cardroom import fit, fit_site
from arena.cardroom.pace import _work, usual_pace
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.log.reader import open_log
from arena.log.schema import ANONYMOUS
from arena.log.thinning import thinned
from arena.log.writer import LogWriter
from arena.stats.table_sessions import table_sessions
from arena_envs.engine.codes import BIG_BLIND, POSTED_BLIND
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError
from tests.hands import batch_of, hands_in
from tests.support import parts_of

TABLE = {"seats": 4, "blinds": [10, 25], "stack": 1000, "rake": {"rate": 0.05, "cap": 75}}
HANDS = 4000


def whole(log):
    return thinned(open_log(log), None, 10**6, "Reading")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Stays are short, so that seats are often empty."""
    pool = {"players": 24, "shares": {"rock": 0.5, "fish": 0.5}, "sitting": 8, "timed": True}
    pool |= {"regulars": 0.5, "regular_volume": 1}
    folder = tmp_path_factory.mktemp("like") / "log"
    holdem.run({"hands": HANDS, "table": TABLE, "matchups": {"pool": pool}}, folder, workers=1)
    return folder


@pytest.fixture(scope="module")
def people(log):
    """Fitting takes seconds, so every room gets the same people."""
    fitted = fit.fit_population([open_log(log)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "fit_population", lambda *logs, **options: fitted)
        yield fitted


@pytest.fixture(scope="module")
def room(log, people):
    pool = {"players": 25, "like": log, "shares": {"always-fold": 0.04}}
    holdem.run({"hands": HANDS, "matchups": {"pool": pool}}, log.parent / "room", workers=1)
    return log.parent / "room"


def site_like(log, table=None, **pool):
    pool, table = Pool.checked({"like": log} | pool), TableConfig.checked(table or {})
    return fit_site.fit_site(pool, table, whole(log), np.random.default_rng(0)).site


def test_the_stakes_and_the_pace_are_recovered(log):
    site = site_like(log)
    assert (site.table.seats, site.table.blinds, site.table.stack) == (4, (10, 25), 1000)
    assert site.table.rake.cap == 75
    assert site.table.rake.rate == pytest.approx(0.05, abs=0.004)  # it is paid in whole chips
    batch = whole(log)
    errors = _work(batch, np.ones(batch.seats.sum())) @ (site.pace.seconds - usual_pace().seconds)
    assert np.abs(errors).mean() < 1.5  # seconds, of about 25


def test_what_the_experiment_sets_is_kept(log):
    site = site_like(log, {"seats": 8, "blinds": [50, 100]}, sitting=5, top_up=False)
    assert (site.table.stack, site.table.rake.cap) == (4000, 300)
    assert np.median(site.sittings["stack"]) == 4000
    assert set(site.real_tables.line_ups["seats"]) == {4, 6, 8}
    assert not site.sittings["hands"].any() and np.isnan(site.sittings["top_up"]).all()


@pytest.mark.slow
def test_tables_stacks_stays_and_times_are_like_the_logs(log, room):
    def figures(batch):
        sessions = table_sessions(batch)
        hands = pd.DataFrame({"seconds": sessions.seconds, "size": np.diff(batch.action_offsets)})
        return [
            (batch.seats < 4).mean(),
            (batch["seat_stack"] == 1000).mean(),
            hands.seconds.mean(),
            hands.corr().iloc[0, 1],
        ]

    assert figures(whole(room)) == pytest.approx(figures(whole(log)), rel=0.15)
    assert np.diff(whole(room)["time"]).min() >= 0


def test_the_people_are_humans_of_the_logs_kinds_among_other_agents(log, room):
    truth = pd.read_csv(room / "players.csv")
    assert truth.type.value_counts().to_dict() == {"human": 24, "always-fold": 1}
    real = pd.read_csv(log / "players.csv").vpip.sort_values()
    assert np.corrcoef(real, truth.vpip.dropna().sort_values())[0, 1] > 0.9
    seen = (
        holdem.players(room).merge(truth, on="player", suffixes=("_seen", "")).dropna(subset="kind")
    )
    is_loose = seen.kind.isin(["fish", "gambler"])
    assert seen.vpip_seen[is_loose].mean() > seen.vpip_seen[~is_loose].mean() + 0.1


def test_the_resolved_file_plays_the_same_hands(room, tmp_path):
    holdem.run(room / "experiment.yaml", tmp_path / "again", workers=1)
    assert parts_of(tmp_path / "again") == parts_of(room)


def test_held_out_hands_are_not_read(log):
    early = thinned(open_log(log), None, 10**6, "Reading", stop=1000)
    assert early["hand_id"].tolist() == whole(log)["hand_id"][:1000].tolist()


def test_the_owner_is_one_player_in_an_anonymous_fast_fold_crowd(log, people, tmp_path):
    hands = hands_in(log)[:500]
    for hand in hands:
        hand.notes = "fast-fold"
        hand.seats[0].player = "Hero"
        for seat in hand.seats[1:]:
            seat.anonymous = True
    with LogWriter(tmp_path / "log") as writer:
        writer.add(batch_of(hands))
        writer.add_heroes("arena", ["Hero"])
    players = np.append(
        open_log(tmp_path / "log").heroes, np.full(len(people.players) - 1, ANONYMOUS)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "fit_population", lambda *logs, **_: people._replace(players=players))
        pool = Pool.checked(
            {"players": 24, "like": tmp_path / "log", "plants": {"bots": {"rate": 0.04}}}
        )
        room = open_room(pool, TableConfig(), {}, 2000, 0, Path())
    batch = next(room.units[0].batches())
    shares = pd.Series(batch.players)[batch["seat_player"]].value_counts(normalize=True)
    assert 0.12 < shares.iloc[0] < 0.3 and shares.iloc[1] < 0.12
    assert shares[room.plants.player.item()] > shares.median()
    assert set(batch["notes"]) == {"fast-fold"}
    stacks = whole(tmp_path / "log")["seat_stack"]
    assert ks_2samp(batch["seat_stack"], stacks).statistic < 0.07


def test_each_table_has_the_stakes_of_its_model(log, people, tmp_path):
    hands = hands_in(log)[:1500]
    for hand in hands:
        if hand.table in (hands[0].table, hands[-1].table):
            hand.small_blind, hand.big_blind = 10, 20
            for seat in hand.seats:
                seat.stack = max(seat.stack * 4 // 5, 1)
    with LogWriter(tmp_path / "log") as writer:
        writer.add(batch_of(hands))
    pool = Pool(players=24, like=tmp_path / "log")
    made = next(open_room(pool, TableConfig(), {}, 1500, 0, Path()).units[0].batches())
    real = whole(tmp_path / "log")
    assert sorted(made["big_blind"]) == sorted(real["big_blind"])
    posted = made["action_amount"][made["action_kind"] == BIG_BLIND]
    assert (posted == made["big_blind"]).all()
    stacks = pd.Series(made["seat_stack"]).groupby(np.repeat(made["big_blind"], made.seats))
    assert stacks.agg(lambda each: each.mode()[0]).to_dict() == {20: 800, 25: 1000}
    assert not site_like(tmp_path / "log", {"blinds": [1, 2]}).other_stakes


def test_newcomers_post_as_in_the_log(log):
    room = open_room(Pool(players=9, shares={"fish": 1}), TableConfig(seats=6), {}, 300, 0, Path())
    unit = room.units[0]
    site = site_like(log, {"seats": 6})
    site.sittings["posts"] = True
    unit.members.habits["sittings_to"] = len(site.sittings)
    batch = next(replace(unit, site=site).batches())
    assert (batch["action_kind"] == POSTED_BLIND).sum() > 50
    assert batch["seat_net"].sum() == -batch["rake"].sum()


def test_a_log_with_too_few_hands_is_refused(log, people):
    with pytest.raises(InputError, match=r"pool\.like: no player .* lower `min_hands`"):
        open_room(Pool(like=log, min_hands=10**6), TableConfig(), {}, 10, 0, Path())
    with pytest.raises(InputError, match=r"pool\.like: .* has 40 hands to fit"):
        open_room(Pool(like=log, hold_out=0.99), TableConfig(), {}, 10, 0, Path())
