"""What a hand in play is worth to each seat, with every hole card known.

The value is the result if everyone called and checked it down, plus a fitted allowance for the
betting still to come. A poor value leaves more luck in a result, but never a bias.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.luck.runouts import GRADES, Outlook, grade_scenes, share_out
from arena_envs.engine.betting import is_in_hand, price_for
from arena_envs.engine.codes import MAX_SEATS, NOBODY, PREFLOP
from arena_envs.engine.pots import cut_side_pot, uncalled_bet
from arena_envs.engine.state import Rules, Table
from arena_envs.jit.bits import count_bits, lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

_DEPTH_EDGES = np.array([1e-9, 0.4, 1.0, 2.5, 6.0, 14.0, 35.0])  # chips behind, in pots
SPOTS = 4 * (len(_DEPTH_EDGES) + 1) * 3 * 3 * 2  # street, depth, price, turn, position
# Allowances are in pots, by page, spot, own grade, the best rival's grade, and losing or winning.
# The pages are for two, three and more players in the hand; at a table of two, for the players.
ALLOWANCE_SHAPE = (3, SPOTS, GRADES, GRADES, 2)

VALUER = np.dtype(
    [
        ("players", "i8", (MAX_SEATS,)),  # by seat
        ("stakes", "i8", (MAX_SEATS,)),
        ("gains", "f8", (MAX_SEATS,)),
        ("allowances", "f4", ALLOWANCE_SHAPE),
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


@kernel
def spot_of(table: Table, seat: int, pot: int) -> int:
    """A number for the seat's public situation."""
    rival_behind, last, place = 0, True, (seat - table.button - 1) % table.seats
    for rival in range(table.seats):
        if rival != seat and (table.with_chips >> rival) & 1:
            rival_behind = max(rival_behind, table.stacks[rival] - _owed(table, rival))
            last = last and (rival - table.button - 1) % table.seats < place
    behind = min(rival_behind, table.stacks[seat] - _owed(table, seat))
    depth = 0
    for edge in _DEPTH_EDGES:
        depth += behind >= edge * pot
    blinds_only = table.street == PREFLOP and table.top_bet <= table.big_blind
    price = 0 if table.to_call == 0 else 1 if blinds_only or 7 * table.to_call < 2 * pot else 2
    turn = 0 if seat == table.to_act else 1 if (table.waiting >> seat) & 1 else 2
    spot = table.street * (len(_DEPTH_EDGES) + 1) + depth
    return int(((spot * 3 + price) * 3 + turn) * 2 + last)


@inline_kernel
def crowd_page(table: Table) -> int:
    return int(min(count_bits(table.in_hand) - 2, 2))


@inline_kernel
def best_rival(grades: NDArray[Any], rivals: int) -> int:
    best = 0
    while rivals:
        best = max(best, grades[lowest_bit(rivals)])
        rivals &= rivals - 1
    return best


@kernel
def add_check_down(
    table: Table, outlook: Outlook, stakes: NDArray[Any], kept: float, weight: float, out: Any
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
            share_out(outlook, contenders)
            for seat in range(table.seats):
                if (contenders >> seat) & 1:
                    out[seat] += chips * outlook.shares[seat]
        contenders, paid = staying, reach


@inline_kernel
def _allowance(by_grades: NDArray[Any], mine: int, theirs: int, share: float) -> float:
    losing, winning = by_grades[mine, theirs, 0], by_grades[mine, theirs, 1]
    return float(losing + share * (winning - losing))


@kernel
def add_value(
    valuer: Record, table: Table, rules: Rules, outlook: Outlook, weight: float, out: Any
) -> None:
    """Add `weight` times the value of a table on the outlook's street or the one after it.

    Row 0 of `out` gets the check-down, by seat, and row 1 the allowance.
    """
    pot, live = call_around(table, valuer.stakes), count_bits(table.in_hand)
    raked = live > 1 or table.street > PREFLOP or rules.rake_without_flop
    rake = min(rules.rake_cap, pot * (rules.rake_per_million / 1e6)) if raked else 0.0
    add_check_down(table, outlook, valuer.stakes, 1 - rake / max(pot, 1), weight, out[0])
    if table.to_act == NOBODY:
        return
    share_out(outlook, table.in_hand)
    total = 0.0
    for seat in range(table.seats):
        if not is_in_hand(table, seat):
            continue
        page = valuer.players[seat] if table.seats == 2 else crowd_page(table)
        by_grades = valuer.allowances[page, spot_of(table, seat, pot)]
        rivals = table.in_hand & ~(1 << seat)
        if table.street == outlook.street:
            theirs = best_rival(outlook.grades, rivals)
            gain = _allowance(by_grades, outlook.grades[seat], theirs, outlook.shares[seat])
        else:
            grade_scenes(outlook)
            gain = 0.0
            for scene in range(outlook.scenes):
                grades, share = outlook.next_grades[scene], outlook.scene_shares[scene, seat]
                gain += _allowance(by_grades, grades[seat], best_rival(grades, rivals), share)
            gain /= outlook.scenes
        valuer.gains[seat] = gain
        total += gain
    # What one seat gains the others lose, so corrected results still add up.
    for seat in range(table.seats):
        if is_in_hand(table, seat):
            out[1, seat] += weight * pot * (valuer.gains[seat] - total / live)
