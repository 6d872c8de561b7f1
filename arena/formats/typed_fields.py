"""What the readers of TOML and JSON share: a field is checked for its type as it is asked for."""

from decimal import Decimal
from typing import Any

from arena.formats.draft import HandError, excerpt


class TypedFields:
    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def _get(self, name: str, kinds: tuple[type, ...], default: Any = None) -> Any:
        value = self.values.get(name, default)
        if value is None:
            raise HandError("unreadable hand", f"it has no {name}")
        if type(value) not in kinds:
            raise wrong_value(name, value)
        return value


def wrong_value(name: str, value: Any) -> HandError:
    shown = excerpt(value) if isinstance(value, str | Decimal) else f"this {type(value).__name__}"
    return HandError("unreadable hand", f"{name} cannot hold {shown}")
