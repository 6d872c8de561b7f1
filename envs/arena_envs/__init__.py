"""No-limit hold'em: the cards, the engine and the environments."""

import importlib
from typing import TYPE_CHECKING, Any

from arena_envs.agent.action import Action
from arena_envs.cards.notation import Card
from arena_envs.errors import IllegalActionError, InputError

if TYPE_CHECKING:
    from arena_envs.agent.view import HandResult, View
    from arena_envs.cards.odds import equity, evaluate, evaluate_many, hand_category, hand_strength
    from arena_envs.cards.ranges import Range
    from arena_envs.search import State

__all__ = [
    "Action",
    "Card",
    "HandResult",
    "IllegalActionError",
    "InputError",
    "Range",
    "State",
    "View",
    "equity",
    "evaluate",
    "evaluate_many",
    "hand_category",
    "hand_strength",
]


def __getattr__(name: str) -> Any:
    """Load the names that need Numba on first use, so that importing the package is quick."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = {
        "HandResult": "agent.view",
        "View": "agent.view",
        "Range": "cards.ranges",
        "State": "search",
    }
    module = homes.get(name, "cards.odds")
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
