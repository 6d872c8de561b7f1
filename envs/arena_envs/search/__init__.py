"""The game as a value, for search and CFR: in Python, and in the same words in compiled code."""

from arena_envs.search.compiled_state import state_from
from arena_envs.search.state import State

__all__ = ["State", "state_from"]
