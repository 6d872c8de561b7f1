"""`arena field`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import JsonFlag, LogArgument, with_filters
from arena.cli.output import interval, number, print_json, print_table, say, warn


@with_filters
def command(
    log: LogArgument,
    filters: Any,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the map and CSV tables here.")
    ] = None,
    stats: Annotated[
        list[str] | None,
        typer.Option("--stats", "--stat", metavar="A,B", help="The statistics to show, or all."),
    ] = None,
    min_hands: Annotated[
        int | None,
        typer.Option(min=1, help="Hands needed to help set the clusters: 500, or less if few do."),
    ] = None,
    groups: Annotated[
        int | None, typer.Option(metavar="N", help="Cut the field into this many clusters.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Map the players' styles, and read a player from few hands.

    Here --player says whom to read (the owner of the files, by default); the field stays whole.

    Example: arena field runs/mine --player Villain --out runs/mine-field
    """
    from arena.field.analysis import study_field
    from arena.field.read_check import HEADLINE
    from arena.stats.catalogue import find_statistics
    from arena_envs.errors import InputError

    names = [statistic.name for statistic in find_statistics(stats or HEADLINE)]
    if out and out.is_file():
        raise InputError(f"--out {out}: this is a file, not a folder")
    found = study_field(log, filters, min_hands, groups)
    if as_json:
        print_json(_document(found, names if stats else []))
    else:
        _print(found, names)
    if out:
        from arena.cli.field_files import write_field

        warn(f"Wrote {', '.join(path.name for path in write_field(found, out))} to {out}")


def _records(table: Any) -> Any:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _document(found: Any, names: list[str]) -> dict[str, Any]:
    check, player = found.read_check, found.player
    players = found.players.join(found.rates[names], on="player")
    for part in ("opportunities", "imputed", "predicted"):
        players = players.join(getattr(found, part)[names].add_suffix(f"_{part}"), on="player")
    return {
        "players": _records(players),
        "clusters": _records(found.groups),
        "structure": found.structure,
        "min_hands": found.min_hands,
        "statistics": _records(found.statistics.reset_index()),
        "player": player,
        "read": None if player is None else _records(found.read(player).reset_index()),
        "read_check": check
        and vars(check) | {"statistics": _records(check.statistics.reset_index())},
        "findings": found.findings,
    }


def _percent(rate: float) -> str:
    return number(rate, ".1%")


def _print(found: Any, names: list[str]) -> None:
    print_table(
        ["cluster", "style", "players", "VPIP", "PFR", "3-bet", "aggression", "WTSD"],
        [
            [
                *(row.cluster, row.style, f"{row.players:,}"),
                *map(_percent, (row.vpip, row.pfr, row.three_bet, row.aggression)),
                _percent(row.went_to_showdown),
            ]
            for row in found.groups.itertuples()
        ],
        "Clusters, with their median rates",
    )
    statistics = found.statistics.loc[names]
    needed = statistics["hands_needed"].notna().any()
    columns = 5 if needed else 3
    print_table(
        ["statistic", "field", "opportunities", "hands to see it", "95% interval"][:columns],
        [
            [
                *(row.Index, _percent(row.rate), f"{row.opportunities:,}"),
                number(row.hands_needed, ",.0f"),
                interval(row.hands_needed_low, row.hands_needed_high, ",.0f"),
            ][:columns]
            for row in statistics.itertuples()
        ],
        "The field's rates" + ", and the hands for a 95% chance of one opportunity" * bool(needed),
    )
    if found.player is not None:
        read = found.read(found.player).loc[names]
        print_table(
            ["statistic", "so far", "opportunities", "long run", "95% interval", "others"],
            [
                [
                    *(row.Index, _percent(row.rate) + "*" * row.imputed, f"{row.opportunities:,}"),
                    *(_percent(row.predicted), interval(row.ci95_low, row.ci95_high, ".1%")),
                    _percent(row.others),
                ]
                for row in read.itertuples()
            ],
            f"A read on {found.player}" + " (* never seen: imputed)" * bool(read["imputed"].any()),
        )
    for finding in found.findings:
        say(finding)
