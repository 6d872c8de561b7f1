"""Lines: the actions and cards that lead to a decision, as in `check, bet 50, call, 7h`."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from arena.solving.spot import POT_UNITS, Spot
from arena_envs.cards.notation import CARD_NAMES, parse_cards
from arena_envs.engine.codes import BOARD_SIZES, CALL_ACTION, FOLD_ACTION, STREETS
from arena_envs.errors import InputError
from arena_envs.solver.tree import Nodes

Line: TypeAlias = str | Sequence[str]

_STEP = re.compile(r"(?:bet|raise|all[- ]?in)(?:\s+to)?(?:\s*\d[\d.]*(?![^\s,]))?|[^\s,]+")
_NEAR = 0.01  # an amount may be typed this far off, as a share of itself


class Decision(NamedTuple):
    node: int
    board: list[int]
    line: str  # as we would write it


def action_names(spot: Spot, nodes: Nodes, number: int) -> list[str]:
    """An amount is the player's total on this street."""
    node = nodes[number]
    faces_bet = node["raises"] > 0
    names = []
    for child in _children(nodes, number):
        if child["action"] == FOLD_ACTION:
            names.append("fold")
        elif child["action"] == CALL_ACTION:
            names.append("call" if faces_bet else "check")
        elif child["all_in"]:
            names.append("all-in")
        else:
            amount = np.format_float_positional(
                chips(spot, child["action"]), precision=6, fractional=False, trim="-"
            )
            names.append(f"raise {amount}" if faces_bet else f"bet {amount}")
    return names


def chips(spot: Spot, units: int) -> float:
    return float(units / POT_UNITS * spot.pot)


def follow(spot: Spot, nodes: Nodes, line: Line) -> Decision:
    text = line if isinstance(line, str) else ", ".join(map(str, line))
    number, board = 0, spot.cards.tolist()
    steps: list[str] = []
    try:
        for step in _STEP.findall(text.lower()):
            _refuse_end(nodes, number)
            if len(board) < BOARD_SIZES[nodes[number]["street"]]:
                board = parse_cards([*board, step])
                steps.append(CARD_NAMES[board[-1]])
            else:
                choice = _choice(spot, nodes, number, step)
                steps.append(action_names(spot, nodes, number)[choice])
                number = int(nodes[number]["first_child"]) + choice
        _refuse_end(nodes, number)
        street = nodes[number]["street"]
        if len(board) < BOARD_SIZES[street]:
            raise InputError(f"the {STREETS[street]} card comes next; add one, such as 7h")
    except InputError as error:
        place = f"after {', '.join(steps)}" if steps else "at the start"
        raise InputError(f"the line {text!r}, {place}: {error}") from None
    return Decision(number, board, ", ".join(steps))


def _children(nodes: Nodes, number: int) -> Nodes:
    first = int(nodes[number]["first_child"])
    return nodes[first : first + int(nodes[number]["children"])]


def _refuse_end(nodes: Nodes, number: int) -> None:
    if nodes[number]["seat"] < 0:
        raise InputError("the betting is over, so nobody has a decision")


def _choice(spot: Spot, nodes: Nodes, number: int, step: str) -> int:
    """Which of a decision's actions a step names. `bet` will do where there is only one."""
    names, totals = action_names(spot, nodes, number), _children(nodes, number)["action"]
    name = "all-in" if step.startswith("all") else " ".join(step.replace(" to", " ").split())
    if name in names:
        return names.index(name)
    raises = np.flatnonzero(totals > CALL_ACTION)
    if name in ("bet", "raise") and len(raises) == 1:
        return int(raises[0])
    if (sized := re.fullmatch(r"(?:bet|raise) ?(\d+\.?\d*)", name)) and len(raises):
        amount = float(sized[1])
        gaps = [abs(chips(spot, totals[each]) - amount) for each in raises]
        if min(gaps) <= _NEAR * amount:
            return int(raises[np.argmin(gaps)])
    raise InputError(f"{step!r} is not an action here; choose from {', '.join(names)}")
