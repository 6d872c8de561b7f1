"""Whether `arena leaks` names a planted leak, and whether mending it gains what was stated."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from arena.experiment.naming import enter_agent
from arena.leaks.analysis import find_leaks
from arena.leaks.mends import mend_records
from arena.leaks.pace import DEFAULT_HANDS
from arena.leaks.result import Leak
from arena.stats.intervals import Winrate, winrate_of
from arena.stats.samples import sums_of
from arena_envs.agent.session import Driver, Player
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import start_hand
from arena_envs.engine.loop import advance
from arena_envs.engine.state import Game
from arena_envs.jit.records import new_record, record_address
from studies.page import table, write_page
from studies.planted_bots import BOT, FIRST_SET, SECOND_SET, Plant

COST = 10.0  # bb/100
SOUND = 5.0  # bb/100: a bot is repaired until no leak is larger
MOST_ROUNDS = 12
CALIBRATING, CHECKING = 200_000, 500_000  # hands of plain play
CALIBRATING_SEED, CHECKING_SEED = 1, 2

PAGE = """\
# Finding planted leaks

One leak at a time is planted in a sound bot, at a rate that should cost about {cost:g} bb/100.
[`arena leaks`](../judging.md#where-it-loses) then plays its default of {hands:,} hands. A leak
counts as named if one of the first three has its street and its action.

That count can flatter: a sentence with the right street and action may be about one of the bot's
own leaks, as when the same one is given for two plants. Read the sentences too.

"Cost" and "Mended" come from {checking:,} other deals of plain play, in chips, with no branches.
"Mended" is what the bot gains when it does just what the sentence says. That can be less than the
cost, where a leak makes a move that is sometimes right, or more, where the sound bot erred too. All
figures are bb/100, with 95% intervals.

## `cfr` against itself, heads-up

These ten were fixed before the search was tuned. {first}

## A repaired `shark` among five others

These ten were written after the tuning. `shark` itself leaks more than {cost:g} bb/100 in several
spots, so it was first given {repairs} of the mends that `arena leaks` names. {second}
"""


@njit
def _play(game: Game, seed: int, nets: NDArray[np.float64]) -> None:
    for hand in range(len(nets)):
        start_hand(game, seed, 0, hand)
        advance(game)
        nets[hand] = game.table.net[0] / game.table.big_blind


class Bench:
    """A bot among copies of the agent that it is built on. Change `bot`, and play."""

    def __init__(self, sound: str, seats: int) -> None:
        self._sound, self._seats = sound, seats
        self._driver = Driver([Player(sound, enter_agent(sound).blueprint)])
        self._seeds = itertools.count(CHECKING_SEED + 1)
        self.bot = new_record(BOT)
        self.bot["sound"] = self._driver.seated[0]
        self._keys = {"type": "studies.planted_bots:act", "address": record_address(self.bot)}

    def leaks(self, hands: int = DEFAULT_HANDS) -> list[Leak]:
        """On new deals each time."""
        seed = next(self._seeds)
        return find_leaks(
            self._keys, self._sound, seats=self._seats, hands=hands, seed=seed, workers=1
        ).leaks

    def nets(self, hands: int, seed: int) -> NDArray[np.float64]:
        """Of each hand of plain play, in big blinds."""
        agents = [enter_agent(self._keys)] + [enter_agent(self._sound)] * (self._seats - 1)
        game, nets = TableConfig(seats=self._seats).new_game(), np.empty(hands)
        with Driver([Player(each.name, each.blueprint) for each in agents]) as driver:
            game["agents"][: self._seats] = driver.seated
            _play(game, seed, nets)
        return nets

    def mended_nets(self, leak: Leak, hands: int, seed: int) -> NDArray[np.float64]:
        self.bot["mend"] = mend_records([leak.mend])[0]
        nets = self.nets(hands, seed)
        self.bot["mend"]["masks"] = 0
        return nets

    def repair(self) -> None:
        """Mend each street's largest leak, in rounds."""
        for _ in range(MOST_ROUNDS):
            largest = {leak.street: leak for leak in reversed(self.leaks()) if leak.gain > SOUND}
            if not largest:
                return
            for record in mend_records([leak.mend for leak in largest.values()]):
                self.bot["repairs"][self.bot["repair_count"]] = record
                self.bot["repair_count"] += 1


class Trial(NamedTuple):
    plant: Plant
    cost: Winrate
    rank: int | None = None
    leak: Leak | None = None
    mended: Winrate | None = None


def gain(nets: NDArray[np.float64], over: NDArray[np.float64]) -> Winrate:
    return winrate_of(sums_of(nets - over))


def trials(bench: Bench, plants: Sequence[Plant]) -> list[Trial]:
    calibrating = bench.nets(CALIBRATING, CALIBRATING_SEED)
    sound = bench.nets(CHECKING, CHECKING_SEED)
    done = []
    for number, plant in enumerate(plants):
        bench.bot["plant"] = number
        bench.bot["rate"] = 1.0
        full_cost = gain(calibrating, bench.nets(CALIBRATING, CALIBRATING_SEED)).bb_per_100
        bench.bot["rate"] = COST / max(COST, full_cost)
        leaky = bench.nets(CHECKING, CHECKING_SEED)
        trial = Trial(plant, gain(sound, leaky))
        for rank, leak in enumerate(bench.leaks(), 1):
            if (leak.street, leak.does) == (plant.street, plant.does):
                mended = gain(bench.mended_nets(leak, CHECKING, CHECKING_SEED), leaky)
                trial = trial._replace(rank=rank, leak=leak, mended=mended)
                break
        print(_row(trial), flush=True)
        done.append(trial)
    bench.bot["rate"] = 0.0
    return done


def _figure(rate: Winrate | None) -> str:
    return f"{rate.bb_per_100:.1f} ± {rate.high - rate.bb_per_100:.1f}" if rate else ""


def _row(trial: Trial) -> list[object]:
    planted = f"{trial.plant.street.capitalize()}: {trial.plant.words}"
    sentence = trial.leak.sentence if trial.leak else "Not named"
    return [planted, _figure(trial.cost), trial.rank or "", sentence, _figure(trial.mended)]


def section(bench: Bench, plants: Sequence[Plant]) -> str:
    own = bench.leaks()
    done = trials(bench, plants)
    named = sum(trial.rank is not None and trial.rank <= 3 for trial in done)
    pairs = [(trial.leak, trial.mended) for trial in done if trial.leak and trial.mended]
    within = sum(leak.ci95[0] <= mended.bb_per_100 <= leak.ci95[1] for leak, mended in pairs)
    excess = np.array([leak.gain - mended.bb_per_100 for leak, mended in pairs])
    unplanted = f"a largest leak of {own[0].gain:.1f}" if own else "no leak"
    return (
        f"With nothing planted it shows {unplanted}.\n\n**{named} of {len(done)} were named.** "
        f"The mended gain, which has an error of its own, lay in the stated interval for {within} "
        f"of {len(pairs)}. On average the stated gain differed from it by {excess.mean():+.1f}.\n\n"
        + table(["Planted", "Cost", "Rank", "Named", "Mended"], map(_row, done))
    )


def main() -> None:
    first = section(Bench("cfr", 2), FIRST_SET)
    shark = Bench("shark", 6)
    shark.bot["is_second_set"] = True
    shark.repair()
    text = PAGE.format(
        cost=COST,
        hands=DEFAULT_HANDS,
        checking=CHECKING,
        first=first,
        repairs=shark.bot["repair_count"],
        second=section(shark, SECOND_SET),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
