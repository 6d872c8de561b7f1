"""What an import warns of: the ways in which its log may mislead."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from arena.formats.draft import excerpt
from arena.formats.site import NOT_A_HISTORY
from arena.log.batch import Batch
from arena.log.caveats import count_unknown_rake, unknown_rake_warning

OTHER_STACKS = "conflicting copy"

# These leave no gap among the cash hands of a site.
_NO_LOSS = (
    *("tournament", "another game", "another site", "cancelled"),
    *(NOT_A_HISTORY, "unreadable file", OTHER_STACKS),
)
# Big pots have the most ways to fail, so a small share of the hands can hold much of the money.
_BIASING_SHARE = 0.01


class Doubts:
    def __init__(self) -> None:
        self._new = self._unknown_rake = 0
        self._damaged_names: dict[str, Path] = {}  # with the first file of each
        self._unknown_zones: Counter[str] = Counter()
        self._sound: Counter[str] = Counter()  # by source
        self._source_of: dict[str, str] = {}  # by file

    def note_file(self, file: Path, source: str) -> None:
        self._source_of[str(file)] = source

    def note_damage(self, file: Path, names: Iterable[str]) -> None:
        for name in names:
            self._damaged_names.setdefault(name, file)

    def note_hands(self, sources: Iterable[str], unknown_zones: Iterable[str], new: Batch) -> None:
        """The first two have an item for each sound hand, new or not."""
        self._sound.update(sources)
        self._unknown_zones.update(filter(None, unknown_zones))
        self._new += len(new)
        self._unknown_rake += count_unknown_rake(new)

    def warnings(self, skipped: Iterable[tuple[str, str]]) -> list[str]:
        """`skipped` is the file and the cause of each hand that was."""
        said = self._bias_warnings([skip for skip in skipped if skip[1] not in _NO_LOSS])
        if self._unknown_rake:
            said.append(unknown_rake_warning(self._unknown_rake, self._new))
        if self._damaged_names:
            name, file = next(iter(self._damaged_names.items()))
            said.append(
                f"{file} is not UTF-8 or UTF-16 throughout, though it begins as such. "
                f"Names with damaged bytes: {len(self._damaged_names):,}, such as {excerpt(name)}. "
                "Players whose names differ only in those bytes count as one."
            )
        if zones := self._unknown_zones:
            said.append(
                f"Hands in an unknown time zone, such as {excerpt(next(iter(zones)))}: "
                f"{zones.total():,}. They are taken to be on the clock of --time-zone."
            )
        return said

    def _bias_warnings(self, lost: list[tuple[str, str]]) -> list[str]:
        """One for each source, since a large one would hide the losses of a small one."""
        # A file without one readable hand tells no source, so it is counted against all hands.
        unknown = next(iter(self._sound)) if len(self._sound) == 1 else ""
        causes: dict[str, Counter[str]] = {}
        for file, cause in lost:
            causes.setdefault(self._source_of.get(file, unknown), Counter())[cause] += 1
        said = []
        for source, counts in causes.items():
            refused = counts.total()
            hands = refused + (self._sound[source] if source else self._sound.total())
            what = f"{source} hands".lstrip()
            if _BIASING_SHARE * hands < refused < hands:
                said.append(
                    f"{refused:,} of {hands:,} {what} ({refused / hands:.1%}) were "
                    f"skipped, most often for {counts.most_common(1)[0][0]!r}. Such hands are "
                    "seldom typical, so winrates and statistics from the rest may be biased."
                )
        return said
