import pytest

from arena_envs.acpc.game_file import GameDefinition
from tests.formats.open_samples import ACPC, ACPC_GAME
from tests.formats.samples import edited, nets, only_refusal, read


@pytest.fixture
def game(tmp_path):
    def written(definition=ACPC_GAME):
        (tmp_path / "holdem.game").write_text(str(definition))
        return tmp_path / "holdem.game"

    return written


def test_a_raise_is_the_total_for_the_hand(game):
    (first, second), refusals = read(ACPC, game())
    assert (nets(first), refusals) == ({"wren": 2000, "kite": -300, "heron": -1700}, [])
    paid = [entry.amount for entry in first.history]
    assert paid == [50, 100, 300, 250, 200, 700, 1400, 1400, 0, 0, 300, 0]
    assert [seat.shown for seat in first.seats] == [True, True, False]
    assert [seat.number for seat in second.seats] == [2, 3, 1]
    assert (first.time, second.time.timestamp()) == (None, 1479132064.355)


def test_heads_up_the_big_blind_comes_first(game):
    (hand,), _ = read("STATE:0:f:AsAh|KsKh:1|-1:bot|bot", game(GameDefinition(1, 2, (9, 9))))
    assert nets(hand) == {"bot 1": 1, "bot 2": -1}


def test_thirds_add_up(game):
    line = "STATE:0:ccfc/ccc/ccc/ccc:2s3s|2h3h|2d3d|2c3c/AcKdQh/Js/Td:-1|{0}|{0}|{0}:a|b|c|d"
    (hand,), _ = read(line.format("0.333333"), game(GameDefinition(1, 2, (9,) * 4)))
    assert (hand.decimals, sorted(nets(hand).values())) == (2, [-100, 33, 33, 34])


def test_the_game_file_is_asked_for():
    assert "--game" in only_refusal(ACPC)


@pytest.mark.parametrize(
    "old, new, refusal",
    [
        ("r300cc/r1000r1700c/cc/r2000f", "rcc/rrc/cc/rf", "another game: limit hold'em"),
        (":2000|-300|-1700:", ":-1000|2700|-1700:", "money does not add up"),
        ("r1700", "r1100", "illegal action: kite bets or raises to 800, but the minimum is 1400"),
        ("STATE:0:", "ATE:0:", "unreadable line: 'ATE:0:r300"),
    ],
)
def test_a_bad_hand_costs_no_other(game, old, new, refusal):
    hands, (found,) = read(edited(ACPC, old, new), game())
    assert (len(hands), found.line) == (1, 2)
    assert f"{found.reason}: {found.detail}".startswith(refusal)
