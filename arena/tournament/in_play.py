"""A stretch of a session in play: running its compiled loop, and coming back now and then."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arena.tournament.play_deals import RECORDING_FULL, play_deals
from arena.util.pools import Tick
from arena_envs.agent.session import Driver
from arena_envs.engine.state import Game
from arena_envs.jit.records import Record

_SECONDS_BETWEEN_TICKS = 0.05


@dataclass
class Pace:
    tick: Tick
    step: int = 8  # deals between ticks

    def adjust(self, deals: int, seconds: float) -> None:
        if seconds > _SECONDS_BETWEEN_TICKS:
            self.step = max(1, self.step // 2)
        elif deals == self.step:
            self.step *= 2


@dataclass
class InPlay:
    driver: Driver
    game: Game
    session: Record
    outputs: tuple[Any, ...]  # the arguments of `play_deals` that follow those two
    flush: Callable[[], None]  # empties the recording
    pace: Pace

    @property
    def deal(self) -> int:
        """The next to be scored."""
        return int(self.session["deal"])

    def run(self, loop: Callable[..., int], stop: int, *more: Any) -> None:
        self.session["stop"] = stop
        arguments = (self.game.base, self.session.base, *self.outputs, *more)
        while self.driver.run(self.game, loop, *arguments) == RECORDING_FULL:
            self.flush()

    def play_to(self, stop: int) -> None:
        """One hand after another."""
        while True:
            first, start = self.deal, time.perf_counter()
            last = min(stop, first + self.pace.step)
            self.run(play_deals, last)
            self.pace.adjust(last - first, time.perf_counter() - start)
            self.pace.tick((last - first) * int(self.session["rotations"]))
            if last == stop:
                return
