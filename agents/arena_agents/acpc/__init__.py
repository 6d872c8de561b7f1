"""A bot of the Annual Computer Poker Competition, with us as its dealer."""

from dataclasses import dataclass

from pydantic import Field

from arena_agents.acpc.connection import Connection
from arena_agents.acpc.telling import game_seen, tell
from arena_envs.acpc.game_file import GameDefinition, game_at, read_game
from arena_envs.acpc.hand import Hand
from arena_envs.acpc.protocol import MatchState
from arena_envs.agent.action import Action
from arena_envs.agent.outside.program import OutsideAgent, Program, ProgramBlueprint, own_seed
from arena_envs.agent.remarks import keep_output
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError
from arena_envs.settings import ExistingPath, at_setting

_MOST_WARNINGS = 5  # for each process


class Parameters(Program):
    game: ExistingPath | None = Field(None, description="its game file, to check the table by")


@dataclass(frozen=True, eq=False)
class AcpcBlueprint(ProgramBlueprint):
    game: GameDefinition | None = None

    def check_table(self, table: TableConfig) -> str | None:
        game = game_at(table)
        if self.game is None:
            return f"this game file matches the table. Name yours under `game` to check it.\n{game}"
        self.check_game(game)
        return None

    def check_game(self, game: GameDefinition) -> None:
        if self.game not in (None, game):
            raise InputError(f"its game file is for another table; this one needs\n{game}")

    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "AcpcAgent":
        return AcpcAgent(self, seed, session, copy)


class AcpcAgent(OutsideAgent):
    """The states since the bot's last turn go out together, at its next or at the hand's end."""

    def __init__(self, blueprint: AcpcBlueprint, seed: int, session: int, copy: int) -> None:
        super().__init__(seed, session)
        self._blueprint = blueprint
        self._hand: Hand | None = None
        self._told: list[MatchState] = []
        self._warnings = 0
        dice = own_seed(seed, session, copy)
        self._connection = Connection(blueprint.program, blueprint.terms, dice)
        self.process = self._connection.process

    def act(self, view: View) -> Action:
        hand = self._hand_for(view)
        states = list(tell(hand, view))
        if not (hand.is_own_turn and hand.table["pot"] == view.pot):
            return Action.call()  # the street is too long to tell, and a dealer forbids raises
        with self.process.ended_by_fault():
            self._send(states, resend=True)
            move, line = self._connection.answer_to(states[-1])
        valid = hand.nearest_valid(move)
        action = Action(hand.action_for(valid))
        if action.amount and not view.can_raise:  # only those who folded for free could call it
            return Action.call()
        if valid != move:
            self._warn(f"{line!r} is invalid, and was played as {valid}")
        return action

    def hand_ended(self, result: HandResult) -> None:
        states = list(tell(self._hand_for(result), result))
        with self.process.ended_by_fault():
            self._send(states, resend=False)
        self._told = []

    def close(self) -> None:
        self._connection.close()

    def _hand_for(self, seen: View | HandResult) -> Hand:
        game = game_seen(seen)
        if self._hand is None:
            self._blueprint.check_game(game)
            self._hand = Hand(game)
        if game != self._hand.definition:
            raise InputError("an ACPC bot cannot play on when the seats, stacks or blinds change")
        return self._hand

    def _send(self, states: list[MatchState], resend: bool) -> None:
        """Those that are new. With `resend`, the last goes even if it is not."""
        known = len(self._told) if states[: len(self._told)] == self._told else 0
        self._connection.send(states[min(known, len(states) - resend) :])
        self._told = states

    def _warn(self, text: str) -> None:
        self._warnings += 1
        if self._warnings <= _MOST_WARNINGS:
            keep_output(self.process.terms.name, f"dealer: {text}\n".encode())


def blueprint(parameters: Parameters) -> AcpcBlueprint:
    with at_setting("game"):
        game = read_game(parameters.game) if parameters.game else None
    return AcpcBlueprint(parameters, game)
