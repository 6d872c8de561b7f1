"""The outcome of a run."""

import html
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.results.table import Row
from arena.runner.best import best_agent, with_nash_and_worst
from arena.runner.order import by_head_to_head, is_balanced, never_met, pairs_in_order
from arena.util.json_text import json_text
from arena_envs.agent.conduct import Conduct
from arena_envs.errors import InputError
from arena_envs.files import write_whole

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

RESULTS_FILE = "results.json"

_WEIGHT_DIGITS = 6  # the solver's error must not order equal weights
_UNBALANCED = (
    "The agents did not all meet the same opposition, so a higher mean need not be a better agent."
)


@dataclass
class Standings:
    """Winrates are in bb/100, and `low` and `high` bound a 95% interval. NaN means there is none.

    `rows` holds each table as plain lists; the properties give them as data frames.
    """

    rows: dict[str, list[Row]] = field(repr=False)
    notes: list[str]
    reduces_luck: bool = False
    name: str = ""
    hands: int = 0
    seconds: float = 0.0
    folder: Path | None = None

    @cached_property
    def results(self) -> "pd.DataFrame":
        """A row for each player of each matchup."""
        return self._frame("results")

    @cached_property
    def sessions(self) -> "pd.DataFrame":
        """A row for each player of each session."""
        return self._frame("sessions")

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """Each agent's Nash average, its worst matchup, and its mean over its matchups."""
        return self._frame("ranking")

    @cached_property
    def best(self) -> str | None:
        """The agent that beats every other beyond luck, if there is one."""
        return best_agent(self.rows.get("ranking", []), self.rows.get("cross_table", []))

    @property
    def is_duel(self) -> bool:
        """Whether two agents played one matchup heads-up, which leaves nothing to rank."""
        return len(self.rows.get("ranking", [])) == len(self.rows["results"]) == 2

    @cached_property
    def cross_table(self) -> "pd.DataFrame":
        """A row for each pair of agents that met, and whether their difference is `real`."""
        return self._frame("cross_table")

    @cached_property
    def balanced(self) -> bool:
        """Whether all agents met the same opposition, so that their means can be compared."""
        return is_balanced(self.rows.get("results", []))

    @cached_property
    def not_compared(self) -> list[tuple[str, str]]:
        """The pairs of agents in the ranking that never met."""
        return never_met(self.rows.get("ranking", []), self.rows.get("cross_table", []))

    @cached_property
    def curves(self) -> "pd.DataFrame":
        """Each player's mean bankroll in big blinds, at up to 100 points of a session."""
        frame = self._frame("curves")
        if frame.empty:
            return frame
        columns = ["hand", "bankroll", "low", "high"]
        frame = frame.explode(columns, ignore_index=True)
        return frame.astype(dict.fromkeys(columns, float) | {"hand": int})

    def figures(self) -> "dict[str, Figure]":
        """The bankroll pictures, by name."""
        from arena.plots.bankroll import bankroll_figures

        return bankroll_figures(self.rows.get("curves", []))

    def _repr_html_(self) -> str:
        table = self.ranking if len(self.ranking) else self.results
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        best = f"<p>{html.escape(self.best)} is best.</p>" if self.best else ""
        return best + str(table.round(1).to_html(index=False, max_rows=60)) + notes

    def _frame(self, table: str) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(self.rows.get(table, []))
        if "matchup" in frame:
            frame["matchup"] = frame["matchup"].map(tuple)
        return frame

    def write(self, folder: Path) -> None:
        kept = ("name", "hands", "seconds", "reduces_luck", "notes", "rows")
        write_whole(folder / RESULTS_FILE, json_text({name: getattr(self, name) for name in kept}))

    @classmethod
    def read(cls, folder: Path) -> "Standings":
        try:
            stored = json.loads((folder / RESULTS_FILE).read_bytes())
            stored["rows"] = _with_nan(stored["rows"])
            stored["rows"]["results"] = [  # an older run lacks these
                row if "faults" in row else row | Conduct().columns()
                for row in stored["rows"]["results"]
            ]
            return in_order(cls(**stored, folder=folder))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder / RESULTS_FILE}: damaged ({error!r})") from None


def in_order(standings: Standings) -> Standings:
    """With a ranking that contradicts no real result, and otherwise follows the Nash average."""
    if not standings.rows.get("ranking"):
        return standings
    pairs = standings.rows["cross_table"]
    ranking = with_nash_and_worst(standings.rows["ranking"], pairs)
    ranking.sort(key=lambda row: -row["bb_per_100"])
    if not standings.not_compared:
        ranking.sort(key=lambda row: (-row["nash"], -round(row["nash_weight"], _WEIGHT_DIGITS)))
    tiers = by_head_to_head(ranking, pairs)
    ranking = [row for tier in tiers for row in tier]
    notes = list(standings.notes)
    if not standings.balanced:
        notes.append(_UNBALANCED)
    for circle in (tier for tier in tiers if len(tier) > 1):
        names = ", ".join(row["agent"] for row in circle)
        notes.append(f"These beat each other in a circle, so no order fits their results: {names}.")
    rows = standings.rows | {"ranking": ranking, "cross_table": pairs_in_order(ranking, pairs)}
    return replace(standings, rows=rows, notes=list(dict.fromkeys(notes)))


def _with_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nan(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nan(item) for item in value]
    return np.nan if value is None else value
