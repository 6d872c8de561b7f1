"""Who is in a log. A player is a source and a name."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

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
        uses = Counter(name for _, name in self.keys)
        self.names = [
            name if uses[name] == 1 else f"{name} ({source})" for source, name in self.keys
        ]

    def matching(self, name: str) -> list[int]:
        """The player of this name; else its bearers on each site, or an agent's several seats."""
        if name in self.names:
            return [self.names.index(name)]
        found = [
            number
            for number, (source, own) in enumerate(self.keys)
            if name in (own, f"{own} ({source})") or (source == SIMULATED and agent_of(own) == name)
        ]
        if not found:
            raise InputError(f"no player {name!r} in this log; {suggest(name, self.names)}")
        return found

    def only(self, numbers: list[int], what: str) -> int:
        if len(numbers) > 1:
            names = ", ".join(repr(self.names[number]) for number in numbers[:10])
            raise InputError(f"{what} could be any of {names}; name one with --player")
        return numbers[0]
