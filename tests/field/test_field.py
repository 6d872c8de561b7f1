import csv
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import arena as holdem
from arena.field.analysis import study_field
from arena.field.census import NAMES, take_census
from arena.log.reader import open_log
from arena.plots.style_map import style_map
from arena.stats.players import players
from tests.field import plain_count
from tests.field.paper import walk, write_log
from tests.hands import hands_in

SHARES = {"rock": 0.2, "shark": 0.3, "fish": 0.3, "gambler": 0.2}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("room") / "log"
    pool = {"players": 110, "shares": SHARES}
    experiment = {"agents": list(SHARES), "table": {"seats": 6}, "matchups": {"pool": pool}}
    holdem.run(experiment, out=folder, hands=30_000, workers=1)
    return folder


@pytest.fixture(scope="module")
def found(room):
    return study_field(room)


@pytest.mark.slow
def test_clusters_are_the_true_types(room, found):
    truth = pd.read_csv(room / "players.csv").merge(found.players.query("hands >= 500"))
    assert adjusted_rand_score(truth["type"], truth["cluster"]) >= 0.8
    assert np.mean([row.type in row.style for row in truth.itertuples()]) > 0.9
    assert found.structure != "continuum"


def test_observed_rates_are_kept_and_the_rest_are_marked(room, found):
    counted = players(room, "all").set_index("player").loc[found.rates.index, found.rates.columns]
    pd.testing.assert_frame_equal(found.rates.mask(found.imputed), counted, check_names=False)
    assert found.imputed.to_numpy().any()


def test_a_well_known_player_is_read_from_their_own_record(found):
    read = found.read(found.players["player"][0]).loc["vpip"]
    assert read["predicted"] == pytest.approx(read["rate"], abs=0.005)
    assert read["ci95_low"] < read["rate"] < read["ci95_high"]
    assert found.read_check.ratio < 0.95


def test_a_census_keeps_a_players_first_hands_apart(room):
    log = open_log(room)
    census = take_census(log, np.random.default_rng(0))
    name = log.players[census.ids[census.followed[0]]]
    own = (hand for hand in hands_in(log) if any(seat.player == name for seat in hand.seats))
    done, _ = plain_count.count(islice(own, 30))
    assert census.early_done[0, 3].tolist() == [done[name, each] for each in NAMES]


@pytest.fixture
def odd_log(tmp_path):
    hands = [walk() for _ in range(40)]
    for played in hands:
        played.seats[0].player, played.seats[1].player = "=cmd()", "$x^$ [red]"
    hands[0].seats[1].player = "passer-by"
    return write_log(tmp_path / "log", hands)


def test_a_tiny_field_with_odd_names(arena, odd_log, tmp_path):
    out = tmp_path / "out"
    document = arena("field", odd_log, "--json", "--stats", "steal", "--out", out).json
    clusters = {row["player"]: row["cluster"] for row in document["players"]}
    assert clusters == {"=cmd()": 0, "$x^$ [red]": 0, "passer-by": None}
    assert document["structure"] == "too few players" and document["read_check"] is None
    assert document["players"][1]["steal_opportunities"] == 39
    assert document["clusters"][0]["three_bet"] is None  # nobody ever faced a raise
    assert (out / "style-map.png").stat().st_size > 0
    for name in ("field-players.csv", "field-rates.csv"):
        with (out / name).open(encoding="utf-8") as file:
            assert next(csv.DictReader(file))["player"] == "'=cmd()"


def test_naming_a_player_reads_them_and_keeps_the_field(arena, odd_log):
    out = arena("field", odd_log, "--player", "passer-by").out
    assert (
        "A read on passer-by" in out and "has 3 named players" in out and "too few to place" in out
    )


@pytest.mark.parametrize(
    "words", [["--player", "nobody"], ["--min-hands", "99"], ["--groups", "12"], ["--seats", "6"]]
)
def test_mistakes_get_one_line(arena, odd_log, words):
    outcome = arena("field", odd_log, *words)
    assert outcome.status == 2 and outcome.err.count("\n") == 1 and words[1] in outcome.err


def test_a_few_agents_in_many_seats_are_clear_groups(tmp_path):
    agents = ["aggressive", "optimistic", "conservative"]
    seated = [[agent] * 7 for agent in agents]
    experiment = {"agents": agents, "table": {"seats": 7}, "matchups": seated}
    holdem.run(experiment, out=tmp_path / "log", hands=4000, workers=1)
    found = study_field(tmp_path / "log")
    assert found.structure == "groups" and "3 clear groups" in found.findings[1]
    assert {label.get_text() for label in style_map(found).axes[0].texts} == set(agents)


def test_a_log_of_one_hand(arena, tmp_path):
    assert len(arena("field", write_log(tmp_path / "log", [walk()]), "--json").json["players"]) == 2
