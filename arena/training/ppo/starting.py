"""Starting from another agent: by its weights if they fit, and otherwise by imitating it."""

from contextlib import closing
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from arena.experiment.entrants import Entrant
from arena.training.job import Job
from arena.training.ppo.league import options_of
from arena.training.ppo.model import Policy
from arena.training.ppo.settings import Parameters, network_of
from arena.util.progress import progress
from arena_envs.agent.faults import AGENT_FAULTS, agent_error
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.loop import state_choices
from arena_envs.engine.sizes import MASKED
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.rl.tables import Tables

_LEARNING_RATE = 0.005
_STRAYING = 0.1  # the share of random actions, so that it also learns spots that the model avoids
# Every action keeps some chance, or PPO would never try it.
_SMOOTHING = 0.01


def start_from(policy: Policy, job: Job, parameters: Parameters, seed: int) -> None:
    entrant = parameters.start_from
    shape, layers = network_of(entrant)
    if layers and shape == parameters.model_dump(include=set(shape)):
        policy.set_layers(layers)
        return
    tables = Tables(parameters.tables, options_of(job, parameters), [], None, autoreset=True)
    with (
        closing(tables),
        Driver([Player(entrant.name, entrant.blueprint)]) as driver,
        progress("Cloning", parameters.clone_steps) as advance,
    ):
        optimizer = torch.optim.Adam(policy.parameters(), _LEARNING_RATE)
        rounds = max(1, parameters.clone_steps // parameters.tables)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, rounds)
        rng, observations = np.random.default_rng(seed), tables.reset(seed, None).observations
        for _ in range(rounds):
            masks = tables.menus != MASKED
            even = masks / masks.sum(axis=1, keepdims=True)
            chances = _asked(entrant, driver, tables)
            taught = (1 - _SMOOTHING) * chances + _SMOOTHING * even
            given = [
                torch.as_tensor(x, device=policy.device)
                for x in (observations, masks, taught.astype(np.float32))
            ]
            optimizer.zero_grad()
            (-policy.log_chances(*given[:2]) * given[2]).sum(1).mean().backward()  # type: ignore[no-untyped-call]
            optimizer.step()
            schedule.step()
            played = (1 - _STRAYING) * chances + _STRAYING * even
            actions = (played / rng.exponential(size=played.shape)).argmax(axis=1)
            tables.take(actions, np.full(len(actions), MASKED))
            observations = tables.run().observations
            advance(parameters.tables)


def _asked(entrant: Entrant, driver: Driver, tables: Tables) -> NDArray[np.float64]:
    try:
        return _chances_on_menus(driver.seated, tables.games, tables.menus)
    except AGENT_FAULTS as error:
        raise agent_error(entrant.name, "while it was cloned", error) from error


@kernel
def _chances_on_menus(
    seated: NDArray[Any], games: NDArray[Any], menus: NDArray[np.int64]
) -> NDArray[np.float64]:
    chances = np.zeros(menus.shape)
    for i in range(len(games)):
        table, choices = games[i].table, games[i].choices
        state_choices(seated[0], table, games[i].pockets[table.to_act], choices)
        for choice in range(choices.size):
            entry = _nearest_entry(menus[i], choices.actions[choice])
            chances[i, entry] += choices.probabilities[choice]
    return chances


@inline_kernel
def _nearest_entry(menu: NDArray[np.int64], action: int) -> int:
    """A raise is nearest by ratio. What the menu has nothing like becomes a check or call."""
    nearest, least = 0, np.inf
    for entry, code in enumerate(menu):
        if action > CALL_ACTION and code > CALL_ACTION:
            distance = abs(np.log(code / action))
        elif code == action == FOLD_ACTION:
            distance = 0.0
        else:
            distance = 1e9 if code == CALL_ACTION else np.inf
        if distance < least:
            nearest, least = entry, distance
    return nearest
