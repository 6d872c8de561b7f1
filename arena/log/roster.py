"""Who is in a log. A player is a source and a name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from arena.log.schema import SIMULATED
from arena_envs.errors import InputError, suggest

PlayerKey = tuple[str, str]


def agent_of(player: str) -> str:
    """The agent behind a seat's name: `owl` for `owl#2`."""
    return re.sub(r"#\d+$", "", player)


def matchup_title(names: Sequence[str]) -> str:
    return " v ".join(
        f"{count} × {name}" if count > 1 else name for name, count in Counter(names).items()
    )


class Roster:
    """Numbers the players. A name that two sources share is shown as `name (source)`."""

    def __init__(self, keys: Iterable[PlayerKey]) -> None:
        self.keys = list(keys)
        self.ids = {key: number for number, key in enumerate(self.keys)}
        self.merged: int | None = None  # the player who has several names
        uses = Counter(name for _, name in self.keys)
        self.names = [
            name if uses[name] == 1 else f"{name} ({source})" for source, name in self.keys
        ]

    def matching(self, name: str) -> list[int]:
        """The player of this name; else its bearers on each site, or an agent's several seats."""
        if name in self.names:
            return [self.names.index(name)]
        found = {
            number
            for (source, own), number in self.ids.items()
            if name in (own, f"{own} ({source})") or (source == SIMULATED and agent_of(own) == name)
        }
        if not found:
            raise InputError(f"no player {name!r} in this log; {suggest(name, self.names)}")
        return sorted(found)

    def merging(self, names: Iterable[str]) -> "Roster":
        """A roster in which these names share one number, and go by the first of them."""
        numbers = [number for name in self._listed(names) for number in self.matching(name)]
        person, *aliases = (self.keys[number] for number in dict.fromkeys(numbers))
        if not aliases:
            raise InputError(f"--merge: give two or more players, not only {person[1]!r}")
        merged = Roster(key for key in self.keys if key not in aliases)
        merged.ids |= dict.fromkeys(aliases, merged.ids[person])
        merged.merged = merged.ids[person]
        return merged

    def _listed(self, names: Iterable[str]) -> Iterator[str]:
        """Commas part names, unless a player's own name has them."""
        known = {*self.names, *(own for _, own in self.keys)}
        for name in names:
            yield from [name] if name in known else map(str.strip, name.split(","))

    def only(self, numbers: list[int], what: str, option: str = "--player") -> int:
        if len(numbers) > 1:
            names = ", ".join(repr(self.names[number]) for number in numbers[:10])
            raise InputError(f"{what} could be any of {names}; name one with {option}")
        return numbers[0]
