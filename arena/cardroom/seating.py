"""The seating of a card room, compiled: who sits down, who rebuys, who leaves."""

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
# The probability that a player is free to play peaks at their favourite time of day.
_MEAN_AVAILABILITY, _DAILY_SWING = 0.55, 0.45
_PATIENCE = 60  # draws, after which habits give way, so that a small pool still fills its tables

PLACE = np.dtype([("stack", "i8"), ("buy_in", "i8"), ("player", "i8"), ("hands_left", "i8")])
SEATING_STATE = np.dtype(
    [
        ("opening", "i8"),  # in seconds since 1970
        ("life", "i8"),  # in seconds
        # As in the pool's settings.
        ("sitting", "i8"),
        ("rebuy", "f8"),
        ("top_up", "?"),
        ("fast_fold", "?"),
        # The hand being dealt.
        ("hand", "i8"),
        ("in_play", "?"),
        ("dealt_in", "i8", (MAX_SEATS,)),  # the place behind each of the engine's seats
        ("stream", STREAM),
    ],
    align=True,
)
SeatingState: TypeAlias = Any


class Seating(NamedTuple):
    """Who is at each table of a room, and what decides who comes and goes."""

    state: NDArray[Any]  # one record
    seconds: NDArray[np.int64]  # by hand
    tables: NDArray[np.int32]
    places: NDArray[Any]  # by table
    buttons: NDArray[np.int64]
    hands_to_deal: NDArray[np.int64]
    habits: NDArray[Any]  # by player
    arrivals: NDArray[np.float64]  # cumulative rates of sitting down
    open_tables: NDArray[np.int64]


def new_seating(pool: Pool, seats: int, habits: NDArray[Any], timetable: Timetable) -> Seating:
    state = np.zeros(1, SEATING_STATE)
    state["opening"] = opening_time(pool)
    state["life"] = pool.days * DAY
    for name in ("sitting", "rebuy", "top_up", "fast_fold"):
        state[name] = getattr(pool, name)
    hands_to_deal = np.bincount(timetable.tables)
    places = np.zeros((len(hands_to_deal), crowd_size(pool, seats)), PLACE)
    places["player"] = NOBODY
    rates = habits["volume"] / np.where(habits["regular"], _REGULAR_SITTING, _CASUAL_STAY)
    return Seating(
        state=state,
        seconds=timetable.seconds,
        tables=timetable.tables,
        places=places,
        buttons=np.full(len(places), NOBODY),
        hands_to_deal=hands_to_deal,
        habits=habits,
        arrivals=np.cumsum(rates) / rates.sum(),
        open_tables=np.zeros(len(habits), np.int64),
    )


@inline_kernel
def _is_available(seating: Seating, state: SeatingState, player: int) -> bool:
    habit, now = seating.habits[player], seating.seconds[state.hand]
    if seating.open_tables[player] >= (_REGULAR_TABLES if habit.regular else _CASUAL_TABLES):
        return False
    since_first_visit = ((now - state.opening) / state.life - habit.first_visit) % 1
    if not habit.regular and since_first_visit > _CASUAL_STAY:
        return False
    time_of_day = math.cos(2 * math.pi * (now / DAY - habit.hour))
    return uniform(state.stream) < _MEAN_AVAILABILITY + _DAILY_SWING * time_of_day


@kernel
def _newcomer(seating: Seating, state: SeatingState, table: int) -> int:
    players = len(seating.arrivals)
    player = tries = 0
    while True:
        tries += 1
        if tries > 2 * _PATIENCE:
            player = (player + 1) % players
        else:
            drawn = np.searchsorted(seating.arrivals, uniform(state.stream), side="right")
            player = min(int(drawn), players - 1)  # the last rate may round to just under 1
        is_here = False
        for place in range(seating.places.shape[1]):
            is_here |= seating.places[table, place].player == player
        if not is_here and (tries > _PATIENCE or _is_available(seating, state, player)):
            return player


@inline_kernel
def _sit_down(seating: Seating, state: SeatingState, game: Game, table: int, number: int) -> None:
    player, place = _newcomer(seating, state, table), seating.places[table, number]
    least = game.rules.least_stacks[number % game.rules.seats]
    most = game.rules.most_stacks[number % game.rules.seats]
    place.player = player
    place.stack = place.buy_in = least + below(state.stream, most - least + 1)
    stay = state.sitting * (_REGULAR_SITTING if seating.habits[player].regular else 1.0)
    place.hands_left = 1 + int(-stay * math.log(1 - uniform(state.stream)))
    seating.open_tables[player] += 1


@inline_kernel
def _fill_places(seating: Seating, state: SeatingState, game: Game, table: int) -> None:
    seated = 0
    for number in range(seating.places.shape[1]):
        seated += seating.places[table, number].player != NOBODY
    at_once = state.fast_fold or seating.buttons[table] == NOBODY
    for number in range(seating.places.shape[1]):
        is_empty = seating.places[table, number].player == NOBODY
        if is_empty and (at_once or seated < 2 or uniform(state.stream) < _SEAT_FILLS):
            _sit_down(seating, state, game, table, number)
            seated += 1


@kernel
def seat_players(seating: Seating, game: Game, key: int) -> tuple[int, int]:
    """Seat the next hand's players with their stacks. Returns how many they are, and the button."""
    state = seating.state[0]
    table, crowd = seating.tables[state.hand], seating.places.shape[1]
    open_stream(state.stream, key, SEATING_STREAM)
    _fill_places(seating, state, game, table)
    seats = 0
    if state.fast_fold:
        while seats < game.rules.seats:
            state.dealt_in[seats] = below(state.stream, crowd)
            is_new = True
            for seat in range(seats):
                is_new &= state.dealt_in[seat] != state.dealt_in[seats]
            seats += is_new
        button = below(state.stream, seats)
    else:
        button = 0
        for number in range(crowd):
            if seating.places[table, number].player != NOBODY:
                state.dealt_in[seats] = number
                seats += 1
                button += number <= seating.buttons[table]
        button %= seats
        seating.buttons[table] = state.dealt_in[button]
    for seat in range(seats):
        place = seating.places[table, state.dealt_in[seat]]
        game.table.player_ids[seat] = place.player
        game.table.starting_stacks[seat] = place.stack
    return seats, button


@inline_kernel
def _leave(seating: Seating, place: Any) -> None:
    if place.player != NOBODY:
        seating.open_tables[place.player] -= 1
        place.player = NOBODY


@kernel
def settle_up(seating: Seating, game: Game) -> None:
    """After a hand: stacks carry over, and players top up, rebuy or leave."""
    state = seating.state[0]
    table = seating.tables[state.hand]
    for seat in range(game.table.seats):
        place = seating.places[table, state.dealt_in[seat]]
        regular = seating.habits[place.player].regular
        place.stack = game.table.stacks[seat]
        place.hands_left -= 1
        if regular and state.top_up:
            place.stack = max(place.stack, place.buy_in)
        elif place.stack < game.rules.big_blind + game.rules.ante:
            if regular or uniform(state.stream) < state.rebuy:
                place.stack = max(place.stack, place.buy_in)
            else:
                place.hands_left = 0
        if place.hands_left == 0 or place.stack > MAX_CHIPS:
            _leave(seating, place)
    seating.hands_to_deal[table] -= 1
    if seating.hands_to_deal[table] == 0:
        for number in range(seating.places.shape[1]):
            _leave(seating, seating.places[table, number])
    state.hand += 1
