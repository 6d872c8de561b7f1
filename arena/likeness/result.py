"""What `arena likeness` finds."""

from dataclasses import dataclass

import pandas as pd

from arena.likeness.features import PLAYER_HANDS
from arena.results.findings import Finding, sentences
from arena.results.table import Row

TESTS = {
    "play": "hands, from play and sizes",
    "everything": "hands, with stacks and timing too",
    "players": f"players, from {PLAYER_HANDS} hands each",
}
AUC = ".3f"


@dataclass(frozen=True)
class Likeness:
    """docs/players.md describes the tables' columns."""

    names: tuple[str, str]  # of the log and of the one that it is set against
    test_rows: list[Row]
    tell_rows: list[Row]
    showdown: Row | None
    findings_with_kinds: list[Finding]

    @property
    def tests(self) -> pd.DataFrame:
        return pd.DataFrame(self.test_rows).set_index("test")

    @property
    def tells(self) -> pd.DataFrame:
        return pd.DataFrame(self.tell_rows)

    @property
    def findings(self) -> list[str]:
        return sentences(self.findings_with_kinds)
