"""The built package, in an empty environment outside the checkout: `make test-wheel`."""

import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.acpc.support import game_file, mock_dealer
from tests.cli.test_commands import NAMES

pytestmark = pytest.mark.wheel

FILES = {
    "both.yaml": "agents: [cfr, human, bou]\nhands: 100",
    "spot.yaml": "board: Ks9h5d3c2h\nranges: [TT+, AK]\npot: 10\nstack: 50\nbets: [1]",
    "train.yaml": "train: {type: q-learning, hands: 500}\nopponents: [fish]\njudges: []",
    "broken.py": "class Bot:\n    def act(self, view):\n        raise ValueError('no idea')",
    "broken.yaml": "agents: {bot: {type: 'broken:Bot'}}",
}
# Each command, and something that it says.
USES = {
    "agents": "cfr",
    "run demo": "Ranking",
    "run both.yaml": "cfr v human",
    "report runs/demo --out demo.html": " beats ",
    "analyze runs/demo --scheme agent": "aggressive",
    "players runs/demo": "aggressive",
    "field runs/demo": "players",
    "winrate runs/demo --player aggressive": "bb/100",
    "breakdown runs/demo --player aggressive --by position": "big blind",
    "hands runs/demo --player aggressive --where three_bet": "Found",
    "replay runs/demo 1": "blind",
    "export runs/both --format pokerstars --out hands.txt": "hands.txt",
    "import hands.txt --out again": "Skipped: 0",
    "likeness again --against runs/both": "AUC",
    "compare shark rock --against fish --hands 200": "shark",
    "leaks fish --against shark --hands 2000": "fish",
    "exploit fish --method local --hands 100": "bb/100",
    "solve spot.yaml": "value",
    "train train.yaml --out trained": "agent.npz",
    "play shark --hands 1": "Hero",
}


def test_the_wheel_runs_every_command(tmp_path):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}

    def run(*words, typed="fold\n", status=0):
        done = subprocess.run(
            list(map(str, words)),
            cwd=tmp_path,
            env=environment,
            input=typed,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", Path(__file__).parents[1])
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 25e6
    venv.create(tmp_path / "env", with_pip=True)
    run(tmp_path / "env/bin/pip", "install", wheel)
    assert len(list((tmp_path / "env").glob("lib/*/site-packages/arena*/py.typed"))) == 3
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    arena = tmp_path / "env/bin/arena"
    for line, said in USES.items():
        assert said in run(arena, *shlex.split(line)), line
    assert 100_000 < (tmp_path / "demo.html").stat().st_size < 10_000_000
    case = run(arena, "run", "broken.yaml", status=2).partition("arena debug ")[2].split()[0]
    assert "(Pdb)" in run(arena, "debug", case, typed="quit\n")
    game = game_file(tmp_path, [20_000] * 2)
    with mock_dealer(["MATCHSTATE:0:0::Th9h|", "MATCHSTATE:0:0:f:Th9h|"]) as (port, _):
        shown = run(arena, "connect", "shark", "127.0.0.1", port, "--game", game, "--json")
    assert '"hands": 1,' in shown
    assert {line.split()[0] for line in USES} | {"debug", "connect"} == set(NAMES)
