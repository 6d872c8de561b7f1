"""From drafts to the log's columns, by way of the engine."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.formats.check import records
from arena.formats.check.betting import check_batch
from arena.formats.check.refusals import explain
from arena.formats.draft import MAX_BOARDS, Draft, Refusal
from arena.formats.site import sources_where
from arena.log.batch import Batch
from arena.log.notes import Note, write_notes
from arena_envs.cards.notation import UNKNOWN
from arena_envs.engine.state import ENTRY, TABLE
from arena_envs.jit.records import new_record

_RUNS = {2: Note.RUN_TWICE, 3: Note.RUN_THREE_TIMES}


def check_hands(drafts: Sequence[Draft]) -> tuple[Batch, list[Draft], dict[int, Refusal]]:
    """The sound hands, as a batch and as drafts, and why each other index was refused."""
    hands, seats, history = _check(drafts)
    refused = np.flatnonzero(hands["fault"]).tolist()
    if others := {i: other for i in refused if (other := drafts[i].second_reading)}:
        faults = _check(list(others.values()))[0]["fault"]
        better = dict(compress(others.items(), faults == records.SOUND))
        drafts = [better.get(i, draft) for i, draft in enumerate(drafts)]
        hands, seats, history = _check(drafts)
    sound = hands["fault"] == records.SOUND
    refusals = {i: explain(drafts[i], hands[i]) for i in np.flatnonzero(~sound).tolist()}
    kept = list(compress(drafts, sound))
    seats, hands = seats[np.repeat(sound, hands["seats"])], hands[sound]
    return _batch(kept, hands, seats, history[: hands["history_size"].sum()]), kept, refusals


def _check(drafts: Sequence[Draft]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    hands, seats, entries = _pack(drafts)
    history = np.zeros(
        len(entries) + len(seats), ENTRY
    )  # each seat may fold or check without an entry
    check_batch(new_record(TABLE), hands, seats, entries, history)
    return hands, seats, history


def _joined(lists: Iterable[Iterable[int]]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _padded(boards: list[list[int]]) -> list[int]:
    """Five cards for each of MAX_BOARDS boards, with UNKNOWN where none was dealt."""
    cards = [UNKNOWN] * (5 * MAX_BOARDS)
    for run, board in enumerate(boards):
        cards[5 * run : 5 * run + len(board)] = board
    return cards


def _pack(drafts: Sequence[Draft]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    hands = np.zeros(len(drafts), records.HAND)
    stated = _joined(map(attrgetter(*records.STATED), drafts)).reshape(-1, len(records.STATED))
    for column, name in enumerate(records.STATED):
        hands[name] = stated[:, column]
    hands["seats"] = [len(draft.names) for draft in drafts]
    hands["entries"] = [len(draft.entries) // 4 for draft in drafts]
    for rule in records.BENT_RULES:
        sources = sources_where(attrgetter(rule))
        hands[rule] = [draft.site in sources for draft in drafts]
    hands["loose_raises"] |= np.array([draft.loose_raises for draft in drafts], bool)
    rows = (_padded(draft.boards) for draft in drafts)
    hands["boards"] = _joined(rows).reshape(-1, MAX_BOARDS, 5)
    seats = np.zeros(hands["seats"].sum(), records.SEAT)
    # At a capped table, the cap is all that a player has to play with.
    seats["stack"] = _joined(
        [min(stack, draft.cap) for stack in draft.stacks] if draft.cap else draft.stacks
        for draft in drafts
    )
    seats["result"] = _joined(draft.results for draft in drafts)
    seats["staked"] = _joined(draft.staked for draft in drafts)
    seats["cash_out"] = _joined(draft.cash_outs for draft in drafts)
    seats["card1"], seats["card2"] = _joined(draft.cards for draft in drafts).reshape(-1, 2).T
    return hands, seats, _joined(draft.entries for draft in drafts).view(records.STATED_ENTRY)


def _notes(draft: Draft, irregularities: int) -> str | None:
    notes = [note for bit, note in enumerate(records.IRREGULARITIES) if (irregularities >> bit) & 1]
    if draft.cap:
        notes.append(Note.CAPPED)
    if len(draft.boards) > 1:
        notes.append(_RUNS[len(draft.boards)])
    if any(draft.cash_outs):
        has_bounties = draft.site in sources_where(attrgetter("bounties"))
        notes.append(Note.BOUNTY if has_bounties else Note.CASH_OUT)
    if draft.promotion:
        notes.append(Note.PROMOTION)
    if draft.unknown_stack:
        notes.append(Note.UNKNOWN_STACK)
    if draft.unknown_rake:
        notes.append(Note.UNKNOWN_RAKE)
    if draft.fast_fold:
        notes.append(Note.FAST_FOLD)
    return write_notes([*notes, *draft.notes])


def _batch(
    drafts: list[Draft], hands: NDArray[Any], seats: NDArray[Any], history: NDArray[Any]
) -> Batch:
    seat_offsets = np.append(0, np.cumsum(hands["seats"]))
    positions = np.arange(len(seats)) - np.repeat(seat_offsets[:-1], hands["seats"])
    players: dict[str, int] = {}
    seat_player = [players.setdefault(name, len(players)) for d in drafts for name in d.names]
    plain = ("decimals", "small_blind", "big_blind", "rake", "fees", "promotion")
    columns: dict[str, Any] = {name: hands[name] for name in plain}
    for name in ("stack", "card1", "card2", "net", "cash_out"):
        columns[f"seat_{name}"] = seats[name]
    for name in ("shown", "anonymous"):
        columns[f"seat_{name}"] = (np.repeat(hands[name], hands["seats"]) >> positions) & 1
    for name in ("seat", "street", "kind", "amount"):
        columns[f"action_{name}"] = history[name]
    return Batch.of(
        list(players),
        seat_offsets,
        np.append(0, np.cumsum(hands["history_size"])),
        source=[draft.site for draft in drafts],
        hand_id=[draft.hand_id for draft in drafts],
        session=[draft.session for draft in drafts],
        table=[draft.table or None for draft in drafts],
        time=[draft.time for draft in drafts],
        currency=[draft.currency for draft in drafts],
        max_seats=[max(draft.table_size, len(draft.names)) for draft in drafts],
        notes=list(map(_notes, drafts, hands["irregularities"].tolist())),
        board=hands["boards"][:, 0],
        other_boards=hands["boards"][:, 1:].reshape(len(hands), 5 * (MAX_BOARDS - 1)),
        seat_player=seat_player,
        seat_number=_joined(draft.numbers for draft in drafts),
        **columns,
    )
