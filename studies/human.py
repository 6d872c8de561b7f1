"""How the shipped `human` uses its cards, whether it is sound, and whether it meets its targets."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

import arena
from arena.likeness.betting import betting_of
from arena.log.reader import open_log
from arena.results.cells import number
from arena.stats.intervals import Z_95
from arena.training.human.evidence import HIDDEN, NO_SIZE, Evidence, fitted_hands, read_evidence
from arena.training.human.gradient import Pass
from arena_agents.human.population import DEFAULT_PATH, KINDS, load_population
from arena_envs.cards.evaluator import CARD_MASKS
from studies.blind_bots import BLIND_BOTS
from studies.logs import HOLD_OUT, real_log
from studies.page import table, write_page

Agent = dict[str, Any]

TABLE = {"blinds": [25, 50], "stack": 5000}
MIXTURE = 32  # people, whose predictions are averaged
SHARKS, BOT_HANDS = 8, 48_000
TARGETS = [(0.12, 0.09, 3.0), (0.2, 0.16, 3.0), (0.3, 0.05, 0.6), (0.45, 0.1, 1.0), (0.6, 0.4, 4.0)]
TARGET_HANDS = 40_000
SHOWDOWN_TABLES, SHOWDOWN_HANDS = 40, 1000
BOTS = BLIND_BOTS | {
    "always raises the pot": {"type": "always-raise"},
    "bets 1.5 pots, folds to any bet": {"type": "studies.blind_bots:bets_or_folds", "size": 1.5},
}

PAGE = """\
# How human plays

The [shipped model](../agents.md#the-human-agent) is {kilobytes:.0f} kB, with {people:,} people. It
never saw the last {hold_out:.0%} of each pool's hands, and every real figure here is from those.

## It uses its cards

Ignition shows every hole card. This is the log-loss, in nats a decision, of the population's
prediction of {decisions:,} decisions. Without the cards it still knows the player's earlier actions
in the hand, and sums over the holdings that they suggest.

{losses}

The mean [strength](../terms.md#measures) of the hands at a showdown, at six seats, with its 95%
margin. Showdowns at which a hand was mucked unseen are left out. So is PokerStars, where that is
usual.

{showdowns}

## It beats bots that never look at their cards

What each bot wins in bb/100 at 100 big blinds, over {bot_hands:,} duplicate hands with each of
{sharks} draws of `kind: shark`. At six seats it faces five of that person. The worst is the person
from whom it wins most.

This holds for `kind: shark`, and not for everyone. Of the {tight} people who are tight and
aggressive, it draws only the {vetted} who are clearly so and who beat six such bots in
[training](../training.md#human). The deals here are new.

{bots}

## It shows what it is told to

VPIP / PFR / AGR over {target_hands:,} hands at six seats. It has no memory, so its company moves
it.

{targets}

The VPIP of the same six people at tables of other sizes:

{seats}
"""


def person(number: int, **settings: Any) -> Agent:
    return {"type": "human", "person": number} | settings


def held_out(name: str) -> range:
    hands = open_log(real_log(name)).stored_hands
    return range(fitted_hands(hands, HOLD_OUT), hands)


def log_loss(evidence: Evidence) -> float:
    population, rng = load_population(), np.random.default_rng(0)
    seats, likelihoods = evidence.seats, []
    for _ in range(MIXTURE):
        styles = rng.choice(population.people["style"], len(seats), p=population.seat_shares)
        each = Pass(population.network, evidence, seats, styles, rng.random(len(seats)))
        likelihoods.append(each.log_likelihoods)
    return float(-logsumexp(likelihoods, axis=0, b=1 / MIXTURE).sum() / len(evidence.decisions))


def losses(evidence: Evidence) -> str:
    hidden = evidence.seats.copy()
    hidden["cards"], hidden["beaten_by"] = HIDDEN, 0
    hidden["seen"] = np.where(hidden["board"] >= 0, CARD_MASKS[hidden["board"]], 0).sum(axis=1)
    unsized = evidence.decisions.copy()
    unsized["band"] = NO_SIZE
    rows = []
    for name, decisions in {
        "Fold, call or raise": unsized,
        "And the size": evidence.decisions,
    }.items():
        seeing = log_loss(evidence._replace(decisions=decisions))
        blind = log_loss(evidence._replace(decisions=decisions, seats=hidden))
        rows.append([name, *(f"{loss:.3f}" for loss in (seeing, blind, seeing - blind))])
    return table(["Predicting", "With cards", "Without", "Difference"], rows)


def shown_strengths(log: Path, span: range) -> NDArray[np.float64]:
    """The mean at each showdown of a six-seat hand at which every hand is known."""
    means, start = [], 0
    for batch in open_log(log).batches():
        strengths = betting_of(batch).showdowns.groupby("hand")["strength"]
        known = strengths.mean()[strengths.count() == strengths.size()]
        is_wanted = (batch.seats[known.index] == 6) & (start + known.index).isin(span)
        means += known[is_wanted].tolist()
        start += len(batch)
    return np.array(means)


def showdowns(folder: Path) -> str:
    agents = {f"p{number}": person(number + 1) for number in range(6 * SHOWDOWN_TABLES)}
    lineups = np.reshape(list(agents), (-1, 6)).tolist()
    experiment = {"agents": agents, "matchups": lineups, "table": TABLE | {"seats": 6}}
    run = arena.run(experiment, folder / "showdowns", hands=SHOWDOWN_HANDS, workers=1)
    samples = {"`human`": shown_strengths(folder / "showdowns", range(run.hands))}
    for name in ("ipoker", "ignition", "gg"):
        samples[name] = shown_strengths(real_log(name), held_out(name))
    rows = [
        [name, f"{len(each):,}", f"{each.mean():.3f} ± {Z_95 * each.std() / len(each) ** 0.5:.3f}"]
        for name, each in samples.items()
    ]
    return table(["Players", "Showdowns", "Strength"], rows)


def bot_winrates(bot: Agent, seats: int) -> NDArray[np.float64]:
    sharks = {f"shark{number}": person(number, kind="shark") for number in range(SHARKS)}
    experiment = {
        "agents": {"bot": bot} | sharks,
        "matchups": [["bot", *[shark] * (seats - 1)] for shark in sharks],
        "table": TABLE | {"seats": seats},
        "hands": BOT_HANDS // seats,
        "duplicate": True,
    }
    results = arena.run(experiment, log=False, workers=1).results
    return np.asarray(results[results.player == "bot"].bb_per_100)


def bots() -> str:
    rows = []
    for name, bot in BOTS.items():
        rates = [bot_winrates(bot, seats) for seats in (2, 6)]
        figures = [figure for each in rates for figure in (each.mean(), each.max())]
        rows.append([name, *(number(figure, "+,.0f") for figure in figures)])
    return table(["The bot", "Two seats, mean", "Worst", "Six seats, mean", "Worst"], rows)


def shown_by(agents: Sequence[Agent], hands: int) -> Any:
    """The rows of `arena players`, in the agents' order."""
    named = {f"p{number}": agent for number, agent in enumerate(agents)}
    experiment = {
        "agents": named,
        "matchups": [list(named)],
        "table": TABLE | {"seats": len(named)},
    }
    with tempfile.TemporaryDirectory() as folder:
        arena.run(experiment, folder, hands=hands, workers=1)
        return arena.players(folder).set_index("player").loc[list(named)]


def targets() -> str:
    rows = []
    for vpip, pfr, agr in TARGETS:
        agent = person(0, vpip=vpip, pfr=pfr, agr=agr)
        companies = (
            [person(number) for number in range(1, 6)],
            [agent] * 5,
            [{"type": name} for name in ("rock", "shark", "fish", "gambler", "style")],
        )
        shown = [shown_by([agent, *company], TARGET_HANDS).iloc[0] for company in companies]
        figures = [(vpip, pfr, agr), *((each.vpip, each.pfr, each.agr) for each in shown)]
        rows.append(["{:.2f} / {:.2f} / {:.1f}".format(*each) for each in figures])
    return table(["Told", "Among five people", "Among its copies", "Among `style`'s presets"], rows)


def seats() -> str:
    sizes = (2, 3, 4, 6, 9, 10)
    means = [
        np.mean([shown_by([person(number)] * size, 3000).vpip.mean() for number in range(6)])
        for size in sizes
    ]
    return table(["Seats", *map(str, sizes)], [["VPIP", *(f"{mean:.2f}" for mean in means)]])


if __name__ == "__main__":
    ignition = read_evidence([open_log(real_log("ignition"))], [held_out("ignition")])
    people = load_population().people
    sharks = people[people["kind"] == KINDS.index("shark")]
    with tempfile.TemporaryDirectory() as scratch:
        page = PAGE.format(
            kilobytes=DEFAULT_PATH.stat().st_size / 1000,
            people=len(people),
            hold_out=HOLD_OUT,
            decisions=len(ignition.decisions),
            losses=losses(ignition),
            showdowns=showdowns(Path(scratch)),
            bot_hands=BOT_HANDS,
            sharks=SHARKS,
            tight=len(sharks),
            vetted=sharks["is_clear"].sum(),
            bots=bots(),
            target_hands=TARGET_HANDS,
            targets=targets(),
            seats=seats(),
        )
    write_page(__file__, page)
