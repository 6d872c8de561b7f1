"""A decision at the table."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Real

from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.errors import IllegalActionError


@dataclass(frozen=True, slots=True)
class Action:
    """Make one with `fold()`, `check()`, `call()` or `raise_to(total)`."""

    code: int  # as compiled code holds it

    def __post_init__(self) -> None:
        if type(self.code) is not int and isinstance(self.code, Real) and self.code % 1 == 0:
            object.__setattr__(self, "code", int(self.code))  # kernels read it as an integer

    @staticmethod
    def fold() -> "Action":
        return _FOLD

    @staticmethod
    def call() -> "Action":
        """Call. A call of nothing is a check."""
        return _CALL

    @staticmethod
    def check() -> "Action":
        """The same as `call()`, so where there is a bet it calls."""
        return _CALL

    @staticmethod
    def raise_to(total: int) -> "Action":
        """Bet or raise so that this seat's bet on this street comes to `total` chips."""
        if type(total) is int and total in _RAISES:
            return _RAISES[total]
        if not (1 <= total < 2**63 and total == int(total)):
            raise IllegalActionError(f"cannot raise to {total}: give a whole number of chips")
        action = Action(int(total))
        if len(_RAISES) < _MOST_KEPT:
            _RAISES[action.code] = action
        return action

    @property
    def kind(self) -> str:
        """`fold`, `call` or `raise`."""
        return {FOLD_ACTION: "fold", CALL_ACTION: "call"}.get(self.code, "raise")

    @property
    def amount(self) -> int:
        """The total of a raise; 0 for a fold or a call."""
        return max(0, self.code)

    def __str__(self) -> str:
        return f"raise to {self.code}" if self.kind == "raise" else self.kind

    def __repr__(self) -> str:
        return f"Action.raise_to({self.code})" if self.kind == "raise" else f"Action.{self.kind}()"


@lru_cache(maxsize=1024)
def action_with(code: int) -> Action:
    return Action.raise_to(code) if code > CALL_ACTION else _CALL if code == CALL_ACTION else _FOLD


_FOLD, _CALL = Action(FOLD_ACTION), Action(CALL_ACTION)
_RAISES: dict[int, Action] = {}  # looking one up is five times faster than making it
_MOST_KEPT = 1 << 14
