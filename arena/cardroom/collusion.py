"""What colluders do in a hand, compiled. It overrules their agents, so any agent can collude."""

from typing import Any

from numpy.typing import NDArray

from arena.cardroom.habits import GIVER, SOFT_PLAYER
from arena.cardroom.seating import Seating, happens
from arena_envs.engine.betting import is_in_hand, is_legal
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, NOBODY, PREFLOP, RIVER
from arena_envs.engine.loop import PAUSED, advance, decide
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import Game, Table
from arena_envs.jit.kernels import inline_kernel, kernel

_DUMPED_HANDS = 0.2  # the share of a pair's hands together, at full strength
_DUMPED_BLINDS = 15  # the giver calls until so many are in, and then folds
_ENTRY_BLINDS = 4  # the most that either pays to stay in with the other
_TAKERS_BET = 0.75  # of the pot


@kernel
def choose_cheats(seating: Seating, game: Game) -> None:
    """As a hand starts: decide which of the pairs who are dealt in cheat in it."""
    state = seating.state[0]
    for seat in range(game.table.seats):
        habit = seating.habits[state.players[seat]]
        rate = habit.collusion if habit.role == SOFT_PLAYER else habit.collusion * _DUMPED_HANDS
        state.accomplices[seat] = NOBODY
        for other in range(seat):
            if state.players[other] == habit.partner and happens(state.stream, rate):
                for cheat, accomplice in ((seat, other), (other, seat)):
                    state.accomplices[cheat] = accomplice
                    # The engine pauses at a seat with no compiled agent.
                    game.agents[cheat].act = game.agents[cheat].probabilities = 0


@kernel
def advance_with_cheats(seating: Seating, game: Game, agents: NDArray[Any]) -> int:
    """As `advance`. `agents` has each player's SEATED."""
    state, table = seating.state[0], game.table
    while True:
        seat = table.to_act
        if game.answered and state.accomplices[seat] != NOBODY and is_legal(table, game.answer):
            role = seating.habits[state.players[seat]].role
            game.answer = _overruled(table, role, state.accomplices[seat], game.answer)
        status = advance(game)
        if status != PAUSED:
            return status
        seat = table.to_act
        agent = agents[state.players[seat]]
        if not (agent.act or agent.probabilities):
            return PAUSED
        game.answer = decide(agent, table, game.pockets[seat], game.choices, game.streams[seat])
        game.answered = True


@kernel
def _overruled(table: Table, role: int, partner: int, action: int) -> int:
    """What the seat to act does in place of its agent's `action`. `partner` is a seat."""
    if not is_in_hand(table, partner):
        return action
    are_alone = table.in_hand == (1 << table.to_act) | (1 << partner)
    if role == SOFT_PLAYER:
        return min(action, CALL_ACTION) if are_alone else action
    if are_alone:
        return _giving(table) if role == GIVER else pot_raise(table, _TAKERS_BET)
    is_cheap = table.street == PREFLOP and table.top_bet <= _ENTRY_BLINDS * table.big_blind
    if action == FOLD_ACTION and is_cheap:
        # A raise clears the others out.
        return pot_raise(table, 1.0) if table.top_bet <= table.big_blind else CALL_ACTION
    return action


@inline_kernel
def _giving(table: Table) -> int:
    """Check and call, and fold before a showdown could give the chips back."""
    seat = table.to_act
    ends_betting = table.to_call >= table.stacks[seat] or table.with_chips == 1 << seat
    has_given = table.committed[seat] >= _DUMPED_BLINDS * table.big_blind
    gives_up = table.to_call > 0 and (ends_betting or has_given or table.street == RIVER)
    return FOLD_ACTION if gives_up else CALL_ACTION
