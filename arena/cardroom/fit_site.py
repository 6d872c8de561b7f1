"""Fitting a site to real hands. Whatever the experiment sets is kept."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.cardroom.pace import fit_pace
from arena.cardroom.site import LINE_UP, SITTING, RealTables, Site, plain_site
from arena.experiment.pool import Pool
from arena.log.batch import Batch
from arena.log.notes import Note
from arena.log.pots import pots_in_big_blinds
from arena.log.schema import ANONYMOUS, UNKNOWN_STACK
from arena.log.walk import DEAL_COLUMNS, HISTORY_COLUMNS
from arena.stats import table_sessions
from arena_envs.engine.codes import ANTE, MAX_CHIPS, POSTED_BLIND
from arena_envs.engine.config import TableConfig
from arena_envs.settings import SettingError

COLUMNS = (
    *HISTORY_COLUMNS,
    *DEAL_COLUMNS,
    *table_sessions.COLUMNS,
    *("small_blind", "rake", "fees", "seat_net", "seat_number"),
)
_NEARLY_ALL = 0.995  # a quantile that leaves out oddities
_RARE_STAKES = 0.02  # a share of the hands; rarer ones are played as the commonest
_USUAL_BUY_IN = 100  # big blinds
_ROUNDING = 0.02  # big blinds by which a stack may differ from what the last hand left

Blinds = tuple[int, int]


class FittedSite(NamedTuple):
    site: Site
    sitters: NDArray[np.int64]  # the real player of each of its sittings, rising; or ANONYMOUS
    stays: NDArray[np.int64]  # the real length of each
    rebuy: float | None  # None if nobody was seen to go broke


def fit_site(pool: Pool, given: TableConfig, batch: Batch, rng: np.random.Generator) -> FittedSite:
    """The batch needs COLUMNS."""
    sessions = table_sessions.table_sessions(batch)
    seats = _followed_seats(batch, sessions)
    buy_in = _usual_buy_in(seats)
    real_seats = int(np.quantile(batch.seats, _NEARLY_ALL, method="higher"))
    blinds, stakes = _stakes(batch, sessions.number, "blinds" not in given.model_fields_set)
    table = _table(
        given, batch.where(batch["big_blind"] == blinds[0][1]), blinds[0], real_seats, buy_in
    )
    fast_fold = bool(batch.noted(Note.FAST_FOLD).mean() > 1 / 2)

    site = plain_site(pool, table)
    if site.pace is not None:
        site = replace(site, pace=fit_pace(batch, sessions.seconds, rng))
    if pool.fast_fold in (None, fast_fold):
        tables = _real_tables(seats, sessions.number, table.seats / real_seats, table.seats)
        tables.line_ups["stakes"] = np.repeat(stakes, tables.lives)
        site = replace(site, other_stakes=tuple(_at_stakes(table, each) for each in blinds[1:]))
        if pool.sitting is not None:
            tables.line_ups["newcomers"] = 0
        site = replace(site, fast_fold=fast_fold, crowd=table.seats, real_tables=tables)
        site = replace(site, plans_stays=pool.sitting is None)

    real = _real_sittings(seats, buy_in)
    sittings = np.zeros(len(real), SITTING)
    sittings["posts"] = real["posts"]
    sittings["top_up"] = real["top_up"] if pool.top_up is None else np.nan
    if isinstance(table.stack, int):
        for name in ("stack", "buy_in"):
            chips = np.round(real[name] * table.stack / buy_in)
            sittings[name] = chips.clip(table.ante + 1, MAX_CHIPS)
    if site.plans_stays:
        sittings["hands"] = real["hands"]
    stays_on = seats.loc[(seats["left"] < 1) & seats["table_goes_on"], "stays_on"]
    return FittedSite(
        site=replace(site, sittings=sittings),
        sitters=real["player"].to_numpy(),
        stays=real["hands"].to_numpy(),
        rebuy=float(stays_on.mean()) if len(stays_on) else None,
    )


def _followed_seats(batch: Batch, sessions: table_sessions.TableSessions) -> pd.DataFrame:
    """A row for each seat of each hand, in big blinds, with each sitting's rows together.

    A sitting is a run of hands in one seat, so anonymous players are followed too. Fast-fold
    hands, and those with no table or time, show sittings of one hand.
    """
    hands = batch.hand_of_seat
    big_blinds = batch["big_blind"][hands]
    posters = batch.seat_of_action[batch["action_kind"] == POSTED_BLIND]
    stacks = np.where(batch["seat_stack"] < UNKNOWN_STACK, batch["seat_stack"], np.nan)
    turns = pd.Series(sessions.number).groupby(sessions.number).cumcount().to_numpy()
    columns = {
        "hand": hands,
        "session": sessions.number[hands],
        "number": batch["seat_number"],
        "turn": turns[hands],
        "player": batch["seat_player"].astype(np.int64),
        "stack": stacks / big_blinds,
        "left": (stacks + batch["seat_net"]) / big_blinds,
        "posts": np.isin(np.arange(len(hands)), posters),
        "table_goes_on": ~np.isnan(sessions.seconds)[hands],
    }
    seats = pd.DataFrame(columns).sort_values(["session", "number", "turn"], ignore_index=True)
    place = ["session", "number", "player"]
    after = seats[[*place, "turn", "stack"]].shift(-1)
    seats["stays_on"] = (
        seats["table_goes_on"]
        & (after[place] == seats[place]).all(axis=1)
        & (after["turn"] == seats["turn"] + 1)
    )
    seats["added"] = (after["stack"] - seats["left"]).where(seats["stays_on"])
    seats["is_new"] = ~seats["stays_on"].shift(fill_value=False)
    return seats


def _usual_buy_in(seats: pd.DataFrame) -> float:
    """The commonest stack, in whole big blinds."""
    stacks = seats["stack"].round()
    known = stacks[stacks >= 1]
    return float(known.mode()[0]) if len(known) else _USUAL_BUY_IN


def _stakes(
    batch: Batch, sessions: NDArray[np.int64], are_mixed: bool
) -> tuple[list[Blinds], NDArray[np.int64]]:
    """The blinds, the commonest first, and an index into them for each table session."""
    hands = pd.DataFrame({name: batch[name] for name in ("small_blind", "big_blind")})
    shares = hands.value_counts(normalize=True)
    count = max((shares >= _RARE_STAKES).sum(), 1) if are_mixed else 1
    kept = shares.index[:count]
    firsts = pd.MultiIndex.from_frame(hands.groupby(sessions).first())
    return [(int(small), int(big)) for small, big in kept], kept.get_indexer(firsts).clip(0)


def _at_stakes(table: TableConfig, blinds: Blinds) -> TableConfig:
    """The same table, with every amount the same in big blinds."""

    def scaled(chips: Any) -> Any:
        if isinstance(chips, dict):
            return {key: scaled(each) for key, each in chips.items()}
        if isinstance(chips, tuple):
            return tuple(map(scaled, chips))
        return chips and max(round(chips * blinds[1] / table.big_blind), 1)

    settings = table.model_dump()
    settings["blinds"] = blinds
    for name in ("stack", "ante", "straddle"):
        settings[name] = scaled(settings[name])
    settings["rake"]["cap"] = scaled(table.rake.cap)
    return _checked(settings)


def _checked(settings: dict[str, Any]) -> TableConfig:
    try:
        return TableConfig.checked(settings)
    except SettingError as error:
        raise SettingError(("like",), f"`table` does not suit this log: {error}") from None


def _table(
    given: TableConfig, batch: Batch, blinds: Blinds, seats: int, buy_in: float
) -> TableConfig:
    """With the ante and rake of hands that were played at these blinds."""
    big_blind = blinds[1]
    kept = given.model_dump(include=given.model_fields_set)
    scale = given.big_blind / big_blind if "blinds" in kept else 1
    fitted: dict[str, Any] = {
        "seats": seats,
        "blinds": blinds,
        "stack": round(buy_in * big_blind * scale),
    }
    antes = batch["action_amount"][batch["action_kind"] == ANTE]
    if len(antes) > batch.seat_offsets[-1] / 2:
        fitted["ante"] = round(np.median(antes) * scale)
    taken = batch["rake"] + batch["fees"]
    if (raked := taken > 0).any():
        pots = pots_in_big_blinds(batch) * big_blind
        no_flop = batch["board"][:, 0] < 0
        fitted["rake"] = {
            "rate": round(float(np.median(taken[raked] / pots[raked])), 3),
            "cap": round(np.quantile(taken[raked], _NEARLY_ALL, method="higher") * scale),
            "no_flop_no_drop": bool(raked[no_flop].sum() <= no_flop.sum() / 2),
        }
    return _checked(fitted | kept)


def _real_tables(
    seats: pd.DataFrame, sessions: NDArray[np.int64], scale: float, most_seats: int
) -> RealTables:
    by_hand = seats.groupby("hand")["is_new"].agg(["size", "sum"])
    by_hand = by_hand.iloc[np.argsort(sessions, kind="stable")]
    line_ups = np.zeros(len(by_hand), LINE_UP)
    line_ups["seats"] = np.round(by_hand["size"] * scale).clip(2, most_seats)
    line_ups["newcomers"] = np.minimum(np.round(by_hand["sum"] * scale), line_ups["seats"])
    return RealTables(np.bincount(sessions), line_ups)


def _real_sittings(seats: pd.DataFrame, buy_in: float) -> pd.DataFrame:
    """A row for each, in the order of the players, with the fields of SITTING in big blinds."""
    is_short = seats["stays_on"] & seats["left"].between(1, buy_in - _ROUNDING)
    seats = seats.assign(short=is_short, topped=is_short & (seats["added"] > _ROUNDING))
    sittings = seats.groupby(seats["is_new"].cumsum()).agg(
        player=("player", "first"),
        stack=("stack", "first"),
        hands=("stack", "size"),
        posts=("posts", "first"),
        short=("short", "sum"),
        topped=("topped", "sum"),
    )
    # Whoever is never short in a sitting would do as in their others, or else as people do.
    own = sittings.groupby("player")[["topped", "short"]].transform("sum")
    here = sittings["topped"] / sittings["short"]
    elsewhere = (own["topped"] / own["short"]).where(sittings["player"] != ANONYMOUS)
    sittings["top_up"] = here.fillna(elsewhere).fillna(here.mean())

    sittings["stack"] = sittings["stack"].fillna(buy_in)
    keeps_full = sittings["top_up"] > 1 / 2
    sittings["buy_in"] = sittings["stack"].clip(upper=buy_in).mask(keeps_full, buy_in)
    return sittings.sort_values("player", kind="stable")
