"""The project's own packages, as against a user's code."""

_OWN = ("arena", "arena_agents", "arena_envs")


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in _OWN
