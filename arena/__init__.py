"""Holdem Arena: simulate and judge no-limit hold'em agents. docs/api.md describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.evolution.analysis import analyze
    from arena.exploit.bound import exploitability
    from arena.field.field import study_field
    from arena.field.players import players
    from arena.formats.exporting import export_hands
    from arena.formats.importing import import_hands
    from arena.log.filters import Filters
    from arena.recorder import Recorder
    from arena.report.evolution import evolution_figures
    from arena.report.page import write_report
    from arena.report.style_map import style_map
    from arena.report.winrate import winrate_figures
    from arena.tournament.runner import run
    from arena.training.train import train
    from arena.winrate.analysis import estimate_winrate
    from arena_envs.errors import InputError

__version__ = "0.1.0"

__all__ = [
    "Filters",
    "InputError",
    "Recorder",
    "analyze",
    "estimate_winrate",
    "evolution_figures",
    "exploitability",
    "export_hands",
    "import_hands",
    "players",
    "run",
    "study_field",
    "style_map",
    "train",
    "winrate_figures",
    "write_report",
]

_HOMES = {
    "Filters": "arena.log.filters",
    "InputError": "arena_envs.errors",
    "Recorder": "arena.recorder",
    "analyze": "arena.evolution.analysis",
    "estimate_winrate": "arena.winrate.analysis",
    "evolution_figures": "arena.report.evolution",
    "exploitability": "arena.exploit.bound",
    "export_hands": "arena.formats.exporting",
    "import_hands": "arena.formats.importing",
    "players": "arena.field.players",
    "run": "arena.tournament.runner",
    "study_field": "arena.field.field",
    "style_map": "arena.report.style_map",
    "train": "arena.training.train",
    "winrate_figures": "arena.report.winrate",
    "write_report": "arena.report.page",
}


def __getattr__(name: str) -> Any:
    """Load each name on first use, so that the command starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
