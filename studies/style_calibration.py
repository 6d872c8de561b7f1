"""How near the style agent comes to its targets, and the fit behind its AGR.

When its play changes, `python -m studies.style_calibration --fit` prints new AGGRESSION_WEIGHTS.
"""

import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from arena_agents import blueprint
from arena_agents.style.postflop_fit import aggression_terms, thresholds
from arena_envs.agent.compiled_agent import CompiledAgent
from arena_envs.agent.contract import Blueprint
from arena_envs.engine.codes import BET, CALL, PREFLOP, RAISE
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel
from studies.page import table, write_page

PRESETS = ["rock", "shark", "fish", "gambler"]
MIXTURES = ["aggressive", "optimistic", "conservative"]
TABLES = {
    "the four presets and `style`": [*PRESETS, "style"],
    "presets and mixture agents": ["rock", "aggressive", "fish", "conservative", "shark"],
    "mixture agents": [*MIXTURES, "aggressive", "conservative"],
    "five rocks": ["rock"] * 5,
    "five gamblers": ["gambler"] * 5,
    "nine seats of presets": PRESETS * 2,
    "heads-up with `style`": ["style"],
}
# VPIP, PFR and AGR.
TARGETS = [
    (0.14, 0.07, 1.0),
    (0.2, 0.16, 3.0),
    (0.45, 0.09, 0.9),
    (0.4, 0.28, 3.2),
    (0.1, 0.08, 5.0),
    (0.25, 0.17, 2.0),
    (0.3, 0.05, 0.5),
    (0.7, 0.3, 1.5),
]
LOPSIDED_HANDS = 50_000
RANDOM_TABLES, RANDOM_HANDS = 100, 40_000
NEAR_VPIP, NEAR_AGR = 0.03, 0.2

PAGE = """\
# How near the style agent comes to its targets

[`style`](../agents.md#the-style-agent) plays {random_hands:,} hands at each of {random_tables}
random six-seat tables of presets and mixture agents, with random targets: VPIP from 0.1 to 0.65,
and AGR from 0.5 to 5.

{random}

With no memory it cannot correct for its company, so lopsided tables move it. These are the extreme
misses over {targets} targets, at {lopsided_hands:,} hands each.

{lopsided}
"""


@kernel
def _count(game: Game, seed: int, hands: int) -> tuple[int, int, int, int]:
    entered = raised = bets = calls = 0
    for hand in range(hands):
        start_hand(game, seed, 0, hand)
        advance(game)
        most = 0
        for i in range(game.table.history_size):
            entry = game.table.history[i]
            if entry.seat == 0 and CALL <= entry.kind <= RAISE:
                if entry.street == PREFLOP:
                    most = max(most, entry.kind)
                else:
                    bets += entry.kind >= BET
                    calls += entry.kind == CALL
        entered += most > 0
        raised += most == RAISE
    return entered, raised, bets, calls


def realised(agent: CompiledAgent, rivals: list[str], seed: int, hands: int) -> NDArray[np.float64]:
    """The agent's VPIP, PFR and AGR."""
    game = TableConfig(seats=len(rivals) + 1, blinds=(5, 10), stack=1000).new_game()
    seated = [agent, *(compiled(blueprint(kind, {})) for kind in rivals)]
    for seat, each in enumerate(seated):
        game["agents"][seat] = each.seated
    entered, raised, bets, calls = _count(game, seed, hands)
    return np.array([entered / hands, raised / hands, bets / max(calls, 1)])


def compiled(plan: Blueprint) -> CompiledAgent:
    agent = plan.fresh()
    assert isinstance(agent, CompiledAgent)
    return agent


def mixed_table(rng: np.random.Generator) -> list[str]:
    return [str(kind) for kind in rng.choice([*PRESETS, "style", *MIXTURES], 5, replace=False)]


def fit() -> None:
    rng = np.random.default_rng(0)
    terms, aggressions = [], []
    for seed in range(240):
        vpip, aggression = rng.uniform(0.3, 0.9) ** 2, rng.uniform(-6.5, 5.5)
        pfr = vpip * rng.uniform(0.05, 0.95)
        agent = compiled(blueprint("style", {"vpip": vpip, "pfr": pfr}))
        for name, value in thresholds(aggression).items():
            agent.params[name] = value
        tables = [*(mixed_table(rng) for _ in range(4)), TABLES["mixture agents"]]
        logs = [np.log(realised(agent, rivals, seed, 8000)[2]) for rivals in tables]
        agr = np.exp(np.mean(logs))
        terms.append(aggression_terms(vpip, pfr, agr))
        aggressions.append(aggression)
    print(np.linalg.lstsq(np.array(terms), np.array(aggressions))[0].round(3).tolist())


def lopsided_rows() -> Iterator[list[str]]:
    for name, rivals in TABLES.items():
        plans = (blueprint("style", {"vpip": v, "pfr": p, "agr": a}) for v, p, a in TARGETS)
        found = np.array([realised(compiled(plan), rivals, 1000, LOPSIDED_HANDS) for plan in plans])
        vpip, pfr, _ = (found - TARGETS).T
        agr = (found / TARGETS - 1)[:, 2]
        gaps = [f"{gap.min():+.3f} to {gap.max():+.3f}" for gap in (vpip, pfr)]
        yield [name, *gaps, f"{agr.min():+.0%} to {agr.max():+.0%}"]


def random_rows() -> Iterator[list[str]]:
    rng, misses = np.random.default_rng(3000), []
    for case in range(RANDOM_TABLES):
        vpip, agr = rng.uniform(0.1, 0.65), np.exp(rng.uniform(np.log(0.5), np.log(5)))
        plan = blueprint("style", {"vpip": vpip, "pfr": vpip * rng.uniform(0.15, 0.9), "agr": agr})
        found = realised(compiled(plan), mixed_table(rng), 3000 + case, RANDOM_HANDS)
        misses.append((abs(found[0] - vpip), abs(found[2] / agr - 1)))
    by_figure = np.transpose(misses)
    for name, miss, near, form in zip(
        ("VPIP", "AGR"), by_figure, (NEAR_VPIP, NEAR_AGR), (".3f", ".0%"), strict=True
    ):
        within = f"{(miss <= near).sum()} within {near:{form}}"
        yield [name, f"{np.median(miss):{form}}", f"{miss.max():{form}}", within]


def main() -> None:
    text = PAGE.format(
        random_hands=RANDOM_HANDS,
        random_tables=RANDOM_TABLES,
        random=table(["", "Median miss", "Worst miss", "Tables"], random_rows()),
        targets=len(TARGETS),
        lopsided_hands=LOPSIDED_HANDS,
        lopsided=table(["Opponents", "VPIP", "PFR", "AGR"], lopsided_rows()),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fit()
    else:
        main()
