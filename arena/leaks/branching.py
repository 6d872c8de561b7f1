"""The compiled loop: play a hand, then go back to the agent's decisions and play them otherwise.

To search, each alternative is tried at each decision, and the agent plays on as it likes. To
measure a mend, the hand is taken up at the first decision that the mend changes, and the mend holds
from there to the end. That is how the mended agent would have played the whole deal.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.leaks.card_luck import DEAL_RUNOUTS, luck_since
from arena.leaks.features import FEATURES, describe
from arena.leaks.mends import is_in_spot, makes_move, replaced
from arena_envs.agent.session import HAND_ENDED
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.dealer import play_action, start_hand
from arena_envs.engine.loop import FINISHED, PAUSED, teach_agents
from arena_envs.engine.rollouts import FORK, NO_ACTION, mark_fork, next_action, return_to_fork
from arena_envs.engine.state import GAME, TABLE, Game, copy_table
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import copy_bytes
from arena_envs.jit.records import Record

AGENT = 0  # its seat; the button moves
AS_PLAYED = -1  # in place of a branch's number

MOST_BETS = 4
MOST_MENDS = 12
_MOST_ALTERNATIVES = 2 + MOST_BETS
_MOST_BRANCHES = 96  # in a hand; only a war of small raises has more, which are not tried
_GAME_BYTES = GAME.itemsize

# What each alternative gained, in big blinds.
DECISION = np.dtype([("features", "u1", (FEATURES,)), ("gains", "f4", (_MOST_ALTERNATIVES,))])

# What a mend gained, how often it applied, and the first deal on which it paid.
TALLY = np.dtype(
    [
        ("gain", "f8"),
        ("in_spot", "i8"),
        ("made_move", "i8"),
        ("has_example", "?"),
        ("played", GAME),
        ("mended", GAME),
    ],
    align=True,
)

_BRANCH = np.dtype(
    [
        ("action", "i8"),
        ("tried", "i8"),  # the number of the alternative, or of the mend
        ("decision", "i8"),
        ("luck", "f8"),  # up to the fork
        ("fork", FORK),
    ],
    align=True,
)

BRANCHING = np.dtype(
    [
        *((name, "i8") for name in ("seed", "session", "hand", "stop")),
        ("in_python", "?"),
        ("decision_count", "i8"),
        # The hand in play.
        ("has_begun", "?"),
        ("branch_count", "i8"),
        ("branch", "i8"),
        ("forked_at", "i8"),  # the size of the history at this branch's fork
        ("luck", "f8"),
        ("won_as_played", "f8"),
        ("features", "u1", (FEATURES,)),
        ("has_forked", "u1", (MOST_MENDS,)),
        ("played", TABLE),
        ("runouts", DEAL_RUNOUTS),
        ("branches", _BRANCH, (_MOST_BRANCHES,)),
    ],
    align=True,
)


@kernel
def play_branches(
    games: NDArray[Any],
    states: NDArray[Any],
    alternatives: NDArray[np.float64],
    decisions: NDArray[Any],
    mends: NDArray[Any],
    tallies: NDArray[Any],
) -> int:
    """Play up to `state.stop`. With `mends` it fills their `tallies`, and else `decisions`."""
    game, state = games[0], states[0]
    table = game.table
    searching = len(mends) == 0
    while state.hand < state.stop:
        if not state.has_begun:
            _begin_hand(game, state)
        while not table.finished:
            if searching and state.branch != AS_PLAYED and not is_in_hand(table, AGENT):
                break
            action = next_action(game)
            if action == NO_ACTION:
                return PAUSED
            if table.to_act == AGENT and state.branch == AS_PLAYED:
                if searching:
                    _fork_alternatives(game, state, action, alternatives, decisions)
                else:
                    _fork_mends(game, state, action, mends, tallies)
            elif table.to_act == AGENT and not searching:
                action = _mended(game, state, action, mends[state.branches[state.branch].tried])
            _play(game, state, action)
        _score_line(game, state, decisions, tallies)
        if state.branch_count:
            _take_last_branch(game, state)
            continue
        _end_hand(game, state)
        if state.in_python:
            return HAND_ENDED
    return FINISHED


@kernel
def _begin_hand(game: Game, state: Record) -> None:
    start_hand(game, state.seed, state.session, state.hand)
    state.has_begun = True
    state.branch = AS_PLAYED
    state.luck = 0.0
    state.has_forked[:] = False
    state.runouts.sampled[:] = False


@kernel
def _play(game: Game, state: Record, action: int) -> None:
    street = game.table.street
    play_action(game, action)
    if state.branch_count or state.branch != AS_PLAYED:  # luck before the first fork cancels
        state.luck += luck_since(street, game, AGENT, state.runouts)


@inline_kernel
def _add_branch(game: Game, state: Record, action: int, tried: int) -> None:
    branch = state.branches[state.branch_count]
    branch.action = action
    branch.tried = tried
    branch.decision = state.decision_count
    branch.luck = state.luck
    mark_fork(game, branch.fork)
    state.branch_count += 1


@kernel
def _fork_alternatives(
    game: Game, state: Record, action: int, alternatives: NDArray[Any], decisions: NDArray[Any]
) -> None:
    has_room = state.branch_count + len(alternatives) <= _MOST_BRANCHES
    if not has_room or state.decision_count == len(decisions):
        return
    describe(game.table, game.pockets[AGENT], action, decisions[state.decision_count].features)
    for tried in range(len(alternatives)):
        other = replaced(game.table, action, alternatives[tried])
        if other != action:
            _add_branch(game, state, other, tried)
    state.decision_count += 1


@kernel
def _fork_mends(
    game: Game, state: Record, action: int, mends: NDArray[Any], tallies: NDArray[Any]
) -> None:
    describe(game.table, game.pockets[AGENT], action, state.features)
    for tried in range(len(mends)):
        mend = mends[tried]
        if not is_in_spot(mend, state.features):
            continue
        tallies[tried].in_spot += 1
        if not makes_move(mend, state.features):
            continue
        tallies[tried].made_move += 1
        other = replaced(game.table, action, mend.alternative)
        if other != action and not state.has_forked[tried]:
            state.has_forked[tried] = True
            _add_branch(game, state, other, tried)


@kernel
def _mended(game: Game, state: Record, action: int, mend: Record) -> int:
    describe(game.table, game.pockets[AGENT], action, state.features)
    if is_in_spot(mend, state.features) and makes_move(mend, state.features):
        return replaced(game.table, action, mend.alternative)
    return action


@kernel
def _score_line(game: Game, state: Record, decisions: NDArray[Any], tallies: NDArray[Any]) -> None:
    table = game.table
    won = (table.stacks[AGENT] - table.starting_stacks[AGENT] - state.luck) / table.big_blind
    if state.branch == AS_PLAYED:
        state.won_as_played = won
        copy_table(table, state.played)
        return
    branch, gain = state.branches[state.branch], won - state.won_as_played
    if len(tallies) == 0:
        decisions[branch.decision].gains[branch.tried] = gain
        return
    tally = tallies[branch.tried]
    tally.gain += gain
    if not tally.has_example and gain > 0 and table.net[AGENT] > state.played.net[AGENT]:
        tally.has_example = True
        copy_bytes(game, tally.mended, _GAME_BYTES)
        copy_bytes(game, tally.played, _GAME_BYTES)
        copy_table(state.played, tally.played.table)


@kernel
def _take_last_branch(game: Game, state: Record) -> None:
    """The last first, since a branch writes over the history after its fork."""
    state.branch_count -= 1
    state.branch = state.branch_count
    branch = state.branches[state.branch]
    return_to_fork(game, branch.fork)
    state.forked_at = game.table.history_size
    state.luck = branch.luck
    _play(game, state, branch.action)


@kernel
def _end_hand(game: Game, state: Record) -> None:
    """Agents learn only of the hand as it was played, and after all its branches."""
    copy_table(state.played, game.table)
    teach_agents(game)
    state.has_begun = False
    state.hand += 1
