"""A hand that the engine plays while it is told in the protocol's terms."""

import math
from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from arena_envs.acpc.game_file import MAX_STREET_ACTIONS, GameDefinition
from arena_envs.acpc.protocol import CALL, FOLD, RAISE, MatchState, Move, read_moves
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, MAX_SEATS
from arena_envs.engine.dealer import give_cards, play_action, post_blinds
from arena_envs.engine.pots import award_pots
from arena_envs.engine.state import GAME, TABLE, copy_state
from arena_envs.errors import InputError
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import new_record

# Any number of winners can share a chip that is cut into so many parts.
_CHIP_PARTS = math.lcm(*range(1, MAX_SEATS + 1))


class Hand:
    """One player's hand, who sits in seat 0 of `game`. It can be dealt again and again."""

    def __init__(self, definition: GameDefinition) -> None:
        self.definition, self.game = definition, new_record(GAME)
        self.table = self.game["table"]
        self.game["rules"]["seats"] = definition.players
        self.game["rules"]["small_blind"] = definition.small_blind
        self.game["rules"]["big_blind"] = definition.big_blind
        # Whether or not the players move round, each stays as far to this one's left.
        self.table["player_ids"][:] = range(MAX_SEATS)
        self.betting = ""

    def deal(
        self, position: int, number: int, holes: Sequence[Sequence[int]], board: Sequence[int]
    ) -> None:
        """Start a hand with the cards that are known so far. `holes` are by position."""
        self._position, self._holes, self._board = position, holes, board
        self.betting = ""
        self.table["hand_number"] = number
        # The engine deals every card before play, so the unknown ones get stand-ins.
        spare = set(range(52)).difference(board, *holes)
        self.game["runout"] = [*board, *(spare.pop() for _ in range(5 - len(board)))]
        for each, stack in enumerate(self.definition.stacks):
            seat = self._seat_at(each)
            self.table["starting_stacks"][seat] = stack
            self.game["pockets"][seat]["cards"] = holes[each] or (spare.pop(), spare.pop())
        _post_blinds(self.game.base, self._seat_at(self.definition.players - 1))

    def follow(self, state: MatchState) -> None:
        """Deal a dealer's state, and play its moves."""
        if len(state.holes) != self.definition.players:
            raise InputError(f"it has {len(state.holes)} players")
        self.deal(state.position, state.hand, state.holes, state.board)
        for move in read_moves(state.betting):
            if self.is_over:
                raise InputError(f"the betting is over before {move}")
            # The dealer is the judge of sizes. It lets a short all-in reopen the betting.
            action = self.action_for(move)
            is_possible = self.table["top_bet"] < action <= self.table["max_raise_to"]
            if move.kind == RAISE and not is_possible:
                raise InputError(f"{move} is not above the bet and within the stack")
            self.play(action)
        if self.betting != state.betting:
            raise InputError(f"its betting should read {self.betting!r}")
        if not all(state.holes[each] for each in self._shown_positions()):
            raise InputError("a hand is missing from its showdown")

    def play(self, action: int) -> None:
        street = self.table["street"]
        self.betting += str(self.move_for(action))
        _play_action(self.game.base, action)
        self.betting += "/" * int(self.table["street"] - street)

    def state(self) -> MatchState:
        """What the player is to be told."""
        seen = (self._position, *self._shown_positions())
        holes = tuple(tuple(hole) if each in seen else () for each, hole in enumerate(self._holes))
        board = tuple(self._board[: self.table["board_size"]])
        return MatchState(
            self._position, int(self.table["hand_number"]), self.betting, holes, board
        )

    @property
    def is_over(self) -> bool:
        return bool(self.table["finished"])

    @property
    def is_own_turn(self) -> bool:
        return bool(self.table["to_act"] == 0)

    @property
    def position_to_act(self) -> int:
        return int(self.table["to_act"] + self._position) % self.definition.players

    @property
    def has_room_to_raise(self) -> bool:
        """Whether the street could hold a raise and everyone's answer to it."""
        played = len(read_moves(self.betting.rpartition("/")[2]))
        return played + self.definition.players <= MAX_STREET_ACTIONS

    def action_for(self, move: Move) -> int:
        """The engine's code, in which a raise counts only this street's chips."""
        if move.kind == RAISE:
            return move.total - self._earlier_chips()
        return FOLD_ACTION if move.kind == FOLD else CALL_ACTION

    def move_for(self, action: int) -> Move:
        if action > 0:
            return Move(RAISE, action + self._earlier_chips())
        return Move(FOLD if action == FOLD_ACTION else CALL)

    def nearest_valid(self, move: Move | None) -> Move:
        """What the real dealer makes of a move: a raise of a legal size, or else a call."""
        table = self.table
        if move and move.kind == RAISE and table["can_raise"] and self.has_room_to_raise:
            least, most = int(table["min_raise_to"]), int(table["max_raise_to"])
            return self.move_for(min(max(self.action_for(move), least), most))
        return Move(FOLD if move == Move(FOLD) and table["to_call"] else CALL)

    def net(self) -> float:
        """The chips that the player won. A dealer splits a pot exactly, with no odd chip."""
        if not self._shown_positions():
            return float(self.table["net"][0])
        return _net_in_parts(self.game.base, new_record(TABLE).base) / _CHIP_PARTS

    def _seat_at(self, position: int) -> int:
        return (position - self._position) % self.definition.players

    def _shown_positions(self) -> list[int]:
        shown = self.table["shown"]
        positions = range(self.definition.players) if self.is_over else ()
        return [each for each in positions if shown[self._seat_at(each), 0] >= 0]

    def _earlier_chips(self) -> int:
        """What the player to act put in before this street."""
        seat = self.table["to_act"]
        return int(self.table["committed"][seat] - self.table["bets"][seat])


# Numba takes an array of one record from Python twenty times faster than the record itself.
@kernel
def _post_blinds(games: NDArray[Any], button: int) -> None:
    game = games[0]
    for seat in range(game.rules.seats):
        cards = game.pockets[seat].cards
        give_cards(game, seat, cards[0], cards[1])
    post_blinds(game, game.rules.seats, button)


@kernel
def _play_action(games: NDArray[Any], action: int) -> None:
    play_action(games[0], action)


@kernel
def _net_in_parts(games: NDArray[Any], spare_tables: NDArray[Any]) -> int:
    table = spare_tables[0]
    copy_state(games[0].table, table)
    for seat in range(table.seats):
        table.committed[seat] *= _CHIP_PARTS
        table.stacks[seat] = 0
    award_pots(table, table.in_hand, table.board)
    return int(table.stacks[0] - table.committed[0])
