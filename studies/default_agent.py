"""Train the default bou or cfr, and put it in the package: python -m studies.default_agent TYPE"""

import shutil
import sys
import tempfile

from arena.training.train import train
from arena_agents import built_in_module


def main(agent_type: str) -> None:
    shipped = built_in_module(agent_type).DEFAULT_PATH
    with tempfile.TemporaryDirectory() as folder:
        (agent,) = train(f"train-{agent_type}", folder)
        shutil.copyfile(agent, shipped)
    print(f"Wrote {shipped}")


if __name__ == "__main__":
    main(sys.argv[1])
