"""Train the bou, cfr or human that ships: python -m studies.default_agent TYPE"""

import shutil
import sys
import tempfile
from typing import Any

from arena import train
from arena_agents import built_in_module
from studies.logs import HOLD_OUT, REAL_POOLS, real_log

HUMAN_STEPS = 16_000


def training_of(agent_type: str) -> str | dict[str, Any]:
    if agent_type != "human":
        return f"train-{agent_type}"
    logs = list(map(real_log, REAL_POOLS))
    settings = {"log": logs, "hold_out": HOLD_OUT, "steps": HUMAN_STEPS, "afresh": True}
    return {"train": {"type": "human"} | settings}


def main(agent_type: str) -> None:
    shipped = built_in_module(agent_type).DEFAULT_PATH
    with tempfile.TemporaryDirectory() as folder:
        (agent,) = train(training_of(agent_type), folder)
        shutil.copyfile(agent, shipped)
    print(f"Wrote {shipped}")


if __name__ == "__main__":
    main(sys.argv[1])
