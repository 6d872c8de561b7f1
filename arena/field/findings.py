"""What a field shows, in plain sentences."""

from collections.abc import Iterator

from arena.field.census import LONG_RUN
from arena.field.quick_read import FEWEST_PLAYERS
from arena.field.read_check import FIRST_HANDS
from arena.field.result import Field
from arena.results.cells import counted
from arena.results.findings import Finding, Kind, of_kind

_EXAMPLES = {
    "three_bet": "a chance to 3-bet",
    "cbet_flop": "a chance to c-bet",
    "fold_to_four_bet": "a 4-bet against them",
}


def findings_of(field: Field, unnamed_hands: int) -> list[Finding]:
    too_few = field.structure == "too few players"
    return [
        Finding(Kind.DETAIL, _who(field, unnamed_hands)),
        Finding(Kind.TOO_LITTLE_DATA if too_few else Kind.ANSWER, _structure(field)),
        *of_kind(Kind.DETAIL, [*_largest_cluster(field), *_player(field), *_reliability(field)]),
    ]


def _who(field: Field, unnamed_hands: int) -> str:
    hands = field.players["hands"]
    text = f"The field has {counted(len(hands), 'named player')}"
    if len(hands) > 1:
        text += f", and the median one has {counted(round(hands.median()), 'hand')}"
    if unnamed_hands:
        text += (
            f". {unnamed_hands / (unnamed_hands + hands.sum()):.1%} of the seats have anonymous or "
            "throwaway names: they count in the field's rates, but cannot be followed as players"
        )
    return text + "."


def _structure(field: Field) -> str:
    groups = field.groups
    settled = (~field.players["provisional"]).sum()
    who = f"{counted(settled, 'player')} with {counted(field.min_hands, 'hand')} or more"
    if field.structure == "too few players":
        return f"With only {who}, there is no telling whether the field has real groups."
    if field.structure == "continuum" and len(groups) == 1:
        return f"The {who} are kept as one cluster, with no clear groups."
    if field.structure == "continuum":
        return (
            f"The {who} form a continuum with no clear groups: styles shade into one another, "
            "and the clusters are only convenient cuts."
        )
    if field.structure == "groups":
        return f"The {who} fall into {len(groups)} clear groups, with gaps between them."
    blurred = "clusters " + ", ".join(map(str, groups["cluster"][~groups["distinct"]]))
    return f"The {who} fall into {len(groups)} groups, with no clear gap round {blurred}."


def _largest_cluster(field: Field) -> Iterator[str]:
    groups = field.groups
    if len(groups) > 1:
        top = groups.loc[groups["players"].idxmax()]
        yield (
            f"The largest cluster is {top['style']}, at VPIP {top['vpip']:.0%} and PFR "
            f"{top['pfr']:.0%}: {top['players'] / groups['players'].sum():.0%} of the players "
            "who have enough hands to be placed."
        )


def _player(field: Field) -> Iterator[str]:
    if field.player is None:
        return
    row = field.players.set_index("player").loc[field.player]
    played = counted(row["hands"], "hand")
    if not isinstance(row["style"], str):
        yield f"{field.player} has {played}, too few to place in a cluster."
    elif row["provisional"]:
        yield f"On {played}, {field.player} looks nearest to the cluster {row['style']}."
    else:
        yield f"Over {played}, {field.player} is in the cluster {row['style']}."


def _reliability(field: Field) -> Iterator[str]:
    needed = field.statistics["hands_needed"][list(_EXAMPLES)].dropna()
    if len(needed):
        parts = ", ".join(f"{hands:,.0f} for {_EXAMPLES[name]}" for name, hands in needed.items())
        yield f"Hands needed on a player, to be 95% sure of seeing a spot once: {parts}."
    else:
        yield "Too few players with few hands are here to tell how soon each statistic appears."
    if share := field.imputed.to_numpy().mean():
        yield f"{share:.1%} of the players' statistics never came up; they are imputed and marked."
    check = field.read_check
    if check is None:
        yield (
            f"Predictions only shrink each rate towards the field's: learning more takes "
            f"{FEWEST_PLAYERS} players with {LONG_RUN} hands."
        )
    elif check.ratio >= 1:
        yield "Predictions only shrink each rate towards the field's: a learned read did no better."
    else:
        low, high = (1 - end for end in reversed(check.ci95))
        yield (
            f"From a stranger's first {FIRST_HANDS} hands, the quick read's squared error is "
            f"{1 - check.ratio:.1%} below that of tuned shrinkage to the mean (95% interval "
            f"{low:.1%} to {high:.1%}; {len(check.statistics)} statistics, {check.players:,} "
            "players, cross-validated)."
        )
