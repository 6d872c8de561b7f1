"""CSV in which a name such as `=cmd()` stays text when a spreadsheet opens it."""

import re
from typing import Any

import pandas as pd


def cell(text: str) -> str:
    """One cell, quoted as CSV needs. A `'` in front keeps it from running as a formula."""
    if re.match(r"\s*[=+\-@]|[\t\r\n]", text):
        text = "'" + text
    # Where `;` or a tab is the separator, a formula could otherwise start after one.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;\t\r\n]', text) else text


def csv_text(frame: pd.DataFrame, float_format: str = "") -> str:
    """A frame's header and rows, without its index. `float_format` is a spec such as `.6g`."""

    def written(value: Any) -> str:
        if isinstance(value, str):
            return cell(value)
        if pd.isna(value):
            return ""
        return format(value, float_format) if isinstance(value, float) else str(value)

    rows = [frame.columns, *frame.itertuples(index=False, name=None)]
    return "".join(",".join(map(written, row)) + "\n" for row in rows)
