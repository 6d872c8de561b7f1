"""Rules that turn a player's statistics into a strategy."""

from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from arena.evolution.table import MAX_STRATEGIES
from arena.stats.styles import AGGRESSIVE_FROM, LOOSE_FROM
from arena.util.arrays import Floats, Ints
from arena.util.user_files import read_settings
from arena_envs.errors import InputError, suggest
from arena_envs.settings import SettingError, Settings

BY_AGENT = "agent"
NO_RULE = -1

Window = Annotated[int, Field(ge=10, le=10**9)]


class Band(Settings):
    """From `at_least`, up to but not including `below`."""

    at_least: float = Field(default=0.0, ge=0)
    below: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.below is not None and self.below <= self.at_least:
            raise ValueError(f"nothing is at least {self.at_least:g} and below {self.below:g}")
        return self


class Rule(Settings):
    vpip: Band = Band()
    pfr: Band = Band()
    agr: Band = Band()

    @model_validator(mode="after")
    def _shares_are_fractions(self) -> Self:
        for name, band in (("vpip", self.vpip), ("pfr", self.pfr)):
            if (limit := max(band.at_least, band.below or 0)) > 1:
                raise SettingError((name,), f"is a fraction: write {limit / 100:g} for {limit:g}%")
        return self


class Scheme(Settings):
    """A player has the first strategy whose rule fits."""

    window: Window = 100
    strategies: dict[Annotated[str, Field(min_length=1, max_length=60)], Rule] = Field(
        min_length=2, max_length=MAX_STRATEGIES
    )

    def label(self, vpip: Floats, pfr: Floats, agr: Floats) -> Ints:
        fits = []
        for rule in self.strategies.values():
            fit = np.ones(len(vpip), bool)
            for band, values in ((rule.vpip, vpip), (rule.pfr, pfr), (rule.agr, agr)):
                fit &= values >= band.at_least
                if band.below is not None:
                    fit &= values < band.below
            fits.append(fit)
        return np.select(fits, range(len(fits)), NO_RULE)


_TIGHT = {"vpip": {"below": LOOSE_FROM}}
_NOT_TIGHT = {"vpip": {"at_least": LOOSE_FROM}}
_AGGRESSIVE = {"agr": {"at_least": AGGRESSIVE_FROM}}
_NOT_AGGRESSIVE = {"agr": {"below": AGGRESSIVE_FROM}}

# Tables 2 and 3 of Ponsen, Tuyls, Kaisers and Ramon (2008).
PAPER = {
    "preflop": {
        "tight": _TIGHT,
        "semi-loose": {"vpip": {"at_least": LOOSE_FROM, "below": 0.35}},
        "loose": {"vpip": {"at_least": 0.35}},
    },
    "postflop": {
        "passive": {"agr": {"below": 1}},
        "neutral": {"agr": {"at_least": 1, "below": AGGRESSIVE_FROM}},
        "aggressive": _AGGRESSIVE,
    },
    "complete": {
        "rock": _TIGHT | _NOT_AGGRESSIVE,
        "shark": _TIGHT | _AGGRESSIVE,
        "fish": _NOT_TIGHT | _NOT_AGGRESSIVE,
        "gambler": _NOT_TIGHT | _AGGRESSIVE,
    },
}


def load_scheme(name: str) -> Scheme:
    """A built-in scheme, or a YAML file's."""
    if name in PAPER:
        return Scheme.checked({"strategies": PAPER[name]})
    if Path(name).suffix or Path(name).is_file():
        return read_settings(Path(name), Scheme)
    raise InputError(
        f"--scheme: {name!r} is not a scheme or a YAML file; {suggest(name, [BY_AGENT, *PAPER])}"
    )
