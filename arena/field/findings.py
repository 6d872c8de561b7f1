"""What a field shows, in plain sentences."""

from collections.abc import Iterator

from arena.field.census import LONG_RUN
from arena.field.quick_read import FEWEST_PLAYERS
from arena.field.read_check import FIRST_HANDS
from arena.field.result import Field

_EXAMPLES = {
    "three_bet": "a chance to 3-bet",
    "cbet_flop": "a chance to c-bet",
    "fold_to_four_bet": "a 4-bet against them",
}


def findings_of(field: Field, unnamed_hands: int) -> list[str]:
    """The first says who is here, and the second whether they fall into groups."""
    return [_who(field, unnamed_hands), *_groups(field), *_player(field), *_trust(field)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _who(field: Field, unnamed_hands: int) -> str:
    hands = field.players["hands"]
    text = f"The field has {_count(len(hands), 'named player')}"
    if len(hands) > 1:
        text += f", and the median one has {_count(round(hands.median()), 'hand')}"
    if unnamed_hands:
        text += (
            f". {unnamed_hands / (unnamed_hands + hands.sum()):.1%} of the seats have anonymous or "
            "throwaway names: they count in the field's rates, but cannot be followed as players"
        )
    return text + "."


def _groups(field: Field) -> Iterator[str]:
    settled, groups = (~field.players["provisional"]).sum(), field.groups
    who = f"{_count(settled, 'player')} with {_count(field.min_hands, 'hand')} or more"
    if field.structure == "too few players":
        yield f"With only {who}, there is no telling whether the field has real groups."
    elif field.structure == "continuum" and len(groups) == 1:
        yield f"The {who} are kept as one cluster, with no clear groups."
    elif field.structure == "continuum":
        yield (
            f"The {who} form a continuum with no clear groups: styles shade into one another, "
            "and the clusters are only convenient cuts."
        )
    elif field.structure == "groups":
        yield f"The {who} fall into {len(groups)} clear groups, with gaps between them."
    else:
        blurred = "clusters " + ", ".join(map(str, groups["cluster"][~groups["distinct"]]))
        yield f"The {who} fall into {len(groups)} groups, with no clear gap round {blurred}."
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
    played = _count(row["hands"], "hand")
    if not isinstance(row["style"], str):
        yield f"{field.player} has {played}, too few to place in a cluster."
    elif row["provisional"]:
        yield f"On {played}, {field.player} looks nearest to the cluster {row['style']}."
    else:
        yield f"Over {played}, {field.player} is in the cluster {row['style']}."


def _trust(field: Field) -> Iterator[str]:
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
