"""`arena agents`"""

from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag
from arena.cli.output import print_json, say, show
from arena.results.cells import Cell
from arena.results.table import Column, ResultTable, Row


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
        columns = [
            Column.words("parameter", "name"),
            Column("default", _default_cell),
            Column.words("meaning"),
        ]
        show(ResultTable(columns, described[0]["parameters"], f"{kind}: {described[0]['summary']}"))
    else:
        show(
            ResultTable([Column.words("type"), Column.words("what it does", "summary")], described)
        )
        say("`arena agents TYPE` shows a type's parameters.")


def _default_cell(parameter: Row) -> Cell:
    return Cell("required" if parameter["required"] else str(parameter["default"]))
