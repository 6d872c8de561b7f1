"""The decisions table: what a player could see, what they did, and how the hand came out."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from arena.frames import labels
from arena.frames.labels import labelled
from arena.frames.seats import Seats, batches_in
from arena.frames.spots import ACTION_AMOUNTS, SEEN_AMOUNTS, spots_of
from arena.log.batch import Batch
from arena.log.reader import Log
from arena.util.text_buffer import TEXT_BUFFER, TextBuffer
from arena_envs.cards.made_hands import MADE_HANDS
from arena_envs.engine.codes import BOARD_SIZES, KINDS, RAISE, STREETS
from arena_envs.jit.records import new_record

HINDSIGHT = "outcome_"  # starts the name of each column that the player could not know

_IDENTITY = ("source", "hand_id", "time", "player", "currency", "big_blind")
_DEAL = ("seats", "seat", "position", "cards", "hand")
_OUTCOME = ("net_bb", "pot_bb", "street", "showdown", "shown")

# A table has about this many rows. Each spells out the betting before it, so where hands run to
# many times _LONG_HAND entries, it has fewer.
_ROWS = 1 << 17
_LONG_HAND = 64


def decisions_in(log: Log, task: str, hero: int | None = None) -> Iterator[pa.Table]:
    """In the order of play. With a `hero`, the only cards are theirs and those that were shown."""
    text = new_record(TEXT_BUFFER)
    for whole in batches_in(log, task):
        for batch in _pieces(whole):
            if hero is not None:
                unseen = (batch["seat_player"] != hero) & ~batch["seat_shown"]
                batch["seat_card1"][unseen] = batch["seat_card2"][unseen] = -1
            yield _table(batch, text)


def _pieces(batch: Batch) -> Iterator[Batch]:
    entries = np.diff(batch.action_offsets)
    pieces = np.cumsum(entries + entries**2 // _LONG_HAND) // _ROWS
    starts = np.flatnonzero(np.diff(pieces, prepend=-1)).tolist()
    for start, end in pairwise([*starts, len(batch)]):
        yield Batch(batch.table[start:end], batch.roster)


def _table(batch: Batch, text: TextBuffer) -> pa.Table:
    spots, amounts, betting = spots_of(batch, text)
    seats = Seats(batch, np.ascontiguousarray(spots["seat"]))
    columns = {name: seats[name] for name in (*_IDENTITY, *_DEAL)}
    columns |= {
        "street": labelled(spots["street"], STREETS),
        "board": _boards_so_far(batch).take(len(STREETS) * seats.hands + spots["street"]),
        "made_hand": labelled(spots["made_hand"], MADE_HANDS),
        "betting": betting,
        "raises": spots["raises"],
        "players_in": spots["players_in"],
    }
    columns |= {name: pa.array(amounts[name], from_pandas=True) for name in SEEN_AMOUNTS}
    columns["action"] = labelled(spots["kind"], KINDS[: RAISE + 1])
    columns |= {name: pa.array(amounts[name], from_pandas=True) for name in ACTION_AMOUNTS}
    columns |= {HINDSIGHT + name: seats[name] for name in _OUTCOME}
    return pa.table(columns)


def _boards_so_far(batch: Batch) -> pa.Array:
    """For each hand, its board on each street."""
    is_dealt = np.arange(5) < np.array(BOARD_SIZES)[:, None]
    return labels.boards(np.where(is_dealt, batch["board"][:, None], -1).reshape(-1, 5))
