"""For asking about many tables at once: their views, and taking the answers back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.snapshots import SNAPSHOT, take_snapshot
from arena_envs.agent.view import View
from arena_envs.agent.view_objects import new_view
from arena_envs.engine.betting import is_legal
from arena_envs.engine.state import Game, prefetch_game
from arena_envs.jit import python_api as python
from arena_envs.jit.kernels import inline_kernel, kernel

_NO_ACTION = -(1 << 62)


def views_at(games: NDArray[Any], tables: NDArray[np.intp]) -> list[View]:
    """Those of the seats to act."""
    views: list[Any] = [None] * len(tables)
    _fill_views(games, tables, id(views), id(View), np.zeros(1, SNAPSHOT))
    return views


def players_to_act(games: NDArray[Any], tables: NDArray[np.intp]) -> NDArray[np.int64]:
    players: NDArray[np.int64] = games["agents"]["player"][tables, games["table"]["to_act"][tables]]
    return players


def give_answers(
    games: NDArray[Any], tables: NDArray[np.intp], actions: Sequence[object]
) -> int | None:
    """Hand each table its action, or else say which is the first that is no legal one."""
    codes = [each.code if isinstance(each, Action) else _NO_ACTION for each in actions]
    refused = _give_answers(games, tables, np.array(codes, np.int64))
    return refused if refused < len(tables) else None


@inline_kernel
def game_in_turn(games: NDArray[Any], tables: NDArray[np.intp], i: int) -> Game:
    """The game at `tables[i]`, for a loop that will come to the next ones."""
    prefetch_game(games[tables[min(i + 2, len(tables) - 1)]])
    return games[tables[i]]


@kernel
def _fill_views(
    games: NDArray[Any], tables: NDArray[np.intp], views: int, view_class: int, room: NDArray[Any]
) -> None:
    lock = python.take_lock()
    for i in range(len(tables)):
        game = game_in_turn(games, tables, i)
        size = take_snapshot(game, game.table.to_act, True, room[0])
        python.set_item(views, i, new_view(view_class, room[0], size))
    python.leave_python(lock)


@kernel
def _give_answers(games: NDArray[Any], tables: NDArray[np.intp], codes: NDArray[np.int64]) -> int:
    for i in range(len(tables)):
        game = games[tables[i]]
        if not is_legal(game.table, codes[i]):
            return i
        game.answer, game.answered = codes[i], True
    return len(tables)
