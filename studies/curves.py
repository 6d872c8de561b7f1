"""Reading back the curves that training and runs write for TensorBoard."""

from pathlib import Path

import pandas as pd
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader


def read_curves(folder: Path | str) -> pd.DataFrame:
    """The scalars in a folder's event files, as rows of tag, step and value.

    Where a resumed training went over a step again, the later value counts.
    """
    rows = [
        (value.tag, event.step, value.simple_value)
        for file in sorted(Path(folder).glob("events.out.tfevents.*"))
        for event in LegacyEventFileLoader(str(file)).Load()
        for value in event.summary.value
    ]
    curves = pd.DataFrame(rows, columns=["tag", "step", "value"])
    curves = curves.drop_duplicates(["tag", "step"], keep="last")
    return curves.sort_values(["tag", "step"], ignore_index=True)
