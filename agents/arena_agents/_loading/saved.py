"""Saved agents: an .npz file of plain arrays and a JSON header. Loading one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.errors import InputError
from arena_envs.files import replacing

FORMAT = 1
MAX_MEGABYTES = 256
SAVED_TYPES = ("trained", "q-learning", "bou", "cfr", "human")


class Saved(NamedTuple):
    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def save_agent(
    path: Path, agent_type: str, settings: Mapping[str, Any], arrays: Mapping[str, ArrayLike]
) -> None:
    """Save what a built-in type needs. The file appears whole or not at all."""
    header = json.dumps({"format": FORMAT, "type": agent_type, "settings": dict(settings)})
    contents: dict[str, Any] = {"header": header, **arrays}
    with replacing(path) as file:
        np.savez_compressed(file, allow_pickle=False, **contents)


def saved_type(path: Path) -> str:
    """The built-in type that plays this file when given it as `path`."""
    with _open(path) as (header, _):
        return str(header["type"])


def load_agent(path: Path, agent_type: str) -> Saved:
    """Read a file saved for this type. The caller checks the arrays' names and shapes."""
    with _open(path) as (header, archive):
        if header["type"] != agent_type:
            raise InputError(f"{path} holds an agent of type {header['type']}, not {agent_type}")
        arrays = {name: archive[name] for name in archive.files if name != "header"}
        for name, array in arrays.items():
            if array.dtype.kind == "f" and not np.isfinite(array).all():
                raise InputError(f"{path}: the array {name!r} holds numbers that are not finite")
        return Saved(dict(header["settings"]), arrays)


@contextmanager
def _open(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_MEGABYTES << 20:
                raise InputError(f"{path} unpacks to more than the limit of {MAX_MEGABYTES} MB")
            header = json.loads(str(archive["header"]))
            if header["format"] > FORMAT or header["type"] not in SAVED_TYPES:
                raise InputError(
                    f"{path} holds a {header['type']!r} agent in format {header['format']}, and "
                    f"this version reads {', '.join(SAVED_TYPES)} agents up to format {FORMAT}; "
                    "upgrade holdem-arena"
                )
            yield header, archive
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}") from None
    except _DAMAGE:
        raise InputError(f"{path} is damaged, or is not an agent saved by `arena train`") from None


_DAMAGE = (
    AttributeError,
    EOFError,
    KeyError,
    MemoryError,
    RuntimeError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)
