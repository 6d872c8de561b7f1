"""Which of a session's agents is at work, and what to say when one fails or is stuck."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from arena_envs.agent.faults import AGENT_FAULTS, AgentError, agent_error
from arena_envs.agent.linking import Copies
from arena_envs.agent.player import Player
from arena_envs.agent.transcript import Case, Transcript
from arena_envs.agent.view import HandResult, View
from arena_envs.agent.waiting import Busy, watcher
from arena_envs.engine.state import Game, seat_being_asked


class Witness:
    """The driver keeps `task` up to date, and `game` while a compiled loop plays it."""

    def __init__(self, players: Sequence[Player], first_hand: int, transcribes: bool) -> None:
        self._players, self._first_hand = players, first_hand
        self.task: tuple[int, View | HandResult | str] | None = None  # what it was shown, or when
        self.game: Game | None = None
        self.transcript = Transcript() if transcribes else None
        if any(player.is_users for player in players):
            watcher.add(self)

    def busy(self) -> Busy | None:
        """The user's agent that play is waiting for. Another thread asks this."""
        task, game = self.task, self.game
        turn: object
        if task:
            number, turn = task
            when = turn if isinstance(turn, str) else self._in_hand(turn.hand_number)
        elif game is not None:
            seated = game["agents"][seat_being_asked(game)]
            if not (seated["act"] or seated["probabilities"]):
                return None
            number, turn = seated["player"], game["table"].tobytes()
            when = self._in_hand(game["table"]["hand_number"])
        else:
            return None
        player = self._players[number]
        if not player.is_users:
            return None
        return Busy(player.name, f"{when} of session {player.session}", turn)

    def _in_hand(self, hand: int) -> str:
        return f"in hand {hand + self._first_hand}"

    def note_stuck(self, interrupt: KeyboardInterrupt, game: Game, seat: int) -> None:
        player = self._players[game["agents"][seat]["player"]]
        hand = game["table"]["hand_number"] + self._first_hand
        interrupt.add_note(
            f"The agent {player.name!r} was still busy with hand {hand} of session {player.session}"
        )

    @contextmanager
    def blaming(self, player: int, when: str) -> Iterator[None]:
        self.task = (player, when)
        try:
            yield
        except AGENT_FAULTS as error:
            raise self.error(player, when, error) from error
        finally:
            self.task = None

    def error(self, number: int, when: str | View | HandResult, error: BaseException) -> AgentError:
        if isinstance(error, AgentError):
            return AgentError(*error.args)
        player, hand = self._players[number], None
        if not isinstance(when, str):
            hand, when = when, self._in_hand(when.hand_number)
        alias = f"as {player.alias} " if player.alias else ""
        return agent_error(player.name, f"{alias}{when} of session {player.session}", error, hand)

    def case(
        self, number: int, seen: View | HandResult, stated: bool, linked: tuple[Copies, int] | None
    ) -> Case | None:
        """For a player that has just failed. `linked` finds its records if it is compiled."""
        player, transcript = self._players[number], self.transcript
        if not (transcript and player.blueprint and player.blueprint.origin):
            return None
        memory = stream = None
        if linked:
            copies, index = linked
            memory = copies.memories[index].tobytes()
            stream = copies.guards.last_stream if copies.guards else None
            transcript = Transcript()  # of this call alone, even if it has been blamed before
            transcript.add(number, seen)
        origin, calls = player.blueprint.origin, transcript.of(number)
        return Case(origin, player.keys, calls, transcript.is_whole, stated, memory, stream)

    def close(self) -> None:
        watcher.remove(self)
        if self.transcript:
            self.transcript.close()
