"""A mixture agent that takes half its hands for weak. Despite its name, it folds most.

Its thresholds are those of the lecture slides "Poker Agents".
"""

from arena_agents._parts.mixture import Mixture, StrongFrom, WeakBelow, mixture_blueprint


class Parameters(Mixture):
    weak_below: WeakBelow = 0.5
    strong_from: StrongFrom = 0.9


blueprint = mixture_blueprint
