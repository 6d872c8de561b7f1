"""How many hands to play, where the user does not say."""

import itertools
import statistics
import time
from contextlib import suppress

from arena.leaks.plan import HANDS_A_TICK, LeaksPlan, Session
from arena_envs.agent.outside.program import OutsideBlueprint

DEFAULT_HANDS = 400_000

_LEAST_HANDS = DEFAULT_HANDS // 128
# On one core, if every hand were searched. It is generous, so that only slow agents play fewer.
_MOST_SECONDS = 300
_TRIAL_HANDS = 40 * HANDS_A_TICK
_TRIAL_SECONDS = 2.0


class _EnoughError(Exception):
    pass


def default_hands(plan: LeaksPlan) -> int:
    """DEFAULT_HANDS, halved for as long as they would take too long."""
    seconds = statistics.mean(_seconds_a_hand(plan, table) for table in range(len(plan.tables)))
    hands = DEFAULT_HANDS
    while hands * seconds > _MOST_SECONDS and hands > _LEAST_HANDS:
        hands //= 2
    return hands


def _seconds_a_hand(plan: LeaksPlan, table: int) -> float:
    """The first tick is not timed, since it waits for the agents to start."""
    # Our own processor time does not grow on a busy machine, but it misses a program's.
    has_program = any(isinstance(each, OutsideBlueprint) for each in plan.blueprints)
    clock = time.perf_counter if has_program else time.process_time
    times: list[float] = []

    def tick(hands: int) -> None:
        times.append(clock())
        if times[-1] - times[0] > _TRIAL_SECONDS:
            raise _EnoughError

    with suppress(_EnoughError):
        plan.play(Session(0, table, _TRIAL_HANDS), None, tick)
    gaps = [later - earlier for earlier, later in itertools.pairwise(times)]
    return statistics.median(gaps) / HANDS_A_TICK
