"""The learner's tables: the named opponents, the learner itself, and its earlier versions."""

from arena.experiment.entrants import SELF_PLAY
from arena.training.job import Job
from arena.training.ppo.settings import Parameters
from arena_agents.trained import Layers, network_blueprint
from arena_envs.rl.options import Options
from arena_envs.rl.seating import Opponent
from arena_envs.rl.tables import Tables

EARLIER = "earlier versions"


def options_of(job: Job, parameters: Parameters) -> Options:
    given = dict(job.table) | dict(parameters)
    return Options.checked({key: given[key] for key in given.keys() & Options.model_fields})


class League:
    def __init__(self, job: Job, parameters: Parameters, first: Layers) -> None:
        self._job, self._parameters = job, parameters
        self._self_play = job.self_play
        has_earlier = self._self_play and parameters.latest < 1
        self.versions = [first] * parameters.pool if has_earlier else []
        options = options_of(job, parameters)
        self.tables = Tables(
            parameters.tables, options, self._opponents(), None, autoreset=True, draws=True
        )

    def _opponents(self) -> list[Opponent]:
        parameters, opponents = self._parameters, list(self._job.pool)
        if latest := self._self_play * parameters.latest:
            opponents.append(Opponent(SELF_PLAY, None, latest))
        for layers in self.versions:
            weight = (self._self_play - latest) / len(self.versions)
            opponents.append(Opponent(EARLIER, network_blueprint(parameters, layers), weight))
        return opponents

    def seat(self, versions: list[Layers]) -> None:
        if self.versions:
            self.versions = versions
            self.tables.replace_opponents(self._opponents())
