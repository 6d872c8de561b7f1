"""An analysis in plain sentences."""

import numpy as np

from arena.evolution.game import Floats
from arena.evolution.options import Options
from arena.evolution.portrait import Portrait, RestPoint
from arena.evolution.rest_points import MAX_FACES
from arena.evolution.survey import Survey
from arena.evolution.table import MISSING, THIN, PayoffTable
from arena.results.findings import Finding, Kind, of_kind

SMALLEST_SHARE = 0.005  # less than this rounds to 0%

_LEFT_OUT = {
    "table_size": "at other table sizes",
    "anonymous": "with an anonymous player",
    "few_hands": "with a player of fewer than {window} hands",
    "first_window": "with a player who has no previous window",
    "other_strategy": "with a strategy that was not chosen",
    "no_rule": "with a player whom no rule fits",
}


def dynamic_name(portrait: Portrait) -> str:
    tau = portrait.games.tau
    return f"selection and mutation (τ = {tau:g})" if tau else "selection"


def long_run(selection: Portrait, selection_mutation: Portrait) -> list[Finding]:
    # An attractor with no error bar may be luck, so it is not given as the answer.
    bootstrapped = all(point.exists is not None for point in selection.attractors)
    kind = Kind.ANSWER if bootstrapped else Kind.DETAIL
    return of_kind(kind, _outcomes(selection) + _outcomes(selection_mutation))


def _outcomes(portrait: Portrait) -> list[str]:
    opening = f"Under {dynamic_name(portrait)},"
    sentences = []
    for point in portrait.attractors:
        share = f"{point.basin:.0%}".replace("100%", "over 99%")
        share = "under 1%" if share == "0%" else share
        where = "every mix ends" if point.basin == 1 else f"{share} of mixes end"
        sentence = f"{opening} {where} at {_listed(shares_in_words(portrait, point))}."
        if point.exists is not None:
            sentence += f" This attractor appears in {point.exists:.0%} of bootstrap draws."
        sentences.append(sentence)
    if portrait.unsettled >= SMALLEST_SHARE:
        share = percent(portrait.unsettled, portrait.unsettled_ci95)
        sentences.append(f"{opening} {share} of mixes never settle.")
    if portrait.stalled >= SMALLEST_SHARE:
        sentences.append(
            f"{opening} {portrait.stalled:.0%} of mixes come to rest at neutral points, which "
            "nothing pulls them back to."
        )
    return sentences


def percent(share: float, ci95: Floats | None) -> str:
    """With its interval in brackets, unless that rounds to a point."""
    if ci95 is not None:
        low, high = (f"{100 * end:.0f}" for end in ci95)
        if low != high:
            return f"{share:.0%} ({low}–{high})"
    return f"{share:.0%}"


def shares_in_words(portrait: Portrait, point: RestPoint) -> list[str]:
    """The largest first, without those that round to nothing."""
    parts = []
    for i in np.lexsort((-point.x.round(6), portrait.games.population)):
        if point.x[i] >= SMALLEST_SHARE:
            ci95 = None if point.x_ci95 is None else point.x_ci95[i]
            share, space, margin = percent(point.x[i], ci95).partition(" ")
            parts.append(f"{share} {portrait.strategies[i]}{space}{margin}")
    return parts


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]


def too_little_data(
    lacking: list[str], table: PayoffTable, survey: Survey | None, options: Options
) -> str:
    remedies = []
    if survey and survey.window and options.unknown != "shrink":
        remedies.append("--unknown shrink, which labels players with few hands")
    if survey and (survey.window or survey.left_out["table_size"]) and len(survey.sizes) == 1:
        remedies.append("--seats all, which combines table sizes")
    if survey and survey.tournament and not survey.window and (table.status == MISSING).any():
        remedies.append("a tournament with `matchups: all-profiles`, which plays every mix")
    if np.bincount(table.population).max() > 2:
        remedies.append("--strategies A,B to leave out a rare strategy")
    remedies.append("more hands" if table.hands is not None else "more rows")
    *first, last = remedies
    advice = f"{'; '.join(first)}; or {last}" if first else last
    return f"Too little data: {'; '.join(lacking)}. Try {advice}."


def notes(table: PayoffTable, survey: Survey | None, options: Options) -> list[str]:
    said = []
    sizes = _listed([str(size) for size in np.unique(table.seats)])
    if survey is None:
        said.append("A table has no hands to resample, so its rest points have no intervals.")
    else:
        total = sum(survey.hands_by_size.values())
        left_out = sum(survey.left_out.values())
        labels = f"{options.labels} labels of {survey.window} hands" if survey.window else "labels"
        said.append(
            f"{total - left_out:,} of {total:,} hands used, at {sizes} seats, with {labels} from "
            f"the {survey.scheme} scheme."
        )
        if reasons := [
            f"{hands:,} {_LEFT_OUT[reason].format(window=survey.window)}"
            for reason, hands in survey.left_out.items()
            if hands
        ]:
            said.append(f"Left out: {_listed(reasons)}.")
        if survey.left_out["table_size"]:
            common = max(survey.hands_by_size, key=survey.hands_by_size.__getitem__)
            said.append(f"The most common table has {common} seats; --seats chooses the size.")
        if options.unknown == "shrink" and survey.window:
            said.append(
                f"{survey.shrunk_share:.0%} of the seats used were labelled from statistics shrunk "
                "toward the field."
            )
        if survey.corrected:
            said.append("Payoffs are corrected for luck; --payoffs raw uses the true chips.")
    if len(np.unique(table.seats)) > 1:
        weight = "equally" if table.hands is None else "by the seats dealt at each"
        said.append(f"Fitness is averaged over tables of {sizes} players, weighted {weight}.")
    if 2 ** len(table.strategies) > MAX_FACES:
        said.append("With so many strategies, saddles that mix many of them may be missed.")
    return said


def warnings(
    table: PayoffTable, survey: Survey | None, options: Options, answered: bool
) -> list[str]:
    said = []
    thin = np.count_nonzero(table.status == THIN)
    missing = np.count_nonzero(table.status == MISSING)
    if answered and thin + missing:
        said.append(
            f"The table's {len(table.status)} rows include {thin} thin and {missing} missing. "
            "Their payoffs come from a pairwise model fitted to all the rows."
        )
    if survey is None:
        return said
    if answered and options.bootstrap and table.draws is None:
        said.append(
            "There are no intervals: a row rests on a single session in which an agent learns, "
            "and that is one sample. Play more repeats."
        )
    if gaps := [
        f"{each.strategy} wins {each.same_window.bb_per_100:+.0f} bb/100 under same-window labels "
        f"and {each.previous_window.bb_per_100:+.0f} under previous-window labels"
        for each in survey.winrates
        if each.disagree
    ]:
        advice = "; try --labels previous-window" if options.labels == "same-window" else ""
        said.append(
            f"The two kinds of label disagree: {'; '.join(gaps)}. Same-window labels mistake a run "
            f"of good or bad cards for a style{advice}."
        )
    return said
