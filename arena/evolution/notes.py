"""What an analysis rests on and what it lacks, in plain sentences."""

from pathlib import Path

import numpy as np

from arena.evolution.options import Options
from arena.evolution.rest_points import MAX_FACES
from arena.evolution.survey import Survey
from arena.evolution.table import MISSING, THIN, PayoffTable
from arena.results.cells import counted, listed

_LEFT_OUT = {
    "table_size": "at other table sizes",
    "anonymous": "with an anonymous player",
    "few_hands": "with a player of fewer than {window} hands",
    "first_window": "with a player who has no previous window",
    "other_strategy": "with a strategy that was not chosen",
    "no_rule": "with a player whom no rule fits",
}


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


def _sizes(table: PayoffTable) -> str:
    return listed([str(size) for size in np.unique(table.seats)])


def _labels(survey: Survey, options: Options) -> str:
    kind = f"{options.labels} labels of {survey.window} hands" if survey.window else "labels"
    return f"{kind} from the {Path(survey.scheme).name} scheme"


def source(table: PayoffTable, survey: Survey | None, options: Options) -> str:
    """The hands and the labels, for a picture that is passed on alone."""
    if table.hands is None:
        return "From given payoffs, with no hands and no labels."
    hands = f"{counted(int(table.hands.sum()), 'hand')} at {_sizes(table)} seats"
    if survey is None:
        return f"From a table of {hands}, which does not record its labels."
    said = f"From {hands}, with {_labels(survey, options)}"
    if survey.shrunk_share:
        said += f"; {survey.shrunk_share:.0%} of labels shrunk toward the field"
    return f"{said}."


def notes(table: PayoffTable, survey: Survey | None, options: Options) -> list[str]:
    said = []
    sizes = _sizes(table)
    if survey is None:
        said.append("A table has no hands to resample, so its rest points have no intervals.")
    else:
        total = sum(survey.hands_by_size.values())
        left_out = sum(survey.left_out.values())
        labels = _labels(survey, options)
        said.append(
            f"{total - left_out:,} of {total:,} hands used, at {sizes} seats, with {labels}."
        )
        if reasons := [
            f"{hands:,} {_LEFT_OUT[reason].format(window=survey.window)}"
            for reason, hands in survey.left_out.items()
            if hands
        ]:
            said.append(f"Left out: {listed(reasons)}.")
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
        advice = (
            "; try `arena analyze --labels previous-window`"
            if options.labels == "same-window"
            else ""
        )
        said.append(
            f"The two kinds of label disagree: {'; '.join(gaps)}. Same-window labels mistake a run "
            f"of good or bad cards for a style{advice}."
        )
    return said
