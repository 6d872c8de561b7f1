"""The resumable loop: compiled agents play until the hand ends or Python has to decide."""

import numpy as np

from arena_envs.engine.betting import is_legal
from arena_envs.engine.dealer import play_action
from arena_envs.engine.state import Choices, Game, Pocket, Seated, Table
from arena_envs.jit.calls import call_at
from arena_envs.jit.hints import short_range, small
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import Stream, uniform

# Why `advance` came back.
FINISHED, PAUSED, REFUSED = range(3)


@inline_kernel
def state_choices(agent: Seated, table: Table, pocket: Pocket, choices: Choices) -> None:
    """Fill `choices` with what an agent that states its probabilities would do with `pocket`."""
    choices.size = 0
    call_at(agent.probabilities, (table, pocket, agent.params, agent.memory, choices))


@inline_kernel
def roll(choices: Choices, stream: Stream) -> int:
    if choices.size == 0:
        raise ValueError("it offered no action with a probability above zero")
    dice = uniform(stream)
    index = 0
    for i in short_range(choices.size - 1):
        index += dice >= choices.probabilities[i]
        dice -= choices.probabilities[i]
    return int(choices.actions[np.uint64(index)])


@inline_kernel
def decide(agent: Seated, table: Table, pocket: Pocket, choices: Choices, stream: Stream) -> int:
    """A compiled agent's action. One that only states probabilities has its dice rolled here."""
    if agent.act:
        return int(call_at(agent.act, (table, pocket, agent.params, agent.memory, stream)))
    state_choices(agent, table, pocket, choices)
    return roll(choices, stream)


@inline_kernel
def ask_seat(game: Game) -> tuple[int, int]:
    """FINISHED and the legal action of the seat to act, or else PAUSED or REFUSED."""
    table = game.table
    seat = small(table.to_act)
    agent = game.agents[seat]
    if agent.act or agent.probabilities:
        action = decide(agent, table, game.pockets[seat], game.choices, game.streams[seat])
    elif game.answered:
        action, game.answered = game.answer, False
    else:
        return PAUSED, 0
    if not is_legal(table, action):
        game.refused_action = action
        return REFUSED, 0
    return FINISHED, action


@kernel
def advance(game: Game) -> int:
    """Play on until FINISHED, PAUSED at a seat with no compiled agent, or an action is REFUSED."""
    while not game.table.finished:
        status, action = ask_seat(game)
        if status != FINISHED:
            return status
        play_action(game, action)
    return FINISHED


@inline_kernel
def teach(agent: Seated, table: Table, pocket: Pocket) -> None:
    if agent.learn:
        call_at(agent.learn, (table, pocket, agent.params, agent.memory))


@inline_kernel
def teach_agents(game: Game) -> None:
    """Show the finished hand to each compiled agent that learns."""
    for seat in short_range(game.table.seats):
        game.asked_seat = seat
        teach(game.agents[seat], game.table, game.pockets[seat])
