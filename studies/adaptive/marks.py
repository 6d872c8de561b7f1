"""What each adaptive agent achieves, apart from the hypotheses. Each function gives a table."""

from pathlib import Path

import numpy as np

from studies.adaptive.effects import least, mean_of
from studies.adaptive.opponent_model import TRUE_TABLE, distance, learned_table
from studies.adaptive.play import MIXTURES, Agent, against, bundled, trained_bou
from studies.page import table

SEEDS = 100
LEARNING_HANDS, FROZEN_HANDS = 20_000, 5_000
BOU_SIZE = {"hands": 1000, "repeats": SEEDS, "seed": 6}
MODEL_SEEDS = 20
UNMET = ("deceptive", "q-learning", "active-sensing", "style")


def frozen_q_learning() -> str:
    agent = {"type": "q-learning", "freeze_after": LEARNING_HANDS}
    before, after = (
        hands * against(agent, MIXTURES, hands=hands, repeats=SEEDS, seed=5)
        for hands in (LEARNING_HANDS, LEARNING_HANDS + FROZEN_HANDS)
    )
    rows = [
        (name, mean_of(learning / LEARNING_HANDS), mean_of(frozen), np.sum(frozen > 0))
        for name, learning, frozen in zip(
            MIXTURES, before, (after - before) / FROZEN_HANDS, strict=True
        )
    ]
    return table(
        ["Opponent", "While learning", "Frozen", f"Seeds ahead when frozen, of {SEEDS}"], rows
    )


def model_distances() -> str:
    ways = {
        "All cards revealed": (True, "complement"),
        "Shown cards, else 1 − s (the default)": (False, "complement"),
        "Shown cards only (`unseen: skip`)": (False, "skip"),
    }
    sizes, rows = (500, 50_000), []
    for name, way in ways.items():
        row = [name]
        for hands in sizes:
            gaps = [distance(learned_table(hands, seed, *way)) for seed in range(MODEL_SEEDS)]
            mean = mean_of(np.array(gaps))
            row.append(f"{mean.value:.3f} ± {mean.high - mean.value:.3f}")
        rows.append(row)
    rows.append(["No model", *[f"{distance(np.full_like(TRUE_TABLE, 1 / 3)):.3f}"] * len(sizes)])
    return table(["What it learns from", *(f"After {hands:,} hands" for hands in sizes)], rows)


def bou_against_fixed_choices() -> str:
    met = bundled("train-bou")["opponents"]
    opponents = [*met, *UNMET]
    bou, *fixed = (against({"type": name}, opponents, **BOU_SIZE) for name in ("bou", *MIXTURES))
    sets = {name: [name] for name in opponents} | {
        "**The three mixture agents**": list(MIXTURES),
        f"**All {len(met)} met in training**": met,
        f"**The {len(UNMET)} not met**": list(UNMET),
    }
    rows = []
    for name, members in sets.items():
        chosen = np.isin(opponents, members)
        rates = [f"{each[chosen].mean():+.0f}" for each in (*fixed, bou)]
        leads = [mean_of((bou - each)[chosen].mean(axis=0), len(fixed)) for each in fixed]
        rows.append([name, *rates, least(leads)])
    return table(["Opponent", *MIXTURES, "bou", "bou over the best of the three"], rows)


def bou_refinements(folder: Path) -> str:
    variants: dict[str, Agent] = {
        "k-means alone": trained_bou(folder / "neither", queries=0, generations=0),
        "with the genetic search": trained_bou(folder / "genetic", queries=0),
        "with query synthesis": trained_bou(folder / "queries", generations=0),
        "with both (the default)": {"type": "bou"},
    }
    opponents = bundled("train-bou")["opponents"]
    size = BOU_SIZE | {"hands": 2000}
    rates = [against(agent, opponents, **size).mean(axis=0) for agent in variants.values()]
    rows = [
        (name, mean_of(rate), mean_of(rate - rates[0]) if i else "")
        for i, (name, rate) in enumerate(zip(variants, rates, strict=True))
    ]
    return table(["Map", "Mean winrate", "Gain over k-means alone"], rows)
