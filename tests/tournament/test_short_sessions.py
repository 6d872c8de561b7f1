"""Short sessions of a user's agent share the files of a log, and still resume."""

import pandas as pd
import pytest

import arena as api
from arena.log.reader import open_log
from arena_envs import Action, InputError
from tests.support import parts_of, untimed


class Flaky:
    sessions_left = None

    def __init__(self, rng):
        self.rng = rng
        self.fails = Flaky.sessions_left == 0
        if Flaky.sessions_left:
            Flaky.sessions_left -= 1

    def act(self, view):
        if self.fails and view.hand_number == 2:
            raise ConnectionError
        return Action.call() if self.rng.random() < 0.7 else Action.fold()


EXPERIMENT = {"agents": {"mine": Flaky, "rival": "always-raise"}, "hands": 3, "repeats": 120}


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    monkeypatch.setattr("arena.running._draw", lambda *_: None)


@pytest.mark.slow
def test_they_make_a_few_files_on_any_number_of_workers(tmp_path):
    for workers in (1, 2):
        api.run(EXPERIMENT, tmp_path / str(workers), workers=workers)
    assert parts_of(tmp_path / "1") == parts_of(tmp_path / "2")
    assert [part["hands"] for part in parts_of(tmp_path / "1")] == [45] * 8


def test_a_failure_keeps_every_finished_session_and_the_rest_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tournament.session.ROW_GROUP_HANDS", 4)
    whole, out = api.run(EXPERIMENT, tmp_path / "whole", workers=1), tmp_path / "out"
    for sessions, failed in ((20, 20), (3, 23), (0, 23), (22, 45)):
        monkeypatch.setattr(Flaky, "sessions_left", sessions)
        with pytest.raises(InputError, match=f"(?s)hand 2 of session {failed}:.*arena debug"):
            api.run(EXPERIMENT, out, workers=1, resume=True)
        assert open_log(out).stored_hands == 3 * failed
    monkeypatch.setattr(Flaky, "sessions_left", None)
    resumed = api.run(EXPERIMENT, out, workers=1, resume=True)
    assert untimed(resumed.results).equals(untimed(whole.results))
    pd.testing.assert_frame_equal(api.read_seats(out), api.read_seats(whole.folder))
