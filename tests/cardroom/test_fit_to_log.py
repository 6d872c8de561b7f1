from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ks_2samp

from arena.cardroom.fit import count_play, real_players
from arena.cardroom.room import open_room
from arena.experiment.pool import Pool
from arena.log.writer import LogWriter
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError

SIX = TableConfig(seats=6, blinds=(5, 10), stack=1000)


def batches_of(room):
    return (batch for unit in room.units for batch in unit.batches())


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Players who are mostly not style agents, so the fit cannot just recover parameters."""
    shares = {"conservative": 0.3, "aggressive": 0.3, "shark": 0.4}
    pool = Pool(players=240, shares=shares, spread=2, regulars=0, sitting=20)
    folder = tmp_path_factory.mktemp("like") / "log"
    with LogWriter(folder) as writer:
        for batch in batches_of(open_room(pool, SIX, {}, 50_000, 0, Path())):
            writer.add(batch)
    return folder


def test_a_fitted_pool_is_spread_like_its_log(log):
    pool = Pool(players=480, like=log, regulars=0, sitting=20)
    room = open_room(pool, SIX, {}, 150_000, 1, Path())
    made = count_play(batches_of(room), list(room.players.player))
    ours, theirs = made.of(made.hands >= 200).styles, real_players(pool, 1)[0].styles
    assert ks_2samp(ours, theirs).statistic.max() < 0.1
    assert np.corrcoef(ours.T)[0, 1] == pytest.approx(np.corrcoef(theirs.T)[0, 1], abs=0.1)


def test_held_out_players_are_apart_from_the_fitted_ones(log):
    fitted, held_out = real_players(Pool(like=log, hold_out=0.25, min_hands=500), 0)
    assert not set(fitted.names) & set(held_out.names)
    assert len(held_out.names) == (len(fitted.names) + len(held_out.names)) // 4
    assert min(fitted.hands.min(), held_out.hands.min()) >= 500


def test_other_agents_can_sit_among_fitted_players(log):
    pool = Pool(players=100, like=log, shares={"always-call": 0.05})
    players = open_room(pool, SIX, {}, 10, 0, Path()).players
    assert players.agent.value_counts().to_dict() == {"like": 95, "always-call": 5}


def test_a_log_with_too_few_hands_is_refused(log):
    with pytest.raises(InputError, match=r"pool\.like: no player .* lower `min_hands`"):
        open_room(Pool(like=log, min_hands=10**6), SIX, {}, 10, 0, Path())
