"""What agents leave behind beside their actions: their standard error, and reports of faults."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from arena_envs.agent.faults import AgentError, Fault
from arena_envs.errors import printable

MOST_OUTPUT_BYTES = 1 << 20  # for each agent
MOST_FAULTS = 5


@dataclass
class Remarks:
    """Both are by agent."""

    output: dict[str, bytearray] = field(default_factory=lambda: defaultdict(bytearray))
    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


_collected: ContextVar[Remarks | None] = ContextVar("remarks", default=None)
_shown: dict[str, int] = defaultdict(int)


@contextmanager
def collecting_remarks() -> Iterator[Remarks]:
    remarks = Remarks()
    token = _collected.set(remarks)
    try:
        yield remarks
    except AgentError as error:
        error.remarks = remarks
        raise
    finally:
        _collected.reset(token)


def keep_output(agent: str, said: bytes) -> None:
    if remarks := _collected.get():
        kept = remarks.output[agent]
        kept += said[: MOST_OUTPUT_BYTES - len(kept)]
    else:
        show_output(agent, said)


def keep_fault(agent: str, fault: Fault, when: str, hand: object) -> None:
    remarks = _collected.get()
    if remarks and len(reports := remarks.faults[agent]) < MOST_FAULTS:
        reports.append(f"{fault.kind} {when}: {fault}" + (f"\n\n{hand}" if hand else ""))


def renew_room_to_show() -> None:
    """So that a flood in one run does not silence the agent of that name in the next."""
    _shown.clear()


def show_output(agent: str, said: bytes) -> None:
    """With no folder to keep it in, it goes to our own standard error."""
    said = said[: MOST_OUTPUT_BYTES - _shown[agent]]
    _shown[agent] += len(said)
    for line in said.decode(errors="replace").splitlines():
        print(printable(f"{agent}: {line}"), file=sys.stderr)
