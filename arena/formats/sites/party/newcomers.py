"""Players whom PartyPoker deals in after it has listed the seats."""

from arena.formats.draft import ALL_IN, HandError
from arena.formats.sites._moves import Move, Seat
from arena.log.schema import UNKNOWN_STACK
from arena_envs.engine import codes


def seat_newcomers(
    playing: list[Seat], newcomers: set[str], moves: list[Move], button: int, table_size: int
) -> list[Seat]:
    """Give each the first free seat after the player before them. One listed at $0 keeps theirs."""
    numbers = {name: number for number, name, _ in playing}
    table_size = table_size or codes.MAX_SEATS
    number = button
    for name in _clockwise(moves):
        if name in newcomers and name not in numbers:
            numbers[name] = number % table_size + 1
            if list(numbers.values()).count(numbers[name]) > 1:
                raise HandError("impossible table", f"no seat is free where {name} acts")
        number = numbers.get(name, number)
    joined = [(numbers[name], name, _stack_of(name, moves)) for name in newcomers & numbers.keys()]
    return [seat for seat in playing if seat[1] not in newcomers] + joined


def _clockwise(moves: list[Move]) -> list[str]:
    """From the button's left: the blinds, and the rest as they first act."""
    blinds = [
        next((move.name for move in moves if move.kind == kind), "")
        for kind in (codes.SMALL_BLIND, codes.BIG_BLIND)
    ]
    return list(dict.fromkeys(blinds + [move.name for move in moves if move.is_decision]))


def _stack_of(name: str, moves: list[Move]) -> int:
    """Only an all-in tells it."""
    own = [move for move in moves if move.name == name and (move.is_post or move.is_decision)]
    return sum(move.amount for move in own) if own[-1].kind == ALL_IN else UNKNOWN_STACK
