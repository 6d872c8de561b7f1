"""How far each way of removing luck shrinks the standard error, for the same hands played."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

import arena
from studies.page import table, write_page

MIXTURES = ["aggressive", "optimistic", "conservative"]
METHODS: dict[str, dict[str, Any]] = {
    "duplicate": {"duplicate": True},
    "chance": {"variance_reduction": "chance"},
    "aivat": {"variance_reduction": "aivat"},
    "duplicate + chance": {"duplicate": True, "variance_reduction": "chance"},
    "duplicate + aivat": {"duplicate": True, "variance_reduction": "aivat"},
}
HANDS, RAW_HANDS = 100_000, 2_000_000

PAGE = """\
# What luck correction gains

Each figure is the standard error of a winrate with [less luck](../judging.md#less-luck) over that
of raw play, for the same number of hands played, at 100 big blinds. A ratio of 0.1 makes a hand
worth 100 raw ones. Raw play is measured over {raw_hands:,} hands.

{ratios}

What `chance` leaves is mostly the agents' own dice, which it cannot see. `aivat` does best
heads-up, for agents whose play follows their hand's strength. [Performance](performance.md) gives
the gain for each second of computing.
"""


def spread(agents: list[str], method: dict[str, Any], hands: int) -> float:
    """The standard error scaled to one hand, as the root mean square over the players."""
    deals = hands // len(agents) if method.get("duplicate") else hands
    experiment = {"agents": sorted(set(agents)), "matchups": [agents], "hands": deals}
    experiment["table"] = {"seats": len(agents)}
    results = arena.run(experiment | method, workers=1, log=False).results
    return float(np.sqrt((results["se"] ** 2 * results["hands"]).mean()))


def study(hands: int) -> Iterator[list[str]]:
    tables = [(" v ".join(pair), list(pair), hands) for pair in itertools.combinations(MIXTURES, 2)]
    tables += [
        ("six seats, two of each", MIXTURES * 2, hands // 4),
        ("shark v fish", ["shark", "fish"], hands // 2),
    ]
    for name, agents, played in tables:
        raw = spread(agents, {}, RAW_HANDS)
        ratios = [f"{spread(agents, each, played) / raw:.3f}" for each in METHODS.values()]
        yield [name, f"{played:,}", *ratios]


if __name__ == "__main__":
    ratios = table(["Table", "Hands", *METHODS], study(HANDS))
    write_page(__file__, PAGE.format(raw_hands=RAW_HANDS, ratios=ratios))
