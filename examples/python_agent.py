"""An agent in plain Python. Play it with `arena run examples/own_agents.yaml`."""

from arena_envs import Action, HandResult, View


class Watchful:
    """Bets strong hands, and bluffs as often as it has seen its bets take the pot."""

    def __init__(self, rng, threshold=0.8):
        self.rng, self.threshold = rng, threshold
        self.bets, self.folds_to_bets = 1, 0

    def act(self, view: View) -> Action:
        bluffs = not view.to_call and self.rng.random() < self.folds_to_bets / self.bets
        if view.can_raise and (view.strength > self.threshold or bluffs):
            pot_sized = max(view.bets) + view.pot + view.to_call
            return Action.raise_to(min(max(pot_sized, view.min_raise_to), view.max_raise_to))
        price = view.to_call / (view.pot + view.to_call)
        return Action.call() if view.strength >= price else Action.fold()

    def hand_ended(self, result: HandResult) -> None:
        if any(entry.seat == result.seat and entry.kind == "bet" for entry in result.history):
            self.bets += 1
            self.folds_to_bets += result.net > 0 and not result.shown
