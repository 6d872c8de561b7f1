"""PokerStars hands on their way through the kernel that reads their bodies."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from arena.formats.check import records
from arena.formats.check.packing import Packed, pack_tables
from arena.formats.check.refusals import MONEY
from arena.formats.draft import UNSTATED, Draft, HandError, Refusal, check_seats, excerpt
from arena.formats.escapes import unescape
from arena.formats.sites.stars import scan as scans
from arena.formats.sites.stars.bodies import BODY, GIVEN, read_bodies
from arena.formats.sites.stars.header import GGPOKER
from arena.formats.text_hands import pass_over
from arena.log.currencies import CHIPS
from arena_envs.engine.codes import MAX_ACTIONS, MAX_SEATS
from arena_envs.jit.records import Record

_FAULTS = {
    scans.LARGE_AMOUNT: ("too large", "a stack or an amount"),
    scans.MANY_ACTIONS: ("too large", f"more than {MAX_ACTIONS:,} actions"),
    scans.UNREADABLE_LINE: ("unreadable line", "{line}"),
    scans.SEAT_COUNT: ("impossible table", "{number} players are dealt in"),
    scans.BAD_CARDS: ("impossible cards", "{line}"),
    scans.MANY_HOLE_CARDS: ("another game", "more than two hole cards in {line}"),
    scans.THIRD_CARD: ("impossible cards", "a third hole card in {line}"),
    scans.BOARD_ORDER: ("impossible cards", "the board is dealt out of order"),
    scans.PAID_AGAIN: (MONEY, "a player who cashes out is paid twice, in {line}"),
}
_GG_OWNER = "Hero"


class Block:
    """Hands whose first lines and total pot have been read. Use it once."""

    def __init__(self) -> None:
        self.size = 0
        self._drafts: list[Draft] = []
        self._texts: list[bytes] = []
        self._given: list[tuple[int, int, int, int]] = []
        self._roles: dict[int, str] = {}

    def add(
        self, draft: Draft, play: str, summary: str, button: int, tax: int, roles: str | None
    ) -> None:
        """`roles` are those of `read_origin`, if the hand is one of our exports."""
        if roles is not None:
            self._roles[len(self._drafts)] = roles
        texts = play.encode(errors="replace"), summary.encode(errors="replace")
        self._drafts.append(draft)
        self._texts += texts
        self._given.append((len(texts[0]), len(texts[1]), button, tax))
        self.size += len(texts[0]) + len(texts[1])

    def read(self) -> Iterator[Packed | Refusal]:
        if not self._drafts:
            return
        text = b"".join(self._texts)
        packed, bodies, unknown = self._read_bodies(text)
        errors: dict[int, HandError] = {}
        for index, error in chain(
            _unknown_lines(packed, unknown, text),
            _odd_seats(packed, bodies),
            _faults(bodies, text),
            _settle_deductions(packed, bodies),
        ):
            errors.setdefault(index, error)
        self._name_owners(packed, bodies["owner"].tolist())
        yield from (packed.refuse(index, error) for index, error in sorted(errors.items()))
        yield packed

    def _read_bodies(self, text: bytes) -> tuple[Packed, Record, list[list[int]]]:
        packed, count = pack_tables(self._drafts), len(self._drafts)
        scan = np.empty(1, scans.SCAN)[0]
        scan["bytes"][: len(text)] = np.frombuffer(text, np.uint8)
        bodies = np.zeros(count, BODY)
        for name, column in zip(GIVEN, zip(*self._given, strict=True), strict=True):
            bodies[name] = column
        # No line makes more entries than a quarter of its bytes.
        seats = np.empty(count * MAX_SEATS, records.SEAT)
        entries = np.empty(self.size // 4, records.STATED_ENTRY)
        names = np.empty(self.size, np.uint8)
        unknown = np.empty((count * scans.MOST_UNKNOWN, 3), np.int64)
        names_size, unknown_count = read_bodies(
            scan, bodies, packed.hands, seats, entries, names, unknown
        )
        packed.seats = seats[: packed.hands["seats"].sum()]
        packed.entries = entries[: packed.hands["entries"].sum()]
        packed.names = names[:names_size].tobytes().decode().split("\n")[:-1]
        return packed, bodies, unknown[:unknown_count].tolist()

    def _name_owners(self, packed: Packed, dealt_to: list[int]) -> None:
        """Also tell who is anonymous."""
        owners = packed.columns["owner"]
        for index, (site, owner) in enumerate(zip(packed.columns["site"], dealt_to, strict=True)):
            if owner < 0 and site != GGPOKER and not self._roles:
                continue
            names, roles = packed.names_of(index), self._roles.get(index)
            if roles is not None:
                roles = roles[: len(names)]
                owner = roles.find("o")
                hidden = sum(1 << seat for seat, role in enumerate(roles) if role == "a")
                packed.hands["anonymous"][index] = hidden
            elif site == GGPOKER:
                owner = names.index(_GG_OWNER) if _GG_OWNER in names else owner
                packed.hands["anonymous"][index] = ~(1 << owner) if owner >= 0 else -1
            owners[index] = names[owner] if owner >= 0 else ""


Errors = Iterator[tuple[int, HandError]]


def _unknown_lines(packed: Packed, unknown: list[list[int]], text: bytes) -> Errors:
    for index, start, end in unknown:
        try:
            pass_over(text[start:end].decode(), packed.names_of(index))
        except HandError as error:
            yield index, error


def _odd_seats(packed: Packed, bodies: Record) -> Errors:
    for index in np.flatnonzero(bodies["has_odd_seats"]).tolist():
        seats = slice(*packed.seat_offsets[index : index + 2])
        packed.names[seats] = names = list(map(unescape, packed.names[seats]))
        try:
            check_seats(packed.seats["number"][seats].tolist(), names)
        except HandError as error:
            yield index, error


def _faults(bodies: Record, text: bytes) -> Errors:
    for index in np.flatnonzero(bodies["fault"]).tolist():
        body = bodies[index]
        reason, detail = _FAULTS[body["fault"]]
        line = excerpt(text[body["fault_start"] : body["fault_end"]].decode(errors="replace"))
        yield index, HandError(reason, detail.format(line=line, number=body["fault_number"]))


def _settle_deductions(packed: Packed, bodies: Record) -> Errors:
    hands, paid = packed.hands, bodies["paid"]
    # GGPoker lists a tax even where it is taken from the winner's account and not from the pot.
    is_taxed_apart = paid + hands["rake"] + hands["fees"] > hands["total_pot"]
    hands["fees"] -= is_taxed_apart * (bodies["tax"] // 10 ** (2 - hands["decimals"]))
    unraked = (hands["rake"] == UNSTATED) & (paid >= hands["total_pot"])
    for index in np.flatnonzero(unraked).tolist():
        if packed.columns["currency"][index] != CHIPS:
            yield index, HandError("unknown rake", "none is stated, and the whole pot is paid out")
