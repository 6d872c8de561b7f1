"""Fitting the network and everyone's style to some logs, by maximum likelihood."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from arena.log.reader import Log
from arena.log.schema import ANONYMOUS
from arena.training.human.adam import Adam
from arena.training.human.evidence import Evidence, fitted_hands, read_evidence
from arena.training.human.gradient import Floats, Pass
from arena.training.human.people import people_of
from arena.training.human.styles import STAND_INS, Styles
from arena.util.progress import progress
from arena_agents.human.network import NETWORK, STYLE_SIZE, weights_of
from arena_agents.human.population import Population, load_population
from arena_envs.cards.notation import RANKS, STARTING_HANDS
from arena_envs.cards.strength import PREFLOP_STRENGTH
from arena_envs.errors import InputError
from arena_envs.jit.records import Record, copy_record, new_record

FEWEST_HANDS = 100
MOST_HANDS = 300_000  # of each log, the latest; they are all held in memory
USUAL_STEPS = 1500

_SEATS_A_STEP = 1024
_MOST_PASSES = 25  # over a small log
_FEWEST_STEPS = 100
_WARM_UP_STEPS = 30


class _Regime(NamedTuple):
    rate: float
    spread: float  # of the Gaussian prior on each weight, around where it starts


_AFRESH = _Regime(rate=0.004, spread=0.25)
_ADJUSTING = _Regime(rate=0.001, spread=0.02)


class Fitted(NamedTuple):
    population: Population
    players: NDArray[np.int64]  # for each person, an id numbered on through the logs, or ANONYMOUS


def fit_population(
    logs: Sequence[Log],
    *,
    hold_out: float = 0.0,
    seed: int = 0,
    steps: int = USUAL_STEPS,
    afresh: bool = False,
    report: Callable[[int, float], None] = lambda step, loss: None,
) -> Fitted:
    """The people of some logs, and the shipped network adjusted to them, or a new one.

    The last `hold_out` of each log's hands is left out. `report` gets each step's log-loss.
    """
    evidence = read_evidence(logs, [span_of(log, hold_out) for log in logs])
    if not len(evidence.seats):
        raise InputError(f"{logs[0].folder}: nobody makes a decision in these hands")
    rng = np.random.default_rng(seed)
    if afresh:
        network = _new_network(rng)
        stand_ins = rng.standard_normal((STAND_INS, STYLE_SIZE), np.float32)
    else:
        shipped = load_population()
        network = copy_record(shipped.network)
        stand_ins = rng.choice(shipped.people["style"], STAND_INS, p=shipped.seat_shares)
        enough = _MOST_PASSES * len(evidence.seats) // _SEATS_A_STEP
        steps = min(steps, max(enough, _FEWEST_STEPS))
    styles = Styles(evidence.seats, stand_ins, rng)
    learner = _Learner(evidence, network, styles, _AFRESH if afresh else _ADJUSTING, rng)
    # One thread is as fast on matrices this small, and gives the same sums on any number of cores.
    with threadpool_limits(1):
        with progress("Fitting people to the hands", steps) as advance:
            for step in range(steps):
                pace = min((step + 1) / _WARM_UP_STEPS, 1.0, 1.5 * (1 - step / steps))
                report(step, learner.step(pace))
                advance(1)
        people, rows = people_of(network, evidence, styles, _owners_of(logs), rng)
    return Fitted(Population(network, people), styles.players[rows])


def span_of(log: Log, hold_out: float) -> range:
    hands = sum(map(len, log.batches(["big_blind"])))
    stop = fitted_hands(hands, hold_out)
    if stop < FEWEST_HANDS:
        raise InputError(
            f"{log.folder} has {stop} hands to fit people to, and it takes at least {FEWEST_HANDS}"
        )
    return range(max(0, stop - MOST_HANDS), stop)


def _owners_of(logs: Sequence[Log]) -> list[int]:
    firsts = np.cumsum([0, *(len(log.players) for log in logs)])
    return [first + owner for first, log in zip(firsts, logs, strict=False) for owner in log.heroes]


def _new_network(rng: np.random.Generator) -> Record:
    network = new_record(NETWORK)
    for name, scale in {"situation": 0.2, "style": 0.05, "second": 0.15, "output": 0.01}.items():
        network["stages"][name] = rng.normal(0, scale, network["stages"][name].shape)
    network["starting_hands"] = _plain_hand_features()
    return network


def _plain_hand_features() -> Floats:
    """Where the learned features of the starting hands begin."""
    high, low = np.array([[RANKS.index(rank) for rank in hand[:2]] for hand in STARTING_HANDS]).T
    is_suited = np.array([hand.endswith("s") for hand in STARTING_HANDS])
    ace, ten = RANKS.index("A"), RANKS.index("T")
    features = [
        np.ones(len(STARTING_HANDS)),
        2 * PREFLOP_STRENGTH - 1,
        *(
            np.maximum(PREFLOP_STRENGTH - start, 0) / (1 - start)
            for start in (0.6, 0.8, 0.92, 0.97)
        ),
        high == low,
        is_suited,
        2 * high / ace - 1,
        2 * low / ace - 1,
        high == ace,
        low >= ten,
        np.where(high == low, 0, 1 / np.maximum(high - low, 1)),
        is_suited & (high - low <= 2),
        is_suited & (high == ace),
        (high == ace) & (low >= ace - 1),
    ]
    return np.array(features, np.float32)


class _Learner:
    def __init__(
        self,
        evidence: Evidence,
        network: Record,
        styles: Styles,
        regime: _Regime,
        rng: np.random.Generator,
    ) -> None:
        self._evidence, self._network, self._styles, self._rng = evidence, network, styles, rng
        self._weights = weights_of(network)
        self._start = self._weights.copy()
        self._spread = regime.spread
        self._optimiser = Adam(self._weights, regime.rate)
        self._queue = np.zeros(0, np.int64)

    def step(self, pace: float) -> float:
        """Learn from the next seats. Returns their log-loss a decision."""
        if len(self._queue) < _SEATS_A_STEP:
            self._queue = self._rng.permutation(len(self._evidence.seats))
        chosen, self._queue = np.split(self._queue, [_SEATS_A_STEP])
        seats = self._evidence.seats.take(chosen)
        self._recast(chosen[seats["player"] == ANONYMOUS])
        rows = self._styles.rows[chosen]
        current = self._pass(seats, rows, self._rng.random(len(seats)))
        gradient = current.gradient()
        prior_share = len(seats) / len(self._evidence.seats)
        pull = prior_share / self._spread**2 * (self._start - self._weights)
        self._optimiser.climb(weights_of(gradient.network) + pull, pace)
        self._styles.climb(rows, gradient.styles, pace)
        return float(-current.log_likelihoods.sum() / seats["decisions"].sum())

    def _pass(self, seats: NDArray[Any], rows: NDArray[np.int64], dice: NDArray[Any]) -> Pass:
        return Pass(self._network, self._evidence, seats, self._styles.sample(rows), dice)

    def _recast(self, chosen: NDArray[np.int64]) -> None:
        """Offer each of these anonymous seats another stand-in."""
        seats, dice = self._evidence.seats.take(chosen), self._rng.random(len(chosen))
        offered = self._styles.any_stand_ins(seats)
        before = self._pass(seats, self._styles.rows[chosen], dice).log_likelihoods
        after = self._pass(seats, offered, dice).log_likelihoods
        accepted = after - before > -self._rng.standard_exponential(len(chosen))
        self._styles.rows[chosen[accepted]] = offered[accepted]
