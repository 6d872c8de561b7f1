"""A hand told step by step, for the terminal and for the report's replayer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.log.currencies import CHIPS, SYMBOLS
from arena.log.filters import Filters
from arena.log.hand import Hand
from arena.log.notes import Note, has_note
from arena.log.reader import Log, open_log
from arena.log.walk import replay_of_hand
from arena_envs.agent.text import last_entry_words
from arena_envs.cards.notation import format_cards
from arena_envs.cards.odds import evaluate, hand_category
from arena_envs.engine import codes
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import deal_street, play_next
from arena_envs.errors import InputError


@dataclass(frozen=True)
class Step:
    """The table just after something has happened. Amounts are in the hand's smallest unit."""

    text: str
    actor: int | None
    board_size: int
    pot: int
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    folded: frozenset[int]


def money(hand: Hand, amount: int) -> str:
    if has_note(hand.notes, Note.UNKNOWN_STACK) and amount > codes.MAX_CHIPS // 2:
        return "?"
    sign = "" if hand.currency == CHIPS else SYMBOLS.get(hand.currency, f"{hand.currency} ")
    whole, part = divmod(abs(amount), 10**hand.decimals)
    fraction = f".{part:0{hand.decimals}}" if part or (hand.decimals and sign) else ""
    minus = "-" if amount < 0 else ""
    return f"{minus}{sign}{whole:,}{fraction}"


def heading(hand: Hand) -> str:
    blinds = f"blinds {money(hand, hand.small_blind)}/{money(hand, hand.big_blind)}"
    when = f"{hand.time:%Y-%m-%d %H:%M} UTC" if hand.time else None
    return ", ".join(filter(None, [f"Hand {hand.hand_id}", blinds, hand.table, when, hand.notes]))


def steps_of(hand: Hand) -> Iterator[Step]:
    replay = replay_of_hand(hand)
    table, seats = replay["table"], len(hand.seats)
    stacks, bets = table["stacks"][:seats], table["bets"][:seats]

    def step(text: str, actor: int | None = None) -> Step:
        return Step(
            text,
            actor,
            board_size=min(int(table["board_size"]), len(hand.board)),
            pot=int(table["pot"]),
            stacks=tuple(stacks.tolist()),
            bets=tuple(bets.tolist()),
            folded=frozenset(seat for seat in range(seats) if not table["in_hand"] >> seat & 1),
        )

    def deal_up_to(street: int) -> Iterator[Step]:
        while table["street"] < street:
            deal_street(replay)
            cards = format_cards(hand.board[: table["board_size"]], " ")
            yield step(f"{codes.STREETS[table['street']].title()}: {cards}")

    for entry in hand.history:
        yield from deal_up_to(entry.street)
        play_next(replay)
        words = last_entry_words(table, partial(money, hand))
        yield step(f"{hand.seats[entry.seat].player} {words}", entry.seat)
    leader, uncalled = return_uncalled(table)
    if uncalled:
        bets[leader] = max(bets[leader] - uncalled, 0)  # some of it may be an ante
        yield step(f"{hand.seats[leader].player} takes back {money(hand, uncalled)}", leader)
    yield from deal_up_to(max(0, len(hand.board) - 2))
    bets[:] = 0
    for text, shower in showdown(hand):
        yield step(text, shower)
    stacks[:] = [each.stack + each.net for each in hand.seats]
    yield step(outcome(hand))


def showdown(hand: Hand) -> Iterator[tuple[str, int | None]]:
    for start in range(0, len(hand.other_boards), 5):
        yield f"Run again: {format_cards(hand.other_boards[start : start + 5], ' ')}", None
    for i, seat in enumerate(hand.seats):
        if seat.shown:
            cards = [seat.card1, seat.card2]
            yield f"{seat.player} shows {format_cards(cards, ' ')}{_made(cards, hand.board)}", i


def _made(hole: Sequence[int], board: Sequence[int]) -> str:
    cards = [*hole, *board]
    return f" ({hand_category(evaluate(cards))})" if board and min(cards) >= 0 else ""


def outcome(hand: Hand) -> str:
    """Who came out ahead, and by how much."""
    said = [f"{each.player} wins {money(hand, each.net)}" for each in hand.seats if each.net > 0]
    said = said or ["Nobody comes out ahead"]
    said += [
        f"{each.player} cashed out for {money(hand, each.cash_out)}"
        for each in hand.seats
        if each.cash_out
    ]
    extras = {"rake": hand.rake, "fees": hand.fees, "promotion": hand.promotion}
    return "; ".join(said + [f"{name} {money(hand, sum)}" for name, sum in extras.items() if sum])


def find_hands(log: str | Path | Log, hand_id: str, filters: Filters | None = None) -> list[Hand]:
    log = open_log(log, filters)
    if hands := list(log.hands_with_id(hand_id.removeprefix("#"))):
        return hands
    first = next(log.batches(["hand_id"]), None)
    example = f"its first is {first['hand_id'][0]}" if first else "it is empty"
    raise InputError(f"{log.folder}: no hand has the id {hand_id!r}; {example}")
