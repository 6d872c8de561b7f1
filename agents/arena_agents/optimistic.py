"""A mixture agent that takes half its hands for weak. Despite its name, it folds most."""

from arena_agents._mixture import Mixture, Share, mixture_blueprint


class Parameters(Mixture):
    weak_below: Share = 0.5
    strong_from: Share = 0.9


blueprint = mixture_blueprint
