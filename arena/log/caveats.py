"""What a reader must know of a log's hands before trusting a winrate from them."""

import json

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from arena.log.batch import Batch
from arena.log.currencies import CHIPS
from arena.log.manifest import RUN_FILE
from arena.log.notes import Note
from arena.log.reader import Log
from arena.log.schema import SIMULATED

# Where rake costs 10 bb/100, leaving it out of this share of the hands adds 0.1.
_NOTICEABLE_SHARE = 0.01

_SHARED_DEALS = (
    "This run's matchups shared their deals, so an interval over several of them may be too narrow "
    "here. Those of the run's own ranking allow for it."
)


def _has_shared_deals(log: Log) -> bool:
    try:
        return bool(json.loads((log.folder / RUN_FILE).read_bytes())["experiment"]["shared_deals"])
    except (FileNotFoundError, ValueError, KeyError):
        return False


def has_unknown_rake(batch: Batch) -> NDArray[np.bool_]:
    """The hands for real money whose pots were paid with no rake, since the file gave none."""
    notes, currencies = (batch.table[name].cast("string") for name in ("notes", "currency"))
    unraked = pc.and_(pc.match_substring(notes, Note.UNKNOWN_RAKE), pc.not_equal(currencies, CHIPS))
    return np.asarray(unraked.fill_null(False), bool)


def count_unknown_rake(batch: Batch) -> int:
    return int(has_unknown_rake(batch).sum())


def unknown_rake_warning(unraked: int, hands: int) -> str:
    return (
        f"Winrates here are too high by the rake of {unraked:,} of the {hands:,} hands: "
        "they were played for money, but their PHH files state no winnings, "
        "so their pots were paid in full."
    )


def winrate_caveats(log: Log) -> list[str]:
    """Sentences to show beside any winrate from the hands that pass the log's filters."""
    if all(source == SIMULATED for source, _ in log.roster.keys):
        return [_SHARED_DEALS] if _has_shared_deals(log) else []
    unraked = hands = 0
    for batch in log.batches(["notes", "currency"], "Reading notes"):
        unraked += count_unknown_rake(batch)
        hands += len(batch)
    return [unknown_rake_warning(unraked, hands)] if unraked > _NOTICEABLE_SHARE * hands else []
