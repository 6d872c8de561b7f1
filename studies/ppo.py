"""The table and the curve in docs/training.md.

    python studies/ppo.py runs/ppo-study

Trains experiments/ppo.yaml from three seeds, unless the folder already holds them.
"""

import sys
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from matplotlib.figure import Figure

import arena
from arena.plots.figures import COLOURS, MUTED, save, styled
from arena.training.train import train
from arena.util.tensorboard import read_curves

ROOT = Path(__file__).parents[1]
UNSEEN = ["random", "always-raise", "deceptive", "fish", "gambler", "rock", "shark"]
HANDS = 1_000_000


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
    paths = train(file | {"seeds": 3}, out, resume=True)
    figure = learning_curves([path.parent for path in paths], file["opponents"])
    save(figure, ROOT / "docs" / "images", "ppo-curve")
    opponents = file["opponents"] + UNSEEN
    agents = [{"type": "trained", "path": path} for path in paths] + [{"type": "always-raise"}]
    columns = [winrates(agent, opponents) for agent in agents]
    for opponent in opponents:
        rows = [column.loc[opponent] for column in columns]
        cells = [f"{row.bb_per_100:+,.0f} ± {row.high - row.bb_per_100:.0f}" for row in rows]
        print(f"| `{opponent}` | {'yes' if opponent in file['opponents'] else 'no'} |", end=" ")
        print(" | ".join(cells), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
