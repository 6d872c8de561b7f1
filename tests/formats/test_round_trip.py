"""Whatever a table's settings allow, an export of its hands is imported as the same hands."""

import random
from dataclasses import replace

import pytest
from pokerkit import HandHistory

import arena as api
from arena.export.exporting import export_hands
from arena.formats.draft import MAX_NAME, MAX_STACK
from arena.formats.importing import import_hands
from arena.log.writer import LogWriter
from arena_envs import Action, InputError, nlhe_v0
from arena_envs.engine.codes import MAX_ACTIONS, MAX_CHIPS, MAX_SEATS
from tests.hands import batch_of, hands_in

FORMATS = ["phh", "pokerstars"]
# Pieces of names: the formats' own words and marks, and what no line can hold.
PIECES = [
    *"x7.'\"\\:#[]()|*&=%, \t\n\r\0\x1c\x7f\x85\xa0\u2028\ufeff\ufffdé梟🂡",
    *("\\u000a", "\\u005c", ": folds", ": raises 1 to 2", ": sits out", " is sitting out"),
    *(' said, "', 'Holdem Arena said, "source=x', " collected 5 from pot", " (button)"),
    *("Seat 1: ", " (5 in chips)", "Dealt to ", " [Ah Kh]", " showed [Ah Kh]", " mucked [2c 2d]"),
    *("*** FLOP ***", "*** SUMMARY ***", "*** HOLE CARDS ***", "Uncalled bet (1) returned to "),
    *("PokerStars Hand #1:  Hold'em No Limit (1/2) - 2020/01/01 1:00:00 ET", "Table '"),
    *("Hand cancelled", "Total pot 1 | Rake 0", "variant = ", "<session>", "[1]"),
]


def any_size(rng, least=1, most=MAX_CHIPS):
    """Each end, or any number of digits between them."""
    between = rng.randint(least, min(most, max(least, 10 ** rng.randint(1, 15))))
    return rng.choice([least, most, between, between])


def any_table(rng):
    seats = rng.choice([2, MAX_SEATS, rng.randint(3, 9)])
    big = any_size(rng)
    stacks = [any_size(rng) for _ in range(seats - 2)] + [MAX_CHIPS, any_size(rng, big)]
    table = {"seats": seats, "blinds": (any_size(rng, 0, big), big), "stack": stacks}
    if rng.random() < 0.3:
        table["ante"] = any_size(rng, 1, MAX_CHIPS // 2)
    if seats > 2 and big < MAX_CHIPS and rng.random() < 0.3:
        table["straddle"] = any_size(rng, big + 1)
    if rng.random() < 0.3:
        table["rake"] = rng.choice([0.05, 0.99])
    return table | {"carry_over": rng.random() < 0.3}


def any_action(rng, view):
    if view.can_raise and view.max_raise_to <= MAX_SEATS * MAX_CHIPS and rng.random() < 0.4:
        return Action.raise_to(any_size(rng, view.min_raise_to, view.max_raise_to))
    return Action.fold() if rng.random() < 0.2 else Action.call()


def least_raise(rng, view):
    return Action.raise_to(view.min_raise_to) if view.can_raise else Action.call()


def play(folder, rng, tables, decide, hands):
    recorder = api.Recorder(folder)
    for table in tables:
        env = nlhe_v0.env(recorder=recorder, hands=hands, **table)
        env.reset(seed=rng.randrange(2**32))
        for name in env.agent_iter():
            is_over = env.terminations[name]
            env.step(None if is_over else decide(rng, env.unwrapped.view(name)))
    recorder.close()
    return hands_in(folder)


def any_names(rng):
    names = set()
    while len(names) < MAX_SEATS:
        names.add("".join(rng.choices(PIECES, k=rng.randint(1, 3))))
    return rng.sample(sorted(names), MAX_SEATS)


def renamed(hand, names):
    seats = [replace(seat, player=name) for seat, name in zip(hand.seats, names, strict=False)]
    return replace(hand, seats=seats)


def logged(hands, folder):
    with LogWriter(folder) as writer:
        writer.add(batch_of(hands))
    return folder


def assert_round_trip(hands, format, folder):
    file = export_hands(logged(hands, folder / "log"), format, folder / "out").file
    result = import_hands(file, folder / "back")
    assert (result.skipped, result.warnings) == ([], [])
    for back, hand in zip(hands_in(folder / "back"), hands, strict=True):
        assert back == replace(hand, session=back.session, hand_number=back.hand_number)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    rng = random.Random(0)
    tables = [any_table(rng) for _ in range(60)]
    return play(tmp_path_factory.mktemp("varied"), rng, tables, any_action, hands=6)


@pytest.fixture(scope="module")
def wars(tmp_path_factory):
    tables = [{"stack": MAX_CHIPS}, {"seats": MAX_SEATS, "ante": 1, "straddle": 4}]
    tables[1]["stack"] = [MAX_CHIPS - 1000 * seat for seat in range(MAX_SEATS)]
    return play(tmp_path_factory.mktemp("wars"), random.Random(0), tables, least_raise, hands=1)


@pytest.mark.parametrize("format", FORMATS)
def test_any_table(varied, format, tmp_path):
    stacks = {seat.stack for hand in varied for seat in hand.seats}
    assert {1, MAX_CHIPS} < stacks and max(stacks) > MAX_CHIPS
    assert_round_trip(varied, format, tmp_path)


@pytest.mark.parametrize("format", FORMATS)
def test_any_names(varied, format, tmp_path):
    rng = random.Random(1)
    assert_round_trip([renamed(hand, any_names(rng)) for hand in varied], format, tmp_path)


@pytest.mark.parametrize("format", FORMATS)
def test_the_longest_hands_with_the_longest_names(wars, format, tmp_path):
    assert all(1890 <= len(hand.history) <= MAX_ACTIONS for hand in wars)
    names = [str(seat) * (MAX_NAME - 2) for seat in range(MAX_SEATS)]  # PHH adds quotes
    assert_round_trip([renamed(hand, names) for hand in wars], format, tmp_path)


def test_the_largest_stack_is_not_written_as_an_unknown_one(wars, tmp_path):
    file = export_hands(logged(wars[:1], tmp_path / "log"), "phh", tmp_path / "out").file
    (history,) = HandHistory.loads_all(file.read_text())
    assert history.starting_stacks == [MAX_CHIPS, MAX_CHIPS]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("change", "message"),
    [({"player": "x" * (MAX_NAME + 1)}, "--anonymize"), ({"stack": MAX_STACK + 1}, "a stack of")],
)
def test_what_could_not_be_imported_is_not_exported(varied, format, change, message, tmp_path):
    first, *others = varied[0].seats
    hand = replace(varied[0], seats=[replace(first, **change), *others])
    with pytest.raises(InputError, match=message):
        export_hands(logged([hand], tmp_path / "log"), format, tmp_path / "out")
