"""Playing a contest's rounds on workers, going on from what its folder already holds."""

import importlib
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from arena.runner.contest import Round, Rounds, Task
from arena.runner.remarks import keep_remarks, keeping_last_remarks
from arena.runner.run_folder import Pruned, RunFolder
from arena.runner.workers import Executor, open_executor
from arena.util.pools import Tick
from arena.util.progress import progress
from arena_envs.cores import usable_cores


class Play:
    """Hands out the units that the log does not hold yet, and takes in their outcomes."""

    def __init__(
        self, contest: Rounds, execute: Executor, folder: RunFolder | None, log: bool
    ) -> None:
        self.contest, self.execute = contest, execute
        self.folder = folder if log else None
        self._remarks_folder = folder.folder if folder else None
        self.hands, self.seconds, self._units_in = 0, 0.0, 0
        self._earlier_hands = 0  # those of the log's parts whose scores have been taken
        self._start = time.perf_counter()
        self._pruned = folder.pruned() if folder else Pruned()

    def all_rounds(self) -> None:
        for _ in range(self._pruned.kept_units):
            self._take_earlier()
        self.hands = self._earlier_hands
        for number, each in enumerate(self.contest.rounds()):
            task = f"Playing on from {self.hands:,} hands" if number else "Playing"
            with progress(task, each.hands) as advance:
                for done in self.execute(self._tasks(each, advance), advance):
                    unit = self._units_in
                    self._take(done.scores)  # first, as it may refuse them
                    keep_remarks(done.remarks, self._remarks_folder)
                    if self.folder:
                        self.folder.keep(unit, done, time.perf_counter() - self._start)
                    if done.failure:
                        raise done.failure
        self.seconds = time.perf_counter() - self._start

    def _take(self, scores: Any) -> None:
        self.contest.add(scores)
        self._units_in += 1

    def _take_earlier(self) -> bool:
        """Take the scores of the log's next part, if it has one."""
        earlier = self.folder.earlier(self._units_in) if self.folder else None
        if earlier is None:
            return False
        scores, seconds, hands = earlier
        self._take(scores)
        self._earlier_hands += hands
        self._start = time.perf_counter() - seconds
        return True

    def _tasks(self, each: Round, advance: Tick) -> Iterator[Task]:
        """A unit that an agent's failure cut short is finished in a part of its own."""
        for unit in each.units:
            while self._earlier_hands < self.hands + unit.hands and self._take_earlier():
                pass
            kept = min(unit.hands, max(0, self._earlier_hands - self.hands))
            advance(kept)
            if kept < unit.hands:
                path = self.folder.writer.staging_path() if self.folder else None
                yield Task(unit.after(kept), path, self.hands + kept + self._pruned.removed_hands)
            self.hands += unit.hands


def play_out(
    contest: Rounds, folder: RunFolder | None, log: bool, workers: int | None, cluster: str | None
) -> Play:
    cores = workers or usable_cores()
    with ExitStack() as stack:
        with progress("Getting ready"):
            execute = stack.enter_context(open_executor(contest.plan, cores, cluster))
            importlib.import_module("scipy.special")  # or it would be timed as play
        play = Play(contest, execute, folder, log)
        with keeping_last_remarks(folder.folder if folder else None):
            play.all_rounds()
        return play
