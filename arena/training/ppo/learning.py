"""A PPO training from start to end: rollouts, updates and checkpoints."""

import io
import pickle
from collections.abc import Callable
from contextlib import closing

import numpy as np
import torch
from stable_baselines3.common.logger import Logger

from arena.training.job import Job
from arena.training.ppo.curves import LossCurves, draw_actions, draw_winrates
from arena.training.ppo.league import League
from arena.training.ppo.model import Policy, new_model
from arena.training.ppo.rollouts import Rollouts
from arena.training.ppo.settings import Parameters
from arena.training.ppo.starting import start_from
from arena.training.ppo.updates import Updates
from arena.util.progress import progress
from arena.util.tensorboard import CurveWriter
from arena_agents.trained import save_network
from arena_envs.errors import InputError
from arena_envs.files import replacing

# A new critic's first guesses would undo what a good start already knows.
_CRITIC_ONLY_SHARE, _MOST_CRITIC_ONLY_STEPS = 0.05, 1_000_000


class _Learning:
    def __init__(self, job: Job, parameters: Parameters) -> None:
        self._job, self._parameters, self.steps = job, parameters, 0
        self._path = job.folder / "checkpoint.pt"
        self._model = new_model(parameters, self._seed())
        assert isinstance(self._model.policy, Policy)
        self._policy = self._model.policy
        self._critic_only_steps = 0.0
        if parameters.start_from:
            self._critic_only_steps = min(
                _CRITIC_ONLY_SHARE * parameters.steps, _MOST_CRITIC_ONLY_STEPS
            )
            if not self._path.exists():
                start_from(self._policy, job, parameters, self._seed())
        self._updates = Updates(self._model, parameters)
        self._league = League(job, parameters, self._policy.layers())
        if self._path.exists():
            self._resume()

    def _seed(self) -> int:
        """Not the file's own seed, or `arena run` would judge the agent on its training hands."""
        return int(np.random.SeedSequence([self._job.seed, self.steps]).generate_state(1)[0])

    def _resume(self) -> None:
        try:
            state = torch.load(self._path, "cpu", weights_only=True)
            self._policy.load_state_dict(state["policy"])
            self._policy.optimizer.load_state_dict(state["optimizer"])
            self._updates.magnet.load_state_dict(state.get("magnet", state["policy"]))
            self.steps = state["steps"]
            self._league.seat([[(w.numpy(), b.numpy()) for w, b in each] for each in state["pool"]])
        except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError):
            raise InputError(f"{self._path} is damaged; delete it to train afresh") from None
        self._model.set_random_seed(self._seed())

    def save(self) -> None:
        state = {
            "policy": self._policy.state_dict(),
            "optimizer": self._policy.optimizer.state_dict(),
            "magnet": self._updates.magnet.state_dict(),
            "steps": self.steps,
            "pool": [
                [tuple(map(torch.from_numpy, layer)) for layer in each]
                for each in self._league.versions
            ],
        }
        saved = io.BytesIO()  # torch would report a full disk as a RuntimeError
        torch.save(state, saved)
        with replacing(self._path) as file:
            file.write(saved.getvalue())
        save_network(self._job.agent_path, self._parameters, self._policy.layers())

    def run(self, curves: CurveWriter, advance: Callable[[float], None]) -> None:
        parameters, tables, saved_at = self._parameters, self._league.tables, self.steps
        self._model.set_logger(Logger(None, [LossCurves(curves)]))
        with closing(tables):
            rollouts = Rollouts(tables, self._policy, parameters, self._seed())
            while self.steps < parameters.steps:
                decisions, results = rollouts.gather()
                left, is_early = (
                    1 - self.steps / parameters.steps,
                    self.steps < self._critic_only_steps,
                )
                self.steps += parameters.tables * parameters.rollout
                advance(parameters.tables * parameters.rollout)
                if len(decisions.notes):
                    self._updates.learn(decisions, left, critic_only=is_early)
                    self._model.logger.dump(self.steps)
                    draw_actions(curves, tables, decisions.notes["action"], self.steps)
                    draw_winrates(curves, tables, results, self.steps)
                if self.steps >= min(saved_at + parameters.checkpoint_every, parameters.steps):
                    self._league.seat([*self._league.versions[1:], self._policy.layers()])
                    self.save()
                    self._job.keep_checkpoint(self.steps, curves)
                    saved_at = self.steps


def run_ppo(job: Job, parameters: Parameters) -> None:
    """Train, going on from the folder's checkpoint if it has one."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the same seed then gives the same agent on any number of cores
    try:
        learning = _Learning(job, parameters)
        if learning.steps < parameters.steps:
            with (
                CurveWriter(job.curves_folder) as curves,
                progress("Training", parameters.steps - learning.steps) as advance,
            ):
                learning.run(curves, advance)
        else:
            learning.save()
    finally:
        torch.set_num_threads(threads)
