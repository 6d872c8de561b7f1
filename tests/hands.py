"""Between logs and plain `Hand` objects, for tests that write or read hands one by one."""

import re
from dataclasses import fields

import numpy as np

from arena.log.batch import Batch
from arena.log.hand import Hand, LoggedEntry, Seat, hands_of
from arena.log.reader import open_log
from arena.log.schema import CARD_ROW_WIDTHS


def hands_in(log, filters=None):
    return [hand for batch in open_log(log, filters).batches() for hand in hands_of(batch)]


def batch_of(hands):
    columns = {each.name: [getattr(hand, each.name) for hand in hands] for each in fields(Hand)}
    seats, histories = columns.pop("seats"), columns.pop("history")
    for each in fields(Seat):
        columns[f"seat_{each.name}"] = [getattr(seat, each.name) for own in seats for seat in own]
    for name in LoggedEntry._fields:
        columns[f"action_{name}"] = [getattr(entry, name) for own in histories for entry in own]
    for name, width in CARD_ROW_WIDTHS.items():
        rows = [cards + [-1] * (width - len(cards)) for cards in map(list, columns[name])]
        columns[name] = np.array(rows, np.int8).reshape(-1, width)
    ids = {}
    columns["seat_player"] = [ids.setdefault(name, len(ids)) for name in columns["seat_player"]]
    seat_offsets = np.cumsum([0, *map(len, seats)])
    return Batch.of(list(ids), seat_offsets, np.cumsum([0, *map(len, histories)]), **columns)


def is_award(step):
    """Whether this step of a hand's story pays out a pot."""
    return bool(re.search(r" (wins|share) .*\bpot\b", step.text))
