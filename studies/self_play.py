"""What the bundled PPO files learn, and what each idea in the self-play recipe adds.

It needs the extra `rl`, and an hour of one core. Give it a folder to keep the trainings in, and it
goes on from those that are there.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
import yaml
from matplotlib.figure import Figure

import arena
from arena.experiment.bundled import find_experiment
from arena.plots.figures import COLOURS, MUTED, styled
from arena_agents.human.population import Population, load_population, save_population
from studies.curves import read_curves
from studies.page import hardware, save_picture, table, write_page

PRESETS = ["fish", "gambler", "rock", "shark"]
OTHERS = ["aggressive", "optimistic", "conservative", "always-raise", "random"]
PEOPLE, DEALS = 50, 100_000
SEEDS, SHORT_SEEDS, SHORT_STEPS = (1, 2, 3), (1, 2), 4_000_000
CHANGES: dict[str, dict[str, Any]] = {
    "None": {},
    "Cards and history as the observation": {"compact": False, "history": 4},
    "All-ins paid as they fall": {"all_in_equity": False},
    "A critic that sees no hidden card": {"critic_sees_cards": False},
    "Eight earlier versions as opponents, learning from one seat": {
        "latest": 0,
        "checkpoint_every": 250_000,
    },
    "No magnet": {"magnet": 0},
    "No magnet, and an entropy bonus of 0.003 throughout": {"magnet": 0, "entropy_bonus": 0.003},
    "A start cloned from `cfr`": {"start_from": "cfr"},
}

PAGE = """\
# What PPO learns

Figures are bb/100 with 95% intervals, which cover the luck of play and not that of training. Times
are for one of {hardware}.

## Heads-up, by self-play

[self-play.yaml](../../experiments/self-play.yaml) [trains](../training.md#ppo) at 100 big blinds
for {minutes:.1f} minutes, and meets no agent but itself. Each cell is {deals:,} duplicate deals,
which for `human` are shared among {people} people. The last column is
[ppo.yaml](../../experiments/ppo.yaml), which trains against the mixture agents and `always-call`,
and so learns to rob them and little else.

{winrates}

The recipe's settings were chosen by nine short runs against `cfr`, `conservative`, `human` and
the presets, on other deals.

![bb/100 against the judges at each checkpoint](../images/self-play.png)

Each line is one seed, on the same deals at every checkpoint.

## What each idea adds

Each row changes the recipe, and trains for {short:,} decisions on two seeds. The intervals are
within ±{width:.0f}, but training has luck too: a gap between rows shows little unless it is wider
than those between seeds.

{changes}

## Six seats

[six-max.yaml](../../experiments/six-max.yaml) trains for {six_minutes:.1f} minutes. Here it draws
its opponents from half of the shipped people. It is judged at {tables} tables, each of five people
drawn from the other half, with a rake of 5% up to 4 big blinds.

{six_seats}

These people come from the same network as those that it met, and none of them adapts.
"""


def recipe(name: str) -> dict[str, Any]:
    keys: dict[str, Any] = yaml.safe_load(find_experiment(name).read_text(encoding="utf-8"))
    return keys


def trained(file: dict[str, Any], out: Path) -> tuple[Path, float]:
    """The agent, and the minutes of processor time that it took."""
    began, note = time.process_time(), out.with_suffix(".minutes")
    (path,) = arena.train(file, out, resume=True)
    if not note.exists():
        note.write_text(str((time.process_time() - began) / 60))
    return path, float(note.read_text())


def winrate(
    agent: dict[str, Any], tables: list[list[dict[str, Any]]], deals: int, **keys: Any
) -> tuple[float, float]:
    """The mean over these tables of opponents, and half its interval, for them and no others."""
    names = [[f"rival {i}.{seat}" for seat in range(len(each))] for i, each in enumerate(tables)]
    rivals = {n: a for pair in zip(names, tables, strict=True) for n, a in zip(*pair, strict=True)}
    experiment = keys | {
        "seed": 2024,
        "hands": deals // len(tables),
        "duplicate": True,
        "agents": {"judged": agent} | rivals,
        "matchups": [["judged", *each] for each in names],
    }
    results = arena.run(experiment, workers=1).results.query("player == 'judged'")
    half_widths = results["high"] - results["bb_per_100"]
    return results["bb_per_100"].mean(), float(np.linalg.norm(half_widths)) / len(tables)


def heads_up(path: Path, opponents: list[str], deals: int = DEALS) -> tuple[float, float]:
    rivals: list[dict[str, Any]] = [{"type": name} for name in opponents]
    if opponents == ["human"]:
        rivals = [{"type": "human", "person": 1 + number} for number in range(PEOPLE)]
    return winrate({"type": "trained", "path": path}, [[each] for each in rivals], deals)


def cell(rate: tuple[float, float]) -> str:
    return f"{rate[0]:+,.0f} ± {rate[1]:.0f}"


def whole_run(file: dict[str, Any], out: Path) -> tuple[list[str], float]:
    path, minutes = trained(file, out)
    return [cell(heads_up(path, [name])) for name in ["cfr", "human", *PRESETS, *OTHERS]], minutes


def short_run(change: dict[str, Any], seed: int, out: Path) -> list[tuple[float, float]]:
    file = recipe("self-play") | {"seed": seed, "judges": []}
    file["train"] |= {"steps": SHORT_STEPS} | change
    path, _ = trained(file, out)
    return [heads_up(path, opponents, DEALS // 2) for opponents in (["cfr"], PRESETS)]


def six_seats(out: Path) -> tuple[str, float]:
    network, people = load_population()
    halves = [out / "met.npz", out / "unmet.npz"]
    for start, half in enumerate(halves):
        save_population(half, Population(network, people[start::2]))
    file = recipe("six-max") | {"judges": []}
    file["agents"]["people"]["path"] = halves[0]
    path, minutes = trained(file, out / "six-max")
    strangers = [{"type": "human", "path": halves[1], "person": 1 + n} for n in range(5 * PEOPLE)]
    tables = [strangers[start::PEOPLE] for start in range(PEOPLE)]
    seated: dict[str, dict[str, Any]] = {
        "The trained agent": {"type": "trained", "path": path},
        "`shark`": {"type": "shark"},
        "`human` of kind `shark`": {"type": "human", "kind": "shark", "person": 0},
    }
    rows = [
        [name, cell(winrate(agent, tables, DEALS // 2, table=file["table"]))]
        for name, agent in seated.items()
    ]
    return table(["In the sixth seat", "Wins, after rake"], rows), minutes


@styled
def judges_curves(folders: list[Path]) -> Figure:
    figure = Figure(figsize=(7, 3.8))
    axes = figure.add_subplot(xlabel="Decisions (millions)", ylabel="bb/100")
    for folder in folders:
        curves: pd.DataFrame = read_curves(folder / "tensorboard")
        for judge, colour in zip(["cfr", "shark", "fish"], COLOURS, strict=False):
            curve = curves[curves["tag"] == f"judges/{judge}"]
            label = judge if folder == folders[0] else None
            axes.plot(curve["step"] / 1e6, curve["value"], color=colour, linewidth=1, label=label)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def main(out: Path) -> None:
    out.mkdir(exist_ok=True)
    folders = [out / f"seed-{seed}" for seed in SEEDS]
    jobs = [joblib.delayed(six_seats)(out)]
    jobs += [
        joblib.delayed(whole_run)(recipe("self-play") | {"seed": seed}, folder)
        for seed, folder in zip(SEEDS, folders, strict=True)
    ]
    jobs += [joblib.delayed(whole_run)(recipe("ppo") | {"judges": []}, out / "ppo")]
    jobs += [
        joblib.delayed(short_run)(change, seed, out / f"change-{number}-{seed}")
        for number, change in enumerate(CHANGES.values())
        for seed in SHORT_SEEDS
    ]
    (six, six_minutes), *done = joblib.Parallel(-1, batch_size=1)(jobs)
    whole, short = done[: len(SEEDS) + 1], done[len(SEEDS) + 1 :]
    save_picture(judges_curves(folders), "self-play")
    names = [f"`{name}`" for name in ["cfr", "human", *PRESETS, *OTHERS]]
    rates = np.reshape(short, (len(CHANGES), len(SHORT_SEEDS), 2, 2))
    changes = [
        [name, *(", ".join(f"{rate:+.0f}" for rate in seeds) for seeds in each[..., 0].T)]
        for name, each in zip(CHANGES, rates, strict=True)
    ]
    text = PAGE.format(
        hardware=hardware(),
        minutes=np.median([minutes for _, minutes in whole[:-1]]),
        deals=DEALS,
        people=PEOPLE,
        winrates=table(
            ["Against", *(f"Seed {seed}" for seed in SEEDS), "ppo.yaml"],
            zip(names, *(cells for cells, _ in whole), strict=True),
        ),
        short=SHORT_STEPS,
        width=np.ceil(rates[..., 1].max()),
        changes=table(["Change", "Against `cfr`", "Against the four presets"], changes),
        six_minutes=six_minutes,
        tables=PEOPLE,
        six_seats=six,
    )
    write_page(__file__, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
