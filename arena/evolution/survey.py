"""One log read into a payoff table, with an account of the hands that were left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from arena.evolution.labels import (
    FEW_HANDS,
    FIRST_WINDOW,
    NAMELESS,
    NOT_CHOSEN,
    AgentLabels,
    WindowLabels,
)
from arena.evolution.options import Options
from arena.evolution.schemes import BY_AGENT, NO_RULE, load_scheme
from arena.evolution.sums import BLOCK_HANDS, PayoffSums
from arena.evolution.table import PayoffTable
from arena.evolution.winrates import LabelledWinnings, WinratesByLabel
from arena.log.batch import Batch
from arena.log.manifest import ROOM_PLAYERS_FILE
from arena.log.reader import Log, open_log
from arena.log.schema import SIMULATED
from arena.results.findings import UnsuitableDataError
from arena.util.arrays import Flags, Floats, Ints
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.errors import InputError, suggest

ROLES = ("button", "big blind")

_OTHER_SIZE = -6
REASONS = {
    _OTHER_SIZE: "table_size",
    NAMELESS: "anonymous",
    FEW_HANDS: "few_hands",
    FIRST_WINDOW: "first_window",
    NOT_CHOSEN: "other_strategy",
    NO_RULE: "no_rule",
}


@dataclass(frozen=True)
class Survey:
    scheme: str
    tournament: bool
    window: int | None
    sizes: list[int]  # the table sizes used
    hands_by_size: dict[int, int]
    left_out: dict[str, int]  # hands, by the first of REASONS that applies
    shrunk_share: float  # of the seats used
    corrected: bool
    winrates: list[WinratesByLabel]
    # Under previous-window labels, if the analysis's own labels see a hand's luck.
    blind_table: PayoffTable | None = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        facts = asdict(replace(self, blind_table=None))
        del facts["blind_table"]
        return facts


def chosen(names: Sequence[str], wanted: Sequence[str] | None) -> list[int]:
    if not wanted:
        return list(range(len(names)))
    for name in wanted:
        if name not in names:
            raise InputError(f"--strategies: no strategy {name!r}; {suggest(name, names)}")
    if len(set(wanted)) < len(wanted):
        raise InputError("--strategies: name each strategy once")
    return [names.index(name) for name in wanted]


def survey(log: Log, options: Options) -> tuple[PayoffTable, Survey]:
    # A player's style shows at every table size, so the size is chosen only after labelling.
    seats = log.filters.seats
    log = open_log(log, replace(log.filters, seats=None))
    simulated = {source for source, _ in log.roster.keys} == {SIMULATED}
    tournament = simulated and not (log.folder / ROOM_PLAYERS_FILE).exists()
    name = options.scheme or (BY_AGENT if tournament else "preflop")
    scheme = None if name == BY_AGENT else load_scheme(name)
    if scheme and options.window:
        scheme = scheme.model_copy(update={"window": options.window})

    hands_by_player, hands_by_size, corrected = _take_census(log)
    corrected &= options.payoffs == "corrected"
    sizes = _sizes(log, hands_by_size, seats, options.populations)
    labeller = (
        WindowLabels(log, hands_by_player, scheme, options.vpip, options.unknown == "shrink")
        if scheme
        else AgentLabels(log, hands_by_player)
    )
    kept = chosen(labeller.strategies, options.strategies)
    names = tuple(labeller.strategies[index] for index in kept)
    if len(names) < 2:
        raise UnsuitableDataError(
            "evolution needs two strategies, and only one agent plays", log.folder
        )
    # Indexed by a label, which may be one of the negative reasons.
    renumber = np.array([NOT_CHOSEN] * len(labeller.strategies) + sorted(REASONS))
    renumber[kept] = np.arange(len(kept))
    population = np.arange(options.populations).repeat(len(names))
    by_role = tuple(f"{role}: {name}" for role in ROLES for name in names)
    strategies = by_role if options.populations == 2 else names
    payoff_sums = PayoffSums(strategies, population, sizes)
    sees_luck = scheme is not None and options.labels == "same-window"
    blind_sums = PayoffSums(strategies, population, sizes) if sees_luck else None
    winrates = LabelledWinnings(names)

    # A tournament's samples are independent. Elsewhere neighbouring hands share their players.
    run = 1 if tournament and not scheme else BLOCK_HANDS
    outcomes, seats_used, seats_shrunk = np.zeros(len(REASONS) + 1, np.int64), 0, 0
    money, zero_sum = "seat_corrected" if corrected else "seat_net", True
    sessions = run > 1
    for batch in log.batches(
        [*labeller.columns, money, "big_blind", "sample"], "Adding up payoffs"
    ):
        found, starts = labeller.of(batch), batch.seat_offsets[:-1]
        same, previous = renumber[found.same], renumber[found.previous]
        labels, shrunk = same, found.shrunk_same
        if options.labels == "previous-window":
            labels, shrunk = previous, found.shrunk_previous
        payoffs = _payoffs(batch, money, options.rake == "spread")
        if options.rake == "keep":
            zero_sum &= np.allclose(np.add.reduceat(payoffs, starts), 0)
        sized = np.isin(batch.seats, sizes)
        blocks = np.where(batch["learning"], batch["sample"], batch["sample"] // run)
        sessions |= bool(batch["learning"].any())
        winrates.add(same, previous, payoffs, np.where(sized, blocks, -1).repeat(batch.seats))

        reason = _reasons(labels, starts, sized)
        outcomes += np.bincount(-reason, minlength=len(outcomes))
        seats_used += batch.seats[reason == 0].sum()
        seats_shrunk += (shrunk & (reason == 0).repeat(batch.seats)).sum()
        roles = np.zeros_like(labels)
        if options.populations == 2:
            roles[starts] = len(names)  # heads-up, the first seat is the big blind
        used = np.where(reason == 0, blocks, -1)
        payoff_sums.add(batch.seat_offsets, labels + roles, payoffs, used)
        if blind_sums:
            used = np.where(_reasons(previous, starts, sized) == 0, blocks, -1)
            blind_sums.add(batch.seat_offsets, previous + roles, payoffs, used)

    def table_of(sums: PayoffSums) -> PayoffTable:
        return sums.table(zero_sum, options.min_hands, run > 1, options.bootstrap, options.seed)

    return table_of(payoff_sums), Survey(
        scheme=name,
        tournament=tournament,
        window=scheme.window if scheme else None,
        sizes=sizes,
        hands_by_size={size: int(hands) for size, hands in enumerate(hands_by_size) if hands},
        left_out={reason: int(outcomes[-code]) for code, reason in REASONS.items()},
        shrunk_share=float(seats_shrunk / max(seats_used, 1)),
        corrected=corrected,
        winrates=winrates.comparisons(sessions),
        blind_table=table_of(blind_sums) if blind_sums else None,
    )


def _reasons(labels: Ints, starts: Ints, sized: Flags) -> Ints:
    """For each hand, why it is left out, or 0."""
    return np.where(sized, np.minimum(np.minimum.reduceat(labels, starts), 0), _OTHER_SIZE)


def _take_census(log: Log) -> tuple[Ints, Ints, bool]:
    """Hands by player and by table size, and whether every hand has luck-corrected values."""
    by_player = np.zeros(len(log.players) + 1, np.int64)
    by_size, corrected = np.zeros(MAX_SEATS + 1, np.int64), True
    for batch in log.batches(["seat_player", "seat_corrected"], "Counting hands"):
        by_player += np.bincount(batch["seat_player"] + 1, minlength=len(by_player))
        by_size += np.bincount(batch.seats, minlength=len(by_size))
        corrected &= batch.table["seat_corrected"].null_count == 0
    if not by_size.any():
        raise InputError(f"{log.folder}: this log holds no hands")
    return by_player[1:], by_size, corrected


def _sizes(log: Log, hands_by_size: Ints, seats: int | str | None, populations: int) -> list[int]:
    present: list[int] = np.flatnonzero(hands_by_size).tolist()
    if populations == 2:
        if seats not in (None, 2):
            raise InputError("--populations 2 is button against big blind; leave out --seats")
        seats = 2
    if seats == "all":
        return present
    size = int(seats or hands_by_size.argmax())
    if size not in present:
        sizes = ", ".join(map(str, present))
        raise InputError(f"{log.folder}: no hand has {size} seats; its table sizes are {sizes}")
    return [size]


def _payoffs(batch: Batch, money: str, spread_rake: bool) -> Floats:
    """By seat, in big blinds."""
    chips = batch[money].astype(float)
    if spread_rake:
        chips -= (np.add.reduceat(chips, batch.seat_offsets[:-1]) / batch.seats).repeat(batch.seats)
    return np.asarray(chips / batch["big_blind"].repeat(batch.seats))
