from datetime import UTC, datetime, timedelta

import pytest

from arena import run
from arena.log.hand import Hand, LoggedEntry, Seat
from arena.log.writer import LogWriter
from arena_envs.cards.notation import parse_cards
from arena_envs.engine.codes import BIG_BLIND, CALL, PREFLOP, RAISE, SMALL_BLIND
from tests.hands import batch_of


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A simulated log of 12,000 three-handed hands."""
    folder = tmp_path_factory.mktemp("played")
    agents = ["aggressive", "conservative", "optimistic"]
    table = {"seats": 3, "rake": 0.05}
    run({"agents": agents, "matchups": [agents], "table": table}, folder, hands=12_000, workers=1)
    return folder


@pytest.fixture
def shove():
    """A heads-up hand in which `me`, on the button, is all-in before the flop for 100 bb."""

    def hand(mine, theirs, net, me="me", **fields):
        seats = [
            Seat("you", 1, 300, *parse_cards(theirs), net=-net),
            Seat(me, 2, 200, *parse_cards(mine), net=net),
        ]
        posts = [(1, SMALL_BLIND, 1), (0, BIG_BLIND, 2), (1, RAISE, 199), (0, CALL, 198)]
        moves = [LoggedEntry(seat, PREFLOP, kind, amount) for seat, kind, amount in posts]
        return Hand("site", "", 1, 2, 2, seats, moves, parse_cards("2c7d9s3h4d"), **fields)

    return hand


@pytest.fixture
def log_of(tmp_path):
    """Writes hands as an import would, `hours` apart, with the button as their owner."""

    def write(hands, hours=1):
        for number, hand in enumerate(hands):
            hand.hand_id = str(number)
            hand.time = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=hours * number)
        with LogWriter(tmp_path / "log") as writer:
            writer.add(batch_of(hands))
            writer.add_heroes("site", [hands[0].seats[-1].player])
        return tmp_path / "log"

    return write
