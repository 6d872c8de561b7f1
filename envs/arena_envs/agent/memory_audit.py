"""Noticing a Python agent that says `remembers = False`, and does remember.

Its variables may change harmlessly, as a cache or a counter does. So now and then, if they have,
one of its first hands is put to it again, on copies of them. It is refused only if it steadily
plays that hand one way with its first variables, and another way with its present ones.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.contract import Agent
from arena_envs.agent.python_agent import PythonAgent, Rngs
from arena_envs.agent.variables import Key, Values, Variables
from arena_envs.agent.view import HandResult, View, packed
from arena_envs.errors import InputError

_KEPT_HANDS = 128
_LEAST_GAP = 4  # hands between two probes; the gap grows with the hands played
_LEAST_GAP_IN_BATCHES = 512  # a probe takes about as long as a whole batch
_REPEATS = 16  # dice of its own would have to fall one way so often, and the other way as often
_MOST_FALSE_ALARMS = 8

_Hand = list[tuple[View, Action]]


class HiddenMemoryError(InputError):
    """A caller that has another remedy can use the `evidence` against this `agent`."""

    agent: PythonAgent
    evidence: str


class AuditedAgent(Agent):
    def __init__(self, agent: PythonAgent, before_replay: Callable[[], None] | None = None) -> None:
        self._before_replay = before_replay
        self._agent, self._variables = agent, Variables(agent.player)
        self.player, self.dice = agent.player, agent.dice
        self._at_first = self._variables.copy()
        self._kept: list[_Hand] = []
        self._in_play: dict[int, _Hand] = {}  # by number
        self._hands = self._probes = self._false_alarms = 0
        self._next_probe = self._least_gap = _LEAST_GAP

    @property
    def keeps_hands(self) -> bool:
        """Whether it still has to see the decisions."""
        return len(self._kept) < _KEPT_HANDS

    def skip_quiet_hands(self) -> int:
        """Count the hands before the next that it has to hear of as played, and say how many."""
        quiet = 0 if self.keeps_hands else max(0, self._next_probe - self._hands - 1)
        self._hands += quiet
        return quiet

    def act(self, view: View) -> Action:
        action = self._agent.act(view)
        if self.keeps_hands:
            self._keep(view, action)
        return action

    def act_many(self, views: Sequence[View], rngs: Rngs) -> list[Action]:
        actions = self._agent.act_many(views, rngs)
        self._least_gap = _LEAST_GAP_IN_BATCHES
        if self.keeps_hands:
            for view, action in zip(views[:_KEPT_HANDS], actions, strict=False):
                self._keep(view, action)
        return actions

    def _keep(self, view: View, action: Action) -> None:
        number = view.hand_number
        if number in self._in_play or len(self._kept) + len(self._in_play) < _KEPT_HANDS:
            hand = self._in_play.setdefault(number, [])
            if hand and len(packed(view)) <= len(packed(hand[-1][0])):
                hand.clear()  # it is being played again, after a batch that was void
            hand.append((view, action))

    def probabilities(self, view: View, holdings: ArrayLike) -> dict[Action, NDArray[np.float64]]:
        return self._agent.probabilities(view, holdings)

    def close(self) -> None:
        self._agent.close()

    def hand_ended(self, result: HandResult) -> None:
        self._agent.hand_ended(result)
        self._hands += 1
        if self._hands >= self._next_probe and self._kept:
            self._next_probe = self._hands + max(self._least_gap, self._hands // _KEPT_HANDS)
            if self._false_alarms < _MOST_FALSE_ALARMS:
                self._probe(self._kept[self._probes % len(self._kept)])
            self._probes += 1
        if self._in_play and (hand := self._in_play.pop(result.hand_number, None)):
            self._kept.append(hand)

    def _probe(self, hand: _Hand) -> None:
        now = self._variables.copy()
        changed = self._variables.changed(self._at_first, now)
        if not changed:
            return
        present = self._replayed(hand, now, changed)
        if present == [action for _, action in hand]:
            return
        first = self._replayed(hand, self._at_first, changed)
        if first == present:  # it is the recorded hand that was odd
            return
        if None not in (first, present) and all(
            self._replayed(hand, now, changed) == present
            and self._replayed(hand, self._at_first, changed) == first
            for _ in range(_REPEATS)
        ):
            names = ", ".join(f"`{name}`" for _, name in changed[:5])
            number = hand[0][0].hand_number
            evidence = (
                f"it would now play hand {number} otherwise than at first, as {names} changed"
            )
            error = HiddenMemoryError(
                f"it says `remembers = False`, but {evidence}. Its hands are not independent, so "
                "take that line out, and it gets sessions of its own"
            )
            error.agent, error.evidence = self._agent, evidence
            raise error
        self._false_alarms += 1

    def _replayed(self, hand: _Hand, values: Values, changed: list[Key]) -> list[Action] | None:
        """Its actions, as far as the first that leaves the recorded hand. None if it fails."""
        actions = []
        try:
            with self._variables.set_to(values, changed):
                for view, recorded in hand:
                    if self._before_replay:
                        self._before_replay()
                    actions.append(self._agent.act(view))
                    if actions[-1] != recorded:
                        break
        except Exception:  # it may insist that hands come in order, and that is no fault in play
            self._false_alarms += 1
            return None
        finally:
            self._agent.forget_turn()
        return actions
