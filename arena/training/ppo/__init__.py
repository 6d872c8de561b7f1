"""The PPO trainer. The work, which needs torch, is in learning.py."""

from importlib.util import find_spec

from arena.training.job import Job
from arena.training.ppo.settings import Parameters as Parameters
from arena_envs.settings import SettingError

MAX_ROLLOUT = 1 << 20


def check(job: Job, parameters: Parameters) -> None:
    if not all(map(find_spec, ("torch", "stable_baselines3", "sb3_contrib"))):
        raise SettingError(
            ("type",), "ppo needs the extra `rl`: pip install '.[rl]' in the checkout"
        )
    steps = parameters.tables * parameters.rollout
    if steps > MAX_ROLLOUT:
        raise SettingError(("rollout",), f"tables × rollout is above the limit of {MAX_ROLLOUT:,}")
    if steps % parameters.batch_size == 1:  # one sample has no spread to be normalised by
        raise SettingError(("batch_size",), f"leaves a batch of one from the {steps:,} steps")
    rivals = len(job.opponents) or parameters.pool
    if rivals > parameters.tables * (job.table.seats - 1):
        raise SettingError(("tables",), f"too few to seat {rivals} opponents")


def train(job: Job, parameters: Parameters) -> None:
    from arena.training.ppo.learning import run_ppo

    run_ppo(job, parameters)
