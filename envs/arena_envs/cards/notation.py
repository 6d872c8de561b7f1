"""Cards as numbers and as text. A card is 4 × rank + suit, from 0 (2c) to 51 (As)."""

import re
from collections.abc import Iterable
from typing import Self, TypeAlias

from arena_envs.errors import InputError

RANKS = "23456789TJQKA"
SUITS = "cdhs"
UNKNOWN = -1

Cards: TypeAlias = str | Iterable[int | str]

CARD_NAMES = [rank + suit for rank in RANKS for suit in SUITS]
CARD_NUMBERS = {name: number for number, name in enumerate(CARD_NAMES)}


class Card(int):
    """A card's number that prints as `Ah`. Make one from either."""

    def __new__(cls, card: int | str) -> Self:
        # Any number passes, since a log holds -1 for a card that is not known.
        return super().__new__(cls, _parse_card(card.strip()) if isinstance(card, str) else card)

    @property
    def rank(self) -> int:
        """From 0 for a two to 12 for an ace."""
        return self >> 2

    @property
    def suit(self) -> int:
        """From 0 to 3: clubs, diamonds, hearts, spades."""
        return self & 3

    def __repr__(self) -> str:
        return format_cards([self])


DECK = tuple(map(Card, range(52)))


def format_cards(cards: Iterable[int], separator: str = "") -> str:
    return separator.join(CARD_NAMES[card] if card >= 0 else "??" for card in cards)


def parse_cards(cards: Cards) -> list[int]:
    """Read `AhKh`, `ah 10h`, or a list of names or numbers. No card may come twice."""
    items = re.findall(r"10[^\s,]|[^\s,]{1,2}", cards) if isinstance(cards, str) else cards
    numbers = [_parse_card(item) for item in items]
    for number in numbers:
        if numbers.count(number) > 1:
            raise InputError(f"the card {CARD_NAMES[number]} is given twice")
    return numbers


def parse_hole(hand: Cards) -> tuple[int, int]:
    cards = parse_cards(hand)
    if len(cards) != 2:
        raise InputError("a hand needs exactly two hole cards")
    return cards[0], cards[1]


def _parse_card(card: int | str) -> int:
    if isinstance(card, str):
        number = CARD_NUMBERS.get(card.replace("10", "T").capitalize())
    else:
        number = int(card) if card in range(52) else None
    if number is None:
        raise InputError(f"{card!r} is not a card; write a rank and a suit, such as Ah or Tc")
    return number


def _starting_hand_name(row: int, column: int) -> str:
    high, low = RANKS[12 - min(row, column)], RANKS[12 - max(row, column)]
    return high + low + ("" if row == column else "s" if row < column else "o")


# The usual 13 × 13 chart, row by row: AA first, suited hands above the diagonal.
STARTING_HANDS = [_starting_hand_name(row, column) for row in range(13) for column in range(13)]
