from arena_envs import Action


class Folder:
    """Folds on the flop, even for free."""

    def act(self, view):
        return Action.fold() if view.street else Action.call()


class Spy:
    seen = []  # noqa: RUF012

    def act(self, view):
        self.seen.append(view)
        return Action.raise_to(view.min_raise_to) if view.can_raise else Action.call()

    def hand_ended(self, result):
        self.seen.append(result)


class Cheat:
    def act(self, view):
        return Action.raise_to(1)
