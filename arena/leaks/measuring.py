"""From the tallies of the sessions to leaks."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.leaks.mends import Mend
from arena.leaks.plan import Session
from arena.leaks.result import Leak
from arena.leaks.wording import sentence_of, spot_words
from arena.stats.intervals import degrees_of_freedom, mean_of_winrates, t_quantile, winrate_of
from arena.stats.samples import sums_of
from arena_envs.engine.codes import STREETS

LEAST_GAIN = 1.0  # bb/100; less is no leak to speak of
_FALSE_ALARMS = 0.05  # twice the chance that luck alone proves any of the mends


class Measured(NamedTuple):
    leak: Leak
    is_proven: bool
    tallies: NDArray[Any]  # by session


def measure(sessions: Sequence[Session], tallies: NDArray[Any]) -> list[Measured]:
    """`tallies` are as [session, mend]. The largest gain comes first."""
    mends = sessions[0].mends
    measured = [_measured(mend, sessions, tallies[:, i]) for i, mend in enumerate(mends)]
    return sorted(measured, key=lambda each: -each.leak.gain)


def _measured(mend: Mend, sessions: Sequence[Session], tallies: NDArray[Any]) -> Measured:
    tables = np.array([session.table for session in sessions])
    length = sessions[0].hands
    sums = np.array(
        [sums_of(tallies["gain"][tables == each], length, sessions=True) for each in set(tables)]
    )
    rate, degrees = mean_of_winrates(winrate_of(sums), degrees_of_freedom(sums), sums["hands"])
    # Bonferroni's bound, since several mends are tried.
    errors = t_quantile(degrees, 1 - _FALSE_ALARMS / len(sessions[0].mends))
    made_move = int(tallies["made_move"].sum())
    frequency = made_move / max(1, int(tallies["in_spot"].sum()))
    leak = Leak(
        street=STREETS[mend.street],
        spot=spot_words(mend),
        does=mend.does,
        better=mend.better,
        size=mend.size,
        frequency=frequency,
        per_100_hands=100 * made_move / (length * len(sessions)),
        gain=rate.bb_per_100,
        ci95=(rate.low, rate.high),
        sentence=sentence_of(mend, frequency, rate),
        mend=mend,
    )
    return Measured(leak, bool(leak.gain > max(LEAST_GAIN, errors * rate.se)), tallies)
