"""The whole analysis, from a log, a table or matrices to rest points and basins."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from arena.evolution import findings, gaps, notes
from arena.evolution.dynamics import Dynamics, solve
from arena.evolution.given import table_of_matrices, table_of_matrix
from arena.evolution.options import Options
from arena.evolution.portrait import Portrait
from arena.evolution.support import Doubt
from arena.evolution.survey import Survey, chosen, survey
from arena.evolution.table import PayoffTable
from arena.evolution.table_csv import read_table, write_table
from arena.log.filters import Filters
from arena.log.reader import Log, open_log
from arena.results.findings import Finding, Kind, sentences
from arena.util.json_text import json_text
from arena_envs.errors import InputError, refusing_path
from arena_envs.files import write_whole
from arena_envs.settings import SettingError

if TYPE_CHECKING:
    import pandas as pd

_ABOUT_HANDS = {"scheme", "labels", "window", "unknown", "vpip", "rake", "payoffs"}


@dataclass(frozen=True, repr=False)
class Analysis:
    """With too little data, `too_little_data` says what is lacking, and there are no dynamics."""

    payoff_table: PayoffTable
    options: Options
    survey: Survey | None  # None without a log
    too_little_data: str | None = None
    selection: Portrait | None = None
    selection_mutation: Portrait | None = None
    without: dict[str, Dynamics] = field(default_factory=dict)  # each of four strategies left out
    doubt: Doubt | None = None

    def __repr__(self) -> str:
        return "\n".join(self.findings + self.warnings)

    @property
    def strategies(self) -> list[str]:
        return list(self.payoff_table.strategies)

    @property
    def conclusive(self) -> bool:
        """Whether the data support any claim about where the population ends."""
        return self.too_little_data is None and self.doubt is None

    @property
    def hands_used(self) -> int | None:
        return None if self.payoff_table.hands is None else int(self.payoff_table.hands.sum())

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.payoff_table.columns())

    @property
    def findings(self) -> list[str]:
        """What the population does, in plain sentences."""
        return sentences(self.findings_with_kinds)

    @property
    def findings_with_kinds(self) -> list[Finding]:
        if self.selection is None or self.selection_mutation is None:
            return [Finding(Kind.TOO_LITTLE_DATA, str(self.too_little_data))]
        portraits = self.selection, self.selection_mutation
        return findings.long_run(portraits, self.doubt, self.survey)

    @property
    def notes(self) -> list[str]:
        """Which hands were used, and how."""
        return notes.notes(self.payoff_table, self.survey, self.options)

    @property
    def warnings(self) -> list[str]:
        answered = self.too_little_data is None
        return notes.warnings(self.payoff_table, self.survey, self.options, answered)

    def to_dict(self) -> dict[str, Any]:
        def dynamics(found: "Analysis | Dynamics") -> dict[str, Any]:
            pair = {"selection": found.selection, "selection_mutation": found.selection_mutation}
            return {key: own.to_dict() if own else {"attractors": []} for key, own in pair.items()}

        return {
            "strategies": self.strategies,
            "hands_used": self.hands_used,
            "too_little_data": self.too_little_data,
            "conclusive": self.conclusive,
            **({"labels": self.options.labels, **self.survey.to_dict()} if self.survey else {}),
            "table": self.payoff_table.rows(),
            **dynamics(self),
            "without": {
                name: {"strategies": list(rest.selection.strategies), **dynamics(rest)}
                for name, rest in self.without.items()
            },
            "findings": self.findings,
            "notes": self.notes,
            "warnings": self.warnings,
        }

    def save(self, folder: str | Path) -> list[Path]:
        """Write table.csv and analysis.json."""
        table, summary = Path(folder, "table.csv"), Path(folder, "analysis.json")
        with refusing_path(lambda error: f"{error.filename}: cannot write here ({error.strerror})"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            write_table(self.payoff_table, table)
            write_whole(summary, json_text(self.to_dict(), indent=1))
        return [table, summary]


def analyze(
    source: str | Path | Log | ArrayLike,
    against: str | Path | ArrayLike | None = None,
    *,
    filters: Filters | None = None,
    **options: Any,
) -> Analysis:
    """Analyse a log, a CSV file or a payoff matrix; `against` is a second population's matrix.

    The options are those of `arena analyze`, as in `scheme="complete", min_hands=100, seats=6`.
    """
    if "seats" in options:
        filters = replace(filters or Filters(), seats=options.pop("seats"))
    if isinstance(options.get("scheme"), Path):
        options["scheme"] = str(options["scheme"])
    try:
        settings = Options.checked(options)
    except SettingError as error:
        raise InputError(f"--{str(error.place[0]).replace('_', '-')}: {error.cause}") from None

    found = None
    if isinstance(source, Log) or (isinstance(source, str | Path) and Path(source).is_dir()):
        if against is not None:
            raise InputError("--against goes with a matrix; for a log, use --populations 2")
        table, found = survey(open_log(source, filters), settings)
    else:
        table = _narrowed(_given_table(source, against, settings), filters or Filters(), settings)
    if lacking := gaps.shortfall(table, settings.min_hands):
        answer = notes.too_little_data(lacking, table, found, settings)
        return Analysis(table, settings, found, answer)
    whole, without, doubt = solve(table, found.blind_table if found else None, settings)
    return Analysis(
        table, settings, found, None, whole.selection, whole.selection_mutation, without, doubt
    )


def _given_table(source: Any, against: Any, options: Options) -> PayoffTable:
    if isinstance(source, str | Path):
        if not Path(source).exists():
            raise InputError(f"{source}: no such log or file")
        return read_table(Path(source), against and Path(against), options.populations)
    if against is not None or options.populations == 2:
        return table_of_matrices(source, source if against is None else against)
    return table_of_matrix(source)


def _narrowed(table: PayoffTable, filters: Filters, options: Options) -> PayoffTable:
    changed = options.model_dump(include=_ABOUT_HANDS, exclude_defaults=True)
    if unusable := str(replace(filters, seats=None)) or " ".join(f"--{key}" for key in changed):
        raise InputError(f"{unusable}: this is for a log; a payoff table has no hands to choose")
    if isinstance(filters.seats, int):
        if filters.seats not in table.seats:
            raise InputError(f"--seats: the table has no row of {filters.seats} players")
        table = table.where(table.seats == filters.seats)
    columns = chosen(table.strategies, options.strategies)
    if table.population.any():
        columns.sort()
        if np.bincount(table.population[columns], minlength=2).min() < 2:
            raise InputError("--strategies: keep at least two in each population")
    return table.among(columns)
