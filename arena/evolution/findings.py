"""Where a population ends, in plain sentences that claim only what the data support."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from arena.evolution.portrait import Portrait, RestPoint
from arena.evolution.support import SMALLEST_SHARE, Doubt, firm, undetermined
from arena.evolution.survey import Survey
from arena.results.cells import listed
from arena.results.findings import Finding, Kind, of_kind
from arena.util.arrays import Floats

UNDETERMINED = "undetermined"
_NO_OUTCOME = f"where the population ends is {UNDETERMINED}."


def dynamic_name(portrait: Portrait) -> str:
    tau = portrait.games.tau
    return f"selection and mutation (rate {tau:g})" if tau else "selection"


def long_run(
    portraits: Sequence[Portrait], doubt: Doubt | None, survey: Survey | None
) -> list[Finding]:
    sees_luck = survey is not None and survey.blind_table is not None
    outcomes = [sentence for portrait in portraits for sentence in _outcomes(portrait, sees_luck)]
    outcomes.sort(key=lambda sentence: sentence.endswith(_NO_OUTCOME))  # what is known comes first
    if doubt is None:
        found = of_kind(Kind.ANSWER, outcomes)
    elif doubt is Doubt.NO_DRAWS:
        # An attractor with no error bar may be luck, so it is not given as the answer.
        found = of_kind(Kind.DETAIL, [not_conclusive(doubt, survey)])
        if not sees_luck:
            found += of_kind(Kind.DETAIL, outcomes)
    else:
        found = of_kind(Kind.ANSWER, [not_conclusive(doubt, survey)])
    if sees_luck:
        found += of_kind(Kind.DETAIL, _at_face_value(portraits, doubt))
    return found


def not_conclusive(doubt: Doubt, survey: Survey | None) -> str:
    sees_luck = survey is not None and survey.blind_table is not None
    blind = "previous-window labels, which cannot see a hand's luck"
    if doubt is Doubt.NO_DRAWS:
        reason = "with no bootstrap draws, any outcome may be luck"
        if survey is None:
            reason = "these payoffs are estimates, and only their log can show what is luck"
    elif doubt is Doubt.TOO_FEW_BLIND_LABELS:
        reason = f"too few hands have {blind}"
    elif doubt is Doubt.NO_DIFFERENCE:
        reason = "the payoff table shows no difference beyond chance"
        if sees_luck:
            reason += f" under {blind}"
    else:
        reason = "the strategies earn differently, but no outcome holds across the bootstrap draws"
        if sees_luck:
            reason += " under both kinds of label"
    return f"Not conclusive about where the population ends: {reason}."


def _outcomes(portrait: Portrait, sees_luck: bool) -> list[str]:
    opening = f"Under {dynamic_name(portrait)},"
    sentences = []
    for point in portrait.shown_attractors:
        sentence = f"{opening} {_who_ends(point)} at {listed(shares_in_words(portrait, point))}."
        if point.exists is not None:
            sentence += f" This attractor appears in {point.exists:.0%} of bootstrap draws."
        sentences.append(sentence)
    if not sentences and portrait.fates:
        fates = listed(fates_in_words(portrait))
        if sees_luck:
            fates += " by previous-window labels"
        sentences.append(f"{opening} {fates}; the attractor itself is {UNDETERMINED}.")
    sentences += [f"{opening} {phrase}." for phrase in restless_in_words(portrait)]
    return sentences or [f"{opening} {_NO_OUTCOME}"]


def _who_ends(point: RestPoint) -> str:
    assert point.basin is not None
    if undetermined(point.basin_ci95):
        return f"an {UNDETERMINED} share of mixes end"
    share = percent(point.basin, point.basin_ci95)
    if share == "100%":
        return "every mix ends" if point.basin == 1 else "over 99% of mixes end"
    return "under 1% of mixes end" if share == "0%" else f"{share} of mixes end"


def _at_face_value(portraits: Sequence[Portrait], doubt: Doubt | None) -> list[str]:
    """What the paper's method would conclude, where that is more than the data support."""
    verdict = "previous-window labels do not bear that out"
    if doubt in (Doubt.NO_DRAWS, Doubt.TOO_FEW_BLIND_LABELS):
        verdict = "that is unchecked"
    sentences = []
    for portrait in portraits:
        for point in portrait.attractors[:1]:
            if not point.supported and (point.exists is None or firm(point)):
                mix = listed(shares_in_words(portrait, replace(point, x_ci95=None)))
                sentences.append(
                    f"Same-window labels can mistake luck for style. They suggest {mix} under "
                    f"{dynamic_name(portrait)}, but {verdict}."
                )
    return sentences


def percent(share: float, ci95: Floats | None) -> str:
    """With its interval in brackets, unless that rounds to a point or says nothing."""
    if undetermined(ci95):
        return UNDETERMINED
    if ci95 is None or "–" not in _span(ci95):
        return f"{share:.0%}"
    return f"{share:.0%} ({_span(ci95)})"


def _span(ci95: Floats) -> str:
    low, high = (f"{100 * end:.0f}" for end in ci95)
    return low if low == high else f"{low}–{high}"


def shares_in_words(portrait: Portrait, point: RestPoint) -> list[str]:
    """The largest first, without those that round to nothing."""
    parts = []
    for i in np.lexsort((-point.x.round(6), portrait.games.population)):
        if point.x[i] >= SMALLEST_SHARE:
            ci95 = None if point.x_ci95 is None else point.x_ci95[i]
            share, space, margin = percent(point.x[i], ci95).partition(" ")
            parts.append(f"{share} {portrait.strategies[i]}{space}{margin}")
    return parts


def fates_in_words(portrait: Portrait) -> list[str]:
    """The largest first."""
    fates = sorted(portrait.fates.items(), key=lambda fate: -fate[1][1])
    return [f"{name} ends at {_span(ci95)}%" for name, ci95 in fates]


def restless_in_words(portrait: Portrait) -> list[str]:
    """The mixes that reach no attractor."""
    phrases = []
    if portrait.unsettled >= SMALLEST_SHARE and portrait.unsettled_supported is not False:
        share = percent(portrait.unsettled, portrait.unsettled_ci95)
        phrases.append(f"{share} of mixes never settle")
    # Noise breaks any tie, so the draws cannot bear out a neutral point.
    if portrait.stalled >= SMALLEST_SHARE and portrait.ends is None:
        phrases.append(f"{portrait.stalled:.0%} of mixes come to rest at neutral points")
    return phrases
