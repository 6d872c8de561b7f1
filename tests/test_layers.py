import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# A part imports only parts in the rows below its own. docs/architecture.md shows the same order.
LAYERS = {
    "arena": [
        "__init__ __main__",
        "cli",
        "train_file",
        "running comparing report",
        "tournament cardroom leaks",
        "runner",
        "plots",
        "evolution winrate field likeness exploit solving training export connecting debugging gym",
        "frames",
        "stats formats",
        "luck experiment",
        "log",
        "results",
        "util version",
    ],
    "arena_envs": [
        "__init__ nlhe_v0 sb3 compiled",
        "rl search",
        "agent solver acpc",
        "engine",
        "cards",
        "jit settings",
        "cores errors files fonts packages",
    ],
}


def imports_of(file):
    """Every name that a file imports, inside functions and for type checkers too."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def graph():
    """For each of our modules, those of ours that it imports."""
    files = {
        ".".join(file.relative_to(folder.parent).with_suffix("").parts): file
        for folder in (ROOT / "arena", ROOT / "agents/arena_agents", ROOT / "envs/arena_envs")
        for file in folder.rglob("*.py")
    }

    def home(name):
        parent = name.rpartition(".")[0]
        candidates = (name, f"{name}.__init__", parent, f"{parent}.__init__")
        return next((each for each in candidates if each in files), None)

    return {module: set(map(home, imports_of(file))) - {None} for module, file in files.items()}


def test_the_packages_import_one_way(graph):
    order = ["arena_envs", "arena_agents", "arena"]
    for module, imported in graph.items():
        for other in imported:
            assert order.index(other.split(".")[0]) <= order.index(module.split(".")[0]), module


@pytest.mark.parametrize("package", LAYERS)
def test_a_part_imports_only_the_parts_below_it(graph, package):
    depth = {part: row for row, parts in enumerate(LAYERS[package]) for part in parts.split()}
    upward = []
    for module, imported in graph.items():
        if module.startswith(f"{package}."):
            part = module.split(".")[1]
            assert part in depth, f"give {module} its place in LAYERS"
            for other in (each for each in imported if each.startswith(f"{package}.")):
                other_part = other.split(".")[1]
                if other_part != part and depth[other_part] <= depth[part]:
                    upward.append((module, other))
    assert upward == []


@pytest.mark.parametrize("package", LAYERS)
def test_the_manual_shows_the_same_layers(package):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    section = page.split(f"### `{package}`\n")[1].split("\n#")[0]
    rows = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    assert [" ".join(re.findall(r"\w+", row)) for row in rows] == LAYERS[package]


def test_no_modules_import_each_other_in_a_circle(graph):
    graphlib.TopologicalSorter(graph).prepare()


def test_help_loads_no_heavy_library():
    script = (
        "import sys, arena_envs\nfrom arena.cli.main import main\n"
        "try: main(['--help'])\n"
        "except SystemExit: print({'numba', 'numpy', 'pandas', 'pydantic'} & set(sys.modules))"
    )
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert shown.stdout.endswith("set()\n")
