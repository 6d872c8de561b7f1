"""CENTREWIRE: the estimators through time, and a LOWESS curve through all of them.

CENTREWIRE is from "Denoising poker's variance" (Multipotentialmike, 2022), and LOWESS from
Cleveland (1979).
"""

import numpy as np
import pandas as pd

from arena.winrate.blocks import Calendar
from arena.winrate.estimators import eight_estimates
from arena.winrate.sums import Sums

_FEWEST_HANDS = 1000  # in a window, unless the log is short
_SMOOTHING = 0.25  # the share of the points that each local fit sees


def centrewire_of(
    blocks: Sums, calendar: Calendar, with_cards: bool, one_hand_reach: float
) -> pd.DataFrame:
    """A row for each window (`cumulative` or `rolling`) and block of time, in bb/100.

    The estimators share their hands and so their luck. `low` and `high` are therefore as far
    from the consensus as a plain mean's interval reaches: `one_hand_reach` over √hands.
    """
    from statsmodels.nonparametric.smoothers_lowess import lowess

    running = [np.insert(part.cumsum(axis=0), 0, 0, axis=0) for part in blocks]
    ends = calendar.bounds[1:]
    clock = ends if calendar.days is None else calendar.days
    windows = {"cumulative": np.zeros(len(ends), int), "rolling": calendar.window_starts()}
    frames = []
    for window, starts in windows.items():
        sums = Sums(*(part[1:] - part[starts] for part in running))
        firsts = calendar.bounds[starts]
        estimates = 100 * pd.DataFrame(eight_estimates(sums, firsts, ends, with_cards))
        kept = ends - firsts >= min(_FEWEST_HANDS, calendar.hands // 10)
        frame, names = estimates[kept].copy(), list(estimates)
        frame["consensus"] = frame.mean(axis=1)
        if kept.sum() * _SMOOTHING >= 4:
            moments = clock[kept].astype(float)
            points = frame[names].to_numpy().ravel(), np.repeat(moments, len(names))
            # No robust passes: they would drop the days on which a big pot split the estimators.
            curve = lowess(*points, frac=_SMOOTHING, it=0, return_sorted=False)[:: len(names)]
            frame["consensus"] = np.where(np.isfinite(curve), curve, frame["consensus"])
        hands = (ends - firsts)[kept]
        frame["low"] = frame["consensus"] - one_hand_reach / np.sqrt(hands)
        frame["high"] = frame["consensus"] + one_hand_reach / np.sqrt(hands)
        day = pd.NaT if calendar.days is None else clock[kept].astype("datetime64[D]")
        when = {"window": window, "day": day, "hands_played": ends[kept], "hands": hands}
        frames.append(pd.concat([pd.DataFrame(when, index=frame.index), frame], axis=1))
    return pd.concat(frames, ignore_index=True)
