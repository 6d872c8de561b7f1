"""At six seats, each built-in style gets its own name from every command that names styles."""

import itertools

import numpy as np
import pytest

import arena
from arena.evolution.schemes import load_scheme
from arena.log.reader import open_log
from arena.stats.basics import aggression_factor
from arena.stats.styles import STYLES, style_of
from arena.winrate.opponents import TYPES, Reads


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    seated = [*STYLES, "shark", "fish"]
    experiment = {"agents": list(STYLES), "table": {"seats": 6}, "matchups": [seated]}
    return open_log(arena.run(experiment, tmp_path_factory.mktemp("run"), hands=10_000).folder)


def agent_of(player):
    return player.partition("#")[0]


def test_analyze(log):
    table, scheme = arena.players(log), load_scheme("complete")
    labels = scheme.label(*table[["vpip", "pfr", "agr"]].to_numpy().T)
    assert [list(scheme.strategies)[label] for label in labels] == list(map(agent_of, table.player))


def test_field(log):
    for row in arena.study_field(log).players.itertuples():
        assert f"{agent_of(row.player)})" in row.style


@pytest.mark.parametrize("player", ["rock", "shark#1", "fish#1", "gambler"])
def test_winrate(log, player):
    reads = Reads(len(log.players))
    for batch in log.batches():
        seats = np.flatnonzero(batch["seat_player"] == log.player_id(player))
        latest = reads.shares(batch, np.arange(len(batch)), seats)[-1]
    opponents = [agent_of(name) for name in log.players if name != player]
    assert 5 * latest == pytest.approx([opponents.count(kind) for kind in TYPES])


def test_the_scheme_and_the_kernel_agree_at_the_thresholds():
    scheme = load_scheme("complete")
    for vpip, bets, calls in itertools.product((0.249, 0.25), (0, 1, 19, 20), (0, 10)):
        (label,) = scheme.label(np.array([vpip]), np.zeros(1), aggression_factor([bets], [calls]))
        assert list(scheme.strategies)[label] == STYLES[style_of(vpip, bets, calls)]
    assert STYLES[style_of(0.249, 19, 10)] == "rock"
    assert STYLES[style_of(0.25, 20, 10)] == "gambler"
