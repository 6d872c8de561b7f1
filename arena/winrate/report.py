"""What `estimate_winrate` returns: the measures, which can also be read as sentences."""

from dataclasses import dataclass

from arena.results.findings import Finding, sentences
from arena.winrate.findings import findings_of
from arena.winrate.measures import Measures


@dataclass(frozen=True, repr=False)
class WinrateReport(Measures):
    def __repr__(self) -> str:
        return "\n".join(self.findings)

    @property
    def findings(self) -> list[str]:
        """Plain text, which includes the player's name as the log has it."""
        return sentences(self.findings_with_kinds)

    @property
    def findings_with_kinds(self) -> list[Finding]:
        return findings_of(self)
