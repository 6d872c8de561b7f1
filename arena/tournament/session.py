"""Playing stretches of sessions: the Python side of the compiled loop."""

import time
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.parts import ROW_GROUP_HANDS
from arena.log.played import batch_of_played
from arena.runner.contest import Tick
from arena.tournament.play_deals import HAND_ENDED, RECORDING_FULL, SCORE, SESSION, play_deals
from arena.tournament.schedule import Schedule, Stretch
from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, CompiledAgent, CompiledBlueprint
from arena_envs.agent.faults import agent_error
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.loop import FINISHED, PAUSED
from arena_envs.engine.record import clear_recording, new_recording
from arena_envs.engine.state import seat_being_asked
from arena_envs.errors import InputError
from arena_envs.jit.records import new_record, record_address

_SECONDS_BETWEEN_TICKS = 0.05


class Croupier:
    """Plays one unit of work, and hands over its record a batch at a time."""

    def __init__(self, schedule: Schedule, logged: bool, tick: Tick) -> None:
        self.schedule, self.logged, self.tick = schedule, logged, tick
        self.config = schedule.experiment.table
        hands = ROW_GROUP_HANDS if logged else 0
        self.recording = new_recording(hands, self.config.seats, schedule.rotations)
        self.kept = np.empty(len(self.recording.seats), np.float32)
        self.log_ids = {name: number for number, name in enumerate(schedule.players)}
        self._step = 8  # deals between ticks

    def play(self, stretches: list[Stretch]) -> Generator[Batch, None, NDArray[Any]]:
        """Yields the hands if they are logged, and returns a SCORE for each stretch."""
        scores = np.zeros(len(stretches), SCORE)
        scores["session"] = [stretch.session for stretch in stretches]
        for i, stretch in enumerate(stretches):
            yield from self._play_stretch(stretch, scores[i : i + 1])
        if self.recording.used[0]["hands"]:
            yield self._take_batch()
        return scores

    def warm_up(self) -> None:
        """Compile all that a session will call."""
        for matchup in self.schedule.matchups:
            for entrant in matchup.entrants:
                if isinstance(entrant.blueprint, CompiledBlueprint):
                    entrant.blueprint.addresses()
        play_deals(*_Sitting(self, Stretch(0, 0, 0), np.zeros(1, SCORE)).arguments)

    def _play_stretch(self, stretch: Stretch, score: NDArray[Any]) -> Iterator[Batch]:
        sitting = _Sitting(self, stretch, score)
        state = sitting.state
        while (deal := int(state["deal"])) < stretch.stop:
            state["stop"], start = min(stretch.stop, deal + self._step), time.perf_counter()
            status = sitting.play()
            played = int(state["deal"]) - deal
            if time.perf_counter() - start > _SECONDS_BETWEEN_TICKS:
                self._step = max(1, self._step // 2)
            elif played == self._step:
                self._step *= 2
            self.tick(played * self.schedule.rotations)
            if status == RECORDING_FULL:
                yield self._take_batch()

    def _take_batch(self) -> Batch:
        schedule, used = self.schedule, self.recording.used[0]
        learning = np.array([matchup.learning for matchup in schedule.matchups])
        sessions = self.recording.hands["session"][: used["hands"]]
        corrected = schedule.experiment.variance_reduction != "none"
        batch = batch_of_played(
            self.recording,
            self.config,
            schedule.players,
            seed=schedule.experiment.seed,
            rotation=np.arange(used["hands"]) % schedule.rotations,
            learning=learning[sessions % len(learning)],
            seat_corrected=self.kept[: used["seats"]].copy() if corrected else None,
        )
        clear_recording(self.recording)
        return batch


class _Sitting:
    """Fresh agents at a table, for one stretch. Each rotation has its own."""

    def __init__(self, croupier: Croupier, stretch: Stretch, score: NDArray[Any]) -> None:
        schedule, config = croupier.schedule, croupier.config
        experiment = schedule.experiment
        self.matchup = matchup = schedule.matchup_of(stretch.session)
        self.game = config.new_game()
        self.state = state = new_record(SESSION)
        state["seed"], state["deals"] = experiment.seed, experiment.hands
        state["number"] = stretch.session
        state["deal"], state["rotations"] = stretch.start, schedule.rotations
        state["logged"], state["reports_hands"] = croupier.logged, matchup.in_python
        state["log_ids"][: config.seats] = [croupier.log_ids[name] for name in matchup.players]
        if schedule.shuffles_seats:
            # Samples then differ in their seating, so the interval allows for that luck too.
            state["shuffle_every"] = experiment.hands if matchup.learning else config.seats
        self.agents = [
            [self._fresh_agent(rotation, player) for player in range(config.seats)]
            for rotation in range(schedule.rotations if stretch.stop else 0)  # none to warm up
        ]
        self.corrector, corrected = None, np.zeros(MAX_SEATS)
        if experiment.variance_reduction != "none":
            from arena.luck.corrector import Corrector

            blueprints = [entrant.blueprint for entrant in matchup.entrants]
            self.corrector = Corrector(experiment.variance_reduction, config, blueprints)
            state["corrector"] = self.corrector.address
            state["corrector_state"] = record_address(self.corrector.state)
            corrected = self.corrector.state["corrected"]
        records = (self.game.base, state.base, score)
        self.arguments = (*records, corrected, croupier.recording, croupier.kept)

    def _fresh_agent(self, rotation: int, player: int) -> Agent:
        blueprint = self.matchup.entrants[player].blueprint
        copy = (int(self.state["deal"]) * MAX_SEATS + rotation) * MAX_SEATS + player
        try:
            agent = blueprint.fresh(int(self.state["seed"]), int(self.state["number"]), copy)
        except (Exception, SystemExit) as error:
            raise self._blame(player, "at the start", error) from error
        if isinstance(agent, CompiledAgent):
            self.state["agents"][rotation, player] = agent.seated
        return agent

    def play(self) -> int:
        """Play up to `state["stop"]`, answering for the Python agents."""
        table, player_ids = self.game["table"], self.game["table"]["player_ids"]
        while True:
            agents, seat = self.agents[self.state["rotation"]], None
            try:
                status = play_deals(*self.arguments)
                if status in (FINISHED, RECORDING_FULL):
                    return status
                if status == HAND_ENDED:
                    for seat in range(len(agents)):
                        if not isinstance(agent := agents[player_ids[seat]], CompiledAgent):
                            agent.hand_ended(HandResult(self.game, seat))
                    continue
                seat = int(table["to_act"])
                self._answer(agents[player_ids[seat]], View(self.game, seat), status)
            except (Exception, SystemExit) as error:
                if seat is None:
                    seat = seat_being_asked(self.game)
                when = f"in hand {table['hand_number']}"
                raise self._blame(player_ids[seat], when, error) from error

    def _answer(self, agent: Agent, view: View, status: int) -> None:
        if status != PAUSED:
            action = Action(int(self.game["refused_action"]))
        else:
            action = self.corrector.ask(agent, view) if self.corrector else agent.act(view)
        self.state["answer"] = checked_action(view, action)

    def _blame(self, player: int, when: str, error: BaseException) -> InputError:
        when += f" of session {self.state['number']}"
        return agent_error(self.matchup.players[player], when, error)
