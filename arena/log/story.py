"""A hand told step by step, for the terminal and for the report's replayer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.log.currencies import CHIPS, SYMBOLS
from arena.log.filters import Filters
from arena.log.hand import Hand
from arena.log.reader import Log, open_log
from arena_envs.cards.notation import format_cards
from arena_envs.cards.odds import evaluate, hand_category
from arena_envs.engine import codes
from arena_envs.errors import InputError

_VERBS = {
    codes.FOLD: "folds",
    codes.CHECK: "checks",
    codes.CALL: "calls {added}",
    codes.BET: "bets {added}",
    codes.RAISE: "raises to {total}",
    codes.POSTED_BLIND: "posts a blind of {added}",
}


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


def move_words(kind: int, added: str, total: str, all_in: bool) -> str:
    """What follows a player's name: `raises to 12`."""
    verb = _VERBS.get(kind, f"posts the {codes.KINDS[kind]} of {{added}}")
    return verb.format(added=added, total=total) + ", all-in" * (all_in and kind > codes.CHECK)


def money(hand: Hand, amount: int) -> str:
    if "unknown stack" in (hand.notes or "") and amount > codes.MAX_CHIPS // 2:
        return "?"
    sign = "" if hand.currency == CHIPS else SYMBOLS.get(hand.currency, f"{hand.currency} ")
    whole, part = divmod(abs(amount), 10**hand.decimals)
    fraction = f".{part:0{hand.decimals}}" if part or (hand.decimals and sign) else ""
    return f"{'-' * (amount < 0)}{sign}{whole:,}{fraction}"


def heading(hand: Hand) -> str:
    blinds = f"blinds {money(hand, hand.small_blind)}/{money(hand, hand.big_blind)}"
    when = f"{hand.time:%Y-%m-%d %H:%M} UTC" if hand.time else None
    return ", ".join(filter(None, [f"Hand {hand.hand_id}", blinds, hand.table, when, hand.notes]))


def steps_of(hand: Hand) -> Iterator[Step]:
    stacks, bets = [seat.stack for seat in hand.seats], [0] * len(hand.seats)
    folded: set[int] = set()
    street = pot = 0

    def step(text: str, actor: int | None = None) -> Step:
        size = min(codes.BOARD_SIZES[street], len(hand.board))
        return Step(text, actor, size, pot, tuple(stacks), tuple(bets), frozenset(folded))

    def deal_up_to(last: int) -> Iterator[Step]:
        nonlocal street
        while street < last:
            street, bets[:] = street + 1, [0] * len(bets)
            cards = format_cards(hand.board[: codes.BOARD_SIZES[street]], " ")
            yield step(f"{codes.STREETS[street].title()}: {cards}")

    for i, move in enumerate(hand.moves):
        yield from deal_up_to(move.street)
        stacks[move.seat] -= move.amount
        pot += move.amount
        bets[move.seat] += move.amount * (move.kind not in (codes.ANTE, codes.DEAD_BLIND))
        if move.kind == codes.FOLD:
            folded.add(move.seat)
        added, total = money(hand, move.amount), money(hand, bets[move.seat])
        words = move_words(move.kind, added, total, all_in=stacks[move.seat] == 0)
        yield step(f"{hand.seats[move.seat].player} {words}", move.seat)
        second, top = sorted(bets)[-2:]
        round_ends = i + 1 == len(hand.moves) or hand.moves[i + 1].street > street
        if round_ends and (uncalled := top - second):
            seat = bets.index(top)
            stacks[seat], bets[seat], pot = stacks[seat] + uncalled, second, pot - uncalled
            yield step(f"{hand.seats[seat].player} takes back {money(hand, uncalled)}", seat)
    yield from deal_up_to(max(0, len(hand.board) - 2))
    bets[:] = [0] * len(bets)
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
