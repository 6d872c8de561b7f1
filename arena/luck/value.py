"""The value function: what a hand in play is worth to each seat, with every hole card known.

The value is the result if everyone called and checked it down, plus a fitted residual for the
betting still to come. A poor value leaves more luck in a result, but never a bias.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.luck.runouts import Runouts, find_equities, find_next_levels
from arena_agents._parts.coarse import LEVELS
from arena_envs.engine.betting import is_in_hand, price_for
from arena_envs.engine.codes import MAX_SEATS, NOBODY, PREFLOP, STREETS
from arena_envs.engine.pots import cut_side_pot, uncalled_bet
from arena_envs.engine.state import Rules, Table
from arena_envs.jit.bits import count_bits, lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

VALUE_PARTS = 2
CHECK_DOWN, RESIDUAL = range(VALUE_PARTS)

# A betting state is a seat's street, depth, price and turn, and whether it has position.
_DEPTH_EDGES = np.array([1e-9, 0.4, 1.0, 2.5, 6.0, 14.0, 35.0])  # chips behind, in pots
DEPTHS = len(_DEPTH_EDGES) + 1
_PRICES = _TURNS = 3
_FREE, _CHEAP, _DEAR = range(_PRICES)
_TO_ACT, _WAITING, _HAS_ACTED = range(_TURNS)
_STATE_SHAPE = (len(STREETS), DEPTHS, _PRICES, _TURNS, 2)
_BETTING_STATES = math.prod(_STATE_SHAPE)
# The button's heads-up as a street begins, by street and depth.
BUTTONS_FIRST_STATES = np.arange(_BETTING_STATES).reshape(_STATE_SHAPE)[:, :, _FREE, _WAITING, 1]

# There is a set of residuals for two, three, and more players in the hand. At a table of two there
# is one for each player instead.
_RESIDUAL_SETS = 3
# In pots, by set, betting state, own level, the best rival's level, and losing or winning.
RESIDUALS_SHAPE = (_RESIDUAL_SETS, _BETTING_STATES, LEVELS, LEVELS, 2)

VALUE_FUNCTION = np.dtype(
    [
        ("players", "i8", (MAX_SEATS,)),  # by seat
        ("stakes", "i8", (MAX_SEATS,)),
        ("gains", "f8", (MAX_SEATS,)),  # each seat's residual at the table being valued
        ("residuals", "f4", RESIDUALS_SHAPE),
    ],
    align=True,
)


@inline_kernel
def _owed(table: Table, seat: int) -> int:
    return price_for(table, seat) if is_in_hand(table, seat) else 0


@inline_kernel
def call_around(table: Table, stakes: NDArray[Any]) -> int:
    """Fill `stakes` as if all called and the uncalled bet went back. Returns the pot."""
    pot = 0
    for seat in range(table.seats):
        stakes[seat] = table.committed[seat] + _owed(table, seat)
        pot += stakes[seat]
    leader, uncalled = uncalled_bet(stakes, table.seats)
    stakes[leader] -= uncalled
    return pot - uncalled


@inline_kernel
def _price(table: Table, pot: int) -> int:
    if table.to_call == 0:
        return _FREE
    blinds_only = table.street == PREFLOP and table.top_bet <= table.big_blind
    # `pot` includes the call, so 2/7 of it is a bet of two thirds of the pot.
    return _CHEAP if blinds_only or 7 * table.to_call < 2 * pot else _DEAR


@inline_kernel
def _turn(table: Table, seat: int) -> int:
    if seat == table.to_act:
        return _TO_ACT
    return _WAITING if (table.waiting >> seat) & 1 else _HAS_ACTED


@inline_kernel
def depth_of(behind: int, pot: int) -> int:
    depth = 0
    for edge in _DEPTH_EDGES:
        depth += behind >= edge * pot
    return depth


@kernel
def betting_state_of(table: Table, seat: int, pot: int) -> int:
    """A number for the seat's public situation, given the pot from `call_around`."""
    place = (seat - table.button - 1) % table.seats
    rival_behind = 0
    in_position = True
    for rival in range(table.seats):
        if rival != seat and (table.with_chips >> rival) & 1:
            rival_behind = max(rival_behind, table.stacks[rival] - _owed(table, rival))
            in_position = in_position and (rival - table.button - 1) % table.seats < place
    behind = min(rival_behind, table.stacks[seat] - _owed(table, seat))
    number = table.street * DEPTHS + depth_of(behind, pot)
    number = number * _PRICES + _price(table, pot)
    number = number * _TURNS + _turn(table, seat)
    return int(number * 2 + in_position)


@inline_kernel
def residual_set_of(table: Table) -> int:
    return int(min(count_bits(table.in_hand) - 2, _RESIDUAL_SETS - 1))


@inline_kernel
def best_rival(levels: NDArray[Any], rivals: int) -> int:
    best = 0
    while rivals:
        best = max(best, levels[lowest_bit(rivals)])
        rivals &= rivals - 1
    return best


@kernel
def add_check_down(
    table: Table, runouts: Runouts, stakes: NDArray[Any], kept: float, weight: float, out: Any
) -> None:
    """Add `weight` times each seat's result, side pots and all. Rake leaves `kept` of a pot."""
    contenders, paid = table.in_hand, 0
    for seat in range(table.seats):
        out[seat] -= weight * stakes[seat]
    while contenders:
        reach, staying = cut_side_pot(table, stakes, contenders, contenders)
        chips = weight * kept * (reach - paid)
        if count_bits(contenders) == 1:
            out[lowest_bit(contenders)] += chips
        else:
            find_equities(runouts, contenders)
            for seat in range(table.seats):
                if (contenders >> seat) & 1:
                    out[seat] += chips * runouts.equities[seat]
        contenders, paid = staying, reach


@inline_kernel
def _residual(by_levels: NDArray[Any], mine: int, theirs: int, equity: float) -> float:
    losing, winning = by_levels[mine, theirs, 0], by_levels[mine, theirs, 1]
    return float(losing + equity * (winning - losing))


@kernel
def add_value(
    value_function: Record, table: Table, rules: Rules, runouts: Runouts, weight: float, out: Any
) -> None:
    """Add `weight` times the value of a table on the runouts' street or the one after it.

    `out` is by part of the value, and by seat.
    """
    pot = call_around(table, value_function.stakes)
    live = count_bits(table.in_hand)
    raked = live > 1 or table.street > PREFLOP or rules.rake_without_flop
    rake = min(rules.rake_cap, pot * (rules.rake_per_million / 1e6)) if raked else 0.0
    kept = 1 - rake / max(pot, 1)
    add_check_down(table, runouts, value_function.stakes, kept, weight, out[CHECK_DOWN])
    if table.to_act == NOBODY:
        return
    find_equities(runouts, table.in_hand)
    total = 0.0
    for seat in range(table.seats):
        if not is_in_hand(table, seat):
            continue
        residual_set = value_function.players[seat] if table.seats == 2 else residual_set_of(table)
        by_levels = value_function.residuals[residual_set, betting_state_of(table, seat, pot)]
        rivals = table.in_hand & ~(1 << seat)
        if table.street == runouts.street:
            theirs = best_rival(runouts.levels, rivals)
            gain = _residual(by_levels, runouts.levels[seat], theirs, runouts.equities[seat])
        else:
            find_next_levels(runouts)
            gain = 0.0
            for board in range(runouts.board_count):
                levels = runouts.next_levels[board]
                equity = runouts.next_equities[board, seat]
                gain += _residual(by_levels, levels[seat], best_rival(levels, rivals), equity)
            gain /= runouts.board_count
        value_function.gains[seat] = gain
        total += gain
    # What one seat gains the others lose, so corrected results still add up.
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            out[RESIDUAL, seat] += weight * pot * (value_function.gains[seat] - total / live)
