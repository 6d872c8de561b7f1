"""Playing a finished hand again on a spare game, one decision at a time."""

from arena_envs.engine.betting import apply_action, next_street
from arena_envs.engine.codes import NOBODY, RIVER
from arena_envs.engine.dealer import give_cards, post_blinds
from arena_envs.engine.state import Game, Table, copy_state
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel, kernel


@kernel
def copy_deal(game: Game, rewound: Game) -> None:
    """Give `rewound`, which has the same rules, the cards and the players of `game`."""
    rewound.table.hand_number = game.table.hand_number
    for i in range(5):
        rewound.runout[i] = game.runout[i]
    for seat in range(game.table.seats):
        rewound.table.player_ids[seat] = game.table.player_ids[seat]
        give_cards(rewound, seat, game.pockets[seat].cards[0], game.pockets[seat].cards[1])


@kernel
def rewind(played: Table, rewound: Game, shift: int) -> None:
    """Go back to the first decision, with the stacks and the button `shift` seats to the left."""
    seats = played.seats
    for seat in range(seats):
        rewound.table.starting_stacks[(seat + shift) % seats] = played.starting_stacks[seat]
    post_blinds(rewound, seats, (played.button + shift) % seats)


@inline_kernel
def betting_goes_on(table: Table) -> bool:
    """Whether a round has just closed and there will be another."""
    closed = table.to_act == NOBODY and table.street < RIVER
    return bool(closed and count_bits(table.with_chips) > 1)


@kernel
def branch_off(table: Table, action: int, branch: Table) -> None:
    """Make `branch` the state that an action leads to. It gets no new cards, and no history."""
    copy_state(table, branch)
    apply_action(branch, action)
    if betting_goes_on(branch):
        next_street(branch)
