"""How near the style agent comes to its targets, and the fit behind its AGR.

python studies/style_calibration.py          the table in docs/card-room.md
python studies/style_calibration.py --fit    new AGGRESSION_WEIGHTS, after its play has changed
"""

import sys

import numpy as np
from numpy.typing import NDArray

from arena_agents import blueprint
from arena_agents.style.postflop_fit import aggression_terms, thresholds
from arena_envs.agent.contract import Blueprint, CompiledAgent
from arena_envs.engine.codes import BET, CALL, PREFLOP, RAISE
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.state import Game
from arena_envs.jit.kernels import kernel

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


def report() -> None:
    targets = [(0.14, 0.07, 1.0), (0.2, 0.16, 3.0), (0.45, 0.09, 0.9), (0.4, 0.28, 3.2)]
    targets += [(0.1, 0.08, 5.0), (0.25, 0.17, 2.0), (0.3, 0.05, 0.5), (0.7, 0.3, 1.5)]
    print("| Opponents | VPIP | PFR | AGR |\n|---|---|---|---|")
    for name, rivals in TABLES.items():
        plans = (blueprint("style", {"vpip": v, "pfr": p, "agr": a}) for v, p, a in targets)
        found = np.array([realised(compiled(plan), rivals, 1000, 50_000) for plan in plans])
        vpip, pfr, _ = (found - targets).T
        agr = (found / targets - 1)[:, 2]
        gaps = " | ".join(f"{gap.min():+.3f} to {gap.max():+.3f}" for gap in (vpip, pfr))
        print(f"| {name} | {gaps} | {agr.min():+.0%} to {agr.max():+.0%} |")


def report_random_tables(cases: int = 100) -> None:
    rng, misses = np.random.default_rng(3000), []
    for case in range(cases):
        vpip, agr = rng.uniform(0.1, 0.65), np.exp(rng.uniform(np.log(0.5), np.log(5)))
        plan = blueprint("style", {"vpip": vpip, "pfr": vpip * rng.uniform(0.15, 0.9), "agr": agr})
        found = realised(compiled(plan), mixed_table(rng), 3000 + case, 40_000)
        misses.append((abs(found[0] - vpip), abs(found[2] / agr - 1)))
    within = (np.array(misses) <= (0.03, 0.2)).sum(axis=0)
    print(f"Of {cases} random mixed tables, VPIP and AGR are near enough at {within}.")
    print(f"Median misses {np.median(misses, 0).round(3)}, worst {np.max(misses, 0).round(3)}.")


if __name__ == "__main__":
    if "--fit" in sys.argv:
        fit()
    else:
        report_random_tables()
        report()
