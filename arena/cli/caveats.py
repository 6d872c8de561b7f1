"""Warning of what makes a log's winrates wrong."""

from pathlib import Path

from arena.cli.output import warn
from arena.log.caveats import winrate_caveats
from arena.log.filters import Filters
from arena.log.reader import open_log


def warn_of_winrates(log: Path, filters: Filters) -> None:
    for caveat in winrate_caveats(open_log(log, filters)):
        warn(f"Warning: {caveat}")
