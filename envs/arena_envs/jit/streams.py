"""Keyed random streams (SplitMix64).

A stream is named by seed, session, hand and seat, so any hand can be played on any worker.
"""

import secrets
from typing import Any, TypeAlias

import numpy as np

from arena_envs.errors import InputError
from arena_envs.jit.kernels import inline_kernel

STREAM = np.dtype([("state", "u8")], align=True)
Stream: TypeAlias = Any

# Streams 0 to 9 of a hand belong to the seats.
DEAL_STREAM = 10
STACKS_STREAM = 11
SEATING_STREAM = 12

FACES = 2**53  # of the dice: as many as a float tells apart
_STEP = np.uint64(0x9E3779B97F4A7C15)


def checked_seed(seed: Any) -> int:
    """The seed as the engine takes it. None draws one from the system."""
    if seed is None:
        return secrets.randbits(63)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"the seed should be a whole number from 0 up, not {seed!r}")
    return int(seed) % 2**63


@inline_kernel
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline_kernel
def subkey(key: int, number: int) -> int:
    """The key of child `number` of `key`."""
    child: Any = np.int64(_scramble(np.uint64(key) + (np.uint64(number) + np.uint64(1)) * _STEP))
    return child  # type: ignore[no-any-return]


@inline_kernel
def hand_key(seed: int, session: int, hand_number: int) -> int:
    return subkey(subkey(subkey(0, seed), session), hand_number)


@inline_kernel
def open_stream(stream: Stream, key: int, number: int) -> None:
    stream.state = np.uint64(subkey(key, number))


@inline_kernel
def next_bits(stream: Stream) -> Any:
    stream.state += _STEP
    return _scramble(stream.state)


@inline_kernel
def next_face(stream: Stream) -> int:
    """A whole number below FACES."""
    return int(np.int64(next_bits(stream) >> np.uint64(11)))


@inline_kernel
def uniform(stream: Stream) -> float:
    """A number in [0, 1)."""
    return next_face(stream) * (1 / FACES)


@inline_kernel
def below(stream: Stream, bound: int) -> int:
    """A whole number in [0, bound)."""
    return int(uniform(stream) * bound)
