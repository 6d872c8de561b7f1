"""The states in which a dealer would have told one seat of a hand."""

from collections.abc import Iterator

from arena_envs.acpc.game_file import GameDefinition, game_at
from arena_envs.acpc.hand import Hand
from arena_envs.acpc.protocol import MatchState
from arena_envs.agent.view import HandResult, View
from arena_envs.engine.codes import CALL_ACTION, FOLD_ACTION
from arena_envs.engine.config import TableConfig

_DECISIONS = ("fold", "check", "call", "bet", "raise")


def game_seen(seen: View | HandResult) -> GameDefinition:
    """The game that a hand belongs to, or why no game file describes it."""
    stacks, posts = list(seen.stacks), {}
    for entry in seen.history:
        posts[entry.kind] = entry.amount
        stacks[entry.seat] += entry.amount
    if isinstance(seen, HandResult):
        stacks = [stack - net for stack, net in zip(seen.stacks, seen.nets, strict=True)]
    table = TableConfig.model_construct(
        seats=seen.seats,
        blinds=(posts.get("small blind", 0), seen.big_blind),
        stack=tuple(stacks),
        ante=posts.get("ante", 0),
        straddle=posts.get("straddle", 0),
    )
    return game_at(table)


def tell(hand: Hand, seen: View | HandResult) -> Iterator[MatchState]:
    """Play what was seen on `hand`, with a state before each action and one after the last.

    The protocol has no free fold, and its players stop at one. So such a fold is told as checks up
    to the next bet, and a fold then. The states end early where that cannot finish the hand, or
    where a street grows too long for the protocol.
    """
    positions = [(seat - seen.button - 1) % seen.seats for seat in range(seen.seats)]
    holes: list[tuple[int, ...]] = [()] * seen.seats
    for seat, hole in (seen.shown if isinstance(seen, HandResult) else {}).items():
        holes[positions[seat]] = hole
    holes[positions[seen.seat]] = seen.hole
    hand.deal(positions[seen.seat], seen.hand_number, holes, seen.board)
    yield hand.state()
    decisions = (entry for entry in seen.history if entry.kind in _DECISIONS)
    lingering = set()  # the positions that have folded, but not yet as told
    while not hand.is_over:
        position, table = hand.position_to_act, hand.table
        action = CALL_ACTION
        if position not in lingering:
            if (entry := next(decisions, None)) is None:
                return
            if entry.kind in ("bet", "raise"):
                if not hand.has_room_to_raise:
                    return
                action = int(table["bets"][table["to_act"]]) + entry.amount
            elif entry.kind == "fold":
                lingering.add(position)
        if position in lingering and table["to_call"]:
            lingering.remove(position)
            action = FOLD_ACTION
        hand.play(action)
        lacks_board = table["board_size"] > len(seen.board)
        if lacks_board or (lingering and hand.is_over):
            return
        yield hand.state()
