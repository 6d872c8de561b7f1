from arena_envs import Action

SEEN = []


class Witness:
    """Plays at random, and keeps what it was shown."""

    def __init__(self, rng):
        self.rng = rng

    def act(self, view):
        luck, total = self.rng.random(), None
        if luck < 0.2 and view.can_raise:
            total = min(view.max_raise_to, view.min_raise_to + int(self.rng.integers(30)))
        folds = luck > 0.65 and view.to_call > 0
        SEEN.append((view, folds, total))
        if total:
            return Action.raise_to(total)
        return Action.fold() if folds else Action.call()
