"""The compiled step of many tables: play the caller's actions, and run on to its next turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_envs.agent.encoding import ENCODING, write_decision, write_observation
from arena_envs.engine.betting import is_legal
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import FINISHED, PAUSED, advance, teach_agents
from arena_envs.engine.sizes import MASKED, nearest_legal, nearest_on_menu
from arena_envs.engine.state import Game, prefetch_game
from arena_envs.jit.hints import borrowed, prefetch, short_range, small
from arena_envs.jit.kernels import kernel
from arena_envs.jit.records import Record
from arena_envs.rl.rewards import add_rewards
from arena_envs.rl.seating import draw_opponents

# What is next at a table. The kernel leaves it in one of the phases from CALLER on.
ANSWERED, PLAY, SETTLED, DEAL, CALLER, OVER, DRIVER_ANSWERS, PYTHON_HEARS, IDLE = range(9)
MAX_IDLE_HANDS = 100_000

SETUP = np.dtype(
    [
        ("encoding", ENCODING),
        ("hands", "i8"),  # in an episode
        ("nearest", "?"),  # an illegal action is taken for the nearest legal one
        ("all_in_equity", "?"),
        ("autoreset", "?"),
        ("tell_python", "?"),  # stop at the end of each hand
    ],
    align=True,
)

SLOT = np.dtype(
    [
        ("phase", "i8"),
        ("code", "i8"),  # the caller's action
        ("callers", "i8"),  # the seats that the caller plays, as a bit mask
        ("seat", "i8"),  # the caller's seat to act
        ("actor", "i8"),  # the seat that made the caller's last action
        ("worker", "i8"),
        ("seed", "i8"),
        ("session", "i8"),  # of that seed
        ("next_hand", "i8"),
        ("hands_played", "i8"),  # in this episode
        ("acted", "?"),  # whether the caller has, in this episode
        # Hands that ended before it had. They are paid with its first action.
        ("owed_hands", "i8"),
        ("owed", "f8", (MAX_SEATS,)),
    ],
    align=True,
)

_SLOT_BYTES = SLOT.itemsize


@kernel
def take_actions(
    games: NDArray[Any],
    slots: NDArray[Any],
    setups: NDArray[Any],
    menus: NDArray[np.int64],
    actions: NDArray[np.int64],
    codes: NDArray[np.int64],
) -> int:
    """Note each table's action and return -1, or else return a table where it is illegal.

    An entry of `codes` that is not MASKED takes the place of the one in `actions`.
    """
    setup = setups[0]
    for i in range(len(games)):
        code, table = codes[i], games[i].table
        if code == MASKED:
            if not 0 <= actions[i] < menus.shape[1]:
                return i
            code = menus[i, actions[i]]
            if code == MASKED and setup.nearest:
                code = nearest_on_menu(table, setup.encoding.sizes, actions[i])
            if code == MASKED:
                return i
        elif setup.nearest:
            code = nearest_legal(table, code)
        elif not is_legal(table, code):
            return i
        slots[i].code = code
    for i in range(len(games)):
        slots[i].phase = ANSWERED
    return -1


@kernel
def _play_on(game: Game, slot: Record, setup: Record) -> None:
    table, status = game.table, advance(game)
    if status == FINISHED:
        teach_agents(game)
        add_rewards(game, setup.all_in_equity, slot.owed)
        slot.owed_hands += 1
        slot.hands_played += 1
        slot.phase = PYTHON_HEARS if setup.tell_python else SETTLED
    elif status == PAUSED and slot.callers >> table.to_act & 1:
        slot.phase, slot.seat = CALLER, table.to_act
    else:
        slot.phase = DRIVER_ANSWERS


@kernel
def run_tables(
    start: int,
    stop: int,
    games: NDArray[Any],
    slots: NDArray[Any],
    setups: NDArray[Any],
    menus: NDArray[np.int64],
    pool: NDArray[Any],
    seated: NDArray[Any],
    seating: NDArray[np.int64],
    last_observations: NDArray[np.float32],
    observations: NDArray[np.float32],
    masks: NDArray[np.int8],
    rewards: NDArray[np.float64],
    won: NDArray[np.float64],
    hands: NDArray[np.int64],
    ended: NDArray[np.bool_],
    last_rows: NDArray[np.int64],
) -> int:
    """Run a range of tables as far as compiled code can, and count those that wait for Python.

    With a `pool`, each episode's opponents are drawn from it. The outputs, but for the
    observations, start as zeros. Episodes' last observations fill the rows from `start` on.
    """
    pool, seated, seating = borrowed(pool), borrowed(seated), borrowed(seating)
    menus, masks = borrowed(menus), borrowed(masks)
    observations, last_observations = borrowed(observations), borrowed(last_observations)
    setup, waiting, free_row = setups[0], 0, start
    for each in range(start, stop):
        free_row += ended[each]
    for done in short_range(stop - start):
        # Unsigned, or every array's index is checked for counting from the end.
        i, ahead = np.uint64(start + done), np.uint64(min(start + done + 2, stop - 1))
        prefetch(slots[ahead], 0, _SLOT_BYTES)
        prefetch_game(games[ahead])
        game, slot = games[i], slots[i]
        table = game.table
        while slot.phase < CALLER:
            if slot.phase == ANSWERED:
                slot.actor, slot.acted = table.to_act, True
                play_action(game, slot.code)
            elif slot.phase == SETTLED and slot.acted and slot.hands_played >= setup.hands:
                ended[i], last_rows[i] = True, free_row
                pocket = game.pockets[slot.actor]
                write_observation(table, pocket, setup.encoding, last_observations[free_row])
                free_row += 1
                slot.phase = DEAL if setup.autoreset else OVER
                slot.hands_played, slot.acted = 0, False
                continue
            elif slot.phase != PLAY:
                if slot.owed_hands >= MAX_IDLE_HANDS:
                    slot.phase = IDLE
                    break
                if slot.phase == DEAL:  # an episode starts from fresh stacks
                    for seat in short_range(table.seats):
                        table.stacks[seat] = 0
                    if len(pool):
                        draw_opponents(game, slot, start + done, pool, seated, seating[i])
                start_hand(game, slot.seed, slot.session, slot.next_hand)
                slot.next_hand += 1
            if not table.finished and slot.callers >> table.to_act & 1:
                slot.phase, slot.seat = CALLER, table.to_act
            else:
                _play_on(game, slot, setup)
            if slot.acted and slot.owed_hands:
                for seat in short_range(table.seats):
                    won[i, seat] += slot.owed[seat]
                    slot.owed[seat] = 0
                rewards[i] = won[i, slot.actor]
                hands[i] += slot.owed_hands
                slot.owed_hands = 0
            if slot.phase == CALLER:
                pocket = game.pockets[small(slot.seat)]
                write_decision(table, pocket, setup.encoding, observations[i], menus[i], masks[i])
        waiting += slot.phase > OVER
    return waiting
