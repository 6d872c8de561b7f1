"""From a log to a player's report."""

import math
from pathlib import Path

from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.log.schema import SIMULATED
from arena.winrate.card_luck import board_weight
from arena.winrate.census import take_census
from arena.winrate.centrewire import centrewire_of
from arena.winrate.corrected import corrected_of
from arena.winrate.estimates import NEED_CARDS, estimates_of, headline_of, trusted_base
from arena.winrate.habits import habits_of
from arena.winrate.lasso import FEWEST_HANDS, predicted_winrates
from arena.winrate.leaks import starting_hand_table
from arena.winrate.money import MoneyTally
from arena.winrate.regression import regression_of
from arena.winrate.regulars import find_regulars
from arena.winrate.report import WinrateReport
from arena.winrate.results import results_of
from arena.winrate.spread import error_of_mean, reach
from arena.winrate.starting_hands import HIDDEN
from arena.winrate.sums import ONE, winnings_of
from arena_envs.engine.codes import MAX_SEATS
from arena_envs.errors import InputError

# Cards that a log has only now and then were shown because of how the hand went.
LEAST_WITH_CARDS = 0.99


def estimate_winrate(
    log: str | Path | Log,
    player: str | None = None,
    filters: Filters | None = None,
    l1_ratio: float = 1.0,
) -> WinrateReport:
    """What a player won, their winrate by each estimator, their leaks, and a regression.

    `player` defaults to the one in the filters, and then to the owner of the imported files.
    An `l1_ratio` below 1 fits an elastic net in place of the Lasso.
    """
    if not 0.01 <= l1_ratio <= 1:
        raise InputError(f"--elastic-net: give an L1 share from 0.01 to 1, not {l1_ratio}")
    log, number = open_log(log, filters).about_one(player, "a winrate")
    calendar, seen, corrected_hands, hands_by_seats = take_census(log, number)
    hands = calendar.hands
    with_cards = seen >= LEAST_WITH_CARDS * hands
    board_luck, tally = with_cards and board_weight(hands) > 0, MoneyTally(hands)
    winnings = winnings_of(results_of(log, number, board_luck, tally), calendar)
    base, samples = trusted_base(winnings), int(winnings.totals["samples"])

    left_out: dict[str, str] = {}
    predicted = starting_hands = None
    if not with_cards:
        reason = (
            f"the log has this player's hole cards in only {seen:,} of {hands:,} hands, and "
            "cards that are known because they were shown are not a fair sample"
        )
        left_out = dict.fromkeys([*NEED_CARDS, "leaks"], reason)
    elif hands < FEWEST_HANDS:
        left_out = dict.fromkeys(["lasso", "leaks"], f"the fit needs {FEWEST_HANDS} hands")
    else:
        won, dealt = winnings.by_hand[:, :HIDDEN, base], winnings.by_hand[:, :HIDDEN, ONE]
        predicted = predicted_winrates(won.sum(axis=0), dealt.sum(axis=0), l1_ratio)
        starting_hands = starting_hand_table(won, dealt, predicted)

    corrected = corrected_of(log, number) if corrected_hands else None
    estimators = estimates_of(winnings, with_cards, predicted, corrected)
    # A window's error follows from its hands only if samples are single deals, not sessions.
    one_hand = error_of_mean(winnings, base) * math.sqrt(hands)
    single_deals = hands <= MAX_SEATS * samples
    one_hand_reach = 100 * reach(winnings) * one_hand if single_deals else math.nan
    duplicate = single_deals and hands >= 2 * samples
    regulars = find_regulars(log, number, hands_by_seats)
    return WinrateReport(
        player=log.players[number],
        hands=hands,
        samples=samples,
        all_ins=int(winnings.totals["all_ins"]),
        hidden_all_ins=int(winnings.totals["hidden"]),
        corrected_hands=corrected_hands,
        headline=headline_of(estimators, duplicate, corrected_hands / hands),
        estimators=estimators,
        left_out=left_out,
        centrewire=centrewire_of(winnings.blocks, calendar, with_cards, one_hand_reach),
        starting_hands=starting_hands,
        regression=regression_of(winnings, base, with_cards),
        money=tally.money(),
        habits=habits_of(log, number, regulars),
        regulars=regulars,
        is_bot=log.roster.keys[number][0] == SIMULATED and number not in log.heroes,
    )
