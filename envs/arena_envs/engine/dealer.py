"""The course of one hand: the deal, the forced bets, the streets and the showdown."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.engine.betting import (
    apply_action,
    clear_table,
    left_of,
    next_street,
    open_round,
    post,
)
from arena_envs.engine.codes import ANTE, BIG_BLIND, NOBODY, RIVER, SMALL_BLIND, STRADDLE, TURN
from arena_envs.engine.pots import award_pots, close_hand, rake_for, return_uncalled
from arena_envs.engine.state import Game
from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.hints import members, select, short_range
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.streams import (
    DEAL_STREAM,
    STACKS_STREAM,
    STREAM,
    Stream,
    below,
    hand_key,
    next_bits,
    open_stream,
)

_new_stream = local_record(STREAM)
_new_swaps = local_record(np.dtype([("others", "u8", (52,))]))


@inline_kernel
def give_cards(game: Game, seat: int, first: int, second: int) -> None:
    pocket = game.pockets[seat]
    pocket.seat, pocket.cards[0], pocket.cards[1] = seat, first, second
    for street in range(4):
        pocket.strengths[street] = -1.0


@inline_kernel
def deal_cards(game: Game, seats: int, key: int) -> None:
    """Deal every card of the hand face down, and open each seat's random stream."""
    deck, dealer = game.deck, _new_stream()  # unlike the game's, it can stay in a register
    for card in range(52):
        deck[card] = card
    open_stream(dealer, key, DEAL_STREAM)
    others = _new_swaps().others  # drawn before any swap, so that several are drawn at once
    for i in range(5 + 2 * seats):
        high_bits = next_bits(dealer) >> np.uint64(8)
        others[i] = np.uint64(i) + ((high_bits * np.uint64(52 - i)) >> np.uint64(56))
    for i in short_range(5 + 2 * seats):
        other = others[i]
        deck[i], deck[other] = deck[other], deck[i]
    game.dealer.state = dealer.state
    for i in range(5):
        game.runout[i] = deck[i]
    for seat in short_range(seats):
        give_cards(game, seat, deck[5 + 2 * seat], deck[6 + 2 * seat])
        open_stream(game.streams[seat], key, seat)


@inline_kernel
def _buy_in(game: Game, key: int, hand_number: int) -> None:
    rules, table = game.rules, game.table
    open_stream(game.dealer, key, STACKS_STREAM)
    for seat in short_range(rules.seats):
        stack = rules.least_stacks[seat]
        if rules.most_stacks[seat] > stack:
            stack += below(game.dealer, rules.most_stacks[seat] - stack + 1)
        table.starting_stacks[seat] = stack
    if rules.carry_over and hand_number > 0:
        for seat in short_range(rules.seats):
            if table.stacks[seat] >= rules.big_blind:  # or else the player buys in again
                table.starting_stacks[seat] = table.stacks[seat]


@inline_kernel
def finish_hand(game: Game) -> None:
    table = game.table
    return_uncalled(table)
    table.rake = rake_for(table, game.rules)
    if table.in_hand & (table.in_hand - 1) == 0:
        table.stacks[lowest_bit(table.in_hand)] += table.pot - table.rake
    else:
        for seat in members(table.in_hand):
            cards = game.pockets[seat].cards
            table.shown[seat, 0], table.shown[seat, 1] = cards[0], cards[1]
        award_pots(table, table.in_hand, table.board)
    close_hand(table)


@inline_kernel
def run_to_decision(game: Game) -> None:
    """Deal streets until someone has to act or the hand is finished."""
    table = game.table
    while table.to_act == NOBODY:
        if table.street == RIVER or table.in_hand & (table.in_hand - 1) == 0:
            finish_hand(game)
            return
        if table.with_chips & (table.with_chips - 1) == 0:  # no more betting, so deal it all
            table.street = TURN
        next_street(table)
        for i in range(5):
            table.board[i] = select(i < table.board_size, game.runout[i], -1)


@inline_kernel
def post_blinds(game: Game, seats: int, button: int) -> None:
    """Start play from the cards already dealt and `table.starting_stacks`."""
    rules, table = game.rules, game.table
    clear_table(table, seats, button, rules.big_blind)
    if rules.ante:
        seat = button
        for _ in range(seats):
            seat = left_of(table, seat)
            post(table, seat, ANTE, rules.ante)
    seat = button if seats == 2 else left_of(table, button)
    post(table, seat, SMALL_BLIND, rules.small_blind)
    seat = left_of(table, seat)
    post(table, seat, BIG_BLIND, rules.big_blind)
    if rules.straddle and seats > 2:
        seat = left_of(table, seat)
        post(table, seat, STRADDLE, rules.straddle)
    open_round(table, seat)
    run_to_decision(game)


@inline_kernel
def start_hand(game: Game, seed: int, session: int, hand_number: int) -> None:
    """Deal a hand of a session. The first has the button on seat 0, and it moves left."""
    key = hand_key(seed, session, hand_number)
    seats = game.rules.seats
    game.table.hand_number = hand_number
    _buy_in(game, key, hand_number)
    deal_cards(game, seats, key)
    post_blinds(game, seats, hand_number % seats)


@inline_kernel
def play_action(game: Game, action: int) -> None:
    """Play a legal action, and go on to the next decision or to the end of the hand."""
    apply_action(game.table, action)
    if game.table.to_act == NOBODY:
        run_to_decision(game)


@kernel
def deal_unknown(game: Game, cards: NDArray[Any], dealer: Stream) -> None:
    """Deal `cards`, which are the board and then each seat's. Each -1 is drawn from the rest."""
    taken = 0
    for card in cards:
        if card >= 0:
            taken |= 1 << card
    for i in range(len(cards)):
        while cards[i] < 0:
            drawn = below(dealer, 52)
            if not taken >> drawn & 1:
                cards[i] = drawn
                taken |= 1 << drawn
    for i in range(5):
        game.runout[i] = cards[i]
    for seat in range((len(cards) - 5) // 2):
        give_cards(game, seat, cards[5 + 2 * seat], cards[6 + 2 * seat])
