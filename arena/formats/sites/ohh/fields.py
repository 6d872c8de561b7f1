"""The fields of a JSON object, each checked for its type as it is asked for."""

import re
from decimal import Decimal

from arena.formats.draft import MAX_AMOUNT, HandError, read_cards
from arena.formats.typed_fields import TypedFields, wrong_value
from arena_envs.cards.notation import UNKNOWN

DECIMALS = 4  # any further ones are the noise of floating point

_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?", re.A)
_CARD = re.compile(r"[^\s,]{1,2}")


class Fields(TypedFields):
    """Writers leave a field out, or give it as null or "", and may put a number in quotes."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise wrong_value("a list of objects", values)
        super().__init__({name: value for name, value in values.items() if value not in (None, "")})

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def text(self, name: str, default: str | None = None) -> str:
        if type(self.values.get(name)) is Decimal:  # an id such as 3.0
            return str(self.number(name))
        # JSON can spell half a character, which cannot be stored.
        return str(self._get(name, (str, int), default)).encode(errors="replace").decode()

    def word(self, name: str, default: str | None = None) -> str:
        """A term of the standard, as `postsb` for `Post SB`."""
        return _plain(self.text(name, default))

    def words(self, name: str) -> set[str]:
        found = self._get(name, (list, str), [])
        return {_plain(str(each)) for each in (found.split(",") if type(found) is str else found)}

    def is_true(self, name: str) -> bool:
        return self.values.get(name) in (True, "true")

    def _decimal(self, name: str, default: int | None) -> Decimal:
        value = self._get(name, (int, Decimal, str), default)
        if type(value) is str and not _NUMBER.fullmatch(value):
            raise wrong_value(name, value)
        if Decimal(value).copy_abs() > MAX_AMOUNT:
            raise HandError("too large", f"the number in {name}")
        return Decimal(value)

    def number(self, name: str, default: int | None = None) -> int:
        return int(self._decimal(name, default))

    def amount(self, name: str, default: int | None = None) -> int:
        """In units of 10 ** -DECIMALS."""
        units = round(self._decimal(name, default).scaleb(DECIMALS))
        if units < 0:
            raise wrong_value(name, self.values[name])
        return units

    def cards(self) -> list[int]:
        found = self._get("cards", (list, str), [])
        text = found if type(found) is str else " ".join(map(str, found))
        names = [name.capitalize() for name in _CARD.findall(text.replace("10", "T"))]
        return [UNKNOWN if name in ("??", "X", "Xx") else read_cards(name)[0] for name in names]

    def part(self, name: str) -> "Fields":
        return Fields(self._get(name, (dict,), {}))

    def parts(self, name: str) -> list["Fields"]:
        return [Fields(each) for each in self._get(name, (list,), [])]


def _plain(term: str) -> str:
    return re.sub(r"[\W_]", "", term).lower()
