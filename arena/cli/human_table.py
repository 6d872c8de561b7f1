"""A table where one seat is a person's. Each finished hand goes straight to a log."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from arena.log.hand import Hand, hands_of
from arena.log.played import batch_of_played
from arena.log.schema import SIMULATED
from arena.log.writer import LogWriter
from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.session import Driver, Player, give_answer, numbered
from arena_envs.agent.stated import stated_probabilities
from arena_envs.agent.view import View, checked_action
from arena_envs.engine.config import TableConfig
from arena_envs.engine.record import clear_recording, new_recording, record_hand

PERSON = 0  # the seat


class Choice(NamedTuple):
    """An agent's decision, and the chance that it gave each action, if it states them."""

    view: View
    action: Action
    chances: dict[Action, float]


class HumanTable:
    def __init__(
        self,
        person: str,
        opponents: Sequence[tuple[str, Blueprint]],
        config: TableConfig,
        seed: int,
        writer: LogWriter,
        watches: bool = False,
    ) -> None:
        """With `watches`, `choices` holds the agents' decisions in the latest hand."""
        self.choices: list[Choice] = []
        self._states_chances = [False, *(plan.states_probabilities for _, plan in opponents)]
        self.names = numbered([person, *(name for name, _ in opponents)])
        self.game, self.hands, self.net = config.new_game(), 0, 0
        self._config, self._seed, self._writer = config, seed, writer
        # Sessions that share a log and a seed still get different cards.
        self._session = writer.manifest.hands
        self._learning = any(blueprint.remembers for _, blueprint in opponents)
        self._recording = new_recording(1, config.seats)
        players = [Player(self.names[PERSON], None)] + [
            Player(self.names[seat], blueprint, seed, self._session, copy=seat - 1)
            for seat, (_, blueprint) in enumerate(opponents, PERSON + 1)
        ]
        self.driver = Driver(
            players, ask=self._watch if watches else None, stepwise=watches, first_hand=1
        )
        self.game["agents"][: config.seats] = self.driver.seated
        writer.add_heroes(SIMULATED, [self.names[PERSON]])

    def play_hand(self, ask: Callable[[View], Action]) -> Hand:
        began = time.time()
        self.choices.clear()
        for view in self.driver.play_hand(self.game, self._seed, self._session, self.hands):
            give_answer(self.game, checked_action(view, ask(view)))
        with _interrupt_held_back():
            hand = self._save(began)
        self.driver.finish_hand(self.game)
        return hand

    def _watch(self, agent: Agent, view: View) -> Action:
        chances = {}
        if self._states_chances[view.seat]:
            codes, shares = stated_probabilities(agent, view, [view.hole])
            chances = dict(zip(map(Action, codes), shares[:, 0].tolist(), strict=True))
        action = agent.act(view)
        self.choices.append(Choice(view, action, chances))
        return action

    def _save(self, began: float) -> Hand:
        clear_recording(self._recording)
        record_hand(self._recording, self.game, self._session)
        batch = batch_of_played(
            self._recording,
            self._config,
            self.names,
            hand_id=[str(self._writer.manifest.hands + 1)],
            seed=self._seed,
            time=round(1000 * began),
            learning=self._learning,
        )
        self._writer.add(batch)
        self._writer.commit()
        self.hands += 1
        self.net += int(self.game["table"]["net"][PERSON])
        return next(hands_of(batch))


@contextmanager
def _interrupt_held_back() -> Iterator[None]:
    pressed = []
    before = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt
