"""Holdem Arena: simulate and judge no-limit hold'em agents. docs/api.md lists these names."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.log.filters import Filters
    from arena.report.page import write_report
    from arena.tournament.runner import run
    from arena_envs.errors import InputError

__version__ = "0.1.0"

__all__ = ["Filters", "InputError", "run", "write_report"]

_HOMES = {
    "Filters": "arena.log.filters",
    "InputError": "arena_envs.errors",
    "run": "arena.tournament.runner",
    "write_report": "arena.report.page",
}


def __getattr__(name: str) -> Any:
    """Load each name on first use, so that the command starts quickly."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
