"""Holdem Arena: simulate and judge no-limit hold'em agents. docs/api.md describes these names."""

import importlib
from typing import TYPE_CHECKING, Any

from arena.version import VERSION

if TYPE_CHECKING:
    from arena.comparing.compare import compare as compare
    from arena.connecting.client import connect as connect
    from arena.debugging.debugger import debug as debug
    from arena.evolution.analysis import analyze as analyze
    from arena.exploit.bound import exploitability as exploitability
    from arena.export.exporting import export_hands as export_hands
    from arena.field.analysis import study_field as study_field
    from arena.formats.importing import import_hands as import_hands
    from arena.frames.reading import read_decisions as read_decisions
    from arena.frames.reading import read_hands as read_hands
    from arena.frames.reading import read_seats as read_seats
    from arena.frames.search import search_hands as search_hands
    from arena.leaks.analysis import find_leaks as find_leaks
    from arena.likeness.analysis import tell_apart as tell_apart
    from arena.log.filters import Filters as Filters
    from arena.log.recorder import Recorder as Recorder
    from arena.plots.evolution import evolution_figures as evolution_figures
    from arena.plots.strategy import strategy_chart as strategy_chart
    from arena.plots.style_map import style_map as style_map
    from arena.plots.winrate import winrate_figures as winrate_figures
    from arena.report.page import write_report as write_report
    from arena.running import run as run
    from arena.solving.solver import solve as solve
    from arena.stats.players import players as players
    from arena.train_file.training import train as train
    from arena.winrate.analysis import estimate_winrate as estimate_winrate
    from arena.winrate.breakdown import break_down as break_down
    from arena_envs.errors import InputError as InputError

__version__ = VERSION

_HOMES = {
    "Filters": "arena.log.filters",
    "InputError": "arena_envs.errors",
    "Recorder": "arena.log.recorder",
    "analyze": "arena.evolution.analysis",
    "compare": "arena.comparing.compare",
    "connect": "arena.connecting.client",
    "debug": "arena.debugging.debugger",
    "break_down": "arena.winrate.breakdown",
    "estimate_winrate": "arena.winrate.analysis",
    "evolution_figures": "arena.plots.evolution",
    "exploitability": "arena.exploit.bound",
    "export_hands": "arena.export.exporting",
    "find_leaks": "arena.leaks.analysis",
    "import_hands": "arena.formats.importing",
    "players": "arena.stats.players",
    "read_decisions": "arena.frames.reading",
    "read_hands": "arena.frames.reading",
    "read_seats": "arena.frames.reading",
    "run": "arena.running",
    "search_hands": "arena.frames.search",
    "solve": "arena.solving.solver",
    "strategy_chart": "arena.plots.strategy",
    "study_field": "arena.field.analysis",
    "style_map": "arena.plots.style_map",
    "tell_apart": "arena.likeness.analysis",
    "train": "arena.train_file.training",
    "winrate_figures": "arena.plots.winrate",
    "write_report": "arena.report.page",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Load each name on first use, so that the command starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
