"""How far two logs can be told apart, in plain sentences."""

from arena.likeness.classifier import LEAST_GROUPS, LEAST_ROWS
from arena.likeness.features import PLAYER_HANDS
from arena.likeness.result import AUC, TESTS
from arena.results.cells import interval
from arena.results.findings import Finding, Kind
from arena.results.table import Row


def is_told_apart(test: Row) -> bool:
    return bool(test["auc"] is not None and test["ci95"][0] > 1 / 2)


def verdict_of(test: Row) -> Finding:
    subject = f"On {TESTS[test['test']]}"
    if test["auc"] is None:
        needed = f"{LEAST_ROWS} hands from {LEAST_GROUPS} table sessions"
        if test["test"] == "players":
            needed = f"{LEAST_ROWS} named players with {PLAYER_HANDS} hands"
        return Finding(Kind.TOO_LITTLE_DATA, f"{subject}, each log needs {needed}.")
    verdict = "can be told apart" if is_told_apart(test) else "were not told apart"
    low, high = test["ci95"]
    figures = f"AUC {test['auc']:{AUC}}, {interval(low, high, AUC)}"
    return Finding(Kind.ANSWER, f"{subject}, the logs {verdict} ({figures}).")


def showdown_findings(showdown: Row | None, names: tuple[str, str]) -> list[Finding]:
    if showdown is None:
        return []
    hands = "The hands shown down"
    if showdown["of"] == "winners":
        hands = "Losers' cards are often hidden. The best hands of the showdowns"
    low, high = showdown["ci95"]
    said = (
        f"{hands} have a mean strength of {showdown['log']:.3f} in {names[0]} and "
        f"{showdown['against']:.3f} in {names[1]} "
        f"(a difference of {interval(low, high, '+.3f')})."
    )
    return [Finding(Kind.ANSWER, said)]
