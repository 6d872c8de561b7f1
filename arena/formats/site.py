"""What a module of `arena.formats.sites` declares, and how those modules are found."""

import functools
import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arena.formats.check.packing import Packed
from arena.formats.draft import Draft, HandError, Refusal

NOT_A_HISTORY = "not a hand history"
_OPENING = 4096  # nearly every file has its mark this early, which spares searching the rest

Finder = Callable[[str], Iterable[int]]  # the positions of something in a text, in order


class ReadOptions(NamedTuple):
    """What a reader is told beside the text."""

    path: Path  # it may lead into a zip file, so it is for its name alone
    zone: tzinfo = UTC  # of times that name none
    game: Path | None = None  # the user's `--game`

    @property
    def stem(self) -> str:
        """The file's name without its suffix, as valid text."""
        return self.path.stem[:90].encode(errors="replace").decode()


@dataclass(frozen=True, kw_only=True)
class Site:
    """A format. What it says of `sources` holds for their hands in any format."""

    name: str  # as messages spell it
    marks: Finder  # of what only this format writes, at or before its first hand
    read: Callable[[Iterable[str], ReadOptions], Iterator[Draft | Packed | Refusal]]
    suffixes: tuple[str, ...] = ()  # such a file in no known format is reported, and not stray
    sources: tuple[str, ...] = ()  # its values of `Draft.site`, the log's `source`
    unique_ids: bool = False  # no two of a source's hands have the same id
    # It takes a raise that nobody can call, or that only makes a short all-in up to a big blind.
    loose_raises: bool = False
    reopens_freely: bool = False  # any short all-in may reopen the betting
    bounties: bool = False  # its `Draft.cash_outs` are what players pay each other after a hand


def matches(pattern: str) -> Finder:
    """A finder of a regular expression, in which `^` is the start of a line."""
    compiled = re.compile(pattern, re.MULTILINE)
    return lambda text: (match.start() for match in compiled.finditer(text))


@functools.cache
def all_sites() -> tuple[Site, ...]:
    modules = pkgutil.iter_modules([str(Path(__file__).with_name("sites"))])
    names = [each.name for each in modules if not each.name.startswith("_")]
    return tuple(importlib.import_module(f"arena.formats.sites.{name}").SITE for name in names)


def sources_where(holds: Callable[[Site], bool]) -> set[str]:
    return {source for site in all_sites() if holds(site) for source in site.sources}


def recognise(head: str) -> Site:
    """The format whose mark comes first. A later mark may be in a name or in chat."""
    found = [site for _, site in first_marks(head[:_OPENING]) or first_marks(head)]
    if len(found) > 1:
        raise HandError("unreadable file", f"it could be {_listed(found)}")
    if not found:
        why = f"it is not {_listed(all_sites())}" if head.strip() else "it is empty"
        raise HandError(NOT_A_HISTORY, why)
    return found[0]


def first_marks(text: str) -> list[tuple[int, Site]]:
    """The position of the earliest mark, with each site that has one there."""
    marked = [(at, site) for site in all_sites() for at in islice(site.marks(text), 1)]
    first = min((at for at, _ in marked), default=None)
    return [(at, site) for at, site in marked if at == first]


def _listed(sites: Iterable[Site]) -> str:
    *others, last = sorted((site.name for site in sites), key=str.lower)
    return f"{', '.join(others)} or {last}"
