"""The built-in agents, one module each."""

from arena_agents._registry import make

__all__ = ["make"]
