"""Taking an agent that is asked from Python back to a fork.

Its dice, and whatever it notes during a hand, are out of reach. So before it first acts in a branch
it is shown the hand again from the start, which leaves it as it was at the fork.
"""

from collections import defaultdict
from collections.abc import Collection

from arena.leaks.branching import AS_PLAYED
from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent
from arena_envs.agent.session import Driver, Player, give_answer
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.codes import CALL_ACTION
from arena_envs.engine.config import TableConfig
from arena_envs.engine.state import Game
from arena_envs.jit.records import Record


class Reteller:
    """Its `ask` is for a Driver whose loop is `play_branches`, on this game and this state.

    `interludes` are for the seats that can be shown another hand without learning from it.
    """

    def __init__(
        self, game: Game, state: Record, interludes: dict[int, tuple[View, HandResult]]
    ) -> None:
        self._table = game["table"]
        self._state = state
        self._interludes = interludes
        self._hand = -1
        # By seat: its views of the hand as played, each with the size of its history.
        self._views: dict[int, list[tuple[int, View]]] = defaultdict(list)
        self._branches: dict[int, int] = {}  # by seat: the one that it was last asked in

    def ask(self, agent: Agent, view: View) -> Action:
        if view.hand_number != self._hand:
            self._hand = view.hand_number
            self._views.clear()
            self._branches.clear()
        branch = int(self._state["branch"])
        if branch == AS_PLAYED:
            self._views[view.seat].append((int(self._table["history_size"]), view))
        elif branch != self._branches.get(view.seat):
            self._branches[view.seat] = branch
            self._retell(agent, view.seat)
        return agent.act(view)

    def _retell(self, agent: Agent, seat: int) -> None:
        # An agent may clear its notes when a hand ends, or when the hand's number changes.
        if interlude := self._interludes.get(seat):
            view, result = interlude
            agent.act(view)
            agent.hand_ended(result)
        agent.forget_turn()
        forked_at = int(self._state["forked_at"])
        for history_size, view in self._views[seat]:
            if history_size <= forked_at:
                agent.act(view)


def interludes_for(
    seats: Collection[int], config: TableConfig, hand_number: int
) -> dict[int, tuple[View, HandResult]]:
    """A hand that is checked down, as each of these seats first sees it and as it ends."""
    game = config.new_game()
    views: dict[int, View] = {}
    with Driver([Player("caller", None)]) as driver:
        for view in driver.play_hand(game, 0, 0, hand_number):
            views.setdefault(view.seat, view)
            give_answer(game, CALL_ACTION)
    return {seat: (views[seat], HandResult(game, seat)) for seat in seats}
