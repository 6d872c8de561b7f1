"""The seating of a card room, compiled: who sits down, who rebuys, who leaves."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.cardroom.site import Site
from arena.cardroom.timetable import DAY, Timetable, opening_time
from arena.experiment.pool import Pool
from arena_envs.engine.betting import give_turn, post
from arena_envs.engine.codes import MAX_CHIPS, MAX_SEATS, NOBODY, POSTED_BLIND
from arena_envs.engine.state import RULES, Game
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import copy_bytes
from arena_envs.jit.streams import SEATING_STREAM, STREAM, Stream, below, open_stream, uniform

_SEAT_FILLS = 0.4  # the chance, before each hand, that someone takes an empty seat
_MEAN_AVAILABILITY = 0.55  # the chance that a player is free to play, over the day
_PATIENCE = 60  # draws, after which habits give way, so that a small pool still fills its tables
_RULES_BYTES = RULES.itemsize

PLACE = np.dtype(
    [
        ("player", "i8"),  # an index into the habits
        ("stack", "i8"),
        ("buy_in", "i8"),
        ("hands_left", "i8"),
        ("top_up", "f8"),
        ("owes_blind", "?"),
        ("awaits_partner", "?"),
    ],
    align=True,
)
SEATING_STATE = np.dtype(
    [
        ("opening", "i8"),  # in seconds since 1970
        ("life", "i8"),  # in seconds
        ("deals_to_crowd", "?"),
        ("plans_stays", "?"),
        # The hand being dealt.
        ("hand", "i8"),
        ("in_play", "?"),
        ("dealt_in", "i8", (MAX_SEATS,)),  # the place behind each of the engine's seats
        ("players", "i8", (MAX_SEATS,)),  # and the player there
        ("accomplices", "i8", (MAX_SEATS,)),  # the seat that each cheats with, or NOBODY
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
    line_ups: NDArray[Any]
    places: NDArray[Any]  # by table
    buttons: NDArray[np.int64]
    hands_to_deal: NDArray[np.int64]
    habits: NDArray[Any]  # by player
    arrivals: NDArray[np.float64]  # cumulative rates of sitting down
    open_tables: NDArray[np.int64]
    # The site's:
    sittings: NDArray[Any]
    rules: NDArray[Any]


def new_seating(pool: Pool, site: Site, habits: NDArray[Any], timetable: Timetable) -> Seating:
    state = np.zeros(1, SEATING_STATE)
    state["opening"] = opening_time(pool)
    state["life"] = pool.days * DAY
    state["deals_to_crowd"] = site.fast_fold and site.real_tables is None
    state["plans_stays"] = site.plans_stays
    hands_to_deal = np.bincount(timetable.tables)
    places = np.zeros((len(hands_to_deal), site.crowd), PLACE)
    places["player"] = NOBODY
    rates = habits["volume"] / (habits["sitting"] * habits["presence"])
    return Seating(
        state=state,
        seconds=timetable.seconds,
        tables=timetable.tables,
        line_ups=timetable.line_ups,
        places=places,
        buttons=np.full(len(places), NOBODY),
        hands_to_deal=hands_to_deal,
        habits=habits,
        arrivals=np.cumsum(rates) / rates.sum(),
        open_tables=np.zeros(len(habits), np.int64),
        sittings=site.sittings,
        rules=site.rules,
    )


@inline_kernel
def happens(stream: Stream, chance: float) -> bool:
    """What is certain or impossible draws nothing, and so leaves later draws as they were."""
    return chance >= 1 or (chance > 0 and uniform(stream) < chance)


@kernel
def _is_seated(seating: Seating, table: int, account: int) -> bool:
    for number in range(seating.places.shape[1]):
        player = seating.places[table, number].player
        if player != NOBODY and seating.habits[player].account == account:
            return True
    return False


@inline_kernel
def _count_seated(seating: Seating, table: int) -> int:
    seated = 0
    for number in range(seating.places.shape[1]):
        seated += seating.places[table, number].player != NOBODY
    return seated


@inline_kernel
def _is_available(seating: Seating, state: SeatingState, table: int, player: int) -> bool:
    habit, now = seating.habits[player], seating.seconds[state.hand]
    if seating.open_tables[player] >= habit.tables:
        return False
    if ((now - state.opening) / state.life - habit.first_visit) % 1 > habit.presence:
        return False
    if habit.other_account != NOBODY and _is_seated(seating, table, habit.other_account):
        return False
    time_of_day = math.cos(2 * math.pi * (now / DAY - habit.hour))
    return bool(uniform(state.stream) < _MEAN_AVAILABILITY + habit.daily_swing * time_of_day)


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
        is_here = _is_seated(seating, table, seating.habits[player].account)
        if not is_here and (tries > _PATIENCE or _is_available(seating, state, table, player)):
            return player


@inline_kernel
def _awaiting(seating: Seating, table: int) -> int:
    """The place of a colluder whose partner is to take the next empty seat, or NOBODY."""
    for number in range(seating.places.shape[1]):
        place = seating.places[table, number]
        if place.player != NOBODY and place.awaits_partner:
            place.awaits_partner = False
            partner = seating.habits[seating.habits[place.player].partner]
            if not _is_seated(seating, table, partner.account):
                return number
    return NOBODY


@kernel
def _sit_down(seating: Seating, state: SeatingState, game: Game, table: int, number: int) -> None:
    place, caller = seating.places[table, number], _awaiting(seating, table)
    if caller == NOBODY:
        place.player = _newcomer(seating, state, table)
    else:
        place.player = seating.habits[seating.places[table, caller].player].partner
    habit = seating.habits[place.player]
    least = game.rules.least_stacks[number % game.rules.seats]
    most = game.rules.most_stacks[number % game.rules.seats]
    place.stack = place.buy_in = least + below(state.stream, most - least + 1)
    place.hands_left = 1 + int(-habit.sitting * math.log(1 - uniform(state.stream)))
    place.top_up = habit.top_up
    place.owes_blind = False
    if habit.sittings_to > habit.sittings_from:
        offset = below(state.stream, habit.sittings_to - habit.sittings_from)
        scale = game.rules.big_blind / seating.rules[0].big_blind
        _take_after(place, seating.sittings[habit.sittings_from + offset], scale)
    place.awaits_partner = caller == NOBODY and happens(state.stream, habit.collusion)
    if caller != NOBODY:
        seating.places[table, caller].hands_left = place.hands_left
    seating.open_tables[place.player] += 1


@inline_kernel
def _take_after(place: Any, sitting: Any, scale: float) -> None:
    place.owes_blind = sitting.posts
    if sitting.stack:
        place.stack = max(round(sitting.stack * scale), 1)
        place.buy_in = max(round(sitting.buy_in * scale), 1)
    if sitting.hands:
        place.hands_left = sitting.hands
    if not math.isnan(sitting.top_up):
        place.top_up = sitting.top_up


@inline_kernel
def _leave(seating: Seating, place: Any) -> None:
    if place.player != NOBODY:
        seating.open_tables[place.player] -= 1
        place.player = NOBODY


@inline_kernel
def _fill_places(seating: Seating, state: SeatingState, game: Game, table: int) -> None:
    seated = _count_seated(seating, table)
    at_once = state.deals_to_crowd or seating.buttons[table] == NOBODY
    for number in range(seating.places.shape[1]):
        is_empty = seating.places[table, number].player == NOBODY
        if is_empty and (at_once or seated < 2 or uniform(state.stream) < _SEAT_FILLS):
            _sit_down(seating, state, game, table, number)
            seated += 1


@inline_kernel
def _follow_line_up(seating: Seating, state: SeatingState, game: Game, table: int) -> None:
    line_up, crowd = seating.line_ups[state.hand], seating.places.shape[1]
    copy_bytes(seating.rules[line_up.stakes], game.rules, _RULES_BYTES)
    seated = _count_seated(seating, table)
    while seated > line_up.seats - line_up.newcomers:
        leaver = NOBODY
        for number in range(crowd):
            place = seating.places[table, number]
            if place.player != NOBODY and (
                leaver == NOBODY or place.hands_left < seating.places[table, leaver].hands_left
            ):
                leaver = number
        _leave(seating, seating.places[table, leaver])
        seated -= 1
    while seated < line_up.seats:
        number = below(state.stream, crowd)
        if seating.places[table, number].player == NOBODY:
            _sit_down(seating, state, game, table, number)
            seated += 1


@kernel
def seat_players(seating: Seating, game: Game, key: int) -> tuple[int, int]:
    """Seat the next hand's players with their stacks. Returns how many they are, and the button."""
    state = seating.state[0]
    table, crowd = seating.tables[state.hand], seating.places.shape[1]
    open_stream(state.stream, key, SEATING_STREAM)
    if seating.line_ups[state.hand].seats:
        _follow_line_up(seating, state, game, table)
    else:
        _fill_places(seating, state, game, table)
    seats = 0
    if state.deals_to_crowd:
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
        state.players[seat] = place.player
        game.table.player_ids[seat] = seating.habits[place.player].account
        game.table.starting_stacks[seat] = place.stack
    return seats, button


@kernel
def post_to_join(seating: Seating, game: Game) -> None:
    """After the blinds: a newcomer who would not wait posts one, when they first are in neither."""
    state, table = seating.state[0], game.table
    for seat in range(table.seats):
        place = seating.places[seating.tables[state.hand], state.dealt_in[seat]]
        can_post = table.bets[seat] == 0 and table.stacks[seat] > table.big_blind
        if place.owes_blind and can_post and table.top_bet >= table.big_blind:
            place.owes_blind = False
            post(table, seat, POSTED_BLIND, table.big_blind)
            give_turn(table, table.to_act)


@kernel
def settle_up(seating: Seating, game: Game) -> None:
    """After a hand: stacks carry over, and players top up, rebuy or leave."""
    state = seating.state[0]
    table = seating.tables[state.hand]
    for seat in range(game.table.seats):
        place = seating.places[table, state.dealt_in[seat]]
        place.stack = game.table.stacks[seat]
        place.hands_left -= 1
        leaves = place.hands_left == 0 and not state.plans_stays
        if happens(state.stream, place.top_up):
            place.stack = max(place.stack, place.buy_in)
        elif place.stack < game.rules.big_blind + game.rules.ante:
            if happens(state.stream, seating.habits[place.player].rebuy):
                place.stack = max(place.stack, place.buy_in)
            else:
                leaves = True
        if leaves or place.stack > MAX_CHIPS:
            _leave(seating, place)
    seating.hands_to_deal[table] -= 1
    if seating.hands_to_deal[table] == 0:
        for number in range(seating.places.shape[1]):
            _leave(seating, seating.places[table, number])
    state.hand += 1
