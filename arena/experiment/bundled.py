"""The experiments that come with the package, and run by name."""

import importlib.util
from pathlib import Path

from arena_envs.errors import InputError, suggest


def bundled_experiments() -> dict[str, Path]:
    """The files that come with the package, by name."""
    package = Path(__file__).parents[1]
    installed = importlib.util.find_spec("arena_experiments")
    in_checkout = (package.parent / "envs" / "arena_envs").is_dir() or installed is None
    places = [] if installed is None else list(installed.submodule_search_locations or [])
    folder = package.parent / "experiments" if in_checkout else Path(places[0])
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_experiment(file: str | Path) -> Path:
    """A file, or else the bundled experiment of that name."""
    path, bundled = Path(file), bundled_experiments()
    if path.exists() and not path.is_dir():
        return path
    if str(file) in bundled:
        return bundled[str(file)]
    if path.is_dir():
        raise InputError(f"{path}: this is a folder, not a YAML file")
    nearby = [str(each) for each in sorted(path.parent.glob("*.y*ml"))]
    raise InputError(f"{path}: no such file; {suggest(path, [*nearby, *bundled])}")
