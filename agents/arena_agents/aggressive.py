"""A mixture agent that takes most hands for strong, and so raises most."""

from arena_agents._mixture import Mixture, Share, mixture_blueprint


class Parameters(Mixture):
    weak_below: Share = 0.2
    strong_from: Share = 0.6


blueprint = mixture_blueprint
