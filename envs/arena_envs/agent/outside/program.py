"""What the agent types that run a program share: their settings and their blueprint."""

import os
import shlex
import shutil
from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent, Blueprint
from arena_envs.agent.outside.process import Process, Terms
from arena_envs.agent.view import View
from arena_envs.errors import InputError
from arena_envs.settings import ExistingPath, Settings

SEED_VARIABLE = "ARENA_SEED"
_SCRIPTS = (".jar", ".jl", ".js", ".lua", ".mjs", ".php", ".pl", ".py", ".R", ".rb", ".sh", ".ts")


def own_seed(seed: int, session: int, copy: int) -> int:
    """For a bot's own dice. It fits a C `int`."""
    return int(np.random.default_rng([seed, session, copy]).integers(2**31))


class Program(Settings):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    folder: ExistingPath = Field(
        Path(), validate_default=True, description="where it runs; by default beside the file"
    )
    run: tuple[str, ...] = Field(min_length=1, description="the program and its arguments")

    @pydantic.field_validator("run", mode="before")
    @classmethod
    def _split_text(cls, run: Any) -> Any:
        return shlex.split(run) if isinstance(run, str) else run

    @pydantic.field_validator("run")
    @classmethod
    def _find_program(cls, run: tuple[str, ...], info: pydantic.ValidationInfo) -> tuple[str, ...]:
        if any("\0" in word for word in run):
            raise ValueError("a word holds a zero byte")
        folder, name = info.data.get("folder", Path()), run[0]
        if os.sep not in name and shutil.which(name):
            return run
        for path in (folder / Path(name).expanduser(), Path(name)):
            if path.is_file():
                if not os.access(path, os.X_OK):
                    raise ValueError(
                        f"{path} is not executable; `chmod +x` it, or name what runs it"
                    )
                return (str(path.absolute()), *run[1:])
        raise ValueError(f"there is no program {name!r} in {folder} or on the PATH")

    def start(self, terms: Terms, seed: int, *more: str, answers: bool = True) -> Process:
        """With `more` arguments. `seed` comes from `own_seed`."""
        words = [*self.run, *more]
        return Process.run(words, self.folder, terms, {SEED_VARIABLE: str(seed)}, answers)

    def files(self) -> list[Path]:
        """The programs and scripts that its words name. Another file may be one that it writes."""
        named = (self.folder / word for word in self.run)
        # `os.access` comes first, as it takes a word that is too long to be a file's name.
        return [
            path
            for path in named
            if os.access(path, os.R_OK if path.suffix in _SCRIPTS else os.R_OK | os.X_OK)
            and path.is_file()
        ]


@dataclass(frozen=True, eq=False)
class OutsideBlueprint(Blueprint):
    """Each of its agents has a process. The referee fills in `terms`."""

    terms: Terms = field(default=Terms(), kw_only=True)

    @property
    def states_probabilities(self) -> bool:
        return False

    @abstractmethod
    def fresh(self, seed: int = 0, session: int = 0, copy: int = 0) -> "OutsideAgent": ...


@dataclass(frozen=True, eq=False)
class ProgramBlueprint(OutsideBlueprint):
    program: Program

    @property
    def remembers(self) -> bool:
        """Nothing can show that a program does not."""
        return True


class OutsideAgent(Agent):
    """Once its `process` has ended it is of no more use, and a fresh one takes its place."""

    process: Process

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        raise InputError("an agent in another process does not state its action probabilities")

    def close(self) -> None:
        self.process.close()
