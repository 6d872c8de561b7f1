"""Playing stretches of a tournament's sessions: the Python side of `play_deals`."""

import threading
from collections import defaultdict
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.parts import ROW_GROUP_HANDS
from arena.log.played import batch_of_played
from arena.luck.audit import AUDIT_SHAPE
from arena.runner.contest import Keep, with_field
from arena.tournament.in_play import InPlay, Pace
from arena.tournament.play_deals import SCORE, SESSION
from arena.tournament.schedule import Schedule, Stretch
from arena.tournament.waves import Floor, Waves
from arena.util.pools import Tick
from arena_envs.agent.callbacks import callback_addresses
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.conduct import CONDUCT
from arena_envs.agent.faults import AgentError
from arena_envs.agent.outside.supervised import Bench
from arena_envs.agent.referee import Referee
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.record import clear_recording, new_recording
from arena_envs.jit.records import Record, new_record, record_address


class TournamentPlan:
    """What a worker needs to play any unit. It keeps a session's agents between its stretches."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self._unfinished: dict[int, Driver] = {}  # by thread
        self._floors: dict[int, Floor] = defaultdict(Floor)  # by thread
        self._benches: dict[tuple[str, ...], dict[str, Bench]] = defaultdict(dict)  # by matchup

    @property
    def in_python(self) -> bool:
        return any(matchup.in_python for matchup in self.schedule.matchups)

    def warm_up(self) -> None:
        """Compile all that a session will call."""
        for matchup in self.schedule.matchups:
            for entrant in matchup.entrants:
                if isinstance(entrant.blueprint, CompiledBlueprint):
                    entrant.blueprint.addresses()
        if self.in_python:
            callback_addresses()
        stretch = Stretch(0, 0, 0)
        _Unit(self.schedule, [stretch], None, lambda hands: None).play(0, Driver([]))

    def play(self, work: list[Stretch], keep: Keep | None, tick: Tick) -> NDArray[Any]:
        """A SCORE for each stretch. Users' agents add `conduct`, and `audit` under `aivat`."""
        unit = _Unit(self.schedule, work, keep, tick)
        for number, stretch in enumerate(work):
            try:
                self._play(unit, number, stretch)
            except AgentError as error:
                # A user's agent must not take finished sessions with it.
                error.scores = unit.finish(number) if number and unit.may_fail else None
                raise
        return unit.finish(len(work))

    def _play(self, unit: "_Unit", number: int, stretch: Stretch) -> None:
        matchup = self.schedule.matchup_of(stretch.session)
        with ExitStack() as closing:
            driver = closing.enter_context(self._driver_of(stretch.session))
            floor = self._floors[threading.get_ident()] if matchup.is_played_in_waves else None
            unit.play(number, driver, floor)
            if matchup.in_python and stretch.stop < self.schedule.experiment.hands:
                self._unfinished[threading.get_ident()] = driver
                closing.pop_all()
        if matchup.in_python:
            unit.conduct[number] = [driver.referee.conduct[name].take() for name in matchup.players]

    def _driver_of(self, session: int) -> Driver:
        """Each rotation has agents of its own."""
        if last := self._unfinished.pop(threading.get_ident(), None):
            if last.players[0].session == session:
                return last
            last.close()
        matchup, seed = self.schedule.matchup_of(session), self.schedule.experiment.seed
        dealt_as = self.schedule.dealt_as(session)
        players = [
            Player(
                matchup.players[i],
                entrant.blueprint,
                seed,
                session,
                rotation * MAX_SEATS + i,
                dealt_as=dealt_as,
            )
            for rotation in range(self.schedule.rotations)
            for i, entrant in enumerate(matchup.entrants)
        ]
        referee = Referee(self.schedule.experiment.faults, self._benches[matchup.players])
        return Driver(players, audits=not matchup.learning, referee=referee)

    def close(self) -> None:
        self._floors.clear()
        while self._unfinished:
            self._unfinished.popitem()[1].close()


class _Unit:
    """One unit of work in play. Its stretches share a recording."""

    def __init__(
        self, schedule: Schedule, work: list[Stretch], keep: Keep | None, tick: Tick
    ) -> None:
        self._schedule, self._work, self._keep = schedule, work, keep
        self._config = schedule.experiment.table
        hands = ROW_GROUP_HANDS if keep else 0
        self._recording = new_recording(hands, self._config.seats, schedule.rotations)
        self._corrected_nets = np.empty(len(self._recording.seats), np.float32)
        self._log_ids = {name: number for number, name in enumerate(schedule.players)}
        self._pace = Pace(tick)
        self._scores = np.zeros(len(work), SCORE)
        self._audits = np.zeros((len(work), self._config.seats, *AUDIT_SHAPE))
        self.conduct = np.zeros((len(work), self._config.seats), CONDUCT)
        # Then its hands are held back, until we know how many of its stretches count.
        self.may_fail = len(work) > 1 and any(
            schedule.matchup_of(stretch.session).has_users for stretch in work
        )
        self._held: list[Batch] = []

    def finish(self, stretches: int) -> NDArray[Any]:
        """Hand over the hands of the first so many stretches, and give their scores."""
        self._flush()
        hands = self._schedule.rotations * sum(each.deals for each in self._work[:stretches])
        for batch in self._held:
            if self._keep and hands > 0:
                self._keep(Batch(batch.table.slice(0, hands)))
            hands -= len(batch)
        scores, conduct = self._scores[:stretches], self.conduct[:stretches]
        if conduct["decisions"].any() or conduct["faults"].any():
            scores = with_field(scores, "conduct", conduct)
        if self._schedule.experiment.variance_reduction == "aivat" and self._audits.any():
            scores = with_field(scores, "audit", self._audits[:stretches])
        return scores

    def play(self, number: int, driver: Driver, floor: Floor | None = None) -> None:
        """With a `floor`, in waves."""
        stretch, score = self._work[number], self._scores[number : number + 1]
        game, state = self._config.new_game(), self._state_of(stretch)
        score["session"], corrected = stretch.session, np.zeros(MAX_SEATS)
        corrector = None
        if (method := self._schedule.experiment.variance_reduction) != "none":
            from arena.luck.corrector import Corrector

            blueprints = self._schedule.matchup_of(stretch.session).blueprints
            corrector = Corrector(method, self._config, blueprints)
            state["corrector"] = corrector.address
            state["corrector_state"] = record_address(corrector.state)
            corrected = corrector.state["corrected"]
            driver.ask = corrector.ask if any(corrector.is_noted) else None
        self._seat(driver, state)
        outputs = (score, corrected, self._recording, self._corrected_nets)
        play = InPlay(driver, game, state, outputs, self._flush, self._pace)
        (Waves(play, floor, corrector) if floor else play).play_to(stretch.stop)
        if corrector and corrector.state["audit"].any():
            self._audits[number] = corrector.state["audit"][: self._config.seats]

    def _state_of(self, stretch: Stretch) -> Record:
        schedule, seats = self._schedule, self._config.seats
        experiment, matchup = schedule.experiment, schedule.matchup_of(stretch.session)
        state = new_record(SESSION)
        state["seed"], state["number"] = experiment.seed, stretch.session
        state["dealt_as"] = schedule.dealt_as(stretch.session)
        state["deal"], state["deals"] = stretch.start, experiment.hands
        state["rotations"] = schedule.rotations
        state["logged"] = self._keep is not None
        state["log_ids"][:seats] = [self._log_ids[name] for name in matchup.players]
        if schedule.shuffles_seats:
            # Samples then differ in their seating, so the interval allows for that luck too.
            state["shuffle_every"] = experiment.hands if matchup.learning else seats
        return state

    def _seat(self, driver: Driver, state: Record) -> None:
        driver.call_back()
        state["reports_hands"] = driver.in_python
        by_rotation = driver.seated.reshape(-1, self._config.seats)
        state["agents"][: len(by_rotation), : self._config.seats] = by_rotation

    def _flush(self) -> None:
        """Hand over the hands recorded so far."""
        schedule, used = self._schedule, self._recording.used[0]
        if self._keep is None or not used["hands"]:
            return
        by_hand = self._recording.hands["session"][: used["hands"]]
        sessions, of_hand = np.unique(by_hand, return_inverse=True)
        learning = np.array([schedule.matchup_of(each).learning for each in sessions.tolist()])
        corrected = schedule.experiment.variance_reduction != "none"
        batch = batch_of_played(
            self._recording,
            self._config,
            schedule.players,
            seed=schedule.experiment.seed,
            rotation=np.arange(used["hands"]) % schedule.rotations,
            learning=learning[of_hand],
            seat_corrected=self._corrected_nets[: used["seats"]].copy() if corrected else None,
        )
        clear_recording(self._recording)
        if self.may_fail:
            self._held.append(batch)
        else:
            self._keep(batch)
