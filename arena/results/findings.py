"""What an analysis finds, in sentences that a program can tell apart without reading them."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from arena_envs.errors import InputError


class Kind(Enum):
    ANSWER = auto()  # to the question that the analysis asks
    LEAK = auto()
    DETAIL = auto()
    TOO_LITTLE_DATA = auto()  # in place of an answer


class Finding(NamedTuple):
    kind: Kind
    sentence: str


def of_kind(kind: Kind, said: Iterable[str]) -> list[Finding]:
    return [Finding(kind, sentence) for sentence in said]


def sentences(findings: Iterable[Finding], kind: Kind | None = None) -> list[str]:
    """Of all the findings, or of those of one kind."""
    return [finding.sentence for finding in findings if kind in (None, finding.kind)]


class UnsuitableDataError(InputError):
    """Sound hands that an analysis cannot use, having too few players or strategies, or too many.

    A report gives the `cause` and goes on. It leaves out the `place`, which is a private path.
    """

    def __init__(self, cause: str, place: object = None) -> None:
        super().__init__(cause if place is None else f"{place}: {cause}")
        self.cause = cause
