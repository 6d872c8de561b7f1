"""Who won each pot of a logged hand. The log holds only each seat's net, so the cards must tell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.log.hand import Hand, Seat
from arena_envs.cards.odds import evaluate
from arena_envs.engine.pots import cut_side_pot
from arena_envs.engine.state import Table

_FULL_BOARD = 5
_ORDINALS = ("first", "second", "third")


class Award(NamedTuple):
    """One pot before rake, or its share on one board of several."""

    pot: str  # as in "the main pot"
    board: int | None  # None if no other board could have changed it
    chips: int
    winners: list[int]


def boards_of(hand: Hand) -> list[list[int]]:
    starts = range(0, len(hand.other_boards), _FULL_BOARD)
    return [hand.board, *(hand.other_boards[start : start + _FULL_BOARD] for start in starts)]


def board_name(board: int) -> str:
    return f"{_ORDINALS[board]} board"


def value_of(seat: Seat, board: Sequence[int]) -> int | None:
    """The evaluator's value of the seat's hand, if every card is known."""
    cards = [seat.card1, seat.card2, *board]
    return evaluate(cards) if board and min(cards) >= 0 else None


def awards_of(hand: Hand, table: Table, collected: Sequence[int]) -> list[Award]:
    """`table` is at the end of the betting, with the uncalled bet returned.

    A player who mucks the best hand has no claim, so only those who were paid are compared.
    """
    paid = [i for i, seat in enumerate(hand.seats) if collected[i] > 0 or seat.cash_out]
    pots = list(_pots(table))
    boards = boards_of(hand)
    awards = []
    for name, (chips, contenders) in zip(_pot_names(len(pots)), pots, strict=True):
        claimants = [seat for seat in contenders if seat in paid] or contenders
        if len(contenders) == 1:
            awards.append(Award(name, None, chips, claimants))
            continue
        share, odd_chips = divmod(chips, len(boards))
        for number, board in enumerate(boards):
            winners = _best(hand, claimants, board)
            if winners is None:
                return [Award("the pot", None, int(table["pot"]), paid)]
            which = number if len(boards) > 1 else None
            awards.append(Award(name, which, share if number else share + odd_chips, winners))
    return awards


def _pots(table: Table) -> Iterator[tuple[int, list[int]]]:
    """The chips in the main pot and in each side pot, and the seats that can win them."""
    contenders = int(table["in_hand"])
    below = 0
    while contenders:
        reach, next_contenders = cut_side_pot(table, table["committed"], contenders, contenders)
        if reach > below:
            yield reach - below, [seat for seat in range(table["seats"]) if contenders >> seat & 1]
        below = reach
        contenders = next_contenders


def _pot_names(count: int) -> list[str]:
    if count <= 1:
        return ["the pot"] * count
    if count == 2:
        return ["the main pot", "the side pot"]
    return ["the main pot", *(f"side pot {number}" for number in range(1, count))]


def _best(hand: Hand, claimants: list[int], board: Sequence[int]) -> list[int] | None:
    """None if the cards cannot tell."""
    if len(claimants) == 1:
        return claimants
    values = [value_of(hand.seats[seat], board) for seat in claimants]
    if None in values:
        return None
    best = max(filter(None, values))
    return [seat for seat, value in zip(claimants, values, strict=True) if value == best]
