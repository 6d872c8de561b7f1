"""The hands for the report's replayer."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.hand import Hand, hands_of
from arena.log.reader import Log
from arena.log.story import heading, money, steps_of
from arena.log.walk import Histories, histories_of, load_history
from arena_envs.cards.notation import format_cards
from arena_envs.engine.codes import FOLD
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import Replay, new_replay, play_entry, reach_entry
from arena_envs.jit.kernels import kernel

_MOST_ENTRIES = 150  # an endless raising war would swell the page


@kernel
def _fill_pots(replay: Replay, histories: Histories, pots: NDArray[np.int64]) -> None:
    for hand in range(len(pots)):
        load_history(replay, histories, hand)
        while reach_entry(replay):
            play_entry(replay)
        return_uncalled(replay.table)
        pots[hand] = replay.table.pot


def pots_in_big_blinds(batch: Batch) -> NDArray[np.float64]:
    """Each hand's pot, without the bet that nobody called."""
    pots = np.empty(len(batch), np.int64)
    _fill_pots(new_replay(), histories_of(batch), pots)
    return np.asarray(pots / batch["big_blind"])


def _contested_by(batch: Batch, player: int) -> NDArray[np.bool_]:
    """Whether the player was dealt in and never folded, or had lost ten big blinds by then."""
    seats = np.repeat(batch.seat_offsets[:-1], np.diff(batch.action_offsets)) + batch["action_seat"]
    left_early = np.zeros(batch.seat_offsets[-1], bool)
    left_early[seats[batch["action_kind"] == FOLD]] = True
    left_early &= batch["seat_net"] > -10 * np.repeat(batch["big_blind"], batch.seats)
    stayed = (batch["seat_player"] == player) & ~left_early
    return np.logical_or.reduceat(stayed, batch.seat_offsets[:-1])


def biggest_pots(log: Log, count: int, player: int | None) -> list[tuple[float, Hand]]:
    """Of all hands, or of those that one player fought for."""
    best: list[tuple[float, Hand]] = []
    for batch in log.batches(task="Finding the biggest pots"):
        is_brief = np.diff(batch.action_offsets) <= _MOST_ENTRIES
        pots = np.where(is_brief, pots_in_big_blinds(batch), 0)
        if player is not None:
            pots *= _contested_by(batch, player)
        keep = np.zeros(len(batch), bool)
        keep[np.argsort(-pots, kind="stable")[:count]] = True
        keep &= pots > (best[-1][0] if len(best) == count else 0)
        if keep.any():
            found = zip(pots[keep].tolist(), hands_of(batch.where(keep)), strict=True)
            best = heapq.nlargest(count, [*best, *found], key=lambda pair: pair[0])
    return best


def replay_of(pot: float, hand: Hand, hero: str | None) -> dict[str, Any]:
    """All that the page's script shows, ready formatted."""
    names = [seat.player for seat in hand.seats]
    return {
        "label": f"{pot:,.0f} bb: hand {hand.hand_id}",
        "heading": heading(hand),
        "board": format_cards(hand.board, " ").split(),
        "front": names.index(hero) if hero in names else len(names) - 1,
        "seats": [
            {"name": seat.player, "cards": format_cards([seat.card1, seat.card2], " ").split()}
            for seat in hand.seats
        ],
        "steps": [
            {
                "text": step.text,
                "actor": step.actors[0] if step.actors else None,
                "board": len(step.boards[0]),
                "pot": money(hand, step.pot),
                "stacks": [money(hand, stack) for stack in step.stacks],
                "bets": [money(hand, bet) if bet else "" for bet in step.bets],
                "folded": sorted(step.folded),
            }
            for step in steps_of(hand)
        ],
    }
