"""Paying out a hand: the uncalled bet, rake, side pots and split pots."""

from typing import Any

from numpy.typing import NDArray

from arena_envs.cards.evaluator import sum_cards, value_with
from arena_envs.engine.betting import first_after
from arena_envs.engine.codes import MAX_SEATS, NOBODY, PREFLOP
from arena_envs.engine.state import Rules, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.hints import members, select, short_range
from arena_envs.jit.kernels import inline_kernel

_ANY_STAKE = 2**63 - 1


@inline_kernel
def uncalled_bet(stakes: NDArray[Any], seats: int) -> tuple[int, int]:
    """The seat with the largest stake, and the part of it that nobody matched."""
    leader, most, second = 0, 0, 0
    for seat in short_range(seats):
        stake = stakes[seat]
        second = max(second, min(most, stake))
        leader = select(stake > most, seat, leader)
        most = max(most, stake)
    return leader, most - second


@inline_kernel
def return_uncalled(table: Table) -> tuple[int, int]:
    """Give back the uncalled bet. Returns the seat and the chips, which may be 0."""
    seat, chips = uncalled_bet(table.committed, table.seats)
    table.committed[seat] -= chips
    table.stacks[seat] += chips
    table.pot -= chips
    return seat, chips


@inline_kernel
def rake_for(table: Table, rules: Rules) -> int:
    if rules.rake_per_million == 0 or (table.street == PREFLOP and not rules.rake_without_flop):
        return 0
    # In two parts, since the plain product can overflow.
    millions, rest = divmod(table.pot, 1_000_000)
    share = millions * rules.rake_per_million + rest * rules.rake_per_million // 1_000_000
    return int(min(rules.rake_cap, share))


@inline_kernel
def after_rake(table: Table, chips: int) -> int:
    """What is left of a part of the pot when it has borne its share of `table.rake`."""
    return chips - int(table.rake * (chips / table.pot)) if table.rake else chips


@inline_kernel
def _matched(table: Table, stakes: NDArray[Any], stake: int) -> int:
    chips = table.dead_money
    for seat in short_range(table.seats):
        chips += min(stakes[seat], stake)
    return int(chips)


@inline_kernel
def chips_up_to(table: Table, stake: int) -> int:
    """All the chips that a player who staked this much can win."""
    return _matched(table, table.committed, stake)


@inline_kernel
def cut_side_pot(
    table: Table, stakes: NDArray[Any], contenders: int, winners: int
) -> tuple[int, int]:
    """Close a pot at the smallest stake among `winners`, who are some or all of `contenders`.

    Returns the chips in this pot and all those below it, and the contenders for the next one.
    `stakes` is `table.committed`, or what that would come to.
    """
    stake = _ANY_STAKE
    for seat in members(winners):
        stake = min(stake, stakes[seat])
    for seat in short_range(table.seats):
        contenders &= ~((stakes[seat] <= stake) << seat)
    # The last pot also takes whatever folded players put in above it.
    return _matched(table, stakes, stake if contenders else _ANY_STAKE), contenders


@inline_kernel
def _best_hands(table: Table, contenders: int, key: int, mask: int) -> int:
    best = winners = 0
    for seat in members(contenders):
        value = value_with(key, mask, table.shown[seat, 0], table.shown[seat, 1])
        winners = select(value > best, 0, winners) | (value >= best) << seat
        best = max(best, value)
    return winners


@inline_kernel
def award_pots(table: Table, contenders: int, board: NDArray[Any]) -> None:
    """Add the pot, less `table.rake`, to the stacks of the best `table.shown` among `contenders`.

    Neighbouring side pots with the same winners are paid as one. Each pot bears its share of the
    rake, and its odd chips go to the first winner left of the button.
    """
    key, mask = sum_cards(board, 5)
    paid = 0
    while contenders:
        alone = contenders & (contenders - 1) == 0
        winners = contenders if alone else _best_hands(table, contenders, key, mask)
        reach, contenders = cut_side_pot(table, table.committed, contenders, winners)
        reach = after_rake(table, reach)
        share, odd_chips = divmod(reach - paid, count_bits(winners))
        paid = reach
        table.stacks[first_after(winners, table.button)] += odd_chips
        for seat in members(winners):
            table.stacks[seat] += share


@inline_kernel
def close_hand(table: Table) -> None:
    for seat in short_range(table.seats):
        table.net[seat] = table.stacks[seat] - table.starting_stacks[seat]
    for seat in range(MAX_SEATS):
        table.bets[seat] = 0
    table.finished, table.to_act = True, NOBODY
