"""What every built-in agent must do. A new module in arena_agents is tested here unasked."""

import dataclasses

import cloudpickle
import numpy as np
import pytest

from arena_agents import blueprint, built_in_module, built_in_types
from arena_agents.trained import save_network
from arena_envs.agent.compiled_agent import CompiledAgent
from arena_envs.agent.encoding import Encoding
from arena_envs.agent.view import HandResult, View, checked_action
from arena_envs.cards.holdings import HOLDINGS
from arena_envs.engine.config import TableConfig
from arena_envs.engine.dealer import give_cards, play_action, start_hand
from arena_envs.engine.loop import FINISHED, advance, teach_agents


def settings_for(kind, folder):
    """What the types that have no defaults need."""
    if kind == "policy":
        return {"function": any_legal_action}
    if kind == "trained":
        encoding, rng = Encoding(), np.random.default_rng(0)
        outputs = len(encoding.action_names)
        layer = rng.normal(size=(encoding.size, outputs)) / 4, np.zeros(outputs)
        save_network(folder / "agent.npz", encoding, [layer])
        return {"path": folder / "agent.npz"}
    return {}


def any_legal_action(observation, mask):
    return mask / mask.sum()


def rough_table(seats):
    """Stacks from less than the ante to 150 big blinds, so that odd all-ins are common."""
    straddle = 4 if seats % 2 else 0
    return TableConfig(seats=seats, stack={"min": 1, "max": 300}, ante=1, straddle=straddle)


@pytest.fixture(scope="module", params=sorted(set(built_in_types()) - {"acpc", "command"}))
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def design(kind, tmp_path_factory):
    return blueprint(kind, settings_for(kind, tmp_path_factory.mktemp("agent")))


@pytest.fixture
def most_seats(kind):
    return 2 if kind == "cfr" else 10


def play(config, agents, hands, seed=0, before_decision=lambda game, agent: None, first_hand=0):
    """Play through views, checking each action. Returns every hand's history."""
    game, histories = config.new_game(), []
    for hand in range(first_hand, first_hand + hands):
        start_hand(game, seed, 0, hand)
        while not game["table"]["finished"]:
            seat = int(game["table"]["to_act"])
            before_decision(game, agents[seat])
            view = View(game, seat)
            play_action(game, checked_action(view, agents[seat].act(view)))
        results = [HandResult(game, seat) for seat in range(config.seats)]
        for agent, result in zip(agents, results, strict=True):
            agent.hand_ended(result)
        histories.append(results[0].history)
    return histories


def play_in_engine(config, agents, hands, seed=0):
    game, histories = config.new_game(), []
    for seat, agent in enumerate(agents):
        game["agents"][seat] = agent.seated
    for hand in range(hands):
        start_hand(game, seed, 0, hand)
        assert advance(game) == FINISHED
        teach_agents(game)
        histories.append(HandResult(game, 0).history)
    return histories


def among_others(design, seats, seed=0):
    """The agent in the even seats, and random play in the odd ones."""
    return [(blueprint("random", {}) if seat % 2 else design).fresh(seed) for seat in range(seats)]


def test_it_describes_itself(kind):
    assert built_in_module(kind).__doc__


@pytest.mark.parametrize("seats", range(2, 11))
def test_its_actions_are_legal(design, seats, most_seats):
    if seats > most_seats:
        pytest.skip("it is for a smaller table")
    agents = among_others(design, seats)
    if isinstance(agents[0], CompiledAgent):
        play_in_engine(rough_table(seats), agents, 60)
    else:
        play(rough_table(seats), agents, 10)


def test_a_seed_gives_the_same_play_even_after_pickling(design, most_seats):
    seats = min(3, most_seats)
    copy = cloudpickle.loads(cloudpickle.dumps(design))
    first, again, other = (
        play(rough_table(seats), among_others(each, seats, seed), 20, seed)
        for each, seed in [(design, 1), (copy, 1), (design, 2)]
    )
    assert first == again != other


def test_it_plays_alike_in_the_engine_and_through_views(design, most_seats):
    if not isinstance(design.fresh(), CompiledAgent):
        pytest.skip("the engine cannot call it")
    seats = min(4, most_seats)
    config = rough_table(seats)
    in_engine = play_in_engine(config, among_others(design, seats, 3), 30, 3)
    assert in_engine == play(config, among_others(design, seats, 3), 30, 3)


@pytest.mark.parametrize("blind", ["random", "always-fold", "always-call", "always-raise"])
@pytest.mark.parametrize("settings", [{}, {"raise_size": 0.4, "free_fold": True}])
def test_a_blind_agent_acts_as_the_engine_would_roll_for_it(blind, settings):
    acting = blueprint(blind, settings)
    one, other = (
        play(rough_table(3), [each.fresh() for _ in range(3)], 60)
        for each in (acting, dataclasses.replace(acting, act=None))
    )
    assert one == other


def test_it_is_blind_to_hidden_cards(design, most_seats):
    """Every card that the actor cannot see is swapped for its decision, and then put back."""
    seats = min(3, most_seats)
    config, rng = TableConfig(seats=seats), np.random.default_rng(0)
    expected = play(config, among_others(design, seats), 20)
    game, agents, histories = config.new_game(), among_others(design, seats), []
    table = game["table"]
    for hand in range(20):
        start_hand(game, 0, 0, hand)
        while not table["finished"]:
            seat, shown = int(table["to_act"]), int(table["board_size"])
            kept = {name: game[name].copy() for name in ("pockets", "runout", "deck")}
            seen = [*game["pockets"][seat]["cards"], *game["runout"][:shown]]
            unseen = rng.permutation(np.setdiff1d(range(52), seen)).tolist()
            for other in set(range(seats)) - {seat}:
                give_cards(game, other, unseen.pop(), unseen.pop())
            game["runout"][shown:] = unseen[: 5 - shown]
            rng.shuffle(game["deck"])
            action = agents[seat].act(View(game, seat))
            for name, value in kept.items():
                game[name] = value
            play_action(game, action.code)
        for seat, agent in enumerate(agents):
            agent.hand_ended(HandResult(game, seat))
        histories.append(HandResult(game, 0).history)
    assert histories == expected


def test_its_stated_probabilities_are_those_of_its_play(design):
    if not design.states_probabilities:
        pytest.skip("it states none")
    config, agents, stated = rough_table(2), [design.fresh(), design.fresh()], []

    def ask(game, agent):
        view = View(game, int(game["table"]["to_act"]))
        free = HOLDINGS[~np.isin(HOLDINGS, view.board).any(axis=1)][::300]
        chances = agent.probabilities(view, [view.hole, *free])
        assert sum(chances.values()) == pytest.approx(1)
        for action in chances:
            checked_action(view, action)
        by_move = np.zeros(3)
        for action, chance in chances.items():
            by_move[np.sign(action.code) + 1] += chance[0]
        stated.append(by_move)

    histories = play(config, agents, 100, before_decision=ask)
    moves = {"fold": 0, "check": 1, "call": 1, "bet": 2, "raise": 2}
    made = np.eye(3)[
        [moves[each.kind] for hand in histories for each in hand if each.kind in moves]
    ]
    chances = np.array(stated)
    assert (chances[made == 1] > 0).all()
    spread = np.sqrt((chances * (1 - chances)).clip(0).sum(axis=0))
    assert (np.abs((made - chances).sum(axis=0)) <= 4 * spread + 1e-6).all()


def test_without_memory_it_can_start_in_the_middle_of_a_session(design):
    if design.remembers:
        pytest.skip("it has a memory")
    whole = play(TableConfig(), among_others(design, 2), 30)
    assert play(TableConfig(), among_others(design, 2), 10, first_hand=20) == whole[20:]
