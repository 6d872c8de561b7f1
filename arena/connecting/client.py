"""`connect`: one of our agents plays at someone else's ACPC dealer."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from arena.connecting.result import Match, match_of
from arena.experiment.naming import AnyAgent, enter_agent
from arena.util.progress import progress
from arena_envs.acpc import protocol
from arena_envs.acpc.game_file import GameDefinition, read_game
from arena_envs.acpc.hand import Hand
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.faults import Crash, Flood
from arena_envs.agent.outside.lines import Lines
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.codes import CALL_ACTION
from arena_envs.errors import InputError

_SECONDS_TO_CONNECT = 30
_QUOTED = 200  # characters of a wrong line


def connect(agent: AnyAgent, host: str, port: int, game: str | Path, seed: int = 0) -> Match:
    """Play until the dealer hangs up. `game` is the dealer's game file.

    `agent` is an AGENT, as docs/agents.md lists them. `seed` is for its dice.
    """
    if not 0 < port < 2**16:
        raise InputError(f"the port should be from 1 to 65535, not {port}")
    if not 0 <= seed < 2**63:
        raise InputError(f"--seed should be from 0 to 2^63 - 1, not {seed}")
    definition = read_game(Path(game))
    entrant = enter_agent(agent)
    name, blueprint = entrant.name, entrant.blueprint
    with ExitStack() as stack:
        # The dealer's clock runs from the first hand, so the agent is made before it.
        with progress("Getting ready"):
            player = Player(name, blueprint, seed)
            _rehearse(player, definition)
            seat = _Seat(player, definition)
            stack.enter_context(seat.driver)
        connection = stack.enter_context(_dial(host, port))
        advance = stack.enter_context(progress("Hands played"))
        lines = Lines(connection, connection)
        lines.send(protocol.VERSION, protocol.LINE_END)
        try:
            for line in _from_dealer(lines):
                played = len(seat.nets)
                if answer := seat.hear(line):
                    lines.send(answer, protocol.LINE_END)
                advance(len(seat.nets) - played)
        except (InputError, KeyboardInterrupt) as error:
            if seat.nets:
                won = sum(seat.nets)
                error.add_note(
                    f"After {len(seat.nets):,} hands the agent stood at {won:+,.0f} chips"
                )
            raise
    if not seat.nets:
        raise InputError(f"{host}:{port} hung up before any hand was finished")
    return match_of(name, seat.nets, definition.big_blind, cut_off=seat.is_in_hand)


def _dial(host: str, port: int) -> socket.socket:
    try:
        connection = socket.create_connection((host, port), _SECONDS_TO_CONNECT)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"no dealer answers at {host}:{port}: {cause}") from None
    protocol.send_at_once(connection)
    return connection


def _from_dealer(lines: Lines) -> Iterator[str]:
    while True:
        try:
            line = lines.receive()
        except Crash:  # hanging up is how a dealer ends the match
            return
        except Flood as flood:
            raise InputError(f"this is no ACPC dealer: {flood}") from None
        if line.strip() and not protocol.is_comment(line):
            yield line


def _rehearse(player: Player, definition: GameDefinition) -> None:
    """Check a hand down, to compile what play calls and to learn if an agent refuses the table.

    A copy of a compiled agent is asked. Starting any other twice could be slow, or be noticed.
    """
    if not isinstance(player.blueprint, CompiledBlueprint):
        player = player._replace(blueprint=None)
    seat = _Seat(player, definition)
    with seat.driver:
        hand = seat.hand
        hand.deal(0, 0, [()] * definition.players, ())
        while not hand.is_over:
            seat.driver.answer(hand.game)
            hand.play(CALL_ACTION)
        hand.net()


class _Seat:
    """Our agent at the dealer's table, and the chips that it won in each hand."""

    def __init__(self, player: Player, definition: GameDefinition) -> None:
        self.hand = Hand(definition)
        self.driver = Driver([player, Player("opponent", None)], stepwise=True)
        agents = self.hand.game["agents"]
        agents[0] = self.driver.seated[0]
        agents[1:] = self.driver.seated[1]
        self.nets: list[float] = []
        self.is_in_hand = False

    def hear(self, line: str) -> str | None:
        """Take in a line of the dealer's, and give the answer if one is due."""
        hand = self.hand
        try:
            state = protocol.read_state(line)
            hand.follow(state)
        except InputError as error:
            raise InputError(
                f"the dealer sent {line[:_QUOTED]!r}, which is no state of the game file's game: "
                f"{error}"
            ) from None
        self.is_in_hand = not hand.is_over
        if hand.is_over:
            self.nets.append(hand.net())
            self.driver.report(hand.game)
        elif hand.is_own_turn:
            self.driver.answer(hand.game)
            move = hand.move_for(int(hand.game["answer"]))
            # A dealer counts invalid actions against a player: a free fold, or one raise too many.
            return protocol.answer(state, hand.nearest_valid(move))
        return None
