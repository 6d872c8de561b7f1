"""The floor of a card room, compiled: who sits down, who rebuys, who leaves."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.timetable import DAY, Timetable, crowd_size, opening_time
from arena.experiment.pool import Pool
from arena_envs.engine.codes import MAX_CHIPS, MAX_SEATS, NOBODY
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import SEATING_STREAM, STREAM, below, open_stream, uniform

_SEAT_FILLS = 0.4  # the chance, before each hand, that someone takes an empty seat
_CASUAL_STAY = 1 / 3  # the share of the room's life in which a casual player visits
_CASUAL_TABLES, _REGULAR_TABLES = 2, 8
_REGULAR_SITTING = 2.0  # times a casual player's
_PATIENCE = 60  # draws, after which habits give way, so that a small pool still fills its tables

PLACE = np.dtype([("stack", "i8"), ("buy_in", "i8"), ("player", "i8"), ("hands_left", "i8")])
DESK = np.dtype(
    [
        *[(name, "i8") for name in ("hand", "opening", "life", "sitting")],
        ("rebuy", "f8"),
        *[(name, "?") for name in ("top_up", "fast_fold", "in_play")],
        ("dealt_in", "i8", (MAX_SEATS,)),  # the place behind each of the engine's seats
        ("stream", STREAM),
    ],
    align=True,
)
Desk: TypeAlias = Any


class Floor(NamedTuple):
    desk: NDArray[Any]  # one record
    seconds: NDArray[np.int64]  # by hand
    tables: NDArray[np.int32]
    places: NDArray[Any]  # by table
    buttons: NDArray[np.int64]
    hands_to_deal: NDArray[np.int64]
    habits: NDArray[Any]  # by player
    arrivals: NDArray[np.float64]  # cumulative rates of sitting down
    open_tables: NDArray[np.int64]


def new_floor(pool: Pool, seats: int, habits: NDArray[Any], timetable: Timetable) -> Floor:
    desk = np.zeros(1, DESK)
    desk["opening"], desk["life"] = opening_time(pool), pool.days * DAY
    for name in ("sitting", "rebuy", "top_up", "fast_fold"):
        desk[name] = getattr(pool, name)
    hands_to_deal = np.bincount(timetable.tables)
    places = np.zeros((len(hands_to_deal), crowd_size(pool, seats)), PLACE)
    places["player"] = NOBODY
    rates = habits["volume"] / np.where(habits["regular"], _REGULAR_SITTING, _CASUAL_STAY)
    buttons, open_tables = np.full(len(places), NOBODY), np.zeros(len(habits), np.int64)
    arrivals = np.cumsum(rates) / rates.sum()
    return Floor(desk, *timetable, places, buttons, hands_to_deal, habits, arrivals, open_tables)


@inline_kernel
def _feels_like_playing(floor: Floor, desk: Desk, player: int) -> bool:
    habit, now = floor.habits[player], floor.seconds[desk.hand]
    if floor.open_tables[player] >= (_REGULAR_TABLES if habit.regular else _CASUAL_TABLES):
        return False
    since_first_visit = ((now - desk.opening) / desk.life - habit.first_visit) % 1
    if not habit.regular and since_first_visit > _CASUAL_STAY:
        return False
    return uniform(desk.stream) < 0.55 + 0.45 * math.cos(2 * math.pi * (now / DAY - habit.hour))


@kernel
def _newcomer(floor: Floor, desk: Desk, table: int) -> int:
    players, player, tries = len(floor.arrivals), 0, 0
    while True:
        tries += 1
        if tries > 2 * _PATIENCE:
            player = (player + 1) % players
        else:
            dice, player, last = uniform(desk.stream), 0, players - 1
            while player < last:
                middle = (player + last) // 2
                if floor.arrivals[middle] > dice:
                    last = middle
                else:
                    player = middle + 1
        is_here = False
        for place in range(floor.places.shape[1]):
            is_here |= floor.places[table, place].player == player
        if not is_here and (tries > _PATIENCE or _feels_like_playing(floor, desk, player)):
            return player


@inline_kernel
def _sit_down(floor: Floor, desk: Desk, game: Game, table: int, number: int) -> None:
    player, place = _newcomer(floor, desk, table), floor.places[table, number]
    least = game.rules.least_stacks[number % game.rules.seats]
    most = game.rules.most_stacks[number % game.rules.seats]
    place.player = player
    place.stack = place.buy_in = least + below(desk.stream, most - least + 1)
    stay = desk.sitting * (_REGULAR_SITTING if floor.habits[player].regular else 1.0)
    place.hands_left = 1 + int(-stay * math.log(1 - uniform(desk.stream)))
    floor.open_tables[player] += 1


@inline_kernel
def _fill_places(floor: Floor, desk: Desk, game: Game, table: int) -> None:
    seated = 0
    for number in range(floor.places.shape[1]):
        seated += floor.places[table, number].player != NOBODY
    at_once = desk.fast_fold or floor.buttons[table] == NOBODY
    for number in range(floor.places.shape[1]):
        is_empty = floor.places[table, number].player == NOBODY
        if is_empty and (at_once or seated < 2 or uniform(desk.stream) < _SEAT_FILLS):
            _sit_down(floor, desk, game, table, number)
            seated += 1


@kernel
def seat_players(floor: Floor, game: Game, key: int) -> tuple[int, int]:
    """Seat the next hand's players with their stacks. Returns how many they are, and the button."""
    desk = floor.desk[0]
    table, crowd = floor.tables[desk.hand], floor.places.shape[1]
    open_stream(desk.stream, key, SEATING_STREAM)
    _fill_places(floor, desk, game, table)
    seats = 0
    if desk.fast_fold:
        while seats < game.rules.seats:
            desk.dealt_in[seats] = below(desk.stream, crowd)
            is_new = True
            for seat in range(seats):
                is_new &= desk.dealt_in[seat] != desk.dealt_in[seats]
            seats += is_new
        button = below(desk.stream, seats)
    else:
        button = 0
        for number in range(crowd):
            if floor.places[table, number].player != NOBODY:
                desk.dealt_in[seats] = number
                seats += 1
                button += number <= floor.buttons[table]
        button %= seats
        floor.buttons[table] = desk.dealt_in[button]
    for seat in range(seats):
        place = floor.places[table, desk.dealt_in[seat]]
        game.table.player_ids[seat], game.table.starting_stacks[seat] = place.player, place.stack
    return seats, button


@inline_kernel
def _leave(floor: Floor, place: Any) -> None:
    if place.player != NOBODY:
        floor.open_tables[place.player] -= 1
        place.player = NOBODY


@kernel
def settle_up(floor: Floor, game: Game) -> None:
    """After a hand: stacks carry over, and players top up, rebuy or leave."""
    desk = floor.desk[0]
    table = floor.tables[desk.hand]
    for seat in range(game.table.seats):
        place = floor.places[table, desk.dealt_in[seat]]
        place.stack, regular = game.table.stacks[seat], floor.habits[place.player].regular
        place.hands_left -= 1
        if regular and desk.top_up:
            place.stack = max(place.stack, place.buy_in)
        elif place.stack < game.rules.big_blind + game.rules.ante:
            if regular or uniform(desk.stream) < desk.rebuy:
                place.stack = max(place.stack, place.buy_in)
            else:
                place.hands_left = 0
        if place.hands_left == 0 or place.stack > MAX_CHIPS:
            _leave(floor, place)
    floor.hands_to_deal[table] -= 1
    if floor.hands_to_deal[table] == 0:
        for number in range(floor.places.shape[1]):
            _leave(floor, floor.places[table, number])
    desk.hand += 1
