"""Who sits at a session's table."""

from typing import NamedTuple

from arena_envs.agent.contract import Blueprint


class Player(NamedTuple):
    """One agent for one session. With no blueprint it is the caller, who decides for itself."""

    name: str
    blueprint: Blueprint | None
    seed: int = 0
    session: int = 0
    copy: int = 0  # tells a session's agents apart, so that they draw differently as they start
    alias: str = ""  # its name in the log, if that is another
    dealt_as: int | None = None  # the session whose cards and dice it gets, if that is another
    worker: int = 0  # compiled agents share a workspace only with those of the same thread

    @property
    def keys(self) -> tuple[int, int, int]:
        """The arguments of `fresh`."""
        return self.seed, self.session if self.dealt_as is None else self.dealt_as, self.copy

    @property
    def is_users(self) -> bool:
        return self.blueprint is not None and self.blueprint.origin is not None
