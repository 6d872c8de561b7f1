"""Hands written out as on paper, with blinds of 1 and 2."""

from arena.log.hand import Hand, LoggedEntry, Seat
from arena.log.writer import LogWriter
from arena_envs.engine import codes
from tests.hands import batch_of

SIX = "sb bb utg hj co btn"
KINDS = {
    "folds": codes.FOLD,
    "checks": codes.CHECK,
    "calls": codes.CALL,
    "bets": codes.BET,
    "raises": codes.RAISE,
    "small": codes.SMALL_BLIND,
    "big": codes.BIG_BLIND,
    "posts": codes.POSTED_BLIND,
    "straddles": codes.STRADDLE,
}


def hand(script, seats=SIX, blinds="sb small 1, bb big 2", nets=None, stacks=None, **fields):
    """Streets are split by `/` and actions by commas. An amount is what the action adds."""
    names, moves = seats.split(), []
    for street, actions in enumerate(f"{blinds}, {script}".split("/")):
        for name, kind, *amount in map(str.split, actions.split(",")):
            moves.append(LoggedEntry(names.index(name), street, KINDS[kind], sum(map(int, amount))))
    places = [
        Seat(name, i + 1, (stacks or {}).get(name, 200), net=(nets or {}).get(name, 0))
        for i, name in enumerate(names)
    ]
    fields = {"source": "paper", "hand_id": "1", "small_blind": 1, "big_blind": 2} | fields
    return Hand(max_seats=len(names), seats=places, history=moves, **fields)


def walk(won=1, **fields):
    return hand("sb folds", "bb sb", nets={"bb": won, "sb": -won}, **fields)


def write_log(folder, hands):
    with LogWriter(folder) as writer:
        writer.add(batch_of(hands))
    return folder
