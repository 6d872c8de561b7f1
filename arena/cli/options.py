"""The arguments that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

LogArgument = Annotated[
    Path, typer.Argument(metavar="LOG", help="A folder from `arena run`, `import` or `play`.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Write one JSON document and nothing else.")]

_FILTERS = {
    "player": typer.Option("--player", metavar="NAME", help="Only this player's hands."),
    "since": typer.Option("--from", metavar="DATE", help="From this day on, as 2024-03-01 (UTC)."),
    "until": typer.Option("--to", metavar="DATE", help="Up to and including this day."),
    "stakes": typer.Option("--stakes", metavar="SB/BB", help="Only these blinds, as 0.25/0.50."),
    "seats": typer.Option("--seats", metavar="N|all", help="Only hands with N players dealt in."),
}


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared filter options in place of its parameter `filters`."""

    @functools.wraps(command)
    def filtered(**values: Any) -> None:
        from arena.log.filters import Filters

        given = {name: values.pop(name) for name in _FILTERS}
        if given["seats"] and given["seats"].isdecimal():
            given["seats"] = int(given["seats"])
        command(filters=Filters(**given), **values)

    own = inspect.signature(command).parameters.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in own if each.name != "filters"]
    for name, option in _FILTERS.items():
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[str | None, option],
            )
        )
    vars(filtered)["__signature__"] = inspect.Signature(parameters)
    filtered.__annotations__ = {each.name: each.annotation for each in parameters}
    return filtered
