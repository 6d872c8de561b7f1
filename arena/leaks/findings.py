"""The result in sentences, and as a document."""

import shlex
from typing import Any

from arena.leaks.result import Leak, Leaks
from arena.results.cells import counted


def headline(found: Leaks) -> str:
    where = f"against {', '.join(found.against)} in {counted(found.hands, 'hand')}"
    if found.leaks:
        return f"{found.agent} shows {counted(len(found.leaks), 'leak')} {where}."
    none = f"{found.agent} shows no leak to speak of {where}."
    if not found.unproven:
        return f"{none} No spot was worth measuring, though more hands may find one."
    most = max(0.0, *(leak.ci95[1] for leak in found.unproven))
    return (
        f"{none} Mending any of the likeliest spots would gain at most {most:,.1f} bb/100, "
        "though more hands may find others."
    )


def replay_command(found: Leaks, hand: int) -> str:
    return shlex.join(["arena", "replay", str(found.log), str(hand)])


def document_of(found: Leaks) -> dict[str, Any]:
    return {
        "agent": found.agent,
        "against": found.against,
        "hands": found.hands,
        "leaks": [_row(leak) for leak in found.leaks],
        "log": found.log and str(found.log),
        "notes": found.notes,
    }


def _row(leak: Leak) -> dict[str, Any]:
    row = {name: value for name, value in vars(leak).items() if name != "mend"}
    return row | {"examples": [example._asdict() for example in leak.examples]}
