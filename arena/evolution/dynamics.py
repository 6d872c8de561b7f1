"""Both dynamics of a payoff table, with what the data support of them."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from arena.evolution import support
from arena.evolution.options import Options
from arena.evolution.portrait import Portrait, portray, threads_for
from arena.evolution.support import Doubt
from arena.evolution.table import PayoffTable
from arena.util.pools import Tick
from arena.util.progress import progress


class Dynamics(NamedTuple):
    selection: Portrait
    selection_mutation: Portrait


class Solution(NamedTuple):
    whole: Dynamics
    without: dict[str, Dynamics]  # each of four strategies left out
    doubt: Doubt | None


def solve(table: PayoffTable, blind: PayoffTable | None, options: Options) -> Solution:
    """`blind` is the table under previous-window labels, if `table`'s own see a hand's luck."""
    count = len(table.strategies)
    draws = 0 if table.draws is None else len(table.draws)
    left_out = range(count) if count == 4 and not table.population.any() else ()
    with progress("Solving the dynamics", 2 * draws * (1 + len(left_out)) or None) as advance:
        doubt = support.doubt_about(table, blind or table, options.min_hands)
        whole = _judged(table, blind, doubt, options, advance)
        if doubt is None and not any(portrait.conclusive for portrait in whole):
            doubt = Doubt.NO_FIRM_OUTCOME
        without = {}
        for out in left_out:
            kept = [i for i in range(count) if i != out]
            part = table.among(kept)
            blind_part = blind.among(kept) if blind else None
            own_doubt = doubt or support.doubt_about(part, blind_part or part, options.min_hands)
            without[table.strategies[out]] = _judged(part, blind_part, own_doubt, options, advance)
    return Solution(whole, without, doubt)


def _judged(
    table: PayoffTable,
    blind: PayoffTable | None,
    doubt: Doubt | None,
    options: Options,
    advance: Tick,
) -> Dynamics:
    found = _portraits(table, options, advance)
    if doubt is Doubt.NO_DRAWS:
        return found
    if doubt or not table.estimated:
        return Dynamics(*(support.with_all_claims(each, doubt is None) for each in found))
    witnesses = _portraits(blind, options, lambda _: None) if blind else found
    return Dynamics(*map(support.with_claims_borne_out, found, witnesses))


def _portraits(table: PayoffTable, options: Options, advance: Tick) -> Dynamics:
    games = table.games(paper_fitness=options.fitness == "paper")
    both = [games, replace(games, tau=options.tau)]
    # BLAS's own threads would spin on the cores that ours need.
    with threadpool_limits(1), closing(threads_for(games)) as threads:
        return Dynamics(*threads.map(partial(portray, table.strategies), both, advance))
