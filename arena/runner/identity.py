"""A run's identity: all that decides its hands, which must not change unnoticed as it resumes."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from arena.experiment.entrants import Entrant
from arena_agents import files_behind
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.outside.program import ProgramBlueprint
from arena_envs.errors import InputError


def fingerprint(entrant: Entrant) -> str:
    """A hash of what an agent is beyond its settings: the user's code, and loaded tables."""
    digest = hashlib.sha256()
    if isinstance(blueprint := entrant.blueprint, CompiledBlueprint):
        for record in (each for each in (blueprint.params, blueprint.memory) if each is not None):
            for name in record.dtype.names:
                digest.update(np.asarray(record[name]).tobytes())
    if isinstance(blueprint, ProgramBlueprint):
        for path in blueprint.program.files():
            with path.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    folder = blueprint.origin.folder if blueprint.origin else Path()
    for text in map(str, (entrant.agent_type, *entrant.settings.values())):
        for file in files_behind(text, folder) if ":" in text else ():
            digest.update(file.read_bytes())
    return digest.hexdigest()


def first_change(before: Any, now: Any, place: tuple[str, ...] = ()) -> str | None:
    if isinstance(before, dict) and isinstance(now, dict) and list(before) == list(now):
        changes = (first_change(before[key], now[key], (*place, key)) for key in now)
        return next(filter(None, changes), None)
    if json.dumps(before) == json.dumps(now):
        return None
    if isinstance(before, dict) and isinstance(now, dict) and (odd := before.keys() ^ now.keys()):
        key = min(odd)
        if before.get(key) != now.get(key):
            return first_change(before.get(key), now.get(key), (*place, key))
    if place[:1] == ("fingerprints",):
        return f"the code or the file behind {'.'.join(place[1:])!r} is different"
    return (
        f"{'.'.join(place).removeprefix('experiment.')} was {before!r:.80} and is now {now!r:.80}"
    )


def changed_experiment(folder: Path, change: str) -> InputError:
    return InputError(f"{folder}: cannot resume a changed experiment: {change}")
