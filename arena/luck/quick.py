"""Chance corrections heads-up, rough enough to pay for their time between two compiled agents.

Cards move a hand's equity, by zero on average. The correction is that move, times what winning
rather than losing is worth from there, which is fixed before the cards come. So nothing is played
again, and no strength is worked out on a sampled board. The luck of the deal is read from a table.
"""

import numpy as np

from arena.luck.value import CHECK_DOWN, DEPTHS, RESIDUAL, depth_of
from arena.luck.weights import BOARD_CARDS, HOLE_CARDS, apply_corrections
from arena_agents._parts.coarse import LEVELS, level_of
from arena_envs.agent.pocket import strength_on
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, sum_cards, value_of
from arena_envs.engine.all_in import is_all_in, last_betting_street
from arena_envs.engine.betting import board_size_on
from arena_envs.engine.codes import PREFLOP, RIVER, STREETS
from arena_envs.engine.state import Game
from arena_envs.jit.hints import members, short_range
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record
from arena_envs.jit.streams import STREAM, below, open_stream

# By the player on the button, the street that is ending, the depth, and the button's level and its
# rival's: how many pots better off the button ends if its hand is the better one at the river.
SWINGS_SHAPE = (2, RIVER, DEPTHS, LEVELS, LEVELS)

_RUNOUTS = 22  # they start two cards apart, which fits in the stub on every street
_DECK = (1 << 52) - 1

QUICK = np.dtype(
    [
        ("swings", "f4", SWINGS_SHAPE),
        # The rotations of a deal share its samples, which halves the work and cancels their noise.
        ("deal", "u8"),
        ("streets_known", "i8"),
        ("equities", "f8", (len(STREETS),)),  # the button's, by street
        ("stub", "u1", (48,)),  # shuffled, as of the last street known
        ("stub_size", "i8"),
    ],
    align=True,
)

_new_stream = local_record(STREAM)


@inline_kernel
def _shuffle_stub(quick: Record, game: Game) -> None:
    unseen, stream, stub = _DECK, _new_stream(), quick.stub
    for seat in range(2):
        for i in range(2):
            unseen &= ~(1 << game.pockets[seat].cards[i])
    open_stream(stream, int(np.int64(quick.deal)), PREFLOP)
    size = 0
    for card in members(unseen):
        other = np.uint64(below(stream, size + 1))
        stub[size] = stub[other]
        stub[other] = card
        size += 1
    quick.stub_size = size


@inline_kernel
def _drop_from_stub(quick: Record, seen: int) -> None:
    stub, size = quick.stub, 0
    for i in short_range(quick.stub_size):
        card = stub[size] = stub[i]
        size += CARD_MASKS[card] & seen == 0
    quick.stub_size = size


@inline_kernel
def _sample_equity(quick: Record, game: Game, street: int) -> float:
    """Any run of cards in a shuffled stub is a fair runout, so the mean is unbiased."""
    board_key, board_mask = sum_cards(game.runout, board_size_on(street))
    if street == PREFLOP:
        _shuffle_stub(quick, game)
    elif street < RIVER:
        _drop_from_stub(quick, board_mask)
    my_key, my_mask = sum_cards(game.pockets[game.table.button].cards, 2)
    their_key, their_mask = sum_cards(game.pockets[1 - game.table.button].cards, 2)
    runouts, half_points = _RUNOUTS if street < RIVER else 1, 0
    for runout in short_range(runouts):
        key, mask = board_key, board_mask
        for i in short_range(5 - board_size_on(street)):
            card = quick.stub[2 * runout + i]
            key, mask = key + CARD_KEYS[card], mask | CARD_MASKS[card]
        mine = value_of(key + my_key, mask | my_mask)
        theirs = value_of(key + their_key, mask | their_mask)
        half_points += int(mine > theirs) + int(mine >= theirs)
    return half_points / (2 * runouts)


@inline_kernel
def _find_equities(quick: Record, game: Game) -> None:
    """Fill `equities` as far as the hand went."""
    if quick.deal != game.dealer.state:
        quick.deal, quick.streets_known = game.dealer.state, 0
    while quick.streets_known <= game.table.street:
        quick.equities[quick.streets_known] = _sample_equity(quick, game, quick.streets_known)
        quick.streets_known += 1


@inline_kernel
def _levels_on(game: Game, street: int) -> tuple[int, int]:
    """The button's, and its rival's."""
    table = game.table
    button, blind = game.pockets[table.button], game.pockets[1 - table.button]
    return level_of(strength_on(table, button, street)), level_of(strength_on(table, blind, street))


@inline_kernel
def _board_luck(quick: Record, game: Game) -> tuple[float, float]:
    """What the button got from the cards between rounds: of the pot, and of the bets to come."""
    table = game.table
    swings = quick.swings[table.player_ids[table.button]]
    stack = min(table.starting_stacks[0], table.starting_stacks[1])
    of_pot = of_bets = 0.0
    pot = street = 0
    for i in short_range(table.history_size):
        entry = table.history[i]
        if entry.street > street:
            mine, theirs = _levels_on(game, street)
            swing = swings[street, depth_of(stack - pot // 2, pot), mine, theirs]
            moved = pot * (quick.equities[street + 1] - quick.equities[street])
            of_pot, of_bets, street = of_pot + moved, of_bets + moved * (swing - 1), street + 1
        pot += entry.amount
    return of_pot, of_bets


@kernel
def correct_quickly(game: Game, state: Record) -> None:
    """Fill `state.corrected` for a finished hand, as `correct_hand` does."""
    table, quick = game.table, state.quick
    mine, theirs = _levels_on(game, PREFLOP)
    of_deal = state.deal_luck[table.player_ids[table.button], mine, theirs]
    of_pot = of_bets = of_all_in = 0.0
    if table.street > PREFLOP:
        _find_equities(quick, game)
        of_pot, of_bets = _board_luck(quick, game)
    if is_all_in(table):
        moved = quick.equities[RIVER] - quick.equities[last_betting_street(table)]
        of_all_in = (table.pot - table.rake) * moved
    for seat in range(2):
        sign = -1 if seat == table.button else 1
        state.corrected[seat] = table.net[seat] + sign * of_all_in
        state.corrections[HOLE_CARDS, RESIDUAL, seat] = sign * of_deal
        state.corrections[BOARD_CARDS, CHECK_DOWN, seat] = sign * of_pot
        state.corrections[BOARD_CARDS, RESIDUAL, seat] = sign * of_bets
    apply_corrections(state.weights, game, state.corrections, state.corrected)
