"""The arguments that several commands share, and what it means to repeat one."""

import functools
import inspect
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from arena.cli.output import warn
from arena_envs.errors import InputError

LogArgument = Annotated[
    Path, typer.Argument(metavar="LOG", help="A folder from `arena run`, `import` or `play`.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Write one JSON document and nothing else.")]
AGENT_FORMS = (
    "A built-in type, module:Class, FILE.py:Class, a saved agent, FILE.yaml:NAME, ./program, "
    "or keys as in '{type: shark, agr: 2}'."
)
AgentArgument = Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_FORMS)]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="N", help="Cores to use. [default: all]")
]
StackOption = Annotated[int, typer.Option(metavar="CHIPS", help="At blinds of 1 and 2.")]
SeedOption = Annotated[int, typer.Option(metavar="N", help="Another seed deals other cards.")]

_FILTERS = {
    "player": typer.Option("--player", metavar="NAME", help="Only this player's hands."),
    "since": typer.Option("--from", metavar="DATE", help="From this day on, as 2024-03-01 (UTC)."),
    "until": typer.Option("--to", metavar="DATE", help="Up to and including this day."),
    "stakes": typer.Option(
        "--stakes", metavar="SB/BB", help="Only these blinds, as 0.25/0.50. Repeat for several."
    ),
    "seats": typer.Option("--seats", metavar="N|all", help="Only hands with N players dealt in."),
    "merge": typer.Option(
        "--merge", metavar="A,B", help="Count these screen names as one player, under the first."
    ),
}
_TAKE_ONE = {"since": "--from", "until": "--to", "seats": "--seats"}


class Command(TyperCommand):
    """A later value of an option overrides an earlier one, as scripts expect, but not silently."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter[Any](given).items():
            if times > 1 and not (option.multiple or option.is_flag):
                last = values[option.name]
                warn(f"arena: {option.opts[0]} is given {times} times; using the last, {last}")
        return super().parse_args(ctx, args)


def _only_value(flag: str, values: list[str] | None) -> str | None:
    if values and len(set(values)) > 1:
        raise InputError(f"{flag}: give it once, not as {' and '.join(map(repr, values))}")
    return values[0] if values else None


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared filter options in place of its parameter `filters`."""

    @functools.wraps(command)
    def filtered(**values: Any) -> None:
        from arena.log.filters import Filters

        given: dict[str, Any] = {name: values.pop(name) or None for name in _FILTERS}
        for name, flag in _TAKE_ONE.items():
            given[name] = _only_value(flag, given[name])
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
                annotation=Annotated[list[str] | None, option],
            )
        )
    vars(filtered)["__signature__"] = inspect.Signature(parameters)
    filtered.__annotations__ = {each.name: each.annotation for each in parameters}
    return filtered
