"""Train the default bou and put it in the package: python -m studies.default_bou"""

import shutil
import tempfile

from arena.training.train import train
from arena_agents.bou import DEFAULT_PATH


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (agent,) = train("train-bou", folder)
        shutil.copyfile(agent, DEFAULT_PATH)
    print(f"Wrote {DEFAULT_PATH}")


if __name__ == "__main__":
    main()
