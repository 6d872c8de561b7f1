"""`arena agents`"""

from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import print_json, print_table, say


def command(
    kind: Annotated[
        str | None, typer.Argument(metavar="[TYPE]", help="Show this type's parameters.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the built-in agents, or one agent's parameters.

    \b
    Example:
      arena agents
      arena agents q-learning
    """
    from arena_agents import built_in_types, describe

    described: list[dict[str, Any]] = [
        describe(each) for each in ([kind] if kind else built_in_types())
    ]
    if as_json:
        print_json(described)
    elif kind:
        rows = [
            [each["name"], "required" if each["required"] else each["default"], each["meaning"]]
            for each in described[0]["parameters"]
        ]
        print_table(["parameter", "default", "meaning"], rows, f"{kind}: {described[0]['summary']}")
    else:
        print_table(
            ["type", "what it does"], [[each["type"], each["summary"]] for each in described]
        )
        say("`arena agents TYPE` shows a type's parameters.")
