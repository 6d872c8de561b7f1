"""Playing many deals of a session side by side, for agents that can be asked about them at once.

Without memory no hand depends on another. So a wave of them is played ahead, at a table each, and
then corrected, logged and scored in order, just as if they had been played one by one.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from arena.tournament.in_play import InPlay
from arena.tournament.play_deals import RECORDING_FULL, play_deals, seat_agents
from arena_envs.agent.batches import game_in_turn, players_to_act, views_at
from arena_envs.agent.dice import DicePool
from arena_envs.agent.faults import AGENT_FAULTS, AgentError
from arena_envs.agent.python_agent import WantsOneAtATime
from arena_envs.agent.stated import chosen_offers, own_chances
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import FINISHED, PAUSED, advance
from arena_envs.engine.record import Recording, has_room
from arena_envs.engine.state import CHOICES, GAME, copy_game_to, prefetch_game
from arena_envs.jit.kernels import kernel

if TYPE_CHECKING:
    from arena.luck.corrector import Corrector

# Fixed, since a network's last digits may depend on what it is asked about together.
WAVE_HANDS = 2048

# What a Python agent stated at a decision, for `aivat`.
_NOTE = np.dtype([("table", "i8"), ("place", "i8"), ("choices", CHOICES)], align=True)


class Floor:
    """The tables and dice of a wave. They are slow to make, so a worker keeps them."""

    def __init__(self) -> None:
        self.games = np.zeros(WAVE_HANDS, GAME)
        self.dice = DicePool()


class Waves:
    """For one stretch. Under `aivat`, the players that are `noted` state their probabilities."""

    def __init__(self, play: InPlay, floor: Floor, corrector: "Corrector | None") -> None:
        self._play, self._driver, self._floor = play, play.driver, floor
        self._rotations, self._seats = int(play.session["rotations"]), play.game["rules"]["seats"]
        self._is_noted = corrector.is_noted if corrector else [False] * self._seats
        self._noted = corrector.state["noted"] if corrector else np.zeros(0, CHOICES)
        self._notes: list[NDArray[Any]] = []

    def play_to(self, stop: int) -> None:
        play = self._play
        try:
            while play.deal < stop:
                end = min(stop, play.deal + WAVE_HANDS // self._rotations)
                if failure := self._attempt(end):
                    self._close_in(end)
                    failure.case = None  # it fails only when asked about many, which none replays
                    raise failure
        except WantsOneAtATime:
            play.play_to(stop)

    def _close_in(self, stop: int) -> None:
        """Find the first deal that fails, and play it alone, so that it gets the usual blame."""
        while stop - self._play.deal > 1:
            middle = (self._play.deal + stop) // 2
            if self._attempt(middle):
                stop = middle
        self._play.play_to(stop)

    def _attempt(self, stop: int) -> AgentError | None:
        """Play a whole wave, or else none of it."""
        games = self._floor.games[: (stop - self._play.deal) * self._rotations]
        try:
            self._play_ahead(games)
        except AgentError as error:
            return error
        notes = np.concatenate(self._notes) if self._notes else np.zeros(0, _NOTE)
        self._play.run(_settle, stop, games, self._noted, notes, notes["table"].argsort())
        return None

    def _play_ahead(self, games: NDArray[Any]) -> None:
        session, tick = self._play.session, self._play.pace.tick
        self._notes = []
        self._floor.dice.reset(int(session["seed"]), int(session["dealt_as"]))
        _deal(games, self._play.game.base, session.base.copy(), self._driver.is_called_back)
        waiting = np.arange(len(games))
        try:
            while len(waiting):
                before, waiting = len(waiting), self._advance(games, waiting)
                tick(before - len(waiting))
                players = players_to_act(games, waiting)
                for player in np.unique(players).tolist():
                    self._ask(games, waiting[players == player], player)
        except (AgentError, WantsOneAtATime):
            tick(len(waiting) - len(games))
            raise

    def _advance(self, games: NDArray[Any], tables: NDArray[np.intp]) -> NDArray[np.intp]:
        """Let the compiled agents play, and give the tables that then wait for Python."""
        statuses = np.full(len(tables), -1)
        try:
            _advance_each(games, tables, statuses)
        except AGENT_FAULTS as error:
            table = tables[statuses.argmin()]
            raise self._driver.blame(games[table : table + 1][0], error) from error
        for table in tables[(statuses != FINISHED) & (statuses != PAUSED)]:
            self._driver.answer(games[table : table + 1][0])  # which refuses the action
        return np.compress(statuses == PAUSED, tables)

    def _ask(self, games: NDArray[Any], tables: NDArray[np.intp], player: int) -> None:
        driver, in_matchup = self._driver, player % self._seats

        def rngs() -> list[np.random.Generator]:
            return self._floor.dice.rngs_at(games, tables, in_matchup)

        if not self._is_noted[in_matchup]:
            driver.answer_many(games, tables, player, rngs)
            return
        notes, first = np.zeros(len(tables), _NOTE), games[tables[0] : tables[0] + 1][0]
        with driver.questioning(first, int(first["table"]["to_act"])):
            stated = own_chances(driver.agent(player), views_at(games, tables))
            driver.answer_many(games, tables, player, rngs)
            notes["choices"] = chosen_offers(*stated, games["answer"][tables])
        notes["table"], notes["place"] = tables, games["table"]["history_size"][tables]
        self._notes.append(notes)


@kernel
def _deal(
    games: NDArray[Any], models: NDArray[Any], sessions: NDArray[Any], in_python: NDArray[np.bool_]
) -> None:
    """Deal the session's next hands, and leave the engine to pause for the Python agents."""
    session = sessions[0]
    for game in games:
        copy_game_to(models[0], game)
        seat_agents(game, session)
        start_hand(game, session.seed, session.dealt_as, session.deal)
        for seat in range(game.table.seats):
            if in_python[game.agents[seat].player]:
                game.agents[seat].act = 0
        session.deal += (session.rotation + 1) // session.rotations
        session.rotation = (session.rotation + 1) % session.rotations


@kernel
def _advance_each(games: NDArray[Any], tables: NDArray[np.intp], statuses: NDArray[Any]) -> None:
    for i in range(len(tables)):
        statuses[i] = advance(game_in_turn(games, tables, i))


@kernel
def _settle(
    games: NDArray[Any],
    sessions: NDArray[Any],
    scores: NDArray[Any],
    corrected: NDArray[np.float64],
    recording: Recording,
    kept: NDArray[np.float32],
    played: NDArray[Any],
    noted: NDArray[Any],
    notes: NDArray[Any],
    order: NDArray[np.intp],
) -> int:
    """Give `play_deals` the hands of `played` that it has not had. `order` sorts the notes."""
    game, session, next_note = games[0], sessions[0], 0
    hands_left = (session.stop - session.deal) * session.rotations
    for table in range(len(played) - hands_left, len(played)):
        if session.logged and not session.rotation and not has_room(recording, session.rotations):
            return RECORDING_FULL
        prefetch_game(played[min(table + 2, len(played) - 1)])
        copy_game_to(played[table], game)
        while next_note < len(notes) and notes[order[next_note]].table <= table:
            note = notes[order[next_note]]
            noted[note.place] = note.choices
            next_note += 1
        # So it takes up this hand, finds it finished, and comes back before it deals another.
        game.answered = session.reports_hands = True
        play_deals(games, sessions, scores, corrected, recording, kept)
        game.answered = session.reports_hands = False
    session.seating_until = 0  # the game's seats are no longer those that `play_deals` filled
    return FINISHED
