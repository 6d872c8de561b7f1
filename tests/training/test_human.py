from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp

import arena
from arena.log.reader import open_log
from arena.log.schema import ANONYMOUS
from arena.log.writer import LogWriter
from arena.stats.styles import STYLES
from arena.training.human.evidence import HIDDEN, NO_SIZE, read_evidence
from arena.training.human.fit import fit_population
from arena.training.human.gradient import Pass
from arena.training.human.people import draw_people
from arena_agents import make
from arena_agents.human import Parameters, person_of
from arena_agents.human.network import weights_of
from arena_agents.human.play import players_of
from arena_agents.human.population import load_population
from arena_agents.human.sizes import OPEN
from arena_agents.human.trial import hold_trial
from arena_envs.cards.holdings import HOLDING_MASKS, HOLDINGS
from arena_envs.errors import InputError
from arena_envs.jit.records import copy_record
from tests.hands import batch_of, hands_in

TABLE = {"seats": 6, "blinds": (25, 50), "stack": 5000}
STEPS = 100


def played(folder, agents, hands):
    table = TABLE | {"seats": len(agents)}
    experiment = {"agents": agents, "matchups": [list(agents)], "table": table}
    arena.run(experiment, folder, hands=hands, workers=1)
    return folder


def rewritten(folder, hands, change_seat):
    with LogWriter(folder) as writer:
        writer.add(batch_of([replace(h, seats=list(map(change_seat, h.seats))) for h in hands]))
    return open_log(folder)


def as_a_site_shows(seat):
    return seat if seat.shown else replace(seat, card1=-1, card2=-1)


def evidence_of(log):
    return read_evidence([open_log(log)], [range(10**9)])


@pytest.fixture(scope="module")
def people(tmp_path_factory):
    agents = {kind: {"type": "human", "kind": kind} for kind in STYLES}
    agents |= {"one": "human", "other": "human"}
    return played(tmp_path_factory.mktemp("people"), agents, 1500)


def passed(evidence, seats, network=None, style=None, dice=0.5):
    shipped, person = person_of(Parameters())
    styles = np.tile(person["style"] if style is None else style, (len(seats), 1))
    network = shipped if network is None else network
    return Pass(network, evidence, seats, styles, np.broadcast_to(dice, len(seats)).copy())


class Witness:
    """Plays as `human`, and adds up the logs of the chances that it gave its own moves."""

    total = 0.0
    remembers = True

    def __init__(self):
        self.agent = make("human")

    def act(self, view):
        action, stated = self.agent.act(view), self.agent.probabilities(view, [view.hole])
        alike = [each for each in stated if np.sign(each.code) == np.sign(action.code)]
        Witness.total += np.log(sum(stated[each][0] for each in alike))
        return action


def test_the_fit_sees_the_probabilities_with_which_the_agent_played(tmp_path):
    experiment = {"agents": {"a": Witness}, "matchups": [["a"] * 6], "table": TABLE, "repeats": 1}
    arena.run(experiment, tmp_path, hands=150, workers=1)
    evidence = evidence_of(tmp_path)
    evidence.decisions["band"] = NO_SIZE
    assert passed(evidence, evidence.seats).log_likelihoods.sum() == pytest.approx(
        Witness.total, rel=1e-3
    )


def test_hidden_cards_are_summed_out_as_by_brute_force(people):
    evidence = evidence_of(people)
    lasts = evidence.decisions["street"][evidence.seats["first"] + evidence.seats["decisions"] - 1]
    for street in range(4):
        seat = evidence.seats[lasts == street][:1]
        seat["beaten_by"], seat["seen"] = 0, seat["seen"] if street else 0
        possible = HOLDINGS[HOLDING_MASKS & seat["seen"] == 0]
        each = seat.repeat(len(possible))
        each["cards"] = possible
        exact = logsumexp(passed(evidence, each).log_likelihoods, b=1 / len(possible))
        seat["cards"] = HIDDEN
        sampled = passed(evidence, seat.repeat(200), dice=np.arange(200) / 200).log_likelihoods
        assert logsumexp(sampled, b=1 / 200) == pytest.approx(exact, abs=0.02)


def test_the_gradient_is_that_of_finite_differences(people):
    evidence = evidence_of(people)
    seats = evidence.seats[:600]
    seats["cards"][seats["decisions"] == 1] = HIDDEN  # where no sampling makes the likelihood jump
    shipped, person = person_of(Parameters())
    gradient, step = passed(evidence, seats).gradient(), 0.002

    def total(**changed):
        return passed(evidence, seats, **changed).log_likelihoods.sum()

    for field in ["starting_hands", *shipped["stages"].dtype.names]:
        direction = copy_record(gradient.network)
        part = direction[field] if field == "starting_hands" else direction["stages"][field]
        kept = part.copy()
        weights_of(direction)[:] = 0
        part[...] = kept / np.linalg.norm(kept)
        up, down = copy_record(shipped), copy_record(shipped)
        weights_of(up)[:] += step * weights_of(direction)
        weights_of(down)[:] -= step * weights_of(direction)
        slope = (total(network=up) - total(network=down)) / (2 * step)
        assert slope == pytest.approx(np.linalg.norm(kept), rel=0.03), field
    along = gradient.styles.sum(axis=0)
    move = step * along / np.linalg.norm(along)
    slope = (total(style=person["style"] + move) - total(style=person["style"] - move)) / (2 * step)
    assert slope == pytest.approx(np.linalg.norm(along), rel=0.03)


def test_cards_that_someone_chose_to_show_count_as_hidden(people, tmp_path):
    def boasts(seat):
        return seat if seat.net > 0 else as_a_site_shows(seat)

    hands = hands_in(people)[:300]
    plain = evidence_of(rewritten(tmp_path / "plain", hands, as_a_site_shows))
    assert (plain.seats["cards"] != HIDDEN).any()
    assert (evidence_of(rewritten(tmp_path / "boasts", hands, boasts)).seats == plain.seats).all()


@pytest.mark.slow
def test_a_fit_finds_each_players_style_with_their_cards_hidden(people, tmp_path):
    log = rewritten(tmp_path, hands_in(people), as_a_site_shows)
    population, players = fit_population([log], steps=2 * STEPS)
    real = arena.players(people).set_index("player").loc[[log.players[i] for i in players]]
    lineups = np.random.default_rng(0).permuted(np.tile(np.arange(6), (5000, 1)), axis=1)
    again = hold_trial(population.network, players_of(*population), lineups, seed=0)
    assert again.vpip == pytest.approx(real.vpip.to_numpy(), abs=0.04)
    assert again.pfr == pytest.approx(real.pfr.to_numpy(), abs=0.04)
    kinds = dict(zip(real.index, population.people["kind"], strict=True))
    assert [STYLES[kinds[name]] for name in STYLES] == list(STYLES)


@pytest.mark.slow
def test_an_anonymous_pool_is_many_people_who_play_and_size_like_it(tmp_path):
    agents = {"a": {"type": "always-raise", "raise_size": 1.2}}
    agents |= dict.fromkeys("bcdef", "fish")
    hands = hands_in(played(tmp_path / "named", agents, 600))
    log = rewritten(tmp_path / "log", hands, lambda seat: replace(seat, anonymous=True))
    population, players = fit_population([log], steps=STEPS)
    people = population.people
    assert len(people) > 250 and (players == ANONYMOUS).all()
    assert people["vpip"].mean() > 0.4 and people["vpip"].std() > 0.02
    assert np.median(people["sizes"]["thousandths"][:, OPEN, -1]) == 3000  # to four big blinds


def test_training_leaves_out_the_latest_hands_and_gives_an_agent(people, tmp_path):
    hands = hands_in(people)
    for name, count in {"all": 400, "early": 300}.items():
        rewritten(tmp_path / name, hands[:count], lambda seat: seat)
    settings = {"type": "human", "steps": 10}
    trainings = [{"log": tmp_path / "all", "hold_out": 0.25}, {"log": tmp_path / "early"}]
    (one,), (other,) = (
        arena.train({"train": settings | each}, tmp_path / str(i))
        for i, each in enumerate(trainings)
    )
    assert one.read_bytes() == other.read_bytes()
    assert make("human", path=one).params.tobytes() != make("human").params.tobytes()


def test_a_new_network_learns(people):
    losses = []
    fit_population(
        [open_log(people)], steps=STEPS, afresh=True, report=lambda _, x: losses.append(x)
    )
    assert np.mean(losses[-10:]) < 0.7 * losses[0]


def test_more_people_than_there_are_all_differ():
    shipped = load_population()
    few = shipped._replace(people=shipped.people[:5])
    people, rows = draw_people(few, 12, np.random.default_rng(0))
    assert len(np.unique(people["style"], axis=0)) == 12
    assert sorted(np.bincount(rows)) == [2, 2, 2, 3, 3]
    assert len(set(people["vpip"])) > 5


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"train": {"hold_out": 0.99}}, "train.log: .* has 15 hands .* at least 100"),
        ({"train": {"log": []}}, "train.log: "),
        ({"train": {}, "opponents": ["fish"]}, "leave out the opponents"),
    ],
)
def test_a_bad_training_is_explained(people, tmp_path, keys, message):
    train = {"type": "human", "log": people} | keys["train"]
    with pytest.raises(InputError, match=message):
        arena.train(keys | {"train": train}, tmp_path / "out")
