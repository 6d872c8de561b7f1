"""Running the experiments, and keeping each session's winrate."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml

import arena
from arena import train
from arena.experiment.bundled import find_experiment
from arena.runner.standings import Standings
from studies.adaptive.effects import Series

Agent = Mapping[str, Any]
Sessions = dict[tuple[str, ...], Series]

MIXTURES = ("aggressive", "optimistic", "conservative")


def bundled(name: str) -> dict[str, Any]:
    return dict(yaml.safe_load(find_experiment(name).read_bytes()))


def first_seats(standings: Standings) -> Sessions:
    """For each heads-up matchup, the first player's winrate in each session."""
    sessions = standings.sessions.drop_duplicates("session")
    by_matchup = sessions.groupby("matchup", sort=False)["bb_per_100"]
    return {matchup: rates.to_numpy() for matchup, rates in by_matchup}


def sessions_of(experiment: Mapping[str, Any], **changes: Any) -> Sessions:
    return first_seats(arena.run(dict(experiment) | changes, log=False))


def against(agent: Agent, opponents: Sequence[str], **size: int) -> Series:
    """A row of sessions for each opponent. Equal opponents and sizes get equal deals."""
    agents = {"subject": dict(agent)} | {name: {"type": name} for name in opponents}
    matchups = [["subject", name] for name in opponents]
    return np.array(list(sessions_of({"agents": agents, "matchups": matchups}, **size).values()))


def trained_bou(folder: Path, **changes: Any) -> Agent:
    """A bou trained as the default is, but for these settings."""
    file = bundled("train-bou")
    (path,) = train(file | {"train": file["train"] | changes}, folder)
    return {"type": "bou", "path": str(path)}
