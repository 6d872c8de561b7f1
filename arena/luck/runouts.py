"""The cards still to come, as a sample of boards drawn with every hole card known.

A scene is one way to deal the next street, with a few runouts from there to the river. Each
board is a fair draw, so an average over them is unbiased however few there are. Scenes walk
through one shuffled stub, so enough of them hold every turn or river card exactly once.
"""

from typing import Any, TypeAlias

import numpy as np

from arena_envs.agent.pocket import strength
from arena_envs.cards.evaluator import CARD_KEYS, CARD_MASKS, sum_cards, value_of
from arena_envs.cards.strength import strength_of
from arena_envs.engine.betting import is_in_hand
from arena_envs.engine.codes import MAX_SEATS, PREFLOP, RIVER, TURN
from arena_envs.engine.state import Game
from arena_envs.jit.bits import lowest_bit
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.streams import STREAM, below, open_stream

Outlook: TypeAlias = Any

GRADES = 10  # a hand's grade is the tenth that its strength falls in
_MOST_SCENES = 128
_RUNOUTS = 6

OUTLOOK = np.dtype(
    [
        ("street", "i8"),
        ("seats", "i8"),
        ("in_hand", "i8"),
        ("scenes", "i8"),
        ("runouts", "i8"),
        ("graded", "?"),  # whether next_grades is filled; many hands end before it is needed
        ("contenders", "i8"),  # the set of seats that the shares are for
        ("stream", STREAM),
        ("stub", "i1", (52,)),
        ("holes", "i1", (MAX_SEATS, 2)),
        ("keys", "i8", (MAX_SEATS,)),
        ("masks", "i8", (MAX_SEATS,)),
        ("grades", "i1", (MAX_SEATS,)),
        ("shares", "f8", (MAX_SEATS,)),
        ("boards", "i1", (_MOST_SCENES, 5)),
        ("scene_of_rank", "i8", (13,)),
        ("next_grades", "i1", (_MOST_SCENES, MAX_SEATS)),
        ("scene_shares", "f8", (_MOST_SCENES, MAX_SEATS)),
        ("values", "i2", (MAX_SEATS, _MOST_SCENES * _RUNOUTS)),
        ("best", "i2", (_MOST_SCENES * _RUNOUTS,)),
        ("winners", "i2", (_MOST_SCENES * _RUNOUTS,)),
    ],
    align=True,
)


@inline_kernel
def grade_of(hand_strength: float) -> int:
    return min(int(hand_strength * GRADES), GRADES - 1)


@inline_kernel
def _gather_stub(outlook: Outlook, game: Game) -> int:
    """Note each seat's cards so far, and put the others in the stub. Returns their number."""
    table = game.table
    key, mask = sum_cards(table.board, table.board_size)
    dealt = mask
    for seat in range(table.seats):
        first, second = game.pockets[seat].cards[0], game.pockets[seat].cards[1]
        outlook.holes[seat, 0], outlook.holes[seat, 1] = first, second
        outlook.keys[seat] = key + CARD_KEYS[first] + CARD_KEYS[second]
        outlook.masks[seat] = mask | CARD_MASKS[first] | CARD_MASKS[second]
        dealt |= outlook.masks[seat]
        if is_in_hand(table, seat):
            outlook.grades[seat] = grade_of(strength(table, game.pockets[seat]))
    size = 0
    for card in range(52):
        outlook.stub[size] = card
        size += (dealt & CARD_MASKS[card]) == 0
    return size


@kernel
def look_ahead(outlook: Outlook, game: Game, scenes: int, key: int) -> None:
    """Draw about this many scenes for the street that `game` is on."""
    table, stub = game.table, outlook.stub
    street, size = table.street, _gather_stub(outlook, game)
    step = 3 if street == PREFLOP else int(street < RIVER)
    rest = 5 - table.board_size - step
    per_shuffle = size // step if step else 1
    outlook.street, outlook.seats, outlook.in_hand = street, table.seats, table.in_hand
    outlook.scenes = min(scenes, _MOST_SCENES if street == PREFLOP else per_shuffle)
    outlook.runouts = _RUNOUTS if street < TURN else 1
    outlook.graded, outlook.contenders = False, 0
    open_stream(outlook.stream, key, street)
    for scene in range(outlook.scenes):
        at = scene % per_shuffle * step
        if at == 0 and step:
            for i in range(min(size - 1, outlook.scenes * step + outlook.runouts * rest)):
                other = i + below(outlook.stream, size - i)
                stub[i], stub[other] = stub[other], stub[i]
        scene_key = scene_mask = 0
        for i in range(table.board_size):
            outlook.boards[scene, i] = table.board[i]
        for i in range(step):
            card = outlook.boards[scene, table.board_size + i] = stub[at]
            scene_key, scene_mask = scene_key + CARD_KEYS[card], scene_mask | CARD_MASKS[card]
            at += 1
        for runout in range(outlook.runouts):
            board_key, board_mask = scene_key, scene_mask
            for _ in range(rest):
                card = stub[at if at < size else at - size]
                board_key, board_mask = board_key + CARD_KEYS[card], board_mask | CARD_MASKS[card]
                at += 1
            seats = table.in_hand
            while seats:
                seat = lowest_bit(seats)
                outlook.values[seat, scene * outlook.runouts + runout] = value_of(
                    outlook.keys[seat] + board_key, outlook.masks[seat] | board_mask
                )
                seats &= seats - 1


@kernel
def grade_scenes(outlook: Outlook) -> None:
    """Fill `next_grades`: each live hand's grade once a scene has been dealt."""
    if outlook.graded:
        return
    outlook.graded = True
    size, boards = outlook.street + 3, outlook.boards
    suits = sum_cards(boards[0], size - 1)[0] >> 32
    for rank in range(13):
        outlook.scene_of_rank[rank] = -1
    for scene in range(outlook.scenes):
        # Turn or river cards of one rank are alike unless they make a flush possible.
        card, alike = boards[scene, size - 1], scene
        if outlook.street > PREFLOP and (suits >> 4 * (card & 3)) & 7 < 2:
            if outlook.scene_of_rank[card >> 2] < 0:
                outlook.scene_of_rank[card >> 2] = scene
            alike = outlook.scene_of_rank[card >> 2]
        for seat in range(outlook.seats):
            if alike != scene:
                outlook.next_grades[scene, seat] = outlook.next_grades[alike, seat]
            elif (outlook.in_hand >> seat) & 1:
                first, second = outlook.holes[seat, 0], outlook.holes[seat, 1]
                then = strength_of(first, second, boards[scene], size)
                outlook.next_grades[scene, seat] = grade_of(then)


# Entry n is one winner's share of a pot that n split.
_SPLITS = np.array([0.0] + [1 / winners for winners in range(1, MAX_SEATS + 1)])


@kernel
def share_out(outlook: Outlook, contenders: int) -> None:
    """Fill `shares` and `scene_shares` for a pot that this set of seats contests."""
    if outlook.contenders == contenders:
        return
    outlook.contenders = contenders
    boards, values = outlook.scenes * outlook.runouts, outlook.values
    best, winners = outlook.best, outlook.winners
    for board in range(boards):
        best[board] = winners[board] = 0
    for seat in range(outlook.seats):
        if (contenders >> seat) & 1:
            for board in range(boards):
                value, top = values[seat, board], best[board]
                winners[board] = 1 if value > top else winners[board] + (value == top)
                best[board] = max(value, top)
    for seat in range(outlook.seats):
        if (contenders >> seat) & 1:
            total = 0.0
            for scene in range(outlook.scenes):
                won = 0.0
                for board in range(scene * outlook.runouts, (scene + 1) * outlook.runouts):
                    won += _SPLITS[winners[board] * (values[seat, board] == best[board])]
                outlook.scene_shares[scene, seat] = won / outlook.runouts
                total += won
            outlook.shares[seat] = total / boards
