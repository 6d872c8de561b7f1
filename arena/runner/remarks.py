"""Keeping agents' standard error and first faults: in the run's folder, or else on ours."""

import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arena_envs.agent.faults import AgentError
from arena_envs.agent.remarks import (
    MOST_FAULTS,
    MOST_OUTPUT_BYTES,
    Remarks,
    renew_room_to_show,
    show_output,
)
from arena_envs.agent.session import numbered
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.files import naming

OUTPUT_FOLDER, FAULTS_FOLDER = "stderr", "faults"

_RULE = "\n\n" + "=" * 72 + "\n\n"  # ends each report
_LONGEST_NAME = 50


def keep_remarks(remarks: Remarks, folder: Path | None) -> None:
    """The files themselves tell how much room is left, so the bounds hold over a --resume."""
    if folder is None:
        for agent, said in remarks.output.items():
            show_output(agent, bytes(said))
        return
    for agent, said in remarks.output.items():
        path = _file_of(agent, folder / OUTPUT_FOLDER)
        _append(path, bytes(said[: max(0, MOST_OUTPUT_BYTES - path.stat().st_size)]))
    for agent, reports in remarks.faults.items():
        path = _file_of(agent, folder / FAULTS_FOLDER)
        room = max(0, MOST_FAULTS - path.read_bytes().count(_RULE.encode()))
        text = "".join(f"{agent}: {report}{_RULE}" for report in reports[:room])
        _append(path, text.encode(errors="replace"))


@contextmanager
def keeping_last_remarks(folder: Path | None) -> Iterator[None]:
    """Those of a unit of work that an agent stops in this block, which has no outcome."""
    renew_room_to_show()
    try:
        yield
    except AgentError as error:
        if error.remarks:
            keep_remarks(error.remarks, folder)
        raise


def remove_remarks(agents: Iterable[str], folder: Path) -> None:
    """Those of every seat of these agents, which makes room for their next versions'."""
    for agent in agents:
        for player in (agent, *numbered([agent] * MAX_SEATS)):
            for kind in (OUTPUT_FOLDER, FAULTS_FOLDER):
                (folder / kind / _file_name(player)).unlink(missing_ok=True)


def _file_name(agent: str) -> str:
    name = re.sub(r"[^\w#=,() -]", "_", agent)[:_LONGEST_NAME]
    if name != agent:
        name += f"-{zlib.crc32(agent.encode(errors='replace')):08x}"
    return f"{name}.txt"


def _file_of(agent: str, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    path = folder / _file_name(agent)
    path.touch()
    return path


def _append(path: Path, content: bytes) -> None:
    with naming(str(path)), path.open("ab") as file:
        file.write(content)
