"""MaskablePPO on the vector environment, with checkpoints and a pool for self-play."""

import io
import pickle
from contextlib import closing

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from arena.training.job import Job
from arena.training.ppo.curves import LossCurves, PlayCurves
from arena.training.ppo.settings import Parameters
from arena.util.progress import progress
from arena.util.tensorboard import CurveWriter
from arena_agents.trained import Layers, network_blueprint, save_network
from arena_envs.agent.contract import CompiledBlueprint
from arena_envs.agent.encoding import Encoding
from arena_envs.errors import InputError
from arena_envs.files import replacing
from arena_envs.rl.options import Options
from arena_envs.rl.vector import ManyEnvs
from arena_envs.sb3 import SB3VecEnv

POOL_NAME = "earlier versions"
_NEVER = 2**62  # PlayCurves writes the losses, at the step that they belong to
_BIG_BLINDS_PER_REWARD = 20  # keeps the critic's targets near 1


def layers_of(model: MaskablePPO) -> Layers:
    """The actor's weights as plain arrays."""
    modules = [*model.policy.mlp_extractor.policy_net, model.policy.action_net]
    linear = [each for each in modules if isinstance(each, torch.nn.Linear)]
    return [
        (each.weight.detach().numpy().T.copy(), each.bias.detach().numpy().copy())
        for each in linear
    ]


def new_model(envs: ManyEnvs, parameters: Parameters, seed: int) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        SB3VecEnv(envs, reward_scale=1 / _BIG_BLINDS_PER_REWARD),
        learning_rate=lambda remaining: parameters.learning_rate * _left(remaining, parameters),
        n_steps=parameters.rollout,
        batch_size=parameters.batch_size,
        n_epochs=parameters.epochs,
        gamma=1.0,  # a chip won on the river is worth as much as one won now
        gae_lambda=parameters.gae_lambda,
        clip_range=parameters.clip_range,
        ent_coef=parameters.entropy_bonus,
        policy_kwargs={"net_arch": list(parameters.hidden), "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
    )


def _left(remaining: float, parameters: Parameters) -> float:
    """The share of the training that was left when the last rollout began."""
    return min(1.0, remaining + parameters.tables * parameters.rollout / parameters.steps)


class _Learning(BaseCallback):
    """The model and the pool, saved between updates."""

    def __init__(self, job: Job, parameters: Parameters) -> None:
        super().__init__()
        self._job, self._parameters = job, parameters
        self._path = job.folder / "checkpoint.pt"
        table = {key: getattr(job.table, key) for key in type(job.table).model_fields}
        encoding = {key: getattr(parameters, key) for key in Encoding.model_fields}
        # The pool's seats are filled once there is a network to fill them with.
        stand_ins = [(POOL_NAME, CompiledBlueprint())] * parameters.pool
        opponents = list(job.opponents.items()) or stand_ins
        options = Options.checked(table | encoding)
        self.envs = ManyEnvs(parameters.tables, options, opponents)
        self.model = self.ppo = new_model(self.envs, parameters, self._seed(0))
        self._pool: list[Layers] = [] if job.opponents else [layers_of(self.ppo)] * parameters.pool
        if self._path.exists():
            self._resume()
        self._saved_at = self.ppo.num_timesteps
        self._seat_pool()

    def _seed(self, steps: int) -> int:
        """Not the file's own seed, or `arena run` would judge the agent on its training hands."""
        return int(np.random.SeedSequence([self._job.seed, steps]).generate_state(1)[0])

    def _resume(self) -> None:
        try:
            state = torch.load(self._path, weights_only=True)
            self.ppo.policy.load_state_dict(state["policy"])
            self.ppo.policy.optimizer.load_state_dict(state["optimizer"])
            self.ppo.num_timesteps = state["steps"]
            self._pool = [[(w.numpy(), b.numpy()) for w, b in each] for each in state["pool"]]
        except (OSError, RuntimeError, EOFError, LookupError, pickle.UnpicklingError):
            raise InputError(f"{self._path} is damaged; delete it to train afresh") from None
        self.ppo.set_random_seed(self._seed(state["steps"]))

    def _seat_pool(self) -> None:
        if self._pool:
            networks = [network_blueprint(self._parameters, layers) for layers in self._pool]
            self.envs.tables.replace_opponents([(POOL_NAME, each) for each in networks])

    def save(self) -> None:
        state = {
            "policy": self.ppo.policy.state_dict(),
            "optimizer": self.ppo.policy.optimizer.state_dict(),
            "steps": self.ppo.num_timesteps,
            "pool": [
                [tuple(map(torch.from_numpy, layer)) for layer in each] for each in self._pool
            ],
        }
        saved = io.BytesIO()  # torch would report a full disk as a RuntimeError
        torch.save(state, saved)
        with replacing(self._path) as file:
            file.write(saved.getvalue())
        save_network(self._job.agent_path, self._parameters, layers_of(self.ppo))
        self._saved_at = self.ppo.num_timesteps

    def _on_rollout_start(self) -> None:
        if self.ppo.num_timesteps - self._saved_at >= self._parameters.checkpoint_every:
            if self._pool:
                self._pool = [*self._pool[1:], layers_of(self.ppo)]
                self._seat_pool()
            self.save()

    def _on_step(self) -> bool:
        return True


def run_ppo(job: Job, parameters: Parameters) -> None:
    """Train, going on from the folder's checkpoint if it has one."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # the same seed then gives the same agent on any number of cores
    try:
        training = _Learning(job, parameters)
        model = training.ppo
        steps = parameters.steps - model.num_timesteps
        if steps > 0:
            with (
                closing(training.envs),
                CurveWriter(job.curves_folder) as curves,
                progress("Training", steps) as advance,
            ):
                model.set_logger(Logger(None, [LossCurves(curves)]))
                callbacks = [training, PlayCurves(training.envs, curves, advance)]
                model.learn(steps, callbacks, reset_num_timesteps=False, log_interval=_NEVER)
                model.logger.dump(model.num_timesteps)
        training.save()
    finally:
        torch.set_num_threads(threads)
