"""The opponents of a command that takes `AGENT --against A,B --seats N`, and where they sit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.experiment.entrants import Entrant
from arena.experiment.naming import enter_agent, short_name
from arena_envs.errors import InputError


def enter_opponents(against: Any) -> list[Entrant]:
    """From a list of what `enter_agent` takes, or a text with commas. Their names differ."""
    if isinstance(against, str):
        against = _split_at_commas(against)
    listed = list(against) if isinstance(against, Sequence) else [against]
    if not listed or "" in listed:
        raise InputError("--against: name the opponents, as in shark,fish")
    opponents = [enter_agent(each) for each in listed]
    names = [each.name for each in opponents]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"--against: {name} is listed twice")
    short_names = [short_name(each) for each in opponents]
    if len(set(short_names)) < len(names):
        return opponents
    return [replace(each, name=name) for each, name in zip(opponents, short_names, strict=True)]


def tables_against(agent: Entrant, opponents: Sequence[Entrant], seats: int) -> list[list[Entrant]]:
    """A table for each opponent: the agent, and then copies of that opponent in all other seats."""
    return [[agent] + [opponent] * (seats - 1) for opponent in opponents]


def _split_at_commas(text: str) -> list[str]:
    """Not at those inside brackets, as in `{type: shark, vpip: 0.2}`."""
    words = [""]
    depth = 0
    for letter in text:
        if letter in "({[":
            depth += 1
        elif letter in ")}]":
            depth -= 1
        if letter == "," and not depth:
            words.append("")
        else:
            words[-1] += letter
    return [word.strip() for word in words]
