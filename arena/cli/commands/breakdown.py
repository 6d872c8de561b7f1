"""`arena breakdown`"""

from dataclasses import replace
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import print_json, say, show

_MOST_ROWS = 200
_KEYS = (
    "position, stakes, month, street (where the hand ended for the player), pot-type, showdown, "
    "hand or opponent."
)


@with_filters
def command(
    log: LogArgument,
    by: Annotated[str, typer.Option(metavar="KEY", help=_KEYS)],
    filters: Any,
    as_json: JsonFlag = False,
) -> None:
    """Split one player's result by position, stakes, opponent and more.

    Without --player, it is the owner of the imported hands.

    Example: arena breakdown runs/mine --by showdown
    """
    from arena.cli.caveats import warn_of_winrates
    from arena.winrate.breakdown import break_down
    from arena.winrate.result_tables import breakdown_table

    groups = break_down(log, by, filters=filters)
    table = breakdown_table(groups, by)
    if as_json:
        print_json(table.rows)
    else:
        show(replace(table, rows=table.rows[:_MOST_ROWS]))
        if len(groups) > _MOST_ROWS:
            say(f"These are the first {_MOST_ROWS} of {len(groups):,} rows; --json has them all.")
        for note in groups.attrs["notes"]:
            say(note)
    warn_of_winrates(log, replace(filters, player=groups.attrs["player"]))
