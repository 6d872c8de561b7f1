"""`winrate` on hands whose luck a run has taken out."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from arena import Filters, estimate_winrate, run, write_report
from arena.log.batch import Batch
from arena.log.reader import open_log
from arena.log.writer import LogWriter

DUEL = {"agents": ["optimistic", "conservative"], "hands": 2000, "variance_reduction": "aivat"}
FIGURES = ["bb_per_100", "se", "low", "high"]


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return run(DUEL, tmp_path_factory.mktemp("duel"), workers=1)


def rewritten(folder, *tables):
    with LogWriter(folder) as writer:
        for table in tables:
            writer.add(Batch(table))
    return folder


def with_column(table, name, values):
    field = table.field(name)
    return table.set_column(table.schema.get_field_index(name), field, pa.array(values, field.type))


def test_what_the_run_has_settled_is_settled(arena, duel, tmp_path):
    document = arena("winrate", duel.folder, "--player", "optimistic", "--json").json
    ranked = duel.ranking.set_index("agent").loc["optimistic"]
    assert (document["headline"], document["corrected_hands"]) == ("corrected", 2000)
    assert document["estimators"]["corrected"]["ci95"] == pytest.approx([ranked.low, ranked.high])
    assert ranked.bb_per_100 < 2 * document["estimators"]["card_luck"]["se"]  # lost in its noise
    page = write_report(duel.folder, tmp_path / "page.html", Filters(player="optimistic"))
    assert "These hands show a winning player." in page


@pytest.mark.parametrize(
    "changes",
    [
        {"hands": 40},
        {"hands": 200, "duplicate": True, "variance_reduction": "chance"},
        {"hands": 200, "agents": ["optimistic", "conservative", "always-fold"]},
        {"hands": 50, "repeats": 4, "agents": ["optimistic", "q-learning", "always-fold"]},
        {"hands": 50, "repeats": 1, "agents": ["optimistic", "q-learning"]},
    ],
)
def test_the_figure_and_the_interval_are_the_rankings(changes, tmp_path):
    ranked = run(DUEL | changes, tmp_path, workers=1).ranking.set_index("agent").loc["optimistic"]
    report = estimate_winrate(tmp_path, "optimistic")
    expected = pytest.approx(ranked[FIGURES].tolist(), abs=1e-3, nan_ok=True)
    assert report.estimators.loc[report.headline, FIGURES].tolist() == expected


@pytest.mark.parametrize("plain_hands", [10, 2000])
def test_hands_with_no_correction_count_at_their_real_result(duel, tmp_path, plain_hands):
    (batch,) = open_log(duel.folder).batches()
    plain = with_column(batch.table[:plain_hands], "seat_corrected", [None] * plain_hands)
    plain = with_column(plain, "big_blind", [4] * plain_hands)
    log = rewritten(tmp_path, batch.table, plain)
    own = batch["seat_player"] == batch.players.index("optimistic")
    corrected, raw = 50.0 * batch["seat_corrected"][own], 25.0 * batch["seat_net"][own]
    won = np.append(corrected, raw[:plain_hands])

    report = estimate_winrate(log, "optimistic")
    assert (report.headline, report.corrected_hands) == ("corrected", 2000)
    assert report.estimators.bb_per_100["corrected"] == pytest.approx(won.mean())
    assert report.estimators.se["corrected"] == pytest.approx(stats.sem(won), rel=0.01)
    only_corrected = estimate_winrate(log, "optimistic", Filters(stakes=2)).estimators
    assert only_corrected.se["corrected"] == pytest.approx(stats.sem(corrected))
    assert (
        "corrected" not in estimate_winrate(log, "optimistic", Filters(stakes=4)).estimators.index
    )


def test_a_few_corrected_hands_do_not_set_the_headline(duel, tmp_path):
    (batch,) = open_log(duel.folder).batches()
    plain = with_column(batch.table[100:], "seat_corrected", [None] * 1900)
    report = estimate_winrate(rewritten(tmp_path, batch.table[:100], plain), "optimistic")
    assert (report.headline, report.corrected_hands) == ("card_luck", 100)


def test_a_correction_that_the_true_chips_contradict_is_not_quoted(duel, tmp_path):
    (batch,) = open_log(duel.folder).batches()
    too_high = (batch["seat_corrected"] + 10).reshape(-1, 2).tolist()
    log = rewritten(tmp_path, with_column(batch.table, "seat_corrected", too_high))
    report = estimate_winrate(log, "optimistic")
    assert report.headline == "card_luck"
    assert "further from the raw mean" in report.estimators.doubt["corrected"]
