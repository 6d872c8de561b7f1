"""How often Student's 95% interval holds a player's true winrate, by the number of deals.

The truth is the mean of a long run, from which short logs are drawn. These figures set
LEAST_DEALS in arena/stats/intervals.py.
"""

import tempfile

import numpy as np
from numpy.typing import NDArray

import arena
from arena.log.reader import open_log
from arena.stats.intervals import LEAST_DEALS, standard_error, t_quantile
from arena.stats.samples import sums_of
from studies.page import table, write_page

TABLES = (
    ["rock", "shark", "fish", "gambler", "rock", "shark"],
    ["rock", "shark"],
    ["shark", "fish"],
    ["gambler", "random"],
)
LONG_RUN = 100_000  # deals
DEALS = (5, 10, 20, 30, 50, 100, 300, 1000)
DRAWS = 4000

PAGE = """\
# How often a winrate's interval holds

Each cell is the percentage of {draws:,} short logs whose [95%
interval](../terms.md#samples-and-intervals) holds the player's true winrate, by the number of
deals. The truth is the mean of a run of {long_run:,} deals, from which the short logs are drawn.
The commands give no interval below {least} deals.

{coverages}
"""


def results_by_deal(agents: list[str], duplicate: bool) -> dict[str, NDArray[np.float64]]:
    """What each player won in each deal of a long run, in big blinds a hand."""
    experiment = {
        "agents": sorted(set(agents)),
        "table": {"seats": len(agents)},
        "matchups": [agents],
        "hands": LONG_RUN,
        "duplicate": duplicate,
    }
    with tempfile.TemporaryDirectory() as folder:
        arena.run(experiment, folder, workers=1)
        log = open_log(folder)
        batches = list(log.batches(["seat_player", "seat_net", "big_blind"]))
    players = np.concatenate([batch["seat_player"] for batch in batches])
    won = np.concatenate([batch["seat_net"] / batch["big_blind"][0] for batch in batches])
    return {
        name: won[players == number].reshape(LONG_RUN, -1).mean(axis=1)
        for number, name in enumerate(log.players)
    }


def coverage(won: NDArray[np.float64], deals: int, rng: np.random.Generator) -> float:
    logs = rng.choice(won, (DRAWS, deals))
    reach = t_quantile(deals - 1) * standard_error(np.array([sums_of(log) for log in logs]))
    return float(100 * np.mean(np.abs(logs.mean(axis=1) - won.mean()) <= reach))


def main() -> None:
    rng = np.random.default_rng(0)
    rows = []
    for agents in TABLES:
        name = " v ".join(agents) if len(agents) == 2 else f"{len(agents)} seats"
        for duplicate in (False, True):
            dealing = "duplicate" if duplicate else "plain"
            for player, won in results_by_deal(agents, duplicate).items():
                cells = [f"{coverage(won, deals, rng):.1f}" for deals in DEALS]
                rows.append([name, dealing, f"`{player}`", *cells])
    coverages = table(["Table", "Dealing", "Player", *map(str, DEALS)], rows)
    text = PAGE.format(draws=DRAWS, long_run=LONG_RUN, least=LEAST_DEALS, coverages=coverages)
    write_page(__file__, text)


if __name__ == "__main__":
    main()
