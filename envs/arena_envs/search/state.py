"""`State`: a hand in play as a value, with every card in it."""

import functools
import struct
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.text import table_text
from arena_envs.agent.view import View, game_seen_in, refusal
from arena_envs.engine.codes import NOBODY
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.sizes import BetSizes
from arena_envs.engine.state import GAME, TABLE, Game
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.records import new_record, offset_of
from arena_envs.jit.streams import checked_seed
from arena_envs.search import steps

USUAL_SIZES = BetSizes.checked({}).sizes_record()

_TO_ACT_AT = steps.TABLE_AT + offset_of(TABLE, "to_act")
_read_number = struct.Struct("q").unpack_from
_action_of = functools.lru_cache(maxsize=4096)(Action)


class _Keywords(TableConfig, BetSizes):
    """The keys of a table and of a menu of bets, side by side."""


class State:
    """Make one with `deal` or `from_view`. It never changes, and can be hashed and pickled."""

    __slots__ = ("_packed",)

    def __init__(self, packed: steps.Packed) -> None:
        self._packed = packed

    @classmethod
    def deal(cls, *, seed: int | None = None, **keywords: Any) -> Self:
        """A new hand with the button on seat 0: the one that an environment deals from this seed.

        The keywords are a table's, and `pot_fractions` and `all_in` for `legal_actions`.
        """
        settings = _Keywords.checked(keywords)
        game = settings.new_game()
        start_hand(game, checked_seed(seed), 0, 0)
        return cls(steps.pack_dealt(game, settings.sizes_record()))

    @classmethod
    def from_view(cls, view: View, rng: np.random.Generator | int | None, **sizes: Any) -> Self:
        """The view's hand, with the cards that it cannot see dealt evenly from those left."""
        if not isinstance(view, View):
            raise InputError(f"from_view takes a View, not a {type(view).__name__}")
        game, menu = game_seen_in(view), USUAL_SIZES
        if sizes:
            menu = BetSizes.checked(sizes).sizes_record()
        seed = int(np.random.default_rng(rng).integers(2**63))
        pocket = game["pockets"][view.seat]
        return cls(steps.pack_seen(game["table"], pocket, game["rules"], menu, seed))

    @property
    def to_act(self) -> int:
        """The seat whose turn it is, or -1 once the hand is over."""
        seat: int = _read_number(self._packed.data, _TO_ACT_AT)[0]
        return seat

    @property
    def is_over(self) -> bool:
        return self.to_act == NOBODY

    @property
    def returns(self) -> NDArray[np.float64]:
        """Each seat's net in big blinds, after rake. They are 0 until the hand is over."""
        return steps.returns(self._packed)

    def legal_actions(self) -> list[Action]:
        """Fold if there is a bet, check or call, and the menu's raises from small to large."""
        return list(map(_action_of, steps.legal_actions(self._packed).tolist()))

    def child(self, action: Action) -> "State":
        """The state after any legal action, on the menu or not, and the cards that follow it."""
        try:
            return State(steps.child(self._packed, action.code))
        except (IllegalActionError, AttributeError):
            view = self.view_of(max(0, self.to_act))
        raise refusal(view, action)

    def information_key(self, seat: int) -> str:
        """Equal for two states of one game exactly when that seat has seen the same play.

        As in `1|200,200|AhKd|Qh7d2c|r5c/c`: the seat's place after the button, the starting stacks
        from the button, its cards, the board, and the betting, in chips added.
        """
        return steps.information_key(self._packed, seat)

    # Not `view`, which Numba takes for NumPy's method whatever it is called on.
    def view_of(self, seat: int) -> View:
        """What an agent in that seat is shown."""
        steps.check_seat(self._packed, seat)
        return View(self._game(), seat)

    def redeal(self, seed: int, seat: int = NOBODY) -> "State":
        """The same hand with every hidden card dealt anew, but for those of `seat`."""
        return State(steps.redeal(self._packed, checked_seed(seed), seat))

    def _game(self) -> Game:
        game, start = new_record(GAME), self._packed[steps.GAME_AT :]
        game.base.view(np.uint8)[: len(start)] = start
        return game

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and np.array_equal(self._packed, other._packed)

    def __hash__(self) -> int:
        return hash(self._packed.tobytes())

    def __repr__(self) -> str:
        game = self._game()
        return table_text(game["table"], dict(enumerate(game["pockets"]["cards"])))
