"""A mixture agent that waits for the top fifth of hands before it plays them hard.

Its thresholds are those of the lecture slides "Poker Agents".
"""

from arena_agents._parts.mixture import Mixture, StrongFrom, WeakBelow, mixture_blueprint


class Parameters(Mixture):
    weak_below: WeakBelow = 0.3
    strong_from: StrongFrom = 0.8


blueprint = mixture_blueprint
