import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def packages_imported_by(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield (node.module or "").partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [("envs", {"arena_envs"}), ("agents", {"arena_envs", "arena_agents"})],
)
def test_imports_run_one_way(folder, allowed):
    assert {name for name in packages_imported_by(folder) if name.startswith("arena")} == allowed


def test_help_loads_no_heavy_library():
    script = (
        "import sys, arena_envs\nfrom arena.cli.main import main\n"
        "try: main(['--help'])\n"
        "except SystemExit: print({'numba', 'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert shown.stdout.endswith("set()\n")
