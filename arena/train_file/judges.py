"""Judging a saved agent against agents that its training never meets, always on the same deals."""

import math
from collections.abc import Iterable, Mapping
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from arena.experiment.entrants import Entrant, check_table
from arena.experiment.file import Experiment
from arena.experiment.naming import enter_agent
from arena.results.table import WINRATE_COLUMNS, Column, ResultTable, Row
from arena.runner.playing import play_out
from arena.runner.result_tables import results_rows
from arena.tournament.schedule import LEARNER_REPEATS, Schedule
from arena.tournament.tournament import Tournament
from arena.train_file.file import TrainingFile, find_entrants
from arena_envs.settings import at_setting

_USUAL = ("conservative", "fish", "shark", "human", "cfr")
_HEADS_UP_ONLY = "cfr"
_JUDGED = "the trained agent"
_FINAL_TIMES = 10  # as many hands as a checkpoint gets


class Judges:
    def __init__(
        self,
        file: TrainingFile,
        entrants: Mapping[str, Entrant],
        folder: Path,
        met: Iterable[Entrant],
    ) -> None:
        """Unless the file names them, they are the usual ones whose types are not among `met`."""
        self._file, self._folder = file, folder
        unfit = {entrant.agent_type for entrant in met}
        if file.table.seats > 2:
            unfit.add(_HEADS_UP_ONLY)
        self._usual = [name for name in _USUAL if name not in unfit and file.judges is None]
        self._named: dict[str, Entrant] = {}
        for index, name in enumerate(file.judges or ()):
            with at_setting("judges", index):
                found = find_entrants(name, entrants, folder)
                check_table({key: each.blueprint for key, each in found.items()}, file.table)
            self._named |= found

    def judge_checkpoint(self, agent: Path) -> list[Row]:
        return self._play(agent, self._file.judge_hands, self._file.seed)

    def judge_result(self, agent: Path) -> ResultTable:
        """On other deals than the checkpoints', by which a user may have chosen when to stop."""
        hands, seed = _FINAL_TIMES * self._file.judge_hands, (self._file.seed + 1) % 2**63
        columns = [Column.words("against", "opponent"), Column.count("hands"), *WINRATE_COLUMNS]
        return ResultTable(columns, self._play(agent, hands, seed))

    def _play(self, agent: Path, hands: int, seed: int) -> list[Row]:
        judges = self._named or {name: enter_agent(name) for name in self._usual}
        if not judges:
            return []
        table = self._file.table
        duplicate = not table.carry_over
        experiment = Experiment.checked(
            {
                "seed": seed,
                "table": table.model_dump(),
                "agents": [_JUDGED],
                "matchups": [[_JUDGED] + [name] * (table.seats - 1) for name in judges],
                "duplicate": duplicate,
                "repeats": LEARNER_REPEATS,  # in case a judge has memory
                "hands": math.ceil(hands / LEARNER_REPEATS / (table.seats if duplicate else 1)),
            }
        )
        entrants = {_JUDGED: replace(enter_agent(agent), name=_JUDGED)} | judges
        check_table({name: each.blueprint for name, each in entrants.items()}, table)
        tournament = Tournament(Schedule(experiment, entrants), None)
        with chdir(self._folder):
            play_out(tournament, None, False, 1, None)
        rows = results_rows(tournament.standings())
        return [
            {"opponent": row["matchup"][1]}
            | {key: row[key] for key in ("hands", "bb_per_100", "ci95")}
            for row in rows
            if row["player"] == _JUDGED
        ]
