"""Telling the user which agent failed, with their own code's traceback and none of ours."""

import traceback
from pathlib import Path

import arena
import arena_envs
from arena_envs.errors import InputError

_OWN_FOLDERS = [Path(package.__path__[0]) for package in (arena, arena_envs)]


def agent_error(name: str, when: str, error: BaseException) -> InputError:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not _is_ours(Path(frame.filename))]
    if report.stack:
        cause = "\n" + "".join(report.format()).rstrip()
    else:
        cause = f" {error}" if isinstance(error, InputError) else f" {error!r}"
    return InputError(f"the agent {name!r} failed {when}:{cause}")


def _is_ours(file: Path) -> bool:
    return file.name == "contextlib.py" or any(map(file.is_relative_to, _OWN_FOLDERS))
