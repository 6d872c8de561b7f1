"""A person's own bet sizes.

The network picks a band of sizes, and the person makes one of their own few raises in that band.
A size is kept as people choose it: a button for a share of the pot, a multiple of the bet, or a
round number of big blinds.
"""

import numpy as np

from arena_envs.engine.codes import FLOP, PREFLOP
from arena_envs.engine.sizes import raise_fraction
from arena_envs.engine.state import Table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record

SPOTS = 9
OPEN, BLIND_OPEN, ISOLATION, THREE_BET, FOUR_BET, RERAISE, FLOP_BET = range(7)  # then turn, river
BANDS = 4
SIZES_A_BAND = 3

# For each spot, the shares of the pot at which the second, third and fourth bands begin.
BAND_STARTS = np.array(
    [
        [0.54, 0.7, 0.9],
        [0.62, 0.87, 1.1],
        [0.62, 0.9, 1.1],
        [0.72, 0.97, 1.27],
        [0.55, 0.72, 0.9],
        [0.32, 0.58, 0.85],
        [0.42, 0.58, 0.85],
        [0.42, 0.58, 0.85],
        [0.42, 0.58, 0.85],
    ]
)

SIZE = np.dtype(
    [
        ("thousandths", "u2"),  # of the pot after calling; 0 is the least raise
        ("of_bet", "?"),  # of the bet that it raises, instead
        ("step", "u1"),  # the total is rounded to this many tenths of a big blind, unless it is 0
    ]
)

_MOST_THOUSANDTHS = 2**16 - 1
_BUTTONS = (500, 330, 750, 1000, 250, 300, 400, 600, 660, 667, 700, 800, 1250, 1500, 2000)
_USUAL_MULTIPLE = 3
_TOKEN_BET = 0.25  # of the pot; a least bet above this is one that the pot called for
_STEPS = (10, 5, 2, 1)


@inline_kernel
def spot_of(table: Table, betting: Record) -> int:
    if table.street != PREFLOP:
        return RERAISE if betting.raises else int(FLOP_BET + table.street - FLOP)
    if betting.raises:
        return THREE_BET if betting.raises == 1 else FOUR_BET
    if betting.callers:
        return ISOLATION
    return BLIND_OPEN if table.bets[table.to_act] else OPEN


@inline_kernel
def band_of(table: Table, spot: int, total: int) -> int:
    band = 0
    for start in BAND_STARTS[spot]:
        band += raise_fraction(table, total) >= start
    return band


@inline_kernel
def total_of(table: Table, size: Record) -> int:
    """The legal raise that is nearest to this size. Sites' buttons round down."""
    base = table.top_bet if size.of_bet else table.pot + table.to_call
    total = table.top_bet + float(base) * size.thousandths / 1000
    if size.step:
        step = size.step * table.big_blind / 10
        total = np.rint(total / step) * step
    return int(max(table.min_raise_to, int(min(total, table.max_raise_to))))


@kernel
def read_size(table: Table, spot: int, total: int, size: Record) -> None:
    """Fill `size` with the likeliest account of a raise to `total`."""
    size.thousandths, size.of_bet, size.step = 0, False, 0
    added, pot = total - table.top_bet, table.pot + table.to_call
    if total == table.min_raise_to and (table.top_bet or added < _TOKEN_BET * pot):
        return
    if spot in (OPEN, BLIND_OPEN) or total == _USUAL_MULTIPLE * table.top_bet:
        size.thousandths = min(round(1000 * added / table.top_bet), _MOST_THOUSANDTHS)
        size.of_bet = True
        return
    # Before the flop the pot is a round sum, so a round raise often matches a button by chance.
    is_typed = table.street == PREFLOP and 2 * total % table.big_blind == 0 and added != pot
    for button in _BUTTONS:
        if not is_typed and abs(added - float(pot) * button / 1000) < min(1, 0.01 * pot):
            size.thousandths = button
            return
    size.thousandths = min(round(1000 * added / pot), _MOST_THOUSANDTHS)
    for step in _STEPS:
        if 10 * total % (step * table.big_blind) == 0:
            size.step = step
            return
