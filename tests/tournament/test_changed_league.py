"""`--resume --allow-changes`"""

import itertools
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import arena as api
from arena.tournament.session import TournamentPlan
from tests.support import parts_of

BOT = """
from arena_envs import Action
class Bot:
    remembers = False
    def act(self, view):
        {}
        return Action.call()
"""
AGENTS = {"owl": "conservative", "bot": "fish", "fox": "aggressive"}
LEAGUE = {"agents": AGENTS, "hands": 60, "repeats": 2}
MENDED = LEAGUE | {"agents": AGENTS | {"bot": {"type": "fish", "vpip": 0.9}}}
GROWN = LEAGUE | {"agents": {"owl": "conservative", "new": "rock"} | AGENTS}


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr("arena.running._draw", lambda *arguments: None)


@pytest.fixture
def played(monkeypatch):
    """The matchups that are played from here on."""
    matchups, play = set(), TournamentPlan.play

    def spy(plan, work, keep, tick):
        matchups.update(plan.schedule.matchup_of(each.session).players for each in work)
        return play(plan, work, keep, tick)

    monkeypatch.setattr(TournamentPlan, "play", spy)
    return matchups


def resume(experiment, folder, **options):
    return api.run(experiment, folder, resume=True, allow_changes=True, workers=1, **options)


def hands_in(folder, *without):
    hands = pd.read_parquet(folder / "hands")
    assert hands["hand_id"].is_unique
    return sorted(
        hands.drop(columns=["time", *without]).to_json(orient="records", lines=True).split()
    )


def assert_as_fresh(run, experiment, folder, *without, **options):
    fresh = api.run(experiment, folder, workers=1, **options)
    assert run.hands == fresh.hands
    assert hands_in(run.folder, "hand_id", *without) == hands_in(folder, "hand_id", *without)
    for table in ("results", "ranking", "cross_table", "curves"):
        frames = [getattr(each, table) for each in (run, fresh)]
        untimed = [frame.drop(columns="seconds_per_decision", errors="ignore") for frame in frames]
        pd.testing.assert_frame_equal(*untimed)


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"until": 60}])
def test_a_mended_agent_plays_only_its_matchups_to_a_fresh_runs_result(tmp_path, played, options):
    api.run(LEAGUE, tmp_path / "run", **options)
    standing = [each for each in hands_in(tmp_path / "run") if '"bot"' not in each]
    with pytest.raises(api.InputError, match=r"bot\.vpip was .*; --allow-changes"):
        api.run(MENDED, tmp_path / "run", resume=True, **options)
    played.clear()
    run = resume(MENDED, tmp_path / "run", **options)
    assert played == {("owl", "bot"), ("bot", "fox")}
    assert set(standing) < set(hands_in(tmp_path / "run"))
    assert_as_fresh(run, MENDED, tmp_path / "fresh", **options)


def test_a_run_that_stopped_at_a_fault_goes_on_with_the_mended_file(tmp_path, played):
    league = {"agents": AGENTS | {"bot": "mendable:Bot"}, "hands": 2100}
    league["matchups"] = [["owl", "fox"], ["bot", "fox"], ["fox", "fox"]]
    file = tmp_path / "league.yaml"
    file.write_text(json.dumps(league))
    (tmp_path / "mendable.py").write_text(BOT.format("assert view.hand_number < 2000"))
    with pytest.raises(api.InputError, match="in hand 2000"):
        api.run(file, tmp_path / "run", workers=1)
    assert any('"bot"' in each for each in hands_in(tmp_path / "run"))
    (tmp_path / "mendable.py").write_text(BOT.format("if view.to_call: return Action.fold()"))
    with pytest.raises(api.InputError, match="behind 'bot' is different; --allow-changes"):
        api.run(file, tmp_path / "run", resume=True)
    played.clear()
    run = resume(file, tmp_path / "run")
    assert played == {("bot", "fox"), ("fox#1", "fox#2")}
    assert_as_fresh(run, file, tmp_path / "fresh")


def test_a_session_that_was_half_played_is_finished(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.schedule._SMALLEST_UNIT", 20)
    league = {"matchups": [["owl", "fox"], ["owl", "bot"]], "variance_reduction": "chance"}
    play, units = TournamentPlan.play, itertools.count()

    def interrupted(*arguments):
        if next(units) == 2:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(TournamentPlan, "play", interrupted)
    with pytest.raises(KeyboardInterrupt):
        api.run(LEAGUE | league, tmp_path / "run", workers=1)
    assert len(hands_in(tmp_path / "run")) == 40
    assert_as_fresh(resume(MENDED | league, tmp_path / "run"), MENDED | league, tmp_path / "fresh")


def test_an_added_agent_gets_new_cards_which_the_resolved_file_deals_again(tmp_path, played):
    api.run(LEAGUE, tmp_path / "run")
    before = hands_in(tmp_path / "run")
    played.clear()
    run = resume(GROWN, tmp_path / "run")
    assert played == {("owl", "new"), ("new", "bot"), ("new", "fox")}
    assert set(before) < set(hands_in(tmp_path / "run"))
    assert run.sessions["session"].nunique() == 12
    assert_as_fresh(run, tmp_path / "run" / "experiment.yaml", tmp_path / "again")
    assert api.run(GROWN, tmp_path / "run", resume=True).hands == run.hands
    assert_as_fresh(resume(LEAGUE, tmp_path / "run"), LEAGUE, tmp_path / "without")


@pytest.mark.parametrize("added", ["rock", "q-learning"])
def test_with_shared_deals_an_added_agent_gives_a_fresh_runs_result(tmp_path, added):
    league = {"agents": AGENTS, "hands": 40, "shared_deals": True}
    api.run(league, tmp_path / "run")
    league["agents"] = GROWN["agents"] | {"new": added}
    assert_as_fresh(resume(league, tmp_path / "run"), league, tmp_path / "fresh", "session")


def test_nothing_is_lost_wherever_it_is_interrupted(tmp_path, monkeypatch, played):
    """Every file takes its place by a rename, so each of those is interrupted in turn."""
    api.run(LEAGUE, tmp_path / "first")
    shutil.copytree(tmp_path / "first", tmp_path / "whole")
    resume(MENDED, tmp_path / "whole")
    played.clear()
    for last in itertools.count():
        folder, renames = shutil.copytree(tmp_path / "first", tmp_path / str(last)), [None] * last

        def rename(path, target, renames=renames, replace=Path.replace):
            if not renames:
                raise KeyboardInterrupt
            renames.pop()
            return replace(path, target)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Path, "replace", rename)
                patch.setattr(Path, "rename", rename)
                resume(MENDED, folder)
            break
        except KeyboardInterrupt:
            resume(MENDED, folder)
        assert parts_of(folder) == parts_of(tmp_path / "whole")
    assert last > 10
    assert ("owl", "fox") not in played


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed was 0 and is now 1$"),
        ({"repeats": 1}, "repeats was 2 and is now 1$"),
        ({"shared_deals": True}, "shared_deals was None and is now True$"),
        ({"agents": dict(reversed(MENDED["agents"].items()))}, "the matchup owl v fox is gone"),
    ],
)
def test_a_change_that_would_cost_other_hands_is_refused(tmp_path, change, message):
    api.run(LEAGUE, tmp_path)
    before = parts_of(tmp_path)
    with pytest.raises(api.InputError, match=message):
        resume(MENDED | change, tmp_path)
    assert parts_of(tmp_path) == before


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ([[0, 3]], "it lists 1 for 3 matchups"),
        ([[0, 3], [0, 3], [2, 3]], "two matchups have these numbers"),
        ([[0, 3], [1, 3], [3, 3]], "no run numbers its sessions so"),
        ([[0, 3], [1, 3], [2, 0]], "session_numbers"),
    ],
)
def test_bad_session_numbers_are_refused(numbers, message):
    with pytest.raises(api.InputError, match=message):
        api.run(LEAGUE | {"session_numbers": numbers})


def test_the_flag_needs_resume(arena):
    refused = arena("run", "demo", "--no-log", "--allow-changes")
    assert (refused.status, "goes with --resume" in refused.err) == (2, True)


def test_a_key_that_only_runs_write_is_not_suggested():
    with pytest.raises(api.InputError, match="sessions: unknown key") as error:
        api.run(LEAGUE | {"sessions": 2})
    assert "session_numbers" not in str(error.value)
