"""Training human: a network and a population of people, fitted to logs of real hands."""

import pydantic
from pydantic import Field

from arena.log.reader import open_log
from arena.training.human.fit import USUAL_STEPS, fit_population, span_of
from arena.training.human.vetting import vet_sharks
from arena.training.job import Job
from arena.util.tensorboard import CurveWriter
from arena_agents.human.population import save_population
from arena_envs.settings import ExistingPath, SettingError, Settings, as_list, at_setting

NEEDS_OPPONENTS = False

_STEPS_A_POINT = 10  # on the curve


class Parameters(Settings):
    log: tuple[ExistingPath, ...] = Field(min_length=1, description="a log, or a list of them")
    hold_out: float = Field(
        0.0, ge=0, lt=1, description="the latest share of each log to leave out"
    )
    steps: int = Field(USUAL_STEPS, ge=1, le=10**7, description="each of 1,024 players' hands")
    afresh: bool = Field(False, description="start from nothing, and not from the shipped network")

    _listed = pydantic.field_validator("log", mode="before")(as_list)


def check(job: Job, parameters: Parameters) -> None:
    if job.opponents:
        raise SettingError(("type",), "human learns from a log alone; leave out the opponents")
    for folder in parameters.log:
        with at_setting("log"):
            span_of(open_log(folder), parameters.hold_out)


def train(job: Job, parameters: Parameters) -> None:
    with CurveWriter(job.curves_folder) as curves:

        def draw(step: int, loss: float) -> None:
            if step % _STEPS_A_POINT == 0:
                curves.scalar("log_loss", loss, step)

        fitted = fit_population(
            [open_log(folder) for folder in parameters.log],
            hold_out=parameters.hold_out,
            seed=job.seed,
            steps=parameters.steps,
            afresh=parameters.afresh,
            report=draw,
        )
    vet_sharks(fitted.population, job.seed)
    save_population(job.agent_path, fitted.population)
