"""`arena connect`"""

import random
import socket
import sys

import pytest
from pokerkit import StandardHighHand

import arena as api
from arena_envs import HandResult, InputError
from arena_envs.acpc.game_file import GameDefinition, read_game
from arena_envs.cards.notation import CARD_NAMES
from tests.acpc.bot import Rules
from tests.acpc.players import Spy
from tests.acpc.support import HEADS_UP, Transcript, game_file, mock_dealer
from tests.hands import hands_in

HAND = [
    "MATCHSTATE:0:4::Th9h|",
    "; a comment",
    "MATCHSTATE:0:4:r300:Th9h|",
    "MATCHSTATE:0:4:r300c/:Th9h|/2c7dKs",
    "MATCHSTATE:0:4:r300c/r400:Th9h|/2c7dKs",
    "MATCHSTATE:0:4:r300c/r400f:Th9h|/2c7dKs",
]


def connect(agent, lines, game):
    with mock_dealer(lines) as (port, got):
        match = api.connect(agent, "127.0.0.1", port, game)
    assert got[0] == "VERSION:2.0.0\r\n" and all(line.endswith("\r\n") for line in got)
    return match, dict(line.strip().rsplit(":", 1) for line in got[1:])


@pytest.fixture
def heads_up(tmp_path):
    return game_file(tmp_path, [20_000] * 2)


@pytest.mark.parametrize(
    ("players", "player", "agent"),
    [(2, 0, "cfr"), (2, 1, "random"), (3, 0, "shark"), (3, 1, "random"), (3, 2, "always-raise")],
)
def test_it_follows_a_real_dealer(shared, tmp_path, players, player, agent):
    real, stacks = Transcript(shared, players), [20_000] * players
    match, answers = connect(agent, real.sent[player], game_file(tmp_path, stacks))
    assert list(answers) == [state for state in real.sent[player] if state in real.answers]
    for state, move in answers.items():
        Rules(stacks, 50, 100, state.split(":")[3]).play(move)
    nets = [
        float(nets.split("|")[names.split("|").index(f"p{player + 1}")])
        for *_, nets, names in real.hands
    ]
    assert (match.hands, match.chips) == (len(nets), sum(nets))
    assert match.low < match.bb_per_100 == pytest.approx(sum(nets) / len(nets))


def random_hand(rng, stacks, number):
    """One position's states under the dealer's rules, those that it must answer, and its net."""
    me, rules = rng.randrange(len(stacks)), Rules(stacks, 1, 2)
    deck = rng.sample(CARD_NAMES[-20:], 20)  # few ranks, so that pots are often split
    holes = [deck.pop() + deck.pop() for _ in stacks]
    board = ["".join(deck[:3]), deck[3], deck[4]]
    states, turns = [], []
    while True:
        left = set(range(len(stacks))) - rules.folded
        seen = {me} | (left if rules.turn is None and len(left) > 1 else set())
        cards = "|".join(hole if p in seen else "" for p, hole in enumerate(holes))
        cards = "/".join([cards, *board[: rules.text.count("/")]])
        states.append(f"MATCHSTATE:{me}:{number}:{rules.text}:{cards}")
        if rules.turn is None:
            break
        turns += states[-1:] if rules.turn == me else []
        rules.play(rules.any_move(rng))
    values = {p: StandardHighHand.from_game(holes[p], "".join(board)) for p in left}
    net = -rules.spent[me]
    for chip in range(1, rules.spent[me] + 1):
        best = max((values[p] for p in left if rules.spent[p] >= chip), default=None)
        winners = [p for p in left if rules.spent[p] >= chip and values[p] == best]
        net += sum(spent >= chip for spent in rules.spent) / len(winners) if me in winners else 0
    return states, turns, net


@pytest.mark.parametrize("stacks", [[30, 9], [40, 7, 12], [3, 50, 11, 14, 50, 20]])
def test_unequal_stacks_follow_the_dealers_rules(tmp_path, stacks):
    rng = random.Random(0)
    states, turns, nets = zip(*(random_hand(rng, stacks, i) for i in range(150)), strict=True)
    lines = [state for hand in states for state in hand]
    match, answers = connect("random", lines, game_file(tmp_path, stacks, 1, 2))
    assert list(answers) == [state for hand in turns for state in hand]
    for state, move in answers.items():
        Rules(stacks, 1, 2, state.split(":")[3]).play(move)
    assert match.chips == pytest.approx(sum(nets))


def test_the_agent_sees_streets_and_the_dealer_hears_whole_hands(heads_up):
    Spy.seen.clear()
    match, answers = connect("tests.acpc.players:Spy", HAND, heads_up)
    assert list(answers.values()) == ["r500", "r400"]
    before, flop, result = Spy.seen
    assert (before.position, before.to_call, before.hand_number) == ("big blind", 200, 4)
    assert (str(flop.hole), str(flop.board)) == ("(Th, 9h)", "(2c, 7d, Ks)")
    assert (flop.pot, flop.min_raise_to, flop.max_raise_to) == (600, 100, 19_700)
    assert isinstance(result, HandResult) and result.net == match.chips == 300


def test_a_free_fold_is_sent_as_a_check(heads_up):
    assert connect("tests.acpc.players:Folder", HAND, heads_up)[1][HAND[3]] == "c"


def test_the_command_counts_only_finished_hands(arena, heads_up):
    with mock_dealer([*HAND, "MATCHSTATE:1:5::|2c2d"]) as (port, _):
        row = arena("connect", "fish", "127.0.0.1", port, "--game", heads_up, "--json").json
    assert (row["hands"], row["bb_per_100"], row["ci95"], row["cut_off"]) == (1, 300, None, True)


def test_at_our_own_dealer_it_plays_as_it_would_at_the_table(tmp_path):
    game = game_file(tmp_path, [200] * 3, 1, 2)
    code = (
        f"import arena, sys; arena.connect('always-raise', sys.argv[1], int(sys.argv[2]), '{game}')"
    )
    remote = {"type": "acpc", "run": [sys.executable, "-c", code], "game": game}
    for log, agent in (("far", remote), ("near", "always-raise")):
        agents = {"bot": agent, "shark": None, "fish": None}
        experiment = {"agents": agents, "table": {"seats": 3}, "hands": 30, "repeats": 1}
        api.run(experiment | {"matchups": [list(agents)]}, tmp_path / log, workers=1)
    far, near = ([hand.history for hand in hands_in(tmp_path / log)] for log in ("far", "near"))
    assert far == near


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("SSH-2.0", "it is not MATCHSTATE"),
        ("MATCHSTATE:0:5::AhKh||", "it has 3 players"),
        ("MATCHSTATE:2:5::AhKh|", "no cards for position 2"),
        ("MATCHSTATE:0:5::AhKhQh|", "has two cards"),
        ("MATCHSTATE:0:5:cc/:AhKh|/Ah2c3c", "Ah is given twice"),
        ("MATCHSTATE:0:5:cc/:AhKh|", "its board does not match"),
        ("MATCHSTATE:0:5:c/:AhKh|/2c3c4c", "its betting should read 'c'"),
        ("MATCHSTATE:0:5:r50000:AhKh|", "r50000 is not above the bet and within the stack"),
        ("MATCHSTATE:0:5:r0:AhKh|", "r0 is not above the bet"),
        ("MATCHSTATE:0:5:fc:AhKh|", "the betting is over before c"),
        ("MATCHSTATE:0:5:r20000c///:AhKh|/2c3c4c/5c/6c", "a hand is missing from its showdown"),
        ("x" * 70_000, "this is no ACPC dealer"),
    ],
    ids=lambda text: text[:40],
)
def test_a_line_that_does_not_fit_the_game_stops_it(arena, heads_up, line, reason):
    with mock_dealer([*HAND, line]) as (port, _):
        outcome = arena("connect", "fish", "127.0.0.1", port, "--game", heads_up)
    assert outcome.status == 2 and reason in outcome.err and "+300 chips" in outcome.err


def test_an_illegal_action_is_the_agents_fault(heads_up):
    with pytest.raises(InputError, match=r"(?s)Cheat' failed in hand 4.*raise to 1 is illegal"):
        connect("tests.acpc.players:Cheat", HAND, heads_up)


def test_an_agent_that_refuses_the_table_never_takes_the_seat(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cfr plays heads-up only"):
            api.connect("cfr", *unheard.getsockname(), game_file(tmp_path, [20_000] * 3))


def test_no_dealer_and_no_hands_are_mistakes(heads_up):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match=r"no dealer answers at .*refused"):
            api.connect("fish", *unheard.getsockname(), heads_up)
    with pytest.raises(InputError, match="hung up before any hand"):
        connect("fish", [], heads_up)
    with pytest.raises(InputError, match="the port should be"):
        api.connect("fish", "127.0.0.1", 70_000, heads_up)


def test_a_game_file_is_read_as_loosely_as_by_the_real_dealer(tmp_path):
    loose = HEADS_UP.upper().replace(" = ", " ").replace("\n", " \r\n")
    (tmp_path / "loose.game").write_text("\ufeff" + loose + "notes", newline="")
    assert read_game(tmp_path / "loose.game") == GameDefinition(50, 100, (20_000, 20_000))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("nolimit", "limit\nraiseSize = 10 10 20 20", "this is a limit game"),
        ("numRanks = 13", "numRanks = 3", "it has `numRanks = 3`, and hold'em has `numRanks = 13`"),
        ("numHoleCards = 2", "", "it has no `numHoleCards`"),
        ("100 50", "50 100", "`blind = 50 100`, and hold'em for 2 has `blind = 100 50`"),
        ("2 1 1 1", "1 1 1 1", "hold'em for 2 has `firstPlayer = 2 1 1 1`"),
        ("100 50", "0 0", "no big blind"),
        ("20000 20000", "20000", "`stack = 20000` should have 2 in all"),
        ("20000 20000", "20000 100", "each `stack` should be above the big blind"),
        ("stack = 20000 20000", "", "`stack` is missing"),
        ("numPlayers = 2", "numPlayers = 11", "from 2 to 10, not 11"),
        ("nolimit", "nolimit\nmaxRaises = 3 4 4 4", "`maxRaises` caps the raises"),
        ("nolimit", "nolimit\nante = 5", "line 4 is no setting of a game: 'ante = 5'"),
        ("GAMEDEF", "", "this is not a game file"),
    ],
)
def test_a_game_that_we_cannot_play_is_refused_with_the_reason(arena, tmp_path, old, new, reason):
    (tmp_path / "odd.game").write_text(HEADS_UP.replace(old, new))
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        outcome = arena("connect", "fish", *unheard.getsockname(), "--game", tmp_path / "odd.game")
    assert outcome.status == 2 and "odd.game: " in outcome.err and reason in outcome.err
