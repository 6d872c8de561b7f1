"""What a Python agent sees: a copy of the public table and of its own cards, and nothing else."""

import struct
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.snapshots import HISTORY_AT, RAKE_RULES, SNAPSHOT, TABLE_AT, snapshot_of
from arena_envs.agent.text import table_text
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS
from arena_envs.cards.made_hands import DRAW_NAMES, MADE_HANDS, MadeHandName, draws_of, made_hand_of
from arena_envs.cards.notation import DECK, UNKNOWN, Card, format_cards
from arena_envs.cards.quick_equity import equity_against
from arena_envs.cards.ranges import Range
from arena_envs.cards.strength import strength_of, strength_of_all
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, KINDS, MAX_SEATS, NOBODY
from arena_envs.engine.positions import POSITIONS, position_of
from arena_envs.engine.sizes import raise_total
from arena_envs.engine.state import (
    ENTRY,
    GAME,
    TABLE,
    Game,
    Pocket,
    Table,
)
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.records import new_record, offset_of

_SEEN = (
    "hand_number", "seat", "seats", "button", "big_blind", "position", "street", "hole", "board",
    "strength", "made_hand", "draws", "pot", "stacks", "in_hand", "player_ids", "history",
)  # fmt: skip
_SEAT_AT, _CARDS_AT = offset_of(SNAPSHOT, "seat"), offset_of(SNAPSHOT, "cards")
_BOARD_AT = TABLE_AT + offset_of(TABLE, "board")
_BOARD = slice(_BOARD_AT, _BOARD_AT + TABLE["board"].itemsize)
_HEAD = np.dtype(SNAPSHOT.descr[:-1])  # without the table
_NO_CARD = np.int8(UNKNOWN).tobytes()
_CODES = {"i8": "q", "i4": "i", "i1": "b", "b1": "?"}  # `struct`'s for NumPy's


class Entry(NamedTuple):
    """One action or forced post. `amount` is the chips that it added."""

    seat: int
    street: int
    kind: str
    amount: int


@lru_cache(maxsize=4096)
def _entry(stored: tuple[bytes]) -> Entry:
    entry = np.frombuffer(stored[0], ENTRY)[0]
    return Entry(
        int(entry["seat"]), int(entry["street"]), KINDS[entry["kind"]], int(entry["amount"])
    )


_split_entries = struct.Struct(f"{ENTRY.itemsize}s").iter_unpack


def _code_of(name: str) -> str:
    return _CODES[TABLE[name].base.str[1:]]


def _reader_of(*names: str) -> Callable[[bytes], tuple[Any, ...]]:
    """It gives the seat and then these fields, which are in the table's order."""
    layout = f"={_SEAT_AT}xb"
    for name in names:
        layout += f"{TABLE_AT + offset_of(TABLE, name) - struct.calcsize(layout)}x{_code_of(name)}"
    return struct.Struct(layout).unpack_from


class _Number:
    """A field of the table that is decoded only when it is read.

    It is no `property`, so that an agent can put a value of its own in its place.
    """

    def __init__(self, name: str) -> None:
        self._read = struct.Struct(_code_of(name)).unpack_from
        self._at = TABLE_AT + offset_of(TABLE, name)

    def __get__(self, seen: "_Snapshot | None", owner: type) -> int:
        number: Any = self if seen is None else self._read(seen._content, self._at)[0]
        return number  # type: ignore[no-any-return]


class _BySeat:
    """The same for an array with `each` values a seat."""

    def __init__(self, name: str, each: int = 1) -> None:
        layouts = (f"{each * seats}{_code_of(name)}" for seats in range(MAX_SEATS + 1))
        self._readers = [struct.Struct(layout).unpack_from for layout in layouts]
        self._at = TABLE_AT + offset_of(TABLE, name)

    def __get__(self, seen: "_Snapshot | None", owner: type) -> tuple[int, ...]:
        numbers: Any = self if seen is None else self._readers[seen.seats](seen._content, self._at)
        return numbers  # type: ignore[no-any-return]


class _Snapshot:
    # Kernels fill the slots too, in view_objects.py.
    __slots__ = ("__dict__", "__weakref__", "_content", "pot", "seat", "seats", "street")

    _content: bytes  # the start of a SNAPSHOT
    seat: int
    seats: int
    street: int
    pot: int
    button = _Number("button")
    big_blind = _Number("big_blind")
    hand_number = _Number("hand_number")
    stacks = _BySeat("stacks")
    player_ids = _BySeat("player_ids")
    _in_hand = _Number("in_hand")

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy keeps what an agent has set, in the slots too."""
        return unpacked, (self._content,), self.__getstate__()

    @property
    def hole(self) -> tuple[Card, Card]:
        return DECK[self._content[_CARDS_AT]], DECK[self._content[_CARDS_AT + 1]]

    @hole.setter
    def hole(self, cards: Sequence[int]) -> None:
        """In the bytes, so that all who are asked about this view see the other cards."""
        content = bytearray(self._content)
        content[_CARDS_AT], content[_CARDS_AT + 1] = map(Card, cards)
        self._content = bytes(content)

    @property
    def board(self) -> tuple[Card, ...]:
        return tuple([DECK[card] for card in self._board()])

    @property
    def in_hand(self) -> tuple[bool, ...]:
        seats = self._in_hand
        return tuple([seats >> seat & 1 == 1 for seat in range(self.seats)])

    @cached_property
    def history(self) -> tuple[Entry, ...]:
        return tuple(map(_entry, _split_entries(self._content[HISTORY_AT:])))

    @cached_property
    def strength(self) -> float:
        """The share of an opponent's possible holdings that this hand beats now."""
        first, second, board = self._cards()
        return strength_of(first, second, board, len(board))

    def equity(self, range: Range | str) -> float:
        """This hand's share of a showdown with one opponent who holds `range`.

        It is exact on the turn and river. Earlier it may be sampled, with an error below 0.01.
        """
        return equity_against(*self._cards(), Range(range).weights)

    @property
    def position(self) -> str:
        """`early`, `hijack`, `cutoff`, `button`, `small blind` or `big blind`."""
        return POSITIONS[position_of(self.seat, self.button, self.seats, self._entries())]

    @property
    def made_hand(self) -> MadeHandName:
        """What the hole cards make, such as `top pair`. A better hand compares as greater."""
        return MadeHandName(MADE_HANDS[made_hand_of(*self._cards())])

    @property
    def draws(self) -> tuple[str, ...]:
        """Those that it has of `flush draw`, `open-ended` and `gutshot`."""
        draws = draws_of(*self._cards())
        return tuple(name for draw, name in DRAW_NAMES.items() if draws & draw)

    def _as_dict(self, *names: str) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name in (*_SEEN, *names)}

    def _text(self, known: Mapping[int, Sequence[int]]) -> str:
        holds = format_cards(self.hole, " ")
        if self.street:
            holds += f" ({', '.join([self.made_hand, *self.draws])})"
        public = table_text(game_seen_in(self)["table"], {**known, self.seat: self.hole}, self.seat)
        return f"{public}\nYou are seat {self.seat}, with {holds}."

    def _board(self) -> bytes:
        return self._content[_BOARD].replace(_NO_CARD, b"")

    def _cards(self) -> tuple[int, int, NDArray[np.int8]]:
        first, second = self._content[_CARDS_AT : _CARDS_AT + 2]
        return first, second, _cards_in(self._board())

    def _entries(self) -> NDArray[Any]:
        return np.frombuffer(self._content, ENTRY, offset=HISTORY_AT)


class View(_Snapshot):
    """The table from one seat. It is a copy, so it can be kept."""

    __slots__ = ("can_raise", "max_raise_to", "min_raise_to", "to_call")

    to_call: int
    can_raise: bool
    min_raise_to: int
    max_raise_to: int
    bets = _BySeat("bets")
    to_act = _Number("to_act")

    def __new__(cls, game: Game, seat: int) -> "View":
        return view_from(snapshot_of(game, seat, is_view=True))

    def strengths(self, holdings: ArrayLike) -> NDArray[np.float64]:
        """The strength on this board of each row of two cards; -1 where one is on the board."""
        pairs = checked_holdings(holdings)
        every = _strengths_on(self._board())
        strengths: NDArray[np.float64] = every[HOLDING_INDEX[pairs[:, 0], pairs[:, 1]]]
        return strengths

    def to_dict(self) -> dict[str, Any]:
        """The attributes by name, as JSON holds them, with cards as text."""
        decision = ("to_act", "to_call", "can_raise", "min_raise_to", "max_raise_to")
        return self._as_dict("bets", *decision)

    def __str__(self) -> str:
        turn = f" You may {_legal_actions(self)}." if self.to_act == self.seat else ""
        return self._text({}) + turn

    __repr__ = __str__


class HandResult(_Snapshot):
    """A finished hand from one seat."""

    nets = _BySeat("net")
    rake = _Number("rake")
    _shown = _BySeat("shown", each=2)

    def __new__(cls, game: Game, seat: int) -> "HandResult":
        return result_from(snapshot_of(game, seat, is_view=False))

    @property
    def net(self) -> int:
        """The chips that this seat won or lost."""
        return self.nets[self.seat]

    @property
    def shown(self) -> dict[int, tuple[Card, Card]]:
        """The cards turned up at the showdown, by seat."""
        cards = self._shown
        seats = (seat for seat in range(self.seats) if cards[2 * seat] >= 0)
        return {seat: (DECK[cards[2 * seat]], DECK[cards[2 * seat + 1]]) for seat in seats}

    def to_dict(self) -> dict[str, Any]:
        """The attributes by name, as JSON holds them, with cards as text."""
        return self._as_dict("net", "nets", "rake", "shown")

    def __str__(self) -> str:
        return f"{self._text(self.shown)} Your result: {self.net:+}."

    __repr__ = __str__


# What nearly every agent reads is decoded at once, which costs no more than one field on demand.
_read_result = _reader_of("seats", "street", "pot")
_read_view = _reader_of(
    "seats", "street", "pot", "to_call", "can_raise", "min_raise_to", "max_raise_to"
)
_blank = object.__new__


def view_from(content: bytes) -> View:
    view = _blank(View)
    view._content = content
    (
        view.seat, view.seats, view.street, view.pot,
        view.to_call, view.can_raise, view.min_raise_to, view.max_raise_to,
    ) = _read_view(content)  # fmt: skip
    return view


def result_from(content: bytes) -> HandResult:
    result = _blank(HandResult)
    result._content = content
    result.seat, result.seats, result.street, result.pot = _read_result(content)
    return result


def _plain(value: Any) -> Any:
    if isinstance(value, Card | str):
        return str(value)
    if isinstance(value, Entry):
        return value._asdict()
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    return value


def _cards_in(board: bytes) -> NDArray[np.int8]:
    return np.frombuffer(bytearray(board), np.int8)


@lru_cache(maxsize=8)
def _strengths_on(board: bytes) -> NDArray[np.float64]:
    """An agent is often asked about one board many times running."""
    strengths = np.empty(len(HOLDINGS))
    strength_of_all(_cards_in(board), len(board), strengths)
    return strengths


def checked_holdings(holdings: ArrayLike) -> NDArray[np.int8]:
    pairs = np.asarray(holdings)
    shaped = pairs.ndim == 2 and pairs.shape[1] == 2 and pairs.dtype.kind in "iu"
    if not shaped or ((pairs < 0) | (pairs > 51)).any() or (pairs[:, 0] == pairs[:, 1]).any():
        raise InputError("holdings must be rows of two different card numbers from 0 to 51")
    return np.ascontiguousarray(pairs, np.int8)


def restore(snapshot: _Snapshot, table: Table, pocket: Pocket) -> None:
    """Write a snapshot back into records from `new_record`, for compiled code to read."""
    public = snapshot._content[TABLE_AT:]
    table.base.view(np.uint8).data[: len(public)] = public
    pocket.base[0] = (snapshot.seat, snapshot.hole, -1.0)


def game_seen_in(snapshot: _Snapshot) -> Game:
    """A game with the snapshot's table, its own cards, and the rake: enough to finish the hand."""
    game = new_record(GAME)
    public, table_at = snapshot._content[TABLE_AT:], offset_of(GAME, "table")
    game.base.view(np.uint8).data[table_at : table_at + len(public)] = public
    head = np.frombuffer(snapshot._content, _HEAD, count=1)
    for name in RAKE_RULES:
        game.base["rules"][name] = head[name]
    game["pockets"][snapshot.seat] = (snapshot.seat, snapshot.hole, -1.0)
    return game


def packed(snapshot: View | HandResult) -> bytes:
    """For `unpacked`, in a process of the same version. It is far quicker than a pickle."""
    return snapshot._content


def unpacked(content: bytes) -> View | HandResult:
    is_view = content[offset_of(SNAPSHOT, "is_view")]
    return view_from(content) if is_view else result_from(content)


def pot_raise_total(view: View, fraction: float) -> int:
    """What `pot_raise` gives a compiled agent, for a seat that can raise."""
    called_pot = view.pot + view.to_call
    return raise_total(fraction, called_pot, max(view.bets), view.min_raise_to, view.max_raise_to)


def checked_action(view: View, action: object) -> int:
    """The engine's code for an action, or an error that lists the legal ones."""
    if (
        isinstance(action, Action)
        and view.to_act != NOBODY
        and (
            action.code in (FOLD_ACTION, CALL_ACTION)
            or (view.can_raise and view.min_raise_to <= action.code <= view.max_raise_to)
        )
    ):
        return action.code
    raise refusal(view, action)


def refusal(view: View, action: object) -> IllegalActionError:
    """The error for something that is no legal action."""
    if view.to_act == NOBODY:
        return IllegalActionError("the hand is over, so no action is legal")
    cause = f"{action} is illegal" if isinstance(action, Action) else f"{action!r} is not an Action"
    return IllegalActionError(f"{cause}; the legal actions are {_legal_actions(view)}")


def _legal_actions(view: View) -> str:
    legal = "fold, " + (f"call {view.to_call}" if view.to_call else "check")
    if view.can_raise:
        legal += f", raise to between {view.min_raise_to} and {view.max_raise_to}"
    return legal
