"""Rollouts: playing a log's deals again, to see what each basic strategy makes of each decision."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training.bou.deals import facing_of
from arena.training.bou.opponents import Opponents
from arena.util.progress import progress
from arena_agents._parts.coarse import CALLS, FOLDS, RAISES, level_of
from arena_agents.bou.regions import cell_of
from arena_agents.bou.situation import (
    COORDINATES,
    NOTES_SHAPE,
    STRATEGIES,
    TACTICS,
    describe,
    is_contested,
    main_rival,
    tactic_of,
    take_notes,
)
from arena_envs.agent.pocket import strength
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.config import Rake, TableConfig
from arena_envs.engine.dealer import deal_unknown, play_action, post_blinds
from arena_envs.engine.sizes import pot_raise
from arena_envs.engine.state import TABLE, Game, Table, copy_state
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.records import Record, new_record
from arena_envs.jit.streams import DEAL_STREAM, below, open_stream, subkey, uniform

_CHUNK = 2000
_MOST_DECISIONS_A_DEAL = 40  # on average over a chunk; any more are not tried
_KEYS = 2**53
_STRATEGIES = len(STRATEGIES)
_NOTES_LIFE = 300  # hands, on average, before a player is met again as a stranger


class Decisions(NamedTuple):
    points: NDArray[np.float32]
    outcomes: NDArray[np.float64]  # in big blinds, if each strategy plays the rest of the hand
    deals: NDArray[np.int64]  # decisions of one deal are not independent

    def where(self, keep: Any) -> "Decisions":
        return Decisions(self.points[keep], self.outcomes[keep], self.deals[keep])


def joined(*groups: Decisions) -> Decisions:
    return Decisions(*(np.concatenate(columns) for columns in zip(*groups, strict=True)))


class Rollouts:
    """Goes through the deals in order. After the first round their tables get new cards."""

    def __init__(self, deals: NDArray[Any], opponents: Opponents, rake: Rake, seed: int) -> None:
        self._deals = deals
        self._opponents = opponents
        self._seed = seed
        self._game = TableConfig.checked({"rake": rake}).new_game()
        self._saved = new_record(TABLE)
        self._notes = np.zeros((len(opponents.probabilities), *NOTES_SHAPE))
        self._played = 0

    def play(self, hands: int, regions: Record, wanted: NDArray[np.bool_], task: str) -> Decisions:
        """Play the next `hands` deals from each seat, and try the decisions in `wanted` cells."""
        room = _MOST_DECISIONS_A_DEAL * _CHUNK
        buffer = Decisions(
            np.empty((room, COORDINATES), np.float32),
            np.empty((room, _STRATEGIES)),
            np.empty(room, np.int64),
        )
        found, stop = [], self._played + hands
        with progress(task, hands) as advance:
            for first in range(self._played, stop, _CHUNK):
                last = min(first + _CHUNK, stop)
                count = _roll_out_deals(
                    self._game,
                    self._saved,
                    self._deals,
                    self._opponents,
                    self._notes,
                    self._seed,
                    first,
                    last,
                    regions,
                    wanted,
                    buffer,
                )
                found.append(buffer.where(np.arange(count)))
                advance(last - first)
        self._played = stop
        return joined(*found)


@kernel
def _set_up(game: Game, deal: Record, with_logged_cards: bool) -> None:
    rules, cards = game.rules, game.deck
    rules.small_blind = deal.small_blind
    rules.big_blind = deal.big_blind
    rules.ante = deal.ante
    size, taken = 5 + 2 * deal.seats, 0
    for i in range(size):
        card = deal.cards[i] if with_logged_cards else -1
        cards[i] = card if card >= 0 and not taken >> card & 1 else -1
        taken |= 1 << card if card >= 0 else 0
    deal_unknown(game, cards[:size], game.dealer)
    for seat in range(deal.seats):
        game.table.starting_stacks[seat] = deal.stacks[seat]
        game.table.player_ids[seat] = deal.players[seat]


@inline_kernel
def _basic_action(table: Table, move: int) -> int:
    if move == RAISES:
        return pot_raise(table, 1.0)
    return FOLD_ACTION if move == FOLDS and table.to_call else CALL_ACTION


@kernel
def _play_turn(game: Game, opponents: Opponents, hero: int, strategy: int) -> None:
    table = game.table
    seat = table.to_act
    hand_strength = strength(table, game.pockets[seat])
    draw = uniform(game.streams[seat])
    if seat == hero:
        row = tactic_of(strategy, hand_strength)
        move = int(draw >= TACTICS[row, FOLDS]) + int(draw >= 1 - TACTICS[row, RAISES])
        action = _basic_action(table, move)
    else:
        player = table.player_ids[seat]
        level = level_of(hand_strength)
        probabilities = opponents.probabilities
        facing = facing_of(table.street, table.to_call, table.top_bet, table.big_blind)
        action = FOLD_ACTION if draw < probabilities[player, facing, level, FOLDS] else CALL_ACTION
        if draw >= 1 - probabilities[player, facing, level, RAISES]:
            action = pot_raise(table, opponents.raise_sizes[player, min(table.street, 1)])
    play_action(game, action)


@kernel
def _try_strategies(
    game: Game,
    saved: Table,
    opponents: Opponents,
    key: int,
    outcomes: NDArray[np.float64],
) -> None:
    """Play the hand out under each strategy, and put the table back as it was.

    The first move is averaged over, not drawn, and all branches share their random numbers. That
    takes most of the luck out of the differences between strategies.
    """
    table = game.table
    hero = table.to_act
    hand_strength = strength(table, game.pockets[hero])
    copy_state(table, saved)
    for strategy in range(_STRATEGIES):
        outcomes[strategy] = 0
        for move in (FOLDS, CALLS, RAISES):
            for seat in range(table.seats):
                open_stream(game.streams[seat], key, seat)
            play_action(game, _basic_action(table, move))
            while not table.finished and is_in_hand(table, hero):
                _play_turn(game, opponents, hero, strategy)
            net = (table.stacks[hero] - table.starting_stacks[hero]) / table.big_blind
            outcomes[strategy] += TACTICS[tactic_of(strategy, hand_strength), move] * net
            copy_state(saved, table)


@kernel
def _watch_fitted_players(
    game: Game, deal: Record, opponents: Opponents, notes: NDArray[np.float64], key: int
) -> None:
    """Play the deal once more, with a basic strategy in one seat, and take notes on the rest."""
    hero, strategy = below(game.dealer, deal.seats), below(game.dealer, _STRATEGIES)
    for seat in range(deal.seats):
        open_stream(game.streams[seat], key, seat)
    post_blinds(game, deal.seats, deal.seats - 1)
    while not game.table.finished:
        _play_turn(game, opponents, hero, strategy)
    for seat in range(deal.seats):
        if seat != hero:
            if below(game.dealer, _NOTES_LIFE) == 0:
                notes[deal.players[seat]].fill(0)
            take_notes(game.table, seat, notes[deal.players[seat]])


@kernel
def _roll_out_deals(
    game: Game,
    saved: Table,
    deals: NDArray[Any],
    opponents: Opponents,
    notes: NDArray[np.float64],
    seed: int,
    first: int,
    last: int,
    regions: Record,
    wanted: NDArray[np.bool_],
    found: Decisions,
) -> int:
    table, count = game.table, 0
    for number in range(first, last):
        deal, key = deals[number % len(deals)], subkey(seed, number)
        open_stream(game.dealer, key, DEAL_STREAM)
        _set_up(game, deal, number < len(deals))
        for hero in range(deal.seats):
            strategy, pocket = below(game.dealer, _STRATEGIES), game.pockets[hero]
            post_blinds(game, deal.seats, deal.seats - 1)
            while not table.finished and is_in_hand(table, hero):
                seat = table.to_act
                if seat == hero and is_contested(table, pocket) and count < len(found.deals):
                    point = found.points[count]
                    describe(table, pocket, notes[deal.players[main_rival(table, hero)]], point)
                    if wanted[cell_of(regions, point)]:
                        shared_key = below(game.dealer, _KEYS)
                        _try_strategies(game, saved, opponents, shared_key, found.outcomes[count])
                        found.deals[count] = number
                        count += 1
                open_stream(game.streams[seat], below(game.dealer, _KEYS), seat)
                _play_turn(game, opponents, hero, strategy)
        _watch_fitted_players(game, deal, opponents, notes, key)
    return count
