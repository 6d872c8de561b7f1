"""What experiments/ppo.yaml learns. It needs the extra `rl`."""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from matplotlib.figure import Figure

import arena
from arena import train
from arena.plots.figures import COLOURS, MUTED, styled
from studies.curves import read_curves
from studies.page import ROOT, save_picture, table, write_page

UNSEEN = ["random", "always-raise", "deceptive", "fish", "gambler", "rock", "shark"]
HANDS = 200_000
SEEDS = 1

PAGE = """\
# What PPO learns

`experiments/ppo.yaml` [trains](../training.md) for {steps:,} decisions, heads-up with 100 big
blinds. Each cell is bb/100 over {hands:,} fresh hands, with its 95% interval, which covers the luck
of play and not that of training. The last column puts `always-raise` in the agent's place.

{winrates}

This is exploitation, not sound poker: the mixture agents take no notice of a bet's size.

![bb/100 against each opponent during training](../images/ppo-curve.png)

Each line is averaged over five rollouts.
"""


def winrates(agent: dict[str, Any], opponents: list[str]) -> pd.DataFrame:
    experiment = {
        "seed": 2024,
        "hands": HANDS,
        "agents": {"judged": agent} | dict.fromkeys(opponents),
        "matchups": [["judged", opponent] for opponent in opponents],
    }
    results = arena.run(experiment, workers=1).results.query("player == 'judged'")
    return results.set_index(results["matchup"].str[1])


@styled
def learning_curves(folders: list[Path], opponents: list[str]) -> Figure:
    figure = Figure(figsize=(7, 3.8))
    axes = figure.add_subplot(xlabel="Decisions (millions)", ylabel="bb/100 while training")
    for folder in folders:
        curves = read_curves(folder / "tensorboard").pivot(index="step", columns="tag")["value"]
        for opponent, colour in zip(opponents, COLOURS, strict=False):
            smooth = curves[f"bb_per_100/{opponent}"].rolling(5, center=True, min_periods=1).mean()
            label = opponent if folder == folders[0] else None
            axes.plot(smooth.index / 1e6, smooth, color=colour, linewidth=1, label=label)
    axes.axhline(0, color=MUTED, linewidth=0.8)
    figure.legend(loc="outside upper center", ncols=len(opponents))
    return figure


def main(out: Path) -> None:
    file = yaml.safe_load((ROOT / "experiments" / "ppo.yaml").read_text(encoding="utf-8"))
    paths = train(file | {"seeds": SEEDS}, out)
    figure = learning_curves([path.parent for path in paths], file["opponents"])
    save_picture(figure, "ppo-curve")
    opponents = file["opponents"] + UNSEEN
    agents = [{"type": "trained", "path": path} for path in paths] + [{"type": "always-raise"}]
    columns = [winrates(agent, opponents) for agent in agents]
    rows = []
    for opponent in opponents:
        rates = [column.loc[opponent] for column in columns]
        cells = [f"{rate.bb_per_100:+,.0f} ± {rate.high - rate.bb_per_100:.0f}" for rate in rates]
        rows.append([f"`{opponent}`", "yes" if opponent in file["opponents"] else "no", *cells])
    seeds = [f"Seed {file['seed'] + i}" for i in range(SEEDS)]
    header = ["Opponent", "Trained against", *seeds, "`always-raise`"]
    text = PAGE.format(steps=file["train"]["steps"], hands=HANDS, winrates=table(header, rows))
    write_page(__file__, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "ppo"))
