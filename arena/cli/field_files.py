"""The files that `arena field --out` writes."""

from pathlib import Path

import pandas as pd

from arena.field.result import Field
from arena.plots.figures import save
from arena.plots.style_map import style_map
from arena.util.spreadsheet import csv_text
from arena_envs.files import write_whole


def write_field(field: Field, folder: Path) -> list[Path]:
    paths = save(style_map(field), folder, "style-map")
    parts = {
        "opportunities": field.opportunities,
        "rate": field.rates,
        "imputed": field.imputed,
        "predicted": field.predicted,
    }
    rates = pd.DataFrame({name: part.stack(future_stack=True) for name, part in parts.items()})
    tables = {
        "field-players": field.players,
        "field-statistics": field.statistics.reset_index(),
        "field-rates": rates.reset_index(),
    }
    for name, table in tables.items():
        paths.append(folder / f"{name}.csv")
        write_whole(paths[-1], csv_text(table, ".6g"))
    return paths
