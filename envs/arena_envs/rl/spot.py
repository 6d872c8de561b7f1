"""Setting up a spot: a hand with given cards, stacks, button and actions so far."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pydantic

from arena_envs.agent.action import Action
from arena_envs.agent.view import View
from arena_envs.cards.notation import parse_cards
from arena_envs.engine.config import Stack
from arena_envs.engine.dealer import give_cards, play_action, post_blinds, start_hand
from arena_envs.engine.sizes import MASKED, write_menu
from arena_envs.engine.state import Game
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.rl.options import Options
from arena_envs.rl.spaces import menu_code, off_menu_code
from arena_envs.settings import SettingError, Settings


def _cards(cards: Any) -> list[int]:
    if cards is not None and not isinstance(cards, str | Sequence | np.ndarray):
        raise ValueError(f"should be cards such as AhKh, not {cards!r}")
    return [] if cards is None else parse_cards(cards)


def _action(action: Any) -> Any:
    if not isinstance(action, str):
        return action
    words = action.strip().lower()
    if words in ("fold", "call", "check", "all-in"):
        return words
    if amount := re.fullmatch(r"(?:bet|raise)(?: to)? (\d{1,16})", words):
        return Action.raise_to(int(amount[1]))
    raise ValueError(f"{action!r} should be fold, check, call, bet N, raise to N or all-in")


CardList = Annotated[tuple[int, ...], pydantic.BeforeValidator(_cards)]


class Spot(Settings):
    """Whatever is left out is dealt as usual."""

    hole: dict[int, CardList] = pydantic.Field(default_factory=dict)
    board: CardList = ()
    stacks: tuple[Stack, ...] | None = None
    button: int | None = None
    actions: tuple[Annotated[Any, pydantic.BeforeValidator(_action)], ...] = ()

    @pydantic.field_validator("hole", mode="before")
    @classmethod
    def _by_seat(cls, hole: Any) -> Any:
        return dict(enumerate(hole)) if isinstance(hole, list | tuple) else hole


def checked_spot(options: Mapping[str, Any] | None, seats: int) -> Spot | None:
    """The spot that `reset(options=...)` asks for, if any."""
    # PettingZoo's api_test passes this key, and expects it to be ignored.
    given = {key: value for key, value in (options or {}).items() if key != "options"}
    if not given:
        return None
    spot = Spot.checked(given)
    for key, numbers in (("hole", spot.hole), ("button", [spot.button or 0])):
        if not all(0 <= seat < seats for seat in numbers):
            raise SettingError((key,), f"the seats are numbered from 0 to {seats - 1}")
    if any(len(cards) > 2 for cards in spot.hole.values()) or len(spot.board) > 5:
        raise InputError("a seat holds at most two cards, and the board five")
    if spot.stacks is not None and len(spot.stacks) != seats:
        raise SettingError(("stacks",), f"{len(spot.stacks)} stacks are listed for {seats} seats")
    parse_cards([*spot.board, *(card for cards in spot.hole.values() for card in cards)])
    return spot


def deal_around(
    game: Game, hole: Mapping[int, Sequence[int]], board: Sequence[int], rng: np.random.Generator
) -> None:
    """Deal the given cards, and all the others evenly from what is left."""
    taken = {*board, *(card for cards in hole.values() for card in cards)}
    deck = [card for card in rng.permutation(52).tolist() if card not in taken]
    game["runout"][:] = [*board, *(deck.pop() for _ in range(5 - len(board)))]
    for seat in range(game["rules"]["seats"]):
        cards = [*map(int, hole.get(seat, ())), deck.pop(), deck.pop()]
        give_cards(game, seat, cards[0], cards[1])


def deal_spot(spot: Spot, options: Options, seed: int, session: int, hand_number: int) -> Game:
    """A new game at the spot. Hand numbers are skipped until the button is the one asked for."""
    game, seats = options.new_game(), options.seats
    if spot.button is not None:
        hand_number += (spot.button - hand_number) % seats
    start_hand(game, seed, session, hand_number)
    if spot.hole or spot.board:
        deal_around(
            game, spot.hole, spot.board, np.random.default_rng([seed, session, hand_number])
        )
    if spot.stacks:
        game["table"]["starting_stacks"][:seats] = spot.stacks
    post_blinds(game, seats, hand_number % seats)
    for index, action in enumerate(spot.actions):
        try:
            play_action(game, _code(game, action, options))
        except IllegalActionError as error:
            raise IllegalActionError(f"actions.{index}: {error}") from None
    return game


def _code(game: Game, action: Any, options: Options) -> int:
    if game["table"]["finished"]:
        raise IllegalActionError("the hand is already over")
    view = View(game, int(game["table"]["to_act"]))
    if isinstance(action, str):
        if action == "check" and view.to_call:
            raise IllegalActionError(f"seat {view.seat} cannot check, with {view.to_call} to call")
        if action == "all-in" and view.can_raise:
            return view.max_raise_to
        action = Action.fold() if action == "fold" else Action.call()
    menu = np.empty(len(options.action_names), np.int64)
    write_menu(game["table"], options.sizes_record(), menu)
    code = menu_code(action, menu)
    return off_menu_code(action, view, menu, options) if code == MASKED else code
