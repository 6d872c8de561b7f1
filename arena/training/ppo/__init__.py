"""The PPO trainer. The work, which needs torch, is in learning.py."""

from importlib.util import find_spec

from arena.training.job import Job
from arena.training.ppo.settings import Parameters as Parameters
from arena_envs.settings import SettingError

DRAWS_OPPONENTS = True
MAX_ROLLOUT = 1 << 20


def check(job: Job, parameters: Parameters) -> None:
    if not all(map(find_spec, ("torch", "stable_baselines3", "sb3_contrib"))):
        raise SettingError(
            ("type",), "ppo needs the extra `rl`: pip install '.[rl]' in the checkout"
        )
    if parameters.tables * parameters.rollout > MAX_ROLLOUT:
        raise SettingError(("rollout",), f"tables × rollout is above the limit of {MAX_ROLLOUT:,}")
    if parameters.device == "cuda":
        import torch

        if not torch.cuda.is_available():
            raise SettingError(("device",), "torch finds no GPU; write auto or cpu")


def train(job: Job, parameters: Parameters) -> None:
    from arena.training.ppo.learning import run_ppo

    run_ppo(job, parameters)
