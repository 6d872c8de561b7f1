"""Hands to replay: for each leak, some deals as they were played and as they went once mended."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from arena.experiment.naming import short_name
from arena.leaks.measuring import Measured
from arena.leaks.plan import LeaksPlan, Session
from arena.leaks.result import Example, Leak
from arena.log.manifest import Manifest
from arena.log.recorder import Recorder
from arena_envs.agent.session import numbered
from arena_envs.rl.options import HandContext

_EXAMPLES = 3


def with_examples(
    measured: list[Measured], plan: LeaksPlan, sessions: list[Session], folder: Path
) -> list[Leak]:
    """Add the hands to the log in `folder`. Each is a session's first on which the mend paid."""
    recorder = Recorder(folder)
    last_id = Manifest.read(folder).hands
    leaks = []
    for leak, _, tallies in measured:
        examples = []
        for index in np.flatnonzero(tallies["has_example"])[:_EXAMPLES]:
            agent, *opponents = plan.tables[sessions[index].table]
            names = numbered([short_name(agent), *(each.name for each in opponents)])
            for line in ("played", "mended"):
                last_id += 1
                game = tallies[line][index : index + 1].copy()[0]
                # The log is in order of session, so each hand is given its own.
                recorder.record(game, HandContext(plan.config, plan.seed, last_id, names))
            examples.append(Example(last_id - 1, last_id))
        leaks.append(replace(leak, examples=tuple(examples)))
    recorder.close()
    return leaks
