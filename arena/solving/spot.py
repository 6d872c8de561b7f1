"""A spot's file, and the betting tree that it describes."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pydantic
from numpy.typing import NDArray
from pydantic import Field

from arena.util.user_files import read_settings
from arena_envs.cards.holdings import blocked_by, unblocked_weights
from arena_envs.cards.notation import format_cards, parse_cards
from arena_envs.cards.ranges import Range
from arena_envs.engine.codes import BOARD_SIZES, FLOP, STREETS
from arena_envs.engine.sizes import MAX_FRACTIONS, BetSizes, Fractions
from arena_envs.engine.state import TABLE
from arena_envs.errors import InputError
from arena_envs.jit.records import new_record
from arena_envs.settings import SettingError, Settings, at_setting
from arena_envs.solver.tree import Nodes, bet_abstraction, betting_tree, set_spot

# The engine counts whole chips, so the tree is built with a pot of very many.
POT_UNITS = 10**9
_ROUNDING = 1e-7  # in pots: a bet that leaves less behind is all-in
_DEEPEST = 1000  # in pots; beyond it, float32 loses the pot beside the stack
_MOST_NODES = 2_000_000


class Spot(Settings):
    board: str = Field(description="three, four or five cards")
    ranges: tuple[str, str] = Field(description="the first player to act, then the second")
    pot: float = Field(gt=0)
    stack: float = Field(gt=0, description="what each player has behind")
    bets: Fractions = Field((0.5, 1.0), description="fractions of the pot, or all-in")
    raises: Fractions = Field((math.inf,), description="fractions of the pot after calling")

    @pydantic.field_validator("board", mode="before")
    @classmethod
    def _read_board(cls, board: Any) -> str:
        cards = parse_cards(map(str, board) if isinstance(board, list | tuple) else str(board))
        if len(cards) not in BOARD_SIZES[FLOP:]:
            raise ValueError(f"should be three, four or five cards, not {len(cards)}")
        return format_cards(cards)

    @pydantic.field_validator("ranges", mode="before")
    @classmethod
    def _read_ranges(cls, ranges: Any) -> list[str]:
        example = 'each in quotes, as in ["22+,AJs+", "TT-22,KQo:0.5"]'
        if not isinstance(ranges, list | tuple) or len(ranges) != 2:
            raise ValueError(f"should be two ranges, {example}")
        for seat, text in enumerate(ranges):
            if not isinstance(text, str | int | Range):  # YAML reads a pair of nines as 99
                raise SettingError((seat,), f"should be a range, {example}")
            with at_setting(seat):
                Range(str(text))
        return [str(text) for text in ranges]

    @pydantic.field_validator("bets", "raises", mode="before")
    @classmethod
    def _nothing_is_no_sizes(cls, sizes: Any) -> Any:
        return [] if sizes is None else sizes

    @pydantic.field_validator("bets", "raises")
    @classmethod
    def _few_sizes(cls, sizes: tuple[float, ...]) -> tuple[float, ...]:
        if len(sizes) > MAX_FRACTIONS:
            raise ValueError(f"should be at most {MAX_FRACTIONS} sizes, not {len(sizes)}")
        return sizes

    @pydantic.model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.stack > _DEEPEST * self.pot:
            raise SettingError(("stack",), f"should be at most {_DEEPEST:,} times the pot")
        held = self.weights > 0
        for seat in range(2):
            if not held[seat].any():
                raise SettingError(("ranges", seat), "each of its hands has a card of the board")
        if not held[0] @ unblocked_weights(held[1].astype(float)):
            raise SettingError(("ranges",), "each hand of one shares a card with each of the other")
        return self

    @property
    def cards(self) -> NDArray[np.int8]:
        return np.array(parse_cards(self.board), np.int8)

    @property
    def weights(self) -> NDArray[np.float32]:
        """[seat, holding], with 0 where the board blocks it."""
        weights = np.array([Range(text).weights for text in self.ranges], np.float32)
        weights[:, blocked_by(self.cards)] = 0
        return weights

    def tree(self) -> Nodes:
        """Its amounts are in POT_UNITS to the pot."""
        root = new_record(TABLE)
        stack = max(1, round(self.stack / self.pot * POT_UNITS))
        set_spot(root, BOARD_SIZES.index(len(self.cards)), POT_UNITS, stack)
        levels = [BetSizes.of(self.bets), BetSizes.of(self.raises)]
        abstraction = bet_abstraction([levels] * len(STREETS), least_behind=_ROUNDING)
        nodes = betting_tree(root, abstraction, _MOST_NODES)
        if nodes is None:
            raise InputError(
                f"the betting tree is too large: it has over {_MOST_NODES:,} nodes before any card "
                "is dealt, or hundreds of raises in a row. Use fewer sizes, or larger ones"
            )
        return nodes


def read_spot(spot: Spot | Mapping[str, Any] | str | os.PathLike[str]) -> Spot:
    if isinstance(spot, str | os.PathLike):
        return read_settings(Path(spot), Spot)
    return Spot.checked(spot)
