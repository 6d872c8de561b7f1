"""The account of a fit: regions.csv, and TensorBoard curves of how k was chosen and refined."""

import csv

import numpy as np

from arena.training.bou.fit import FittedMap
from arena.training.bou.verdicts import LABELS
from arena.training.job import Job
from arena.util.tensorboard import CurveWriter
from arena_agents.bou.regions import MAX_PARTS
from arena_agents.bou.situation import FEATURES, STRATEGIES
from arena_envs.files import naming

_FIRST_COORDINATES = np.cumsum([0, *FEATURES.values()])[:-1]


def write_summary(job: Job, fitted: FittedMap) -> None:
    with CurveWriter(job.curves_folder) as curves:
        for count, purity, coverage in fitted.tried:
            curves.scalar("k/purity", purity, count)
            curves.scalar("k/coverage", coverage, count)
        for step, coverage in enumerate(fitted.coverages):
            curves.scalar("refinement/coverage", coverage, step)
    regions, verdicts = fitted.regions, fitted.verdicts
    path = job.folder / "regions.csv"
    with naming(path), path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        outcomes = [f"{name}_bb" for name in STRATEGIES]
        rows.writerow(["region", "part", "split_by", "decisions", "plays", *STRATEGIES, *outcomes])
        for region in range(regions["count"]):
            used = regions["subsets"][region, _FIRST_COORDINATES]
            split_by = "; ".join(name for name, on in zip(FEATURES, used, strict=True) if on)
            for part in range(regions["parts"][region]):
                cell = region * MAX_PARTS + part
                place = (region, part, split_by, verdicts.decisions[cell])
                labels = [LABELS[label] for label in verdicts.labels[cell]]
                plays = STRATEGIES[verdicts.best[cell]]
                rows.writerow([*place, plays, *labels, *verdicts.means[cell].round(3)])
