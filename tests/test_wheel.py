"""The built package, in an empty environment outside the checkout: `make test-wheel`."""

import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.wheel


def test_the_wheel_runs_the_demo_and_reports_on_it(tmp_path):
    def run(*words):
        done = subprocess.run(list(map(str, words)), cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", Path(__file__).parents[1])
    venv.create(tmp_path / "env", with_pip=True)
    tools = tmp_path / "env" / "bin"
    run(tools / "pip", "install", next(tmp_path.glob("*.whl")))
    assert "Ranking" in run(tools / "arena", "run", "demo")
    assert " beats " in run(tools / "arena", "report", "runs/demo", "--out", "demo.html")
    assert 100_000 < (tmp_path / "demo.html").stat().st_size < 10_000_000
    assert len(list((tmp_path / "env").glob("lib/*/site-packages/arena*/py.typed"))) == 3
    (tmp_path / "cfr.yaml").write_text("agents: [cfr, always-fold]\nhands: 100")
    assert "cfr v always-fold" in run(tools / "arena", "run", "cfr.yaml", "--no-log")
