"""The manifest: the one file that says which parts make up a log."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from arena.log.roster import PlayerKey
from arena.log.schema import FORMAT_VERSION
from arena_envs.errors import InputError
from arena_envs.files import write_whole

MANIFEST = "manifest.json"
HANDS = "hands"


@dataclass(frozen=True)
class Part:
    """One Parquet file in the `hands` folder. Its hands are in time order."""

    file: str
    hands: int
    bytes: int
    crc32: int
    first_time: int
    last_time: int


@dataclass
class Manifest:
    parts: list[Part] = field(default_factory=list)
    players: list[PlayerKey] = field(default_factory=list)
    heroes: list[PlayerKey] = field(default_factory=list)

    @property
    def hands(self) -> int:
        return sum(part.hands for part in self.parts)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not folder.exists():
            raise InputError(f"{folder}: no such folder")
        if not path.is_file():
            raise InputError(
                f"{folder}: not a log, as it has no {MANIFEST}; "
                "`arena run` and `arena import` make logs"
            )
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored["format_version"]) <= FORMAT_VERSION:
                return cls(
                    [Part(**part) for part in stored["parts"]],
                    [(source, name) for source, name in stored["players"]],
                    [(source, name) for source, name in stored["heroes"]],
                )
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: damaged ({error!r})") from None
        raise InputError(
            f"{folder}: this log has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade holdem-arena"
        )

    def write(self, folder: Path) -> None:
        document = {"format_version": FORMAT_VERSION} | vars(self)
        write_whole(folder / MANIFEST, json.dumps(document, default=vars))


def checksum(path: Path) -> int:
    crc = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            crc = zlib.crc32(block, crc)
    return crc


RUN_FILE = "run.json"
# Each player's true type. It is also what tells a card room's log from a tournament's.
ROOM_PLAYERS_FILE = "players.csv"
