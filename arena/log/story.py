"""A hand told step by step, for the terminal and for the report's replayer."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path

from arena.log.currencies import CHIPS, money_text
from arena.log.filters import Filters
from arena.log.hand import Hand
from arena.log.notes import Note, has_note
from arena.log.payout import Award, awards_of, board_name, boards_of, value_of
from arena.log.reader import Log, open_log
from arena.log.schema import DEEPEST_KNOWN_STACK
from arena.log.walk import replay_of_hand
from arena_envs.agent.text import last_entry_words
from arena_envs.cards.notation import format_cards
from arena_envs.cards.odds import hand_category
from arena_envs.engine import codes
from arena_envs.engine.pots import return_uncalled
from arena_envs.engine.replay import deal_street, play_next
from arena_envs.engine.state import Table
from arena_envs.errors import InputError


@dataclass(frozen=True)
class Step:
    """The table just after something has happened. Amounts are in the hand's smallest unit."""

    text: str
    actors: tuple[int, ...]  # the seat that acted, or those that won a pot
    boards: tuple[list[int], ...]
    pot: int
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    folded: frozenset[int]


def money(hand: Hand, amount: int) -> str:
    if has_note(hand.notes, Note.UNKNOWN_STACK) and amount > DEEPEST_KNOWN_STACK:
        return "?"
    exact = Decimal(int(amount)).scaleb(-hand.decimals)
    text = money_text(exact, hand.currency, signed=False, decimals=hand.decimals)
    return text.removesuffix(f" {CHIPS}")


def gain(hand: Hand, amount: int) -> str:
    return f"+{money(hand, amount)}" if amount > 0 else money(hand, amount)


def heading(hand: Hand) -> str:
    blinds = f"blinds {money(hand, hand.small_blind)}/{money(hand, hand.big_blind)}"
    when = f"{hand.time:%Y-%m-%d %H:%M} UTC" if hand.time else None
    return ", ".join(filter(None, [f"Hand {hand.hand_id}", blinds, hand.table, when, hand.notes]))


def steps_of(hand: Hand, owner: int | None = None) -> Iterator[Step]:
    """The last gives the result of the seat `owner`, or else everyone's."""
    replay = replay_of_hand(hand)
    table, seats = replay["table"], len(hand.seats)
    stacks, bets = table["stacks"][:seats], table["bets"][:seats]
    boards = boards_of(hand)
    boards_dealt = 1

    def step(text: str, *actors: int) -> Step:
        return Step(
            text,
            actors,
            boards=(hand.board[: table["board_size"]], *boards[1:boards_dealt]),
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
        if shower is None:
            boards_dealt += 1
            yield step(text)
        else:
            yield step(text, shower)
    for text, winners in _pay_out(hand, table):
        yield step(text, *winners)
    stacks[:] = [each.stack + each.net for each in hand.seats]
    yield step(_result(hand, owner))


def showdown(hand: Hand) -> Iterator[tuple[str, int | None]]:
    """Each further board, and then each hand that was shown with its seat."""
    boards = boards_of(hand)
    for number, board in enumerate(boards[1:], 1):
        yield f"{board_name(number).capitalize()}: {format_cards(board, ' ')}", None
    for i, seat in enumerate(hand.seats):
        if seat.shown:
            text = f"{seat.player} shows {format_cards([seat.card1, seat.card2], ' ')}"
            values = filter(None, (value_of(seat, board) for board in boards))
            made = ", then ".join(map(hand_category, values))
            yield f"{text} ({made})" if made else text, i


def _pay_out(hand: Hand, table: Table) -> Iterator[tuple[str, list[int]]]:
    """Move each pot in turn to its winners' stacks, and say so."""
    collected = [
        seat.stack + seat.net - seat.cash_out - int(stack)
        for seat, stack in zip(hand.seats, table["stacks"], strict=False)
    ]
    awards = awards_of(hand, table, collected)
    for number, award in enumerate(awards):
        text = _award_words(hand, award)
        if all(hand.seats[seat].cash_out > 0 and not collected[seat] for seat in award.winners):
            text += ", which the site keeps after the cash-out"
        table["pot"] -= award.chips
        for seat in award.winners:
            # The log does not say which pot bore how much of the rake, so each bears its share.
            due = [
                each.chips / len(each.winners) for each in awards[number:] if seat in each.winners
            ]
            paid = round(collected[seat] * due[0] / sum(due)) if award.chips else 0
            table["stacks"][seat] += paid
            collected[seat] -= paid
        yield text, award.winners


def _award_words(hand: Hand, award: Award) -> str:
    names = " and ".join(hand.seats[seat].player for seat in award.winners)
    verb = "wins" if len(award.winners) == 1 else "share"
    chips = money(hand, award.chips)
    if award.board is None:
        return f"{names} {verb} {award.pot} of {chips}"
    return f"{names} {verb} {chips} of {award.pot} on the {board_name(award.board)}"


def _result(hand: Hand, owner: int | None) -> str:
    if owner is None:
        best_first = sorted(hand.seats, key=lambda each: -each.net)
        nets = [f"{each.player} {gain(hand, each.net)}" for each in best_first if each.net]
        said = f"Result: {', '.join(nets) or 'nobody wins or loses'}"
    else:
        seat = hand.seats[owner]
        in_big_blinds = f"{seat.net / hand.big_blind:+z,.1f} bb"
        said = f"Result for {seat.player}: {gain(hand, seat.net)} ({in_big_blinds})"
    return "; ".join([said, *_house_part(hand)])


def outcome(hand: Hand) -> str:
    """Who came out ahead, and by how much."""
    said = [f"{each.player} wins {money(hand, each.net)}" for each in hand.seats if each.net > 0]
    return "; ".join((said or ["Nobody comes out ahead"]) + _house_part(hand))


def _house_part(hand: Hand) -> list[str]:
    gets, pays = "cashed out for {}", "paid {} for cashing out"
    if has_note(hand.notes, Note.BOUNTY):
        gets, pays = "collected a bounty of {}", "paid a bounty of {}"
    said = [
        f"{each.player} "
        + (gets if each.cash_out > 0 else pays).format(money(hand, abs(each.cash_out)))
        for each in hand.seats
        if each.cash_out
    ]
    extras = {"rake": hand.rake, "fees": hand.fees, "promotion": hand.promotion}
    return said + [f"{name} {money(hand, sum)}" for name, sum in extras.items() if sum]


def owners_of(log: Log) -> list[int]:
    """The players whom the filters name, or else the files' owners, or else a merged player."""
    merged = [] if log.roster.merged is None else [log.roster.merged]
    return log.filters.players_in(log.roster) or log.heroes or merged


def owner_seat(log: Log, hand: Hand) -> int | None:
    owners = owners_of(log)
    players = (log.roster.ids.get((hand.source, seat.player)) for seat in hand.seats)
    return next((seat for seat, player in enumerate(players) if player in owners), None)


def find_hands(log: str | Path | Log, hand_id: str, filters: Filters | None = None) -> list[Hand]:
    log = open_log(log, filters)
    if hands := list(log.hands_with_id(hand_id.removeprefix("#"))):
        return hands
    first = next(log.batches(["hand_id"]), None)
    example = f"its first is {first['hand_id'][0]}" if first else "it is empty"
    raise InputError(f"{log.folder}: no hand has the id {hand_id!r}; {example}")
