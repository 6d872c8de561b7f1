"""The files that `arena field --out` writes."""

from pathlib import Path

import pandas as pd

from arena.field.result import Field
from arena.formats.csv_writer import cell
from arena.report.figures import save
from arena.report.style_map import style_map


def write_field(field: Field, folder: Path) -> list[Path]:
    paths = save(style_map(field), folder, "style-map")
    parts = {"opportunities": field.opportunities, "rate": field.rates}
    parts |= {"imputed": field.imputed, "predicted": field.predicted}
    tables = {
        "field-players": field.players.set_index("player"),
        "field-statistics": field.statistics,
        "field-rates": pd.DataFrame(
            {k: v.stack(future_stack=True) for k, v in parts.items()}
        ).reset_index(level=1),
    }
    for name, table in tables.items():
        paths.append(folder / f"{name}.csv")
        _write_csv(table, paths[-1])
    return paths


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    """The index may hold players' names, which have to stay text in a spreadsheet."""
    cells = {name: cell(name) for name in [table.index.name, *table.index.unique()]}
    lines = table.to_csv(index=False, float_format="%.6g").splitlines()
    with path.open("w", encoding="utf-8", newline="") as file:
        for name, line in zip([table.index.name, *table.index], lines, strict=True):
            file.write(f"{cells[name]},{line}\n")
