"""What the shipped cfr agent wins, and what it gives up. It needs the extra `rl`, or else the path
of an agent from `arena train ppo` as its argument."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml

import arena
from arena.results.cells import interval, number
from arena_agents import built_in_types
from arena_agents.cfr import DEFAULT_PATH
from studies.blind_bots import BLIND_BOTS
from studies.page import ROOT, table, write_page

DEALS = 150_000
STACKS = (10, 20, 40, 100, 300)  # in big blinds
RANGE_BOT = {"type": "jitted_range_agent:range_player"}
# The search, the exploiter's first street, its bets, and the hands.
USUAL_BETS, ODD_BETS = "0.5,1,2,all-in", "0.3,0.7,1.4,4,all-in"
PROBES = [
    ("none", "turn", USUAL_BETS, 10_000),
    ("none", "flop", USUAL_BETS, 6_000),
    ("none", "turn", ODD_BETS, 6_000),
    ("river", "turn", USUAL_BETS, 6_000),
    ("river", "turn", ODD_BETS, 1_200),
    ("turn", "turn", USUAL_BETS, 600),
]

PAGE = """\
# How well cfr plays

The [shipped strategy](../agents.md#the-cfr-agent) is {megabytes:.1f} MB, from {iterations:,}
iterations of [train-cfr.yaml](../../experiments/train-cfr.yaml). Figures are bb/100, with 95%
intervals.

## What it wins

Each match is {deals:,} duplicate deals at 100 big blinds, without search. An agent that learns gets
them as 30 sessions.

{wins}

At other stacks, and against bots that never look at their cards:

{stacks}

## What it gives up

[Local best response](../judging.md#how-exploitable) checks and calls until its first street, and
then bets as it finds best. What it wins is a lower bound, so a low figure is no proof of an
equilibrium. The first list of bets is the one in the search's own tree, and the second is not.

{losses}
"""


def with_interval(rate: float, low: float, high: float) -> str:
    return f"{number(rate, '+,.0f')} ({interval(low, high, '+,.0f')})"


def match(opponent: dict[str, Any], big_blinds: int = 100, sessions: int = 1) -> str:
    experiment = {
        "agents": {"cfr": "cfr", "opponent": opponent},
        "table": {"stack": 2 * big_blinds},
        "hands": DEALS // sessions,
        "repeats": sessions,
        "duplicate": True,
    }
    row = arena.run(experiment, log=False).results.iloc[0]
    return with_interval(row.bb_per_100, row.low, row.high)


def wins(ppo: Path) -> list[list[str]]:
    left_out = ("cfr", "policy", "trained", "command", "acpc")
    names = [name for name in built_in_types() if name not in left_out]
    opponents = {f"`{name}`": {"type": name} for name in names}
    opponents["PPO from [ppo.yaml](self-play.md)"] = {"type": "trained", "path": ppo}
    opponents["[A bot of ranges and pot odds](../../examples/jitted_range_agent.py)"] = RANGE_BOT
    return [[name, match(opponent, sessions=30)] for name, opponent in opponents.items()]


def losses(folder: Path) -> list[list[str]]:
    agents = {search: {"type": "cfr", "search": search} for search, *_ in PROBES}
    (file := folder / "cfr.yaml").write_text(yaml.safe_dump({"agents": agents}))
    rows = []
    for search, street, bets, hands in PROBES:
        won = arena.exploitability(
            f"{file}:{search}", method="local", from_street=street, bets=bets, hands=hands
        )
        figure = with_interval(won.bb_per_100, won.low, won.high)
        rows.append([search, street, bets.replace(",", ", "), f"{hands:,}", figure])
        print(*rows[-1], flush=True)
    return rows


if __name__ == "__main__":
    sys.path.append(str(ROOT / "examples"))
    training = yaml.safe_load((ROOT / "experiments" / "train-cfr.yaml").read_text())["train"]
    by_stack = [
        [name, *(match(opponent, stack) for stack in STACKS)]
        for name, opponent in ({"`shark`": {"type": "shark"}} | BLIND_BOTS).items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        ppo = Path(sys.argv[1]) if sys.argv[1:] else arena.train("ppo", Path(folder, "ppo"))[0]
        page = PAGE.format(
            megabytes=DEFAULT_PATH.stat().st_size / 1e6,
            iterations=training["iterations"],
            deals=DEALS,
            wins=table(["Against", "It wins"], wins(ppo)),
            stacks=table(["Against", *(f"{stack} bb" for stack in STACKS)], by_stack),
            losses=table(["Search", "From", "Bets", "Hands", "It gives up"], losses(Path(folder))),
        )
    write_page(__file__, page)
