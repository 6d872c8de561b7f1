"""Hands a second through `arena.run`, beside OpenSpiel's random play."""

import random
import shutil
from collections.abc import Iterator
from typing import Any

import pyspiel

import arena
from arena.log.reader import open_log
from arena_envs.engine.codes import ANTE
from benchmarks.harness import SCRATCH, Row, rate

MIXTURES = ["aggressive", "optimistic", "conservative"]
FOLD, CALL, POT, ALL_IN = range(4)


def open_spiel_game(seats: int) -> Any:
    blinds, first = ("2 1", "2 1 1 1") if seats == 2 else ("1 2" + " 0" * (seats - 2), "3 1 1 1")
    return pyspiel.load_game(
        f"universal_poker(betting=nolimit,numPlayers={seats},numRounds=4,blind={blinds},"
        f"firstPlayer={first},numSuits=4,numRanks=13,numHoleCards=2,numBoardCards=0 3 1 1,"
        f"stack={' '.join(['200'] * seats)},bettingAbstraction=fcpa)"
    )


def open_spiel_rate(seats: int) -> tuple[float, float]:
    """Hands a second, and decisions a hand."""
    game, dice, counts = open_spiel_game(seats), random.Random(0).random, [0, 0]

    def play() -> int:
        decisions = 0
        for _ in range(3000):
            state = game.new_initial_state()
            while not state.is_terminal():
                legal = state.legal_actions()
                if state.is_chance_node():
                    state.apply_action(legal[int(dice() * len(legal))])
                    continue
                if (action := int(dice() * 3)) not in legal:
                    action = ALL_IN if action == POT and ALL_IN in legal else CALL
                state.apply_action(action)
                decisions += 1
        counts[:] = counts[0] + decisions, counts[1] + 3000
        return 3000

    return rate(play), counts[0] / counts[1]


def our_rate(agents: list[str], seats: int, hands: int, logged: bool, workers: int = 1) -> float:
    """The best of three runs of one session. The last one's log stays in SCRATCH."""
    experiment = {
        "agents": agents,
        "table": {"seats": seats},
        "matchups": [(agents * seats)[:seats]],
    }
    seconds = []
    for _ in range(3):
        shutil.rmtree(out := SCRATCH / "play", ignore_errors=True)
        run = arena.run(experiment, out if logged else None, hands=hands, workers=workers)
        seconds.append(run.seconds)
    return hands / min(seconds)


def our_decisions(seats: int) -> float:
    our_rate(["random"], seats, 100_000, logged=True)
    batches = open_log(SCRATCH / "play").batches(["action_kind"])
    return sum(int((batch["action_kind"] < ANTE).sum()) for batch in batches) / 100_000


def measure() -> Iterator[Row]:
    for seats, table in ((2, "heads-up"), (6, "six seats")):
        theirs, decisions = open_spiel_rate(seats)
        note = f"decisions a hand: ours {our_decisions(seats):.2f}, theirs {decisions:.2f}"
        ours = our_rate(["random"], seats, 2_000_000, logged=False)
        yield Row(f"Random play, {table}", ours, "hands/s", "OpenSpiel", theirs, 25, note)
        ours = our_rate(MIXTURES, seats, 2_000_000, logged=False)
        yield Row(f"Mixture agents, {table}", ours, "hands/s", "OpenSpiel", theirs, 10)
    two = our_rate(MIXTURES, 6, 4_000_000, logged=False, workers=2)
    yield Row("Two workers, one session", two, "hands/s", "one worker", ours, 1.7)
    logged = our_rate(MIXTURES, 6, 2_000_000, logged=True)
    yield Row("Mixture agents, six seats, logged", logged, "hands/s", "OpenSpiel", theirs, 5)
    two = our_rate(MIXTURES, 6, 2_000_000, logged=True, workers=2)
    yield Row("Two workers, logged", two, "hands/s", "one worker", logged, 1.7)
    size = sum(part.bytes for part in open_log(SCRATCH / "play").manifest.parts)
    yield Row("A logged six-seat hand", size / 2_000_000, "bytes", target=60)
