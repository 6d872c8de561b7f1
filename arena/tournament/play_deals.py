"""The compiled loop of a session: seat the agents, play, correct, record and score each deal."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.session import HAND_ENDED
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import FINISHED, advance, teach_agents
from arena_envs.engine.record import Recording, has_room, record_hand
from arena_envs.engine.state import SEATED, Game
from arena_envs.jit.calls import call_at
from arena_envs.jit.hints import short_range, small
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record
from arena_envs.jit.streams import SEATING_STREAM, below, hand_key, open_stream

# Why `play_deals` came back, beside the driver's reasons. FINISHED means that it reached `stop`.
RECORDING_FULL = HAND_ENDED + 1

RAW, CORRECTED = range(2)
CURVE_POINTS = 100

# What a stretch of deals came to, in chips, by player. A deal's rotations are added up first.
SCORE = np.dtype(
    [
        ("session", "i8"),
        ("deals", "i8"),
        ("won", "f8", (2, MAX_SEATS)),
        ("products", "f8", (2, MAX_SEATS, MAX_SEATS)),  # only the lower triangle is filled
        ("squares", "f8", (MAX_SEATS,)),  # of single hands' raw results
        ("curve", "f8", (CURVE_POINTS, MAX_SEATS)),  # won in each equal part of the session
        ("corrected_curve", "f8", (CURVE_POINTS, MAX_SEATS)),
    ],
    align=True,
)

SESSION = np.dtype(
    [
        ("seed", "i8"),
        ("number", "i8"),
        ("dealt_as", "i8"),  # the number that keys its cards
        ("deals", "i8"),
        ("rotations", "i8"),
        ("shuffle_every", "i8"),  # deals between new seatings; 0 keeps the listed one
        ("logged", "?"),
        ("reports_hands", "?"),  # come back after each hand, for Python agents to learn
        ("corrector", "i8"),  # addresses, or 0
        ("corrector_state", "i8"),
        ("log_ids", "i4", (MAX_SEATS,)),
        ("agents", SEATED, (MAX_SEATS, MAX_SEATS)),  # by rotation and player
        # Where play stands.
        ("deal", "i8"),
        ("rotation", "i8"),
        ("stop", "i8"),
        ("seating", "i8", (MAX_SEATS,)),
        ("seating_until", "i8"),
        ("deal_won", "f8", (2, MAX_SEATS)),
    ],
    align=True,
)


@kernel
def seat_agents(game: Game, session: Record) -> None:
    seats, seating = game.rules.seats, session.seating
    if session.deal >= session.seating_until:
        every = session.shuffle_every or session.deals
        first = session.deal - session.deal % every
        session.seating_until = first + every
        open_stream(game.dealer, hand_key(session.seed, session.dealt_as, first), SEATING_STREAM)
        for seat in range(seats):
            other = below(game.dealer, seat + 1) if session.shuffle_every else seat
            seating[seat] = seating[other]
            seating[other] = seat
    for seat in range(seats):
        player = seating[(seat + session.rotation) % seats]
        game.table.player_ids[seat] = player
        game.agents[seat] = session.agents[session.rotation, player]


@inline_kernel
def _record(
    game: Game, session: Record, corrected: NDArray[Any], recording: Recording, kept: NDArray[Any]
) -> None:
    first = recording.used[0].seats
    record_hand(recording, game, session.number)
    for position in short_range(game.table.seats):
        place = np.uint64(first + position)
        row = recording.seats[place]
        row.player = session.log_ids[small(row.player)]
        if session.corrector:
            kept[place] = corrected[row.number - 1]


@inline_kernel
def _score_deal(session: Record, seats: int, score: Record) -> None:
    point = session.deal * min(CURVE_POINTS, session.deals) // session.deals
    score.deals += 1
    for kind in range(2 if session.corrector else 1):
        won, products = session.deal_won[kind], score.products[kind]
        curve = score.corrected_curve if kind == CORRECTED else score.curve
        for player in short_range(seats):
            chips = won[player]
            curve[point, player] += chips
            score.won[kind, player] += chips
            for other in short_range(player + 1):
                products[player, other] += chips * won[other]
        for player in range(MAX_SEATS):
            won[player] = 0


@kernel
def play_deals(
    games: NDArray[Any],
    sessions: NDArray[Any],
    scores: NDArray[Any],
    corrected: NDArray[np.float64],
    recording: Recording,
    kept: NDArray[np.float32],
) -> int:
    """Play up to `session.stop`. The corrector writes `corrected`, which is logged in `kept`.

    The records come in arrays of one, which Numba takes from Python twenty times faster.
    """
    game, session, score = games[0], sessions[0], scores[0]
    table = game.table
    seed, dealt_as = session.seed, session.dealt_as  # read once, their key is worked out once
    while session.deal < session.stop:
        if not game.answered:
            if (
                session.logged
                and not session.rotation
                and not has_room(recording, session.rotations)
            ):
                return RECORDING_FULL
            if session.rotations > 1 or session.deal >= session.seating_until:
                seat_agents(game, session)
            start_hand(game, seed, dealt_as, session.deal)
        status = advance(game)
        if status != FINISHED:
            return status
        if session.corrector:
            call_at(session.corrector, (game, session.corrector_state))
        teach_agents(game)
        if session.logged:
            _record(game, session, corrected, recording, kept)
        for seat in short_range(table.seats):
            player, net = small(table.player_ids[seat]), float(table.net[seat])
            session.deal_won[RAW, player] += net
            session.deal_won[CORRECTED, player] += corrected[seat]
            score.squares[player] += net * net
        session.rotation += 1
        if session.rotation == session.rotations:
            _score_deal(session, table.seats, score)
            session.rotation, session.deal = 0, session.deal + 1
        if session.reports_hands:
            return HAND_ENDED
    return FINISHED
