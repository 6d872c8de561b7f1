"""Checking that the money of a replayed hand adds up, and finding each seat's net."""

from typing import Any

from numpy.typing import NDArray

from arena.formats.check import records
from arena.formats.check.records import Stated
from arena.formats.draft import FINISHING_STACKS, MAX_BOARDS, NO_RESULTS, UNSTATED, WINNINGS
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.pots import award_pots, chips_up_to, return_uncalled
from arena_envs.engine.state import Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import kernel

# Where a file leaves the rake to be inferred, no more than this share of the pot may be missing.
MAX_HIDDEN_RAKE = 0.2


@kernel
def _award(table: Table, hand: Stated, seats: NDArray[Any]) -> bool:
    """Put in `table.stacks` what the rules give each seat before rake, if the cards tell."""
    contenders, boards = 0, 0
    for seat in range(table.seats):
        # A player who gives up a showdown has no claim, even with the best cards.
        claims_pot = not (hand.mucked >> seat) & 1
        if hand.results_are == WINNINGS:
            claims_pot = seats[seat].result > 0 or (hand.shown >> seat) & 1 == 1
        elif hand.results_are == FINISHING_STACKS:
            claims_pot = seats[seat].result > 0 or (claims_pot and seats[seat].card2 >= 0)
        contenders |= (claims_pot and is_in_hand(table, seat)) << seat
        table.shown[seat, 0], table.shown[seat, 1] = seats[seat].card1, seats[seat].card2
        table.stacks[seat] = 0
    contenders = contenders or table.in_hand
    claimed = contested = 0
    for seat in range(table.seats):
        if (contenders >> seat) & 1:
            if count_bits(contenders) > 1 and seats[seat].card2 < 0:
                return False
            claimed = max(claimed, table.committed[seat])
        if is_in_hand(table, seat):
            contested = max(contested, table.committed[seat])
    if claimed < contested:  # everyone in a side pot gave it up
        return False
    while boards == 0 or (boards < MAX_BOARDS and hand.boards[boards, 0] >= 0):
        for place in range(5):
            table.board[place] = max(hand.boards[boards, place], 0)
        award_pots(table, contenders, table.board)
        boards += 1
    left = table.pot
    for seat in range(table.seats):
        table.stacks[seat] //= boards
        left -= table.stacks[seat]
    for seat in range(table.seats):
        if table.stacks[seat]:
            table.stacks[seat] += left
            break
    return True


@kernel
def _check_winners(table: Table, hand: Stated, seats: NDArray[Any], by_cards: bool) -> int:
    for seat in range(table.seats):
        most = chips_up_to(table, table.committed[seat]) if is_in_hand(table, seat) else 0
        most = table.stacks[seat] if by_cards else most
        # Sites differ on who gets the odd chips of each pot.
        slack = hand.promotion + 2 * table.seats if most else 0
        if not 0 <= seats[seat].result <= most + slack:
            hand.culprit = seat
            hand.found, hand.due = seats[seat].result, most
            return records.WRONG_WINNER
    return records.SOUND


@kernel
def _counts_uncalled(hand: Stated, pot: int, uncalled: int, paid_out: int) -> bool:
    """Whether the uncalled bet is counted into the pot and the winnings, as in older histories."""
    if hand.results_are != WINNINGS or hand.uncalled != UNSTATED:
        return False
    if hand.rake != UNSTATED:
        return bool(paid_out + hand.rake + hand.fees == pot + uncalled)
    if hand.total_pot != UNSTATED:
        return bool(hand.total_pot == pot + uncalled)
    is_possible = pot - (paid_out - uncalled) <= MAX_HIDDEN_RAKE * pot
    return bool(paid_out > pot or (hand.uncalled_in_winnings and is_possible))


@kernel
def _is_total_right(hand: Stated, pot: int) -> bool:
    """Trackers may state it after rake."""
    return hand.total_pot in (UNSTATED, pot, pot - max(hand.rake, 0) - hand.fees)


@kernel
def settle(table: Table, hand: Stated, seats: NDArray[Any]) -> int:
    """Check a hand whose betting is over. Sets `hand.rake` if the file did not state it."""
    for seat in range(table.seats):
        staked = table.starting_stacks[seat] - table.stacks[seat]
        # iPoker sometimes leaves a dead blind out of this sum.
        if seats[seat].staked not in (UNSTATED, staked, table.committed[seat]):
            hand.culprit = seat
            hand.found, hand.due = seats[seat].staked, staked
            return records.WRONG_STAKE
    leader, uncalled = return_uncalled(table)
    if hand.uncalled not in (UNSTATED, uncalled):
        # Converters may hand back the whole of a bet that all fold to, such as a walk's big blind.
        if hand.uncalled != table.bets[leader] or table.in_hand != 1 << leader:
            hand.found, hand.due = hand.uncalled, uncalled
            return records.WRONG_UNCALLED
        seats[leader].result += hand.uncalled - uncalled
        if hand.total_pot == table.pot + hand.promotion - (hand.uncalled - uncalled):
            hand.total_pot = UNSTATED
    pot, paid_out = table.pot + hand.promotion, 0
    for seat in range(table.seats):
        row = seats[seat]
        row.net = table.stacks[seat] - table.starting_stacks[seat]
        if hand.results_are == FINISHING_STACKS:
            row.result -= table.stacks[seat] + row.cash_out
        paid_out += row.result
    is_counted = 0 < uncalled <= seats[leader].result and _counts_uncalled(
        hand, pot, uncalled, paid_out
    )
    if is_counted:
        seats[leader].result -= uncalled
        paid_out -= uncalled
    if not _is_total_right(hand, pot + uncalled if is_counted else pot):
        hand.found, hand.due = hand.total_pot, pot
        return records.WRONG_POT
    by_cards = _award(table, hand, seats)
    if hand.results_are == NO_RESULTS:
        if not by_cards:
            return records.UNKNOWN_WINNER
        paid_out = table.pot
        for seat in range(table.seats):
            seats[seat].result = table.stacks[seat]
    if hand.rake == UNSTATED:
        hand.rake = pot - hand.fees - paid_out
        if not 0 <= hand.rake <= MAX_HIDDEN_RAKE * pot:
            hand.found, hand.due = paid_out, pot
            return records.WRONG_PAYOUT
    # The site may keep what a player who cashed out would have won.
    due, forfeit = pot - hand.rake - hand.fees, 0
    for seat in range(table.seats):
        if seats[seat].cash_out > 0 and not hand.bounties:
            forfeit += table.stacks[seat] + table.seats if by_cards else pot
    if not due - forfeit <= paid_out <= due:
        hand.found, hand.due = paid_out, due
        return records.WRONG_PAYOUT
    for seat in range(table.seats):
        row = seats[seat]
        is_possible = abs(row.cash_out) <= pot and is_in_hand(table, seat)
        if hand.bounties:
            is_possible = row.stack + row.net + row.result + row.cash_out >= 0
        if row.cash_out and not is_possible:
            hand.culprit = seat
            hand.found, hand.due = row.cash_out, 0
            return records.WRONG_WINNER
        if row.cash_out > 0 and row.result + row.cash_out > pot and not hand.bounties:
            hand.culprit = seat
            hand.found, hand.due = row.result + row.cash_out, pot
            return records.PAID_TWICE
        row.net += row.result + row.cash_out
    return _check_winners(table, hand, seats, by_cards)
