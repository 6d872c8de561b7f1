"""A mixture agent that takes most hands for strong, and so raises most.

Its thresholds are those of the lecture slides "Poker Agents".
"""

from arena_agents._parts.mixture import Mixture, StrongFrom, WeakBelow, mixture_blueprint


class Parameters(Mixture):
    weak_below: WeakBelow = 0.2
    strong_from: StrongFrom = 0.6


blueprint = mixture_blueprint
