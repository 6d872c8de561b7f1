"""What a Python agent sees: a copy of the public table and of its own cards, and nothing else."""

import struct
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena_envs.agent.action import Action
from arena_envs.agent.text import table_text
from arena_envs.cards.holdings import HOLDING_INDEX, HOLDINGS
from arena_envs.cards.made_hands import DRAW_NAMES, MADE_HANDS, MadeHandName, draws_of, made_hand_of
from arena_envs.cards.notation import DECK, Card, format_cards
from arena_envs.cards.quick_equity import equity_against
from arena_envs.cards.ranges import Range
from arena_envs.cards.strength import strength_of, strength_of_all
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION, KINDS, MAX_SEATS, NOBODY
from arena_envs.engine.positions import POSITIONS, position_of
from arena_envs.engine.sizes import raise_total
from arena_envs.engine.state import (
    ENTRY,
    GAME,
    POCKET,
    RULES,
    STATE_BYTES,
    TABLE,
    Game,
    Pocket,
    Table,
)
from arena_envs.errors import IllegalActionError, InputError
from arena_envs.jit.records import new_record, offset_of

Value = TypeVar("Value")

_TABLE_AT = offset_of(GAME, "table")
_CARDS_AT = offset_of(GAME, "pockets") + offset_of(POCKET, "cards")
_HISTORY_SIZE_AT = _TABLE_AT + offset_of(TABLE, "history_size")
_RAKE_AT = offset_of(GAME, "rules") + offset_of(RULES, "rake_per_million")
_RAKE = slice(_RAKE_AT, offset_of(GAME, "rules") + offset_of(RULES, "carry_over"))
_SEEN = (
    "hand_number", "seat", "seats", "button", "big_blind", "position", "street", "hole", "board",
    "strength", "made_hand", "draws", "pot", "stacks", "in_hand", "player_ids", "history",
)  # fmt: skip
_HEAD = struct.Struct(f"?BBB{_RAKE.stop - _RAKE.start}s")
_read_number = struct.Struct("q").unpack_from


class Entry(NamedTuple):
    """One action or forced post. `amount` is the chips that it added."""

    seat: int
    street: int
    kind: str
    amount: int


class _Field(Generic[Value]):
    """A field of the copied table, decoded only when it is read. Arrays hold one value a seat."""

    def __init__(self, name: str) -> None:
        dtype = TABLE[name]
        self._offset, self._per_seat = offset_of(TABLE, name), dtype.shape == (MAX_SEATS,)
        code = {"i8": "q", "i4": "i", "i1": "b", "b1": "?"}[dtype.base.str[1:]]
        self._read = struct.Struct(f"{dtype.itemsize // dtype.base.itemsize}{code}").unpack_from
        self._single = dtype.shape == ()

    def __get__(self, snapshot: "_Snapshot", owner: type) -> Value:
        if snapshot is None:
            return self
        values: Any = self._read(snapshot._table, self._offset)
        if self._per_seat:
            values = values[: snapshot.seats]
        return values[0] if self._single else values  # type: ignore[no-any-return]


class _Snapshot:
    seats = _Field[int]("seats")
    button = _Field[int]("button")
    big_blind = _Field[int]("big_blind")
    hand_number = _Field[int]("hand_number")
    street = _Field[int]("street")
    pot = _Field[int]("pot")
    stacks = _Field[tuple[int, ...]]("stacks")
    player_ids = _Field[tuple[int, ...]]("player_ids")
    _board = _Field[tuple[int, ...]]("board")
    _in_hand = _Field[int]("in_hand")

    def __init__(self, game: Game, seat: int) -> None:
        raw = game.base.view(np.uint8).data
        end = _TABLE_AT + STATE_BYTES + ENTRY.itemsize * _read_number(raw, _HISTORY_SIZE_AT)[0]
        self._table = bytes(raw[_TABLE_AT:end])
        self._rake_rules = bytes(raw[_RAKE])
        cards_at = _CARDS_AT + seat * POCKET.itemsize
        self.seat = seat
        self.hole = (DECK[raw[cards_at]], DECK[raw[cards_at + 1]])

    @property
    def board(self) -> tuple[Card, ...]:
        return tuple(DECK[card] for card in self._board if card >= 0)

    @property
    def in_hand(self) -> tuple[bool, ...]:
        seats = self._in_hand
        return tuple(bool(seats >> seat & 1) for seat in range(self.seats))

    @cached_property
    def history(self) -> tuple[Entry, ...]:
        entries = self._entries().tolist()
        return tuple(
            Entry(seat, street, KINDS[kind], chips) for chips, seat, street, kind in entries
        )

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

    def _cards(self) -> tuple[int, int, NDArray[np.int8]]:
        return int(self.hole[0]), int(self.hole[1]), np.array(self.board, np.int8)

    def _entries(self) -> NDArray[Any]:
        return np.frombuffer(self._table, ENTRY, offset=STATE_BYTES)


class View(_Snapshot):
    """The table from one seat. It is a copy, so it can be kept."""

    bets = _Field[tuple[int, ...]]("bets")
    to_act = _Field[int]("to_act")
    to_call = _Field[int]("to_call")
    can_raise = _Field[bool]("can_raise")
    min_raise_to = _Field[int]("min_raise_to")
    max_raise_to = _Field[int]("max_raise_to")

    def strengths(self, holdings: ArrayLike) -> NDArray[np.float64]:
        """The strength on this board of each row of two cards; -1 where one is on the board."""
        pairs = checked_holdings(holdings)
        every = _strengths_on(self._board)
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

    nets = _Field[tuple[int, ...]]("net")
    rake = _Field[int]("rake")
    _shown = _Field[tuple[int, ...]]("shown")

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


@lru_cache(maxsize=8)
def _strengths_on(board: tuple[int, ...]) -> NDArray[np.float64]:
    """An agent is often asked about one board many times running."""
    dealt, strengths = (
        np.array([card for card in board if card >= 0], np.int8),
        np.empty(len(HOLDINGS)),
    )
    strength_of_all(dealt, len(dealt), strengths)
    return strengths


def checked_holdings(holdings: ArrayLike) -> NDArray[np.int8]:
    pairs = np.asarray(holdings)
    shaped = pairs.ndim == 2 and pairs.shape[1] == 2 and pairs.dtype.kind in "iu"
    if not shaped or ((pairs < 0) | (pairs > 51)).any() or (pairs[:, 0] == pairs[:, 1]).any():
        raise InputError("holdings must be rows of two different card numbers from 0 to 51")
    return np.ascontiguousarray(pairs, np.int8)


def restore(snapshot: _Snapshot, table: Table, pocket: Pocket) -> None:
    """Write a snapshot back into records from `new_record`, for compiled code to read."""
    table.base.view(np.uint8).data[: len(snapshot._table)] = snapshot._table
    pocket.base[0] = (snapshot.seat, snapshot.hole, -1.0)


def game_seen_in(snapshot: _Snapshot) -> Game:
    """A game with the snapshot's table, its own cards, and the rake: enough to finish the hand."""
    game = new_record(GAME)
    raw = game.base.view(np.uint8).data
    raw[_TABLE_AT : _TABLE_AT + len(snapshot._table)] = snapshot._table
    raw[_RAKE] = snapshot._rake_rules
    game["pockets"][snapshot.seat] = (snapshot.seat, snapshot.hole, -1.0)
    return game


def packed(snapshot: View | HandResult) -> bytes:
    """For `unpacked`, in a process of the same version. It is far quicker than a pickle."""
    first, second = snapshot.hole
    head = _HEAD.pack(type(snapshot) is View, snapshot.seat, first, second, snapshot._rake_rules)
    return head + snapshot._table


def unpacked(content: bytes) -> View | HandResult:
    is_view, seat, first, second, rake_rules = _HEAD.unpack_from(content)
    snapshot = object.__new__(View) if is_view else object.__new__(HandResult)
    snapshot._table = content[_HEAD.size :]
    snapshot._rake_rules = rake_rules
    snapshot.seat = seat
    snapshot.hole = (DECK[first], DECK[second])
    return snapshot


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
