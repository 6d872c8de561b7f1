import pandas as pd

from arena.util.spreadsheet import csv_text


def test_text_stays_text_and_numbers_stay_numbers():
    frame = pd.DataFrame(
        {"=name": ["-ann", 'b;=c "d"', None], "net": [-1 / 3, None, 2.0], "hands": [-1, 2, 3]}
    )
    assert csv_text(frame, ".3g").splitlines() == [
        "'=name,net,hands",
        "'-ann,-0.333,-1",
        '"b;=c ""d""",,2',
        ",2,3",
    ]
