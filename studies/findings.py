"""Every experiment on the adaptive agents, and a verdict on each hypothesis."""

import tempfile
from pathlib import Path

import arena
from studies.adaptive import hypotheses, marks
from studies.adaptive.effects import NEGLIGIBLE, mean_of
from studies.adaptive.play import bundled, trained_bou
from studies.page import save_picture, table, write_page

FEW_SEEDS, MANY_SEEDS = 30, 2000

PAGE = """\
# What the adaptive agents achieve

The agents are described in [Adaptive agents](../adaptive-agents.md). All play is heads-up with
stacks of 100 big blinds. Figures are in bb/100, with a 95% interval over sessions.

## The hypotheses

They come from the lecture slides "Poker Agents".

| | Claim | File in `experiments/` |
| --- | --- | --- |
| SA-H1 | No mixture agent dominates the other two | `simple-agents.yaml` |
| SA-H2 | Chance lets an agent win against a copy of itself | `simple-agents.yaml` |
| EE-H1 | q-learning loses early, while it explores | `explore-exploit.yaml` |
| EE-H2 | It learns to beat the simple agents in the end | `explore-exploit.yaml` |
| AS-H1 | Modelling the opponent raises winnings | `active-sensing.yaml` |
| AS-H2 | Exploring to improve the model raises them further | `active-sensing.yaml` |
| BoU-H1 | Features beyond hand strength help | `boundary-of-use.yaml` |
| BoU-H2 | Choosing a strategy by region beats using hand strength alone | `boundary-of-use.yaml` |

Each effect below is positive if its claim is true. It is **supported** if the interval lies above
zero, **refuted** if it does not and also rules out a gain of {negligible:g} bb/100, and
**undecided** otherwise.

An effect is a mean over the file's opponents. Where it involves the best of three, its interval
allows for that choice. A session has 500 hands, and each file plays {few} seeds.

{verdicts}

In a session of 500 hands q-learning's temperature has hardly begun to fall, so as an opponent in
the AS and BoU experiments it is a weak one.

## The matchups

The winrate of the first agent.

{matchups}

## q-learning, frozen

It learns for {learning:,} hands against one opponent, and then plays {frozen:,} more with its
table fixed.

{frozen_q_learning}

![Mean bankrolls of q-learning over 30,000 hands](../images/q-learning-bankroll.png)

## active-sensing's model

The total variation distance from the true table of `conservative` with `free_fold`, averaged over
the ten levels of strength and {model_seeds} seeds. 0 is exact.

{model_distances}

## bou against the fixed choices

Winrates over {seeds} sessions of {bou_hands:,} hands against each opponent, on the same
deals for all four agents.

{fixed_choices}

## What bou's refinements add

Against the opponents of `train-bou.yaml`, on the same new deals for all four maps. The maps share
one training seed, so the intervals cover the luck of play and not that of training.

{refinements}
"""


def _groups(seeds: int, strength_only: dict[str, object]) -> list[hypotheses.Group]:
    return [
        hypotheses.simple_agents(seeds),
        hypotheses.explore_exploit(seeds),
        hypotheses.active_sensing(seeds),
        hypotheses.boundary_of_use(seeds, strength_only),
    ]


def _hypothesis_tables(folder: Path) -> dict[str, str]:
    control = dict(trained_bou(folder / "strength", features=["strength"]))
    verdicts, matchups = [], []
    for few, many in zip(_groups(FEW_SEEDS, control), _groups(MANY_SEEDS, control), strict=True):
        for (name, measure, rough), (_, _, fine) in zip(few.findings, many.findings, strict=True):
            verdicts.append((name, measure, rough, rough.verdict, fine, f"**{fine.verdict}**"))
        for matchup, rates in few.sessions.items():
            matchups.append((*matchup, mean_of(rates), mean_of(many.sessions[matchup])))
    rough_size, fine_size = f"{FEW_SEEDS} seeds", f"{MANY_SEEDS:,} seeds"
    return {
        "verdicts": table(["", "Effect", rough_size, "Verdict", fine_size, "Verdict"], verdicts),
        "matchups": table(["Agent", "Opponent", rough_size, fine_size], matchups),
    }


def main() -> None:
    standings = arena.run(bundled("explore-exploit"), hands=30_000, log=False)
    save_picture(standings.figures()["bankroll"], "q-learning-bankroll")
    with tempfile.TemporaryDirectory() as folder:
        page = PAGE.format(
            negligible=NEGLIGIBLE,
            few=FEW_SEEDS,
            **_hypothesis_tables(Path(folder)),
            learning=marks.LEARNING_HANDS,
            frozen=marks.FROZEN_HANDS,
            frozen_q_learning=marks.frozen_q_learning(),
            model_seeds=marks.MODEL_SEEDS,
            model_distances=marks.model_distances(),
            seeds=marks.SEEDS,
            bou_hands=marks.BOU_SIZE["hands"],
            fixed_choices=marks.bou_against_fixed_choices(),
            refinements=marks.bou_refinements(Path(folder)),
        )
    write_page(__file__, page)


if __name__ == "__main__":
    main()
