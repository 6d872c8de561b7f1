"""What all the sections of one page are about."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from arena.log.reader import Log
from arena.log.roster import agent_of
from arena.log.story import owners_of
from arena.runner.standings import Standings
from arena.stats.players import players


@dataclass(frozen=True)
class Subject:
    log: Log
    standings: Standings | None  # of a finished run, if the page is about all of it

    @cached_property
    def name(self) -> str:
        """The folder goes by its last name only, since a page may be passed on."""
        return self.log.folder.resolve().name

    @property
    def is_tournament(self) -> bool:
        """A card room is a run too, but it has no ranking."""
        return self.standings is not None and "ranking" in self.standings.rows

    @cached_property
    def agents(self) -> frozenset[str]:
        results = self.standings.rows["results"] if self.standings else []
        return frozenset(agent_of(row["player"]) for row in results)

    @cached_property
    def everyone(self) -> Log:
        return self.log.of_everyone()

    @cached_property
    def players(self) -> pd.DataFrame:
        return players(self.everyone)

    @cached_property
    def owners(self) -> list[str]:
        """The player who was asked for, or else the owners of the files, most hands first."""
        if asked := self.log.filters.only_player("a report"):
            return [self.log.players[self.log.player_id(asked)]]
        names = {self.log.players[number] for number in owners_of(self.log)}
        return [name for name in self.players["player"] if name in names] if names else []

    @cached_property
    def own_log(self) -> Log:
        """The hands of the first owner, or all if there is none."""
        return self.log.about_one(self.owners[0], "a report")[0] if self.owners else self.log

    def command(self, name: str, *options: str, player: str | None = None) -> str:
        """The command `name` on the same hands, as a sentence gives it."""
        is_default = self.log.filters.player is None and self.owners == [player]
        filters = replace(self.log.filters, player=None if is_default else player)
        words = ["arena", name, shlex.quote(self.name), str(filters), shlex.join(options)]
        return f"`{' '.join(filter(None, words))}`"
