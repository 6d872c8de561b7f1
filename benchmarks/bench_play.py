"""Hands a second through `arena.run`, beside OpenSpiel's random play."""

import itertools
import shutil
from collections.abc import Collection, Iterator

import numpy as np
import pyspiel

import arena
from arena.log.reader import open_log
from arena_envs.engine.codes import ANTE
from benchmarks.harness import SCRATCH, Row, open_spiel_game, rate

MIXTURES = ["aggressive", "optimistic", "conservative"]
FOLD, CALL, POT, ALL_IN = range(4)
CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)


def open_spiel_rate(seats: int) -> tuple[float, float]:
    """Hands a second, and decisions a hand. Its cards and dice are drawn beforehand."""
    game, rng, counts = open_spiel_game(seats), np.random.default_rng(0), [0, 0]
    decks = rng.random((3000, 52)).argsort(axis=1).tolist()
    dice = itertools.cycle(rng.integers(3, size=100_003).tolist())

    def play() -> int:
        decisions = 0
        for deck in decks:
            state, cards = game.new_initial_state(), iter(deck)
            while (player := state.current_player()) != TERMINAL:
                if player == CHANCE:
                    state.apply_action(next(cards))
                    continue
                if (action := next(dice)) not in (legal := state.legal_actions()):
                    action = ALL_IN if action == POT and ALL_IN in legal else CALL
                state.apply_action(action)
                decisions += 1
            state.returns()
        counts[:] = counts[0] + decisions, counts[1] + len(decks)
        return len(decks)

    return rate(play), counts[0] / counts[1]


def our_rate(
    agents: Collection[str], seats: int, hands: int, logged: bool, workers: int = 1
) -> float:
    """The best of five runs of one session. The last one's log stays in SCRATCH."""
    experiment = {
        "agents": agents,
        "table": {"seats": seats},
        "matchups": [(list(agents) * seats)[:seats]],
    }
    seconds = []
    for _ in range(5):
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
        # The peer is timed between our runs and its best counts, so a slow spell cannot flatter us.
        peer = [open_spiel_rate(seats)]
        random_play = our_rate(["random"], seats, 2_000_000, logged=False)
        peer.append(open_spiel_rate(seats))
        mixtures = our_rate(MIXTURES, seats, 2_000_000, logged=False)
        theirs, decisions = max(*peer, open_spiel_rate(seats))
        note = f"decisions a hand: ours {our_decisions(seats):.2f}, theirs {decisions:.2f}"
        yield Row(f"Random play, {table}", random_play, "hands/s", "OpenSpiel", theirs, 50, note)
        yield Row(f"Mixture agents, {table}", mixtures, "hands/s", "OpenSpiel", theirs, 10)
    two = our_rate(MIXTURES, 6, 4_000_000, logged=False, workers=2)
    yield Row("Two workers, one session", two, "hands/s", "one worker", mixtures, 1.7)
    logged = our_rate(MIXTURES, 6, 1_000_000, logged=True)
    yield Row("Mixture agents, six seats, logged", logged, "hands/s", "OpenSpiel", theirs, 8)
    two = our_rate(MIXTURES, 6, 1_000_000, logged=True, workers=2)
    yield Row("Two workers, logged", two, "hands/s", "one worker", logged, 1.7)
    size = sum(part.bytes for part in open_log(SCRATCH / "play").manifest.parts)
    yield Row("A logged six-seat hand", size / 1_000_000, "bytes", target=60)
