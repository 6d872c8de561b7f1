"""Finding the files to import, and telling each one's format from its content."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from arena.formats.check.packing import Packed
from arena.formats.decoding import DecodedFile
from arena.formats.draft import Draft, HandError, Refusal, excerpt
from arena.formats.site import NOT_A_HISTORY, ReadOptions, recognise
from arena.log.manifest import MANIFEST
from arena_envs.errors import InputError

MAX_FILE_BYTES = 2 << 30

_BLOCK_BYTES = 1 << 20


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files at or under these paths, with `2` before `10`. Logs are passed over."""
    found = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder")
        inside = []
        for folder, subfolders, names in os.walk(path, onerror=_cannot_list):
            if MANIFEST in names and "hands" in subfolders:
                subfolders.clear()
            else:
                # A link to a folder is not followed, but it is counted among the stray files.
                links = [name for name in subfolders if Path(folder, name).is_symlink()]
                inside += [Path(folder, name) for name in names + links]
        found += sorted(inside, key=_natural_order) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _cannot_list(error: OSError) -> None:
    if not isinstance(error, NotADirectoryError):
        raise InputError(f"{error.filename}: {error.strerror}")


def _natural_order(path: Path | str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def read_file(
    options: ReadOptions, encoding: str, advance: Callable[[float], None]
) -> Iterator[tuple[Path, Draft | Packed | Refusal]]:
    """Every hand of a file or of a zip file's members, or why not. `advance` counts bytes."""
    place = path = options.path
    try:
        if not path.is_file():
            raise HandError(NOT_A_HISTORY, "it is not a regular file")
        _check_size(size := path.stat().st_size)
        if path.suffix.lower() != ".zip":
            with path.open("rb") as file:
                for found in read_bytes(_blocks(file, advance), options, encoding):
                    yield path, found
            return
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_size(sum(member.file_size for member in members))
            for member in sorted(members, key=lambda member: _natural_order(member.filename)):
                place = Path(f"{path}/{member.filename}")
                # Other methods unpack without a bound on memory.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise HandError("unreadable file", "unpack this zip file first")
                with archive.open(member) as packed:
                    blocks = _blocks(packed, lambda _: None)
                    for found in read_bytes(blocks, options._replace(path=place), encoding):
                        yield place, found
                advance(size / len(members))
    except OSError as error:
        yield place, Refusal(1, "unreadable file", error.strerror or "")
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        yield place, Refusal(1, "unreadable file", excerpt(error))
    except HandError as error:
        yield place, error.at(1)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise HandError("too large", f"a file of more than {MAX_FILE_BYTES >> 30} GB")


def _blocks(file: IO[bytes], advance: Callable[[float], None]) -> Iterator[bytes]:
    while block := file.read(_BLOCK_BYTES):
        advance(len(block))
        yield block


def read_bytes(
    blocks: Iterator[bytes], options: ReadOptions, encoding: str = "utf-8"
) -> Iterator[Draft | Packed | Refusal]:
    file = DecodedFile(blocks, encoding)
    pieces = iter(file)
    head = next(pieces, "")
    try:
        hands = recognise(head).read(chain([head], pieces), options)
    except HandError as error:
        hands = iter([error.at(1)])
    found: Draft | Packed | Refusal | None = None
    for found in hands:
        if isinstance(found, Packed) and file.is_damaged:
            yield from _check_packed_names(file, found)
        yield _checked(file, found) if isinstance(found, Draft) else found
    if found is None:
        yield Refusal(1, NOT_A_HISTORY, "it holds no hands")


def _checked(file: DecodedFile, draft: Draft) -> Draft | Refusal:
    try:
        draft.check_limits()
        draft.damaged_names = file.check_names(draft.names)
    except HandError as error:
        return error.at(draft.line)
    return draft


def _check_packed_names(file: DecodedFile, packed: Packed) -> Iterator[Refusal]:
    try:
        packed.damaged_names = file.check_names(list(dict.fromkeys(packed.names)))
    except HandError:
        for index in packed.unrefused():
            try:
                file.check_names(packed.names_of(index))
            except HandError as error:
                yield packed.refuse(index, error)
