"""A table for training, whose agents keep their memory from one stretch of hands to the next."""

from collections.abc import Sequence

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, CompiledAgent
from arena_envs.agent.faults import agent_error
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import FINISHED, REFUSED, advance, teach_agents
from arena_envs.engine.record import Recording, has_room, record_hand
from arena_envs.engine.state import Game, seat_being_asked
from arena_envs.jit.kernels import kernel

Seating = Sequence[tuple[str, Agent]]


class Sparring:
    """One session. `ids` are the player ids, by seat."""

    def __init__(
        self, table: TableConfig, seating: Seating, ids: Sequence[int], seed: int, session: int
    ) -> None:
        self._seating, self._seed, self._session = seating, seed, session
        self._game = table.new_game()
        self._game["table"]["player_ids"][: table.seats] = ids
        self._in_python = {}
        for seat, (_, agent) in enumerate(seating):
            if isinstance(agent, CompiledAgent):
                self._game["agents"][seat] = agent.seated
            else:
                self._in_python[seat] = agent
        self.hands = 0

    def play(self, hands: int, recording: Recording) -> None:
        """Play `hands` more hands, or as many as `recording` has room for."""
        stop, game = self.hands + hands, self._game
        try:
            while self.hands < stop and has_room(recording, 1):
                if self._in_python:
                    self._play_with_python(recording)
                    self.hands += 1
                    continue
                place = (self._seed, self._session, self.hands, stop)
                self.hands, refused = _play_compiled(game, *place, recording)
                if refused:
                    self._answer(REFUSED)
        except (Exception, SystemExit) as error:
            when = f"in hand {game['table']['hand_number']} of session {self._session}"
            raise agent_error(self._seating[seat_being_asked(game)][0], when, error) from error

    def _play_with_python(self, recording: Recording) -> None:
        game = self._game
        start_hand(game, self._seed, self._session, self.hands)
        while (status := advance(game)) != FINISHED:
            self._answer(status)
        teach_agents(game)
        for seat, agent in self._in_python.items():
            game["asked_seat"] = seat
            agent.hand_ended(HandResult(game, seat))
        record_hand(recording, game, self._session)

    def _answer(self, status: int) -> None:
        """Play a Python agent's action, or say why a compiled one's was refused."""
        view = View(self._game, int(self._game["table"]["to_act"]))
        if status == REFUSED:
            action = Action(int(self._game["refused_action"]))
        else:
            action = self._in_python[view.seat].act(view)
        play_action(self._game, checked_action(view, action))


@kernel
def _play_compiled(
    game: Game, seed: int, session: int, hand: int, stop: int, recording: Recording
) -> tuple[int, bool]:
    while hand < stop and has_room(recording, 1):
        start_hand(game, seed, session, hand)
        if advance(game) != FINISHED:
            return hand, True
        teach_agents(game)
        record_hand(recording, game, session)
        hand += 1
    return hand, False
