"""A heads-up player of ranges and pot odds. Play it with `arena run examples/range_agents.yaml`."""

from arena_envs import Action, Range, View

OPENS = Range("22+, A2+, K2+, Q2+, J2s+, J5o+, T2s+, T6o+, 94s+, 96o+, 53s-86s, 43s+, 65o+")
# What we take the opponent to hold, by how often they have raised before the flop.
READS = (Range("any"), Range("22+, A2+, K5+, Q8+, J8+, 54s+"), Range("77+, ATs+, KQs, AJo+"))


class RangePlayer:
    remembers = False

    def act(self, view: View) -> Action:
        bets = [entry for entry in view.history if entry.kind in ("bet", "raise")]
        if view.street == 0 and not bets and view.position == "small blind":
            return raise_by(view, 0.75) if view.hole in OPENS else Action.fold()
        theirs = [entry.street for entry in bets if entry.seat != view.seat]
        raises = theirs.count(0)
        # Each bet after the flop shows a better part of the range, so our share of it shrinks.
        share = view.equity(READS[min(raises, 2)]) ** (1 + len(theirs) - raises)
        has_outs = "flush draw" in view.draws or "open-ended" in view.draws
        if not view.to_call:
            bets_out = share > 0.6 or has_outs or view.made_hand >= "top pair"
            return raise_by(view, 0.75) if bets_out else Action.call()
        if share > (0.75 if view.street else 0.6):
            return raise_by(view, 1.0)
        price = view.to_call / (view.pot + view.to_call)
        return Action.call() if share > price or (has_outs and price < 0.3) else Action.fold()


def raise_by(view: View, pot_fraction: float) -> Action:
    if not view.can_raise:
        return Action.call()
    total = max(view.bets) + int(pot_fraction * (view.pot + view.to_call) + 0.5)
    return Action.raise_to(min(max(total, view.min_raise_to), view.max_raise_to))
