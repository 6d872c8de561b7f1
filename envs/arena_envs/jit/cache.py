"""The user's cache folder: compiled kernels, and tables that are slow to build.

Every entry ends in a checksum, since damaged machine code would crash the process that loads it.
The cache only ever saves time: an entry that cannot be read or written is made again.
"""

import contextlib
import functools
import io
import os
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from arena_envs.files import replacing

UNUSED_DAYS = 30
_DAY = 86_400
_CHECKSUM_BYTES = 4
# All that we have ever written there, as ARENA_CACHE may name a folder that holds other files.
_OUR_NAMES = ("*-" + "[0-9a-f]" * 24, ".*.draft")


def cache_folder() -> Path:
    return Path(os.environ.get("ARENA_CACHE") or platformdirs.user_cache_dir("holdem-arena"))


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM_BYTES)


def load_entry(name: str) -> bytes | None:
    """A name ends in a dash and 24 hexadecimal digits."""
    path = cache_folder() / name
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # it is in use, and not to be pruned
    content = stored[:-_CHECKSUM_BYTES]
    return content if content and _checksum(content) == stored[-_CHECKSUM_BYTES:] else None


def store_entry(name: str, content: bytes) -> None:
    with contextlib.suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
        _prune(cache_folder())
        with replacing(cache_folder() / name) as file:
            file.write(content + _checksum(content))


@functools.cache
def _prune(folder: Path) -> None:
    """Once in a process, and only in one that makes the cache grow."""
    for pattern in _OUR_NAMES:
        for path in folder.glob(pattern):
            with contextlib.suppress(OSError):  # another process may be pruning too
                if path.stat().st_mtime < time.time() - UNUSED_DAYS * _DAY:
                    path.unlink()


def cached_arrays(name: str, build: Callable[[], dict[str, Any]]) -> dict[str, NDArray[Any]]:
    if (content := load_entry(name)) is not None:
        with np.load(io.BytesIO(content)) as stored:
            return dict(stored)
    arrays, file = build(), io.BytesIO()
    np.savez(file, **arrays)
    store_entry(name, file.getvalue())
    return arrays
