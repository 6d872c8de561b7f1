"""What a branch gains, against plain play by a bot that was mended by hand."""

from dataclasses import replace

import numpy as np
import pytest

from arena.experiment.against import tables_against
from arena.experiment.naming import enter_agent
from arena.leaks.branching import TALLY
from arena.leaks.conditions import on_street, owing
from arena.leaks.measuring import measure
from arena.leaks.mends import CALL_INSTEAD, CALLS, FOLD_INSTEAD, Mend
from arena.leaks.plan import LeaksPlan, Session
from arena_envs import Action
from arena_envs.agent.python_agent import PythonBlueprint
from arena_envs.agent.session import Driver
from arena_envs.agent.view import pot_raise_total
from arena_envs.engine.codes import FLOP, RIVER
from arena_envs.engine.config import TableConfig


class Dicey:
    """Where it would call on the street `mended`, it can be told to raise by half the pot."""

    def __init__(self, rng, mended=None):
        self.rng, self.mended, self.mends = rng, mended, []

    def roll(self, view):
        return self.rng.random()

    def act(self, view):
        dice = self.roll(view)
        if dice < 0.1 and view.to_call:
            return Action.fold()
        if dice > 0.9 and view.can_raise:
            return Action.raise_to(pot_raise_total(view, 1))
        if view.street == self.mended and view.to_call and view.can_raise:
            self.mends.append(view.hand_number)
            return Action.raise_to(pot_raise_total(view, 0.5))
        return Action.call()


class NotesByNumber(Dicey):
    number = None

    def roll(self, view):
        if view.hand_number != self.number:
            self.number, self.total = view.hand_number, 0
        self.total += self.rng.random()
        return self.total % 1


class NotesUntilTheEnd(Dicey):
    remembers = False
    total = 0

    def roll(self, view):
        self.total += self.rng.random()
        return self.total % 1

    def hand_ended(self, result):
        self.total = 0


def entrant_of(bot, **keywords):
    if isinstance(bot, str):
        return enter_agent(bot)
    return replace(enter_agent("random"), blueprint=PythonBlueprint(bot, keywords, takes_rng=True))


def plan_of(agent, opponent, seats):
    tables = tables_against(agent, [entrant_of(opponent)], seats)
    return LeaksPlan(
        tables, TableConfig(seats=seats, stack=2000), (FOLD_INSTEAD, CALL_INSTEAD, 0.5), seed=3
    )


def plain_play(plan, hands):
    """The first player's result in each hand, in big blinds, and the player."""
    game, nets = plan.config.new_game(), []
    with Driver(plan.players(0, 0)) as driver:
        game["agents"][: plan.config.seats] = driver.seated
        for hand in range(hands):
            list(driver.play_hand(game, plan.seed, 0, hand))
            driver.finish_hand(game)
            nets.append(game["table"]["net"][0] / 2)
        return np.array(nets), driver.agent(0).player


def raising(street):
    return Mend((on_street(street), owing(street, True)), CALLS, 0.5)


@pytest.mark.parametrize(
    ("bot", "opponent", "seats"),
    [
        (Dicey, "aggressive", 2),
        (Dicey, "aggressive", 4),
        (NotesByNumber, "aggressive", 2),
        (NotesUntilTheEnd, NotesByNumber, 3),
    ],
)
def test_a_mend_on_the_river_gains_to_the_chip_what_the_mended_bot_does(bot, opponent, seats):
    plan = plan_of(entrant_of(bot), opponent, seats)
    _, tally = plan.play(Session(0, 0, 1500, [raising(FLOP), raising(RIVER)]), None, lambda _: None)
    before, _ = plain_play(plan, 1500)
    after, player = plain_play(plan_of(entrant_of(bot, mended=RIVER), opponent, seats), 1500)
    assert len(set(player.mends)) < len(player.mends), "the spot never came twice in a hand"
    assert tally["gain"] == pytest.approx((after - before).sum(), abs=1e-6)


def test_taking_out_the_boards_luck_narrows_a_gain_and_does_not_move_it():
    """Against a caller, a raise by bots that ignore their cards gains exactly nothing."""
    plan = plan_of(enter_agent("always-call"), "always-call", 3)
    mend = Mend((on_street(0), owing(0, True)), CALLS, np.inf)
    sessions = plan.sessions(9600, 0, [mend])
    tallies = np.stack([plan.play(each, None, lambda _: None) for each in sessions])
    ((leak, _, _),) = measure(sessions, tallies)
    low, high = leak.ci95
    assert low < 0 < high
    # In two hands of three it risks 999 bb more against two players.
    raw_error = 100 * 999 * np.sqrt(2 * 2 / 3 / 9600)
    assert high - low < 0.4 * 4 * raw_error


def test_luck_alone_seldom_proves_a_leak_and_the_intervals_hold():
    rng = np.random.default_rng(0)
    sessions = [Session(i, i % 2, 100, [raising(RIVER)] * 8) for i in range(32)]
    tallies = np.zeros((32, 8), TALLY)
    accused = held = 0
    for _ in range(150):
        # The tables differ, and their mean is 0.
        tallies["gain"] = rng.normal(0, 50, (32, 8)) + np.tile([[80], [-80]], (16, 1))
        measured = measure(sessions, tallies)
        accused += any(each.is_proven for each in measured)
        held += sum(each.leak.ci95[0] < 0 < each.leak.ci95[1] for each in measured)
    assert accused <= 9
    assert 0.93 < held / (150 * 8) < 0.97
