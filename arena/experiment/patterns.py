"""Saved agents named by a pattern, such as `runs/ppo/checkpoints/*`."""

import glob
import itertools
from pathlib import Path
from typing import Any

from arena_envs.settings import SettingError


def is_pattern(text: Any) -> bool:
    return isinstance(text, str) and "*" in text


def saved_agents(pattern: str, folder: Path) -> dict[str, Path]:
    """The matching files in order, each by its path from where the pattern begins to vary.

    Like any path in a file, they are looked for beside that file and then in the working folder.
    """
    parts = Path(pattern).expanduser().parts
    fixed = list(itertools.takewhile(lambda part: not is_pattern(part), parts))
    # Only the star is special, since a run's folder may well have brackets in its name.
    varying = "*".join(map(glob.escape, Path(*parts[len(fixed) :]).as_posix().split("*")))
    for root in (folder.joinpath(*fixed), Path(*fixed)):
        if found := sorted(each for each in root.glob(varying) if each.suffix == ".npz"):
            return {
                each.relative_to(root).with_suffix("").as_posix(): each.resolve() for each in found
            }
    raise SettingError(("path",), f"no saved agent (.npz) matches {pattern}")
