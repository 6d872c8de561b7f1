"""The fields of one PHH hand, each checked for its type as it is asked for."""

from decimal import Decimal, InvalidOperation
from typing import Any

from arena.formats.draft import MAX_AMOUNT, HandError, excerpt
from arena.formats.typed_fields import TypedFields, wrong_value
from arena.log.schema import UNKNOWN_STACK
from arena_envs.engine.codes import MAX_SEATS

MAX_DECIMALS = 6

_MONEY = (
    "antes",
    "blinds_or_straddles",
    "min_bet",
    "starting_stacks",
    "finishing_stacks",
    "winnings",
    "_small_blind",
    "_rake",
)
_SEATS = {f"p{seat + 1}": seat for seat in range(MAX_SEATS)}
_FINEST = Decimal(10) ** -MAX_DECIMALS


class Fields(TypedFields):
    def __init__(self, values: dict[str, Any]) -> None:
        super().__init__(values)
        self.seats = 0
        self._scale = 1

    def text(self, name: str, default: str | None = None) -> str:
        value = self._get(name, (str, int), default)
        if isinstance(value, int) and value.bit_length() > 200:
            raise HandError("too large", f"the number in {name}")
        return str(value)

    def number(self, name: str, default: int) -> int:
        return int(self._get(name, (int,), default))

    def items(self, name: str, kind: type, default: list[Any] | None = None) -> list[Any]:
        items: list[Any] = self._get(name, (list,), default)
        for item in items:
            if type(item) is not kind:
                raise wrong_value(name, item)
        return items

    def per_seat(self, name: str, kind: type) -> list[Any]:
        """An optional list with an item for each player."""
        return self._counted(name, self.items(name, kind)) if name in self.values else []

    def _counted(self, name: str, items: list[Any]) -> list[Any]:
        if self.seats and len(items) != self.seats:
            raise HandError("unreadable hand", f"{name} has {len(items)} items, not {self.seats}")
        return items

    def seat(self, player: str) -> int:
        if _SEATS.get(player, MAX_SEATS) >= self.seats:
            raise HandError("unreadable action", f"there is no player {excerpt(player)}")
        return _SEATS[player]

    def choose_unit(self, bets: list[str], at_least: int) -> int:
        """Settle on the fewest decimals that make every amount whole, and return them."""
        found = [("actions", bet) for bet in bets if not bet.isdecimal()]
        for name in _MONEY:
            value = self.values.get(name, 0)
            items = value if isinstance(value, list) else [value]
            found += [(name, item) for item in items if type(item) is not int]
        exponents = [_decimal(name, item).normalize().as_tuple().exponent for name, item in found]
        decimals = max([at_least, *(-power for power in exponents if isinstance(power, int))])
        self._scale = 10**decimals
        return decimals

    def units(self, name: str, value: Any, signed: bool = False) -> int:
        number: int | Decimal = value if type(value) is int else _decimal(name, value)
        if number == Decimal("inf") and name == "starting_stacks":
            return UNKNOWN_STACK
        if not -MAX_AMOUNT <= number * self._scale <= MAX_AMOUNT:
            raise HandError("too large", f"an amount in {name}")
        if number < 0 and not signed:
            raise wrong_value(name, value)
        return int(number * self._scale)

    def amount(self, name: str, default: int | None = None) -> int:
        if default is not None and name not in self.values:
            return default
        return self.units(name, self._get(name, (int, Decimal)))

    def amounts(self, name: str, signed: bool = False) -> list[int]:
        items = self._counted(name, self._get(name, (list,)))
        return [self.units(name, item, signed) for item in items]

    def shares(self, name: str, before: str = "") -> list[int]:
        """Amounts that may hold thirds of a pot, rounded so that they keep their sum.

        With `before`, it is each one's change from that field which is rounded.
        """
        rounded = self.amounts(name)
        if self._scale < 10**MAX_DECIMALS:
            return rounded
        starts = self.values[before] if before else [0] * len(rounded)
        changes = [
            (Decimal(end) - Decimal(start)) * self._scale
            for start, end in zip(starts, self.values[name], strict=True)
        ]
        whole = [round(change) for change in changes]
        lost = round(sum(changes)) - sum(whole)
        inexact = [seat for seat, change in enumerate(changes) if change != whole[seat]]
        whole[max(inexact, key=whole.__getitem__, default=0)] += lost
        return [self.units(before, start) + whole[seat] for seat, start in enumerate(starts)]


def _decimal(name: str, value: Any) -> Decimal:
    """A number, rid of the noise that floating-point writers leave in its last digits."""
    try:
        number = Decimal(value if isinstance(value, str | Decimal) else "nan")
        if not number.is_nan():
            return number.quantize(_FINEST) if number.is_finite() else number
    except InvalidOperation:
        pass
    raise wrong_value(name, value)
