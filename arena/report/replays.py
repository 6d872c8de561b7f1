"""The hands for the report's replayer."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.hand import Hand, hands_of
from arena.log.pots import pots_in_big_blinds
from arena.log.reader import Log
from arena.log.story import gain, heading, money, owner_seat, owners_of, steps_of
from arena.results.cells import typeset
from arena_envs.cards.notation import format_cards
from arena_envs.engine.codes import FOLD

HandKey = tuple[str, str]  # the source and the id

_POTS = 20
_WEIGHT_IF_LEFT_EARLY = 1e-9
_MOST_ENTRIES = 150  # an endless raising war would swell the page


def _contested_by(batch: Batch, player: int) -> NDArray[np.bool_]:
    """Whether the player was dealt in and never folded, or had lost ten big blinds by then."""
    left_early = np.zeros(batch.seat_offsets[-1], bool)
    left_early[batch.seat_of_action[batch["action_kind"] == FOLD]] = True
    left_early &= batch["seat_net"] > -10 * np.repeat(batch["big_blind"], batch.seats)
    stayed = (batch["seat_player"] == player) & ~left_early
    return np.logical_or.reduceat(stayed, batch.seat_offsets[:-1])


def biggest_pots(log: Log, count: int, player: int | None) -> list[Hand]:
    """If a player is given, those that they fought for come first."""
    best: list[tuple[float, Hand]] = []
    for batch in log.batches(task="Finding the biggest pots"):
        least = best[-1][0] if len(best) == count else 0
        # Only hands into which enough chips went are worth replaying.
        chips = np.append(0, batch["action_amount"].cumsum())[batch.action_offsets]
        batch = batch.where(np.diff(chips) >= least * batch["big_blind"])
        if not len(batch):
            continue
        is_brief = np.diff(batch.action_offsets) <= _MOST_ENTRIES
        pots = np.where(is_brief, pots_in_big_blinds(batch), 0)
        if player is not None:
            pots = np.where(_contested_by(batch, player), pots, pots * _WEIGHT_IF_LEFT_EARLY)
        keep = np.zeros(len(batch), bool)
        keep[np.argsort(-pots, kind="stable")[:count]] = True
        keep &= pots > least
        if keep.any():
            found = zip(pots[keep].tolist(), hands_of(batch.where(keep)), strict=True)
            best = heapq.nlargest(count, [*best, *found], key=lambda pair: pair[0])
    return [hand for _, hand in best]


def replays_of(log: Log, cited: list[Hand]) -> dict[HandKey, dict[str, Any]]:
    """The hands that the page cites, and then the biggest pots of its player or of anyone."""
    owners = owners_of(log)
    biggest = biggest_pots(log, _POTS, owners[0] if owners else None)
    replays: dict[HandKey, dict[str, Any]] = {}
    for group, hands in (("Cited on this page", cited), ("Biggest pots", biggest)):
        for hand in hands:
            place = {"group": group, "number": len(replays)}
            replays.setdefault((hand.source, hand.hand_id), place | _replay_of(log, hand))
    return replays


def _replay_of(log: Log, hand: Hand) -> dict[str, Any]:
    """All that the page's script shows, ready formatted."""
    owner = owner_seat(log, hand)
    if owner is None:
        winner = max(hand.seats, key=lambda seat: seat.net)
        summary = f"{winner.player} {typeset(gain(hand, winner.net))}"
    else:
        seat = hand.seats[owner]
        summary = f"{format_cards([seat.card1, seat.card2], ' ')}, {typeset(gain(hand, seat.net))}"
    return {
        "summary": summary,
        "label": f"{summary} · hand {hand.hand_id}",
        "heading": heading(hand),
        "front": len(hand.seats) - 1 if owner is None else owner,
        "seats": [
            {
                "name": seat.player,
                "cards": format_cards([seat.card1, seat.card2], " ").split(),
                "net": typeset(gain(hand, seat.net)) if seat.net else "",
            }
            for seat in hand.seats
        ],
        "steps": [
            {
                "text": step.text,
                "actors": step.actors,
                "boards": [format_cards(board, " ").split() for board in step.boards],
                "pot": money(hand, step.pot),
                "stacks": [money(hand, stack) for stack in step.stacks],
                "bets": [money(hand, bet) if bet else "" for bet in step.bets],
                "folded": sorted(step.folded),
            }
            for step in steps_of(hand, owner)
        ],
    }
