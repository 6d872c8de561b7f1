"""Game files, which are all that tells a dealer and its players the stacks and blinds."""

import re
from dataclasses import dataclass
from pathlib import Path

from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.config import TableConfig
from arena_envs.errors import InputError

MAX_STACK = 2**31 - 1
MAX_STREET_ACTIONS = 64  # the real dealer and its players have room for no more

_MOST_BYTES = 1 << 16
_SETTING = re.compile(r"([a-z]+)[\s=]*((?:\d{1,18}(?:\s+|$))*)(?:#.*)?", re.A)
_HOLDEM = {
    "numRounds": [4],
    "numSuits": [4],
    "numRanks": [13],
    "numHoleCards": [2],
    "numBoardCards": [0, 3, 1, 1],
}
_KEYS = ("numPlayers", "stack", "blind", "firstPlayer", "maxRaises", "raiseSize", *_HOLDEM)


@dataclass(frozen=True)
class GameDefinition:
    """No-limit hold'em. Stacks are by position, which runs from the button's left round to it."""

    small_blind: int
    big_blind: int
    stacks: tuple[int, ...]

    @property
    def players(self) -> int:
        return len(self.stacks)

    def settings(self) -> dict[str, list[int]]:
        """Those in which games differ."""
        if self.players == 2:
            blinds, first = [self.big_blind, self.small_blind], 2
        else:
            blinds, first = [self.small_blind, self.big_blind] + [0] * (self.players - 2), 3
        return {
            "numPlayers": [self.players],
            "stack": list(self.stacks),
            "blind": blinds,
            "firstPlayer": [first, 1, 1, 1],
        }

    def __str__(self) -> str:
        """As a game file."""
        lines = [_line(key, values) for key, values in (self.settings() | _HOLDEM).items()]
        return "\n".join(["GAMEDEF", "nolimit", *lines, "END GAMEDEF"])


def game_at(table: TableConfig) -> GameDefinition:
    """The game that is played at a table, or why no game file describes it."""
    least, most = table.stack_bounds
    obstacles = {
        "antes": table.ante,
        "straddles": table.straddle,
        "stacks that carry over": table.carry_over,
        "stacks that differ between seats or hands": len({*least, *most}) > 1,
        f"stacks above {MAX_STACK:,}": max(most) > MAX_STACK,
        "stacks of one big blind or less": min(least) <= table.big_blind,
    }
    for obstacle, is_there in obstacles.items():
        if is_there:
            raise InputError(f"an ACPC bot cannot play with {obstacle}")
    return GameDefinition(*table.blinds, least)


def read_game(path: Path) -> GameDefinition:
    """The game in a file, or why it is not one that the engine plays."""
    try:
        with path.open("rb") as file:
            text = file.read(_MOST_BYTES).decode("utf-8-sig", errors="replace")
        return _game_of(_read_settings(text))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_settings(text: str) -> dict[str, list[int]]:
    lines = [line.strip().lower() for line in text.splitlines()]
    if "gamedef" not in lines:
        raise InputError("this is not a game file, as it has no line GAMEDEF")
    keys = {key.lower(): key for key in (*_KEYS, "limit", "nolimit")}
    settings = {}
    for number, line in enumerate(lines, 1):
        if line == "end gamedef":
            break
        if line in ("", "gamedef") or line.startswith("#"):
            continue
        match = _SETTING.fullmatch(line)
        if match is None or match[1] not in keys:
            raise InputError(f"line {number} is no setting of a game: {line[:80]!r}")
        settings[keys[match[1]]] = list(map(int, match[2].split()))
    return settings


def _game_of(settings: dict[str, list[int]]) -> GameDefinition:
    if "nolimit" not in settings or "limit" in settings:
        raise InputError("this is a limit game, and only `nolimit` is played")
    for key, values in _HOLDEM.items():
        _require(settings, key, values, "hold'em")
    (players,) = _numbers(settings, "numPlayers", 1)
    if not 2 <= players <= MAX_SEATS:
        raise InputError(f"`numPlayers` should be from 2 to {MAX_SEATS}, not {players}")
    small_blind, big_blind = sorted(_numbers(settings, "blind", players))[-2:]
    game = GameDefinition(small_blind, big_blind, tuple(_numbers(settings, "stack", players)))
    for key, values in game.settings().items():
        _require(settings, key, values, f"hold'em for {players}")
    if not big_blind:
        raise InputError("the game has no big blind")
    if not all(big_blind < stack <= MAX_STACK for stack in game.stacks):
        raise InputError(f"each `stack` should be above the big blind, and at most {MAX_STACK:,}")
    if any(most < MAX_STREET_ACTIONS for most in settings.get("maxRaises", [])):
        raise InputError("`maxRaises` caps the raises, and only uncapped games are played")
    return game


def _numbers(settings: dict[str, list[int]], key: str, count: int) -> list[int]:
    """The real dealer passes over any beyond `count`."""
    if key not in settings:
        raise InputError(f"`{key}` is missing")
    if len(settings[key]) < count:
        raise InputError(f"`{_line(key, settings[key])}` should have {count} in all")
    return settings[key][:count]


def _require(settings: dict[str, list[int]], key: str, values: list[int], game: str) -> None:
    if settings.get(key, [])[: len(values)] != values:
        found = f"`{_line(key, settings[key])}`" if key in settings else f"no `{key}`"
        raise InputError(f"it has {found}, and {game} has `{_line(key, values)}`")


def _line(key: str, values: list[int]) -> str:
    return f"{key} = {' '.join(map(str, values))}"
