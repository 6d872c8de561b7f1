"""From drafts to the log's columns, by way of the engine."""

from collections.abc import Sequence
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from arena.formats.check import records
from arena.formats.check.betting import check_batch
from arena.formats.check.packing import Packed, pack
from arena.formats.check.refusals import explain
from arena.formats.draft import MAX_BOARDS, Draft, Refusal
from arena.formats.site import sources_where
from arena.log.batch import Batch
from arena.log.notes import Note, write_notes
from arena_envs.engine.state import ENTRY, TABLE
from arena_envs.jit.records import new_record


def check_hands(
    found: Sequence[Draft | Packed], sessions: Sequence[int] = ()
) -> tuple[Batch, Packed, dict[int, Refusal]]:
    """The sound hands, all the hands with their faults, and why the check refused each index.

    `sessions` has one for each hand.
    """
    packed = pack(_in_better_readings(found))
    history = _check(packed)
    faulty = np.flatnonzero(packed.hands["fault"] > records.REFUSED).tolist()
    return _batch(packed, history, sessions), packed, {i: explain(packed, i) for i in faulty}


def _in_better_readings(found: Sequence[Draft | Packed]) -> list[Draft | Packed]:
    """A draft's second reading takes its place where only that one is sound."""
    better = list(found)
    ambiguous = {
        index: (draft, draft.second_reading)
        for index, draft in enumerate(found)
        if isinstance(draft, Draft) and draft.second_reading
    }
    if ambiguous:
        both = pack([reading for readings in ambiguous.values() for reading in readings])
        _check(both)
        first, second = both.hands["fault"].reshape(-1, 2).T == records.SOUND
        for index in compress(ambiguous, second & ~first):
            better[index] = ambiguous[index][1]
    return better


def _check(packed: Packed) -> NDArray[Any]:
    """Give each hand its fault. Returns the actions of the sound ones."""
    hands, sites = packed.hands, pa.array(packed.columns["site"], pa.string()).dictionary_encode()
    for rule in records.BENT_RULES:
        bends = np.isin(sites.dictionary.to_pylist(), list(sources_where(attrgetter(rule))))
        hands[rule] |= bends[sites.indices]
    # Each seat may fold or check without an entry.
    history = np.zeros(len(packed.entries) + len(packed.seats), ENTRY)
    check_batch(new_record(TABLE), hands, packed.seats, packed.entries, history)
    return history[: hands["history_size"].sum()]


def _notes(hands: NDArray[Any], seats: NDArray[Any], seat_offsets: NDArray[Any]) -> pa.Array:
    runs = np.count_nonzero(hands["boards"][:, :, 0] >= 0, axis=1)
    has_payments = np.diff(np.append(0, np.cumsum(seats["cash_out"] != 0))[seat_offsets]) > 0
    found = {
        Note.CAPPED: hands["cap"],
        Note.RUN_TWICE: runs == 2,
        Note.RUN_THREE_TIMES: runs == 3,
        Note.CASH_OUT: has_payments & (hands["bounties"] == 0),
        Note.BOUNTY: has_payments & (hands["bounties"] != 0),
        Note.PROMOTION: hands["promotion"],
        Note.UNKNOWN_STACK: hands["unknown_stack"],
        Note.UNKNOWN_RAKE: hands["unknown_rake"],
        Note.FAST_FOLD: hands["fast_fold"],
    }
    bits = hands["notes"] | sum(records.NOTE_BITS[note] * (at != 0) for note, at in found.items())
    sets, places = np.unique(bits, return_inverse=True)
    texts = [write_notes(n for n, bit in records.NOTE_BITS.items() if each & bit) for each in sets]
    return pa.array(texts, pa.string()).take(places).dictionary_encode()


def _batch(packed: Packed, history: NDArray[Any], sessions: Sequence[int]) -> Batch:
    sound = packed.hands["fault"] == records.SOUND
    hands, seats, names, texts = packed.hands, packed.seats, packed.names, packed.columns
    if not sound.all():
        is_kept = np.repeat(sound, hands["seats"])
        hands, seats, names = hands[sound], seats[is_kept], list(compress(names, is_kept.tolist()))
        texts = {name: list(compress(column, sound.tolist())) for name, column in texts.items()}
    seat_offsets = np.append(0, np.cumsum(hands["seats"]))
    positions = np.arange(len(seats)) - np.repeat(seat_offsets[:-1], hands["seats"])
    players = pa.array(names, pa.string()).dictionary_encode()
    plain = ("time", "decimals", "small_blind", "big_blind", "rake", "fees", "promotion")
    columns: dict[str, Any] = {name: hands[name] for name in plain}
    for name in ("number", "stack", "card1", "card2", "net", "cash_out"):
        columns[f"seat_{name}"] = seats[name]
    for name in ("shown", "anonymous"):
        columns[f"seat_{name}"] = (np.repeat(hands[name], hands["seats"]) >> positions) & 1
    for name in ("seat", "street", "kind", "amount"):
        columns[f"action_{name}"] = history[name]
    return Batch.of(
        players.dictionary.to_pylist(),
        seat_offsets,
        np.append(0, np.cumsum(hands["history_size"])),
        source=texts["site"],
        hand_id=texts["hand_id"],
        session=np.array(sessions)[sound] if sessions else 0,
        table=[table or None for table in texts["table"]],
        currency=texts["currency"],
        max_seats=np.maximum(hands["table_size"], hands["seats"]),
        notes=_notes(hands, seats, seat_offsets),
        board=hands["boards"][:, 0],
        other_boards=hands["boards"][:, 1:].reshape(len(hands), 5 * (MAX_BOARDS - 1)),
        seat_player=players.indices,
        **columns,
    )
