"""The eight hypotheses, each as an effect that is positive if the hypothesis is true."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from studies.adaptive.effects import NEGLIGIBLE, Effect, Series, greatest, least, mean_of
from studies.adaptive.play import MIXTURES, Agent, Sessions, bundled, sessions_of

EARLY_HANDS = 100
_SENSING_RIVALS = ("q-learning", "deceptive", "non-exploring", "bou")
_BOU_RIVALS = ("q-learning", "deceptive")


class Finding(NamedTuple):
    hypothesis: str
    measure: str
    effect: Effect


class Group(NamedTuple):
    findings: list[Finding]
    sessions: Sessions


def _averaged(sessions: Sessions, agent: str, rivals: tuple[str, ...]) -> Series:
    return np.asarray(np.mean([sessions[agent, rival] for rival in rivals], axis=0))


def _worst_loss_of_the_best(sessions: Sessions, names: list[str]) -> Effect:
    """Negative only if some agent beats both of the others."""
    wins = {}
    for first, second in combinations(names, 2):
        listed = (first, second) if (first, second) in sessions else (second, first)
        wins[listed] = mean_of(sessions[listed], comparisons=3)
        wins[listed[::-1]] = -wins[listed]
    worst = [least([wins[name, rival] for rival in names if rival != name]) for name in names]
    return -greatest(worst)


def simple_agents(seeds: int) -> Group:
    sessions = sessions_of(bundled("simple-agents"), repeats=seeds)
    checking = _worst_loss_of_the_best(sessions, list(MIXTURES))
    folding = _worst_loss_of_the_best(sessions, [f"{name}-folding" for name in MIXTURES])
    mirrors = np.array([sessions[name, name] for name in MIXTURES])
    leads = mean_of(np.abs(mirrors).mean(axis=0) - NEGLIGIBLE)
    findings = [
        Finding(
            "SA-H1", "the best agent's loss to its hardest rival, free folds checked", checking
        ),
        Finding("SA-H1", "the same, with free folds really folded", folding),
        Finding("SA-H2", f"the leading copy's lead in one session, less {NEGLIGIBLE:g}", leads),
        Finding("SA-H2", "one named copy's lead over all seeds", mean_of(mirrors.mean(axis=0))),
    ]
    return Group(findings, sessions)


def _stretch(seeds: int, start: int, stop: int) -> Series:
    """q-learning's mean winrate over part of a session. A shorter run is a longer one's start."""
    experiment, won = bundled("explore-exploit"), []
    for hands in (start, stop):
        sessions = sessions_of(experiment, repeats=seeds, hands=hands)
        won.append(hands * np.mean(list(sessions.values()), axis=0))
    return np.asarray((won[1] - won[0]) / (stop - start))


def explore_exploit(seeds: int) -> Group:
    experiment = bundled("explore-exploit")
    sessions, hands = sessions_of(experiment, repeats=seeds), experiment["hands"]
    early = sessions_of(experiment, repeats=seeds, hands=EARLY_HANDS)
    loss = -mean_of(np.mean(list(early.values()), axis=0))
    late = mean_of(_stretch(seeds, hands - EARLY_HANDS, hands))
    annealed = mean_of(_stretch(min(seeds, 60), 20_000, 22_000))
    findings = [
        Finding("EE-H1", f"q-learning's loss in the first {EARLY_HANDS} hands", loss),
        Finding("EE-H2", f"its winrate in the last {EARLY_HANDS} of {hands} hands", late),
        Finding("EE-H2", "its winrate in hands 20,001 to 22,000 (60 seeds at most)", annealed),
    ]
    return Group(findings, sessions)


def active_sensing(seeds: int) -> Group:
    sessions = sessions_of(bundled("active-sensing"), repeats=seeds)

    def gain(agent: str, control: str) -> Effect:
        rates = [_averaged(sessions, name, _SENSING_RIVALS) for name in (agent, control)]
        return mean_of(rates[0] - rates[1])

    plain = "sensing(epsilon=0)"
    findings = [Finding("AS-H1", "ε = 0 over the same rule with no model", gain(plain, "no-model"))]
    for epsilon in (0.1, 0.2):
        effect = gain(f"sensing(epsilon={epsilon})", plain)
        findings.append(Finding("AS-H2", f"ε = {epsilon} over ε = 0", effect))
    return Group(findings, sessions)


def boundary_of_use(seeds: int, strength_only: Agent) -> Group:
    experiment = bundled("boundary-of-use")
    agents = {name: {"type": name} for name in experiment["agents"]}
    sessions = sessions_of(
        experiment,
        repeats=seeds,
        agents=agents | {"strength-only bou": strength_only},
        matchups=[*experiment["matchups"], *(["strength-only bou", each] for each in _BOU_RIVALS)],
    )

    def gains(*controls: str) -> Iterator[Effect]:
        for control in controls:
            rates = [_averaged(sessions, name, _BOU_RIVALS) for name in ("bou", control)]
            yield mean_of(rates[0] - rates[1], len(controls))

    showdown = mean_of(sessions["bou", "active-sensing"])
    findings = [
        Finding("BoU-H1", "bou over a bou trained on strength alone", *gains("strength-only bou")),
        Finding("BoU-H2", "bou over the best mixture agent", least(list(gains(*MIXTURES)))),
        Finding("Showdown", "bou's winrate against active-sensing", showdown),
    ]
    return Group(findings, sessions)
