"""A table for training, whose agents keep their memory from one stretch of hands to the next."""

from collections.abc import Sequence

from arena_envs.contract import Agent, CompiledAgent
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import FINISHED, REFUSED, advance, teach_agents
from arena_envs.engine.record import Recording, has_room, record_hand
from arena_envs.engine.state import Game
from arena_envs.errors import IllegalActionError
from arena_envs.kernels import kernel
from arena_envs.table_config import TableConfig
from arena_envs.view import HandResult, View, checked_action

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
        stop = self.hands + hands
        while self.hands < stop and has_room(recording, 1):
            if self._in_python:
                self._play_with_python(recording)
                self.hands += 1
                continue
            place = (self._seed, self._session, self.hands, stop)
            self.hands, refused = _play_compiled(self._game, *place, recording)
            if refused:
                raise self._illegal(f"the action {self._game['refused_action']} is illegal")

    def _play_with_python(self, recording: Recording) -> None:
        game = self._game
        start_hand(game, self._seed, self._session, self.hands)
        while (status := advance(game)) != FINISHED:
            if status == REFUSED:
                raise self._illegal(f"the action {game['refused_action']} is illegal")
            view = View(game, int(game["table"]["to_act"]))
            try:
                play_action(game, checked_action(view, self._in_python[view.seat].act(view)))
            except IllegalActionError as error:
                raise self._illegal(str(error)) from None
        teach_agents(game)
        for seat, agent in self._in_python.items():
            agent.hand_ended(HandResult(game, seat))
        record_hand(recording, game, self._session)

    def _illegal(self, cause: str) -> IllegalActionError:
        name = self._seating[self._game["table"]["to_act"]][0]
        return IllegalActionError(f"{name}, in hand {self.hands}: {cause}")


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
