"""Every statistic. To add one, add a declaration: counting, commands and docs follow from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from arena.stats.tags import Tag as T
from arena_envs.errors import InputError, suggest

OPPORTUNITIES = "_opportunities"  # ends the name of the column that counts them


@dataclass(frozen=True)
class Statistic:
    """Of the moments with all of `when` and none of `unless`, the share with any of `does`.

    A hand counts once, unless `every_action` is set.
    """

    name: str
    definition: str
    when: int
    does: int
    unless: int = 0
    every_action: bool = False

    @property
    def lasts(self) -> bool:
        """It counts a circumstance that goes on for many hands, so it has no interval."""
        return bool(self.does & (T.SHORT_STACK | T.FULL_STACK | T.SHORT_HANDED))


S = Statistic
_ATTACKS = T.BETS | T.RAISES
_UNOPENED = T.PREFLOP | T.NO_BET
_OPENED = T.PREFLOP | T.ONE_BET
_THREE_BET = T.PREFLOP | T.TWO_BETS | T.OPENER
_STEAL = _OPENED | T.STEAL | T.BLIND

# fmt: off
_PREFLOP = (
    S("vpip", "Calls or raises pre-flop, of hands dealt", T.HAND, T.VOLUNTARY),
    S("vpip_tracker", "Calls or raises pre-flop, of hands with a pre-flop decision (no walks)",
      T.HAND | T.DECIDED, T.VOLUNTARY),
    S("vpip_paper", "Calls or raises pre-flop and then sees the flop, of hands dealt",
      T.HAND, T.PAID_FOR_FLOP),
    S("pfr", "Raises pre-flop, of hands dealt", T.HAND, T.RAISED_PREFLOP),
    S("pfr_tracker", "Raises pre-flop, of hands with a pre-flop decision (no walks)",
      T.HAND | T.DECIDED, T.RAISED_PREFLOP),
    S("raise_share", "Raises pre-flop, of hands with a pre-flop call or raise",
      T.HAND | T.VOLUNTARY, T.RAISED_PREFLOP),
    S("open_raise", "Raises, when all before have folded", _UNOPENED, T.RAISES, T.CALLERS),
    S("limp", "Calls, when nobody has raised and there is something to call",
      _UNOPENED | T.OWES, T.CALLS),
    S("isolate", "Raises, after limpers and no raise",
      _UNOPENED | T.CALLERS | T.CAN_RAISE, T.RAISES),
    S("limp_fold", "Folds, having limped and met one raise", _OPENED | T.ACTED, T.FOLDS),
    S("call_open", "Calls, facing one raise at their first decision", _OPENED, T.CALLS, T.ACTED),
    S("cold_call", "Calls, facing one raise at their first decision, outside the blinds",
      _OPENED, T.CALLS, T.ACTED | T.BLIND),
    S("three_bet", "Re-raises, facing one pre-flop raise and able to raise",
      _OPENED | T.CAN_RAISE, T.RAISES),
    S("squeeze", "Re-raises, facing one pre-flop raise with callers and able to raise",
      _OPENED | T.CALLERS | T.CAN_RAISE, T.RAISES),
    S("fold_to_three_bet", "Folds, having made the first raise and facing a 3-bet",
      _THREE_BET, T.FOLDS),
    S("call_three_bet", "Calls, having made the first raise and facing a 3-bet",
      _THREE_BET, T.CALLS),
    S("four_bet", "Re-raises, facing a 3-bet (cold or not) and able to raise",
      T.PREFLOP | T.TWO_BETS | T.CAN_RAISE, T.RAISES),
    S("fold_to_four_bet", "Folds, having made the 3-bet and facing a 4-bet",
      T.PREFLOP | T.THREE_BETS | T.RERAISER, T.FOLDS),
    S("five_bet", "Re-raises, facing a 4-bet and able to raise",
      T.PREFLOP | T.THREE_BETS | T.CAN_RAISE, T.RAISES),
    S("steal", "Raises from the cut-off, button or small blind, when all before have folded",
      _UNOPENED | T.LATE, T.RAISES, T.CALLERS),
    S("fold_to_steal", "Folds in a blind, facing a steal that nobody has called or raised",
      _STEAL, T.FOLDS, T.CALLERS),
    S("call_steal", "Calls in a blind, facing a steal that nobody has called or raised",
      _STEAL, T.CALLS, T.CALLERS),
    S("resteal", "Re-raises in a blind, facing such a steal and able to raise",
      _STEAL | T.CAN_RAISE, T.RAISES, T.CALLERS),
)

_WHOLE_HAND = (
    S("saw_flop", "Sees the flop, of hands dealt", T.HAND, T.SAW_FLOP),
    S("saw_turn", "Sees the turn, of flops seen", T.HAND | T.SAW_FLOP, T.SAW_TURN),
    S("saw_river", "Sees the river, of turns seen", T.HAND | T.SAW_TURN, T.SAW_RIVER),
    S("went_to_showdown", "Reaches a showdown, of flops seen", T.HAND | T.SAW_FLOP, T.SHOWDOWN),
    S("won_at_showdown", "Is paid some of the pot, of showdowns", T.HAND | T.SHOWDOWN, T.WON),
    S("won_when_saw_flop", "Is paid some of the pot, of flops seen", T.HAND | T.SAW_FLOP, T.WON),
    S("won_hand", "Is paid some of the pot, of hands dealt", T.HAND, T.WON),
    S("all_in", "Puts their whole stack in, of hands dealt", T.HAND, T.ALL_IN),
    S("aggression", "Bets and raises, of all post-flop bets, raises and calls: AGR / (1 + AGR)",
      T.POSTFLOP, _ATTACKS, T.CHECKS | T.FOLDS, every_action=True),
    S("aggression_frequency", "Bets and raises, of all post-flop actions but checks",
      T.POSTFLOP, _ATTACKS, T.CHECKS, every_action=True),
    S("bet_in_position", "Bets when checked to and last to act, of all such post-flop turns",
      T.POSTFLOP | T.NO_BET | T.IN_POSITION, T.BETS, every_action=True),
    S("bet_out_of_position", "Bets with no bet before and a player behind, of all such turns",
      T.POSTFLOP | T.NO_BET, T.BETS, T.IN_POSITION, every_action=True),
    S("fold_to_bet", "Folds, of all post-flop turns facing a bet or raise",
      T.POSTFLOP | T.OWES, T.FOLDS, every_action=True),
    S("check_raise", "Raises, of all post-flop turns facing one bet after checking, able to raise",
      T.POSTFLOP | T.ONE_BET | T.CHECKED | T.CAN_RAISE, T.RAISES, every_action=True),
    S("delayed_cbet", "Bets the turn first, as the last pre-flop raiser, the flop checked round",
      T.TURN | T.NO_BET | T.MISSED_CBET, T.BETS),
    S("probe_turn", "Bets the turn ahead of the last pre-flop raiser, the flop checked round",
      T.TURN | T.NO_BET | T.PROBE_SPOT, T.BETS),
)

_HABITS = (
    S("min_open", "Raises to at most twice the blind, of first pre-flop raises",
      _UNOPENED | T.RAISES, T.SMALL),
    S("large_open", "Raises to over 3.5 times the blind, of first pre-flop raises",
      _UNOPENED | T.RAISES, T.LARGE),
    S("small_bet", "Bets under 30% of the pot, of all post-flop bets",
      T.POSTFLOP | T.BETS, T.SMALL, every_action=True),
    S("pot_bet", "Bets the pot or more, of all post-flop bets",
      T.POSTFLOP | T.BETS, T.LARGE, every_action=True),
    S("posted_blind", "Posts a blind out of turn or a dead one, of hands dealt", T.HAND, T.POSTED),
    S("short_stack", "Starts with under 60 big blinds, of hands dealt", T.HAND, T.SHORT_STACK),
    S("full_stack", "Starts with 100 big blinds or more, of hands dealt", T.HAND, T.FULL_STACK),
    S("short_handed", "Plays at a table of four or fewer, of hands dealt", T.HAND, T.SHORT_HANDED),
)


def _on_street(street: T) -> Iterator[Statistic]:
    unopened, bet = street | T.NO_BET, street | T.ONE_BET
    for s in (
        S("bet", "Bets, when nobody has bet", unopened, T.BETS),
        S("fold_to_bet", "Folds, facing one bet", bet, T.FOLDS),
        S("call_bet", "Calls, facing one bet", bet, T.CALLS),
        S("raise_bet", "Raises, facing one bet and able to raise", bet | T.CAN_RAISE, T.RAISES),
        S("fold_to_raise", "Folds, having bet and facing one raise",
          street | T.TWO_BETS | T.OPENER, T.FOLDS),
        S("check_raise", "Raises, having checked, facing one bet and able to raise",
          bet | T.CHECKED | T.CAN_RAISE, T.RAISES),
        S("cbet", "Bets, with the lead, when nobody has bet", unopened | T.LEAD, T.BETS),
        S("fold_to_cbet", "Folds, facing an unraised continuation bet", bet | T.CBET, T.FOLDS),
        S("raise_cbet", "Raises, facing an unraised continuation bet and able to raise",
          bet | T.CBET | T.CAN_RAISE, T.RAISES),
        S("donk", "Bets first, ahead of the last street's last aggressor, who has chips",
          unopened | T.DONK_SPOT, T.BETS),
        S("fold_to_donk", "Folds, as that aggressor, facing an unraised donk bet",
          bet | T.DONKED, T.FOLDS),
        S("float", "Bets first, after the player with the lead has checked",
          unopened | T.LEAD_CHECKED, T.BETS),
        S("aggression", "Bets and raises, of all bets, raises and calls",
          street, _ATTACKS, T.CHECKS | T.FOLDS, every_action=True),
    ):
        yield _narrowed(s, street, "on the")


def _in_position(seat: T) -> Iterator[Statistic]:
    for s in _PREFLOP:
        never = (s.name, seat) in (("open_raise", T.BIG_BLIND), ("three_bet", T.EARLY))
        if s.name in ("vpip", "pfr", "open_raise", "three_bet") and not never:
            yield _narrowed(s, seat, "position:")
# fmt: on


def _narrowed(statistic: Statistic, tag: T, preposition: str) -> Statistic:
    place = tag.name.lower()
    return replace(
        statistic,
        name=f"{statistic.name}_{place}",
        definition=f"{statistic.definition} ({preposition} {place.replace('_', ' ')})",
        when=statistic.when | tag,
    )


_POSITIONS = (T.EARLY, T.HIJACK, T.CUTOFF, T.BUTTON, T.SMALL_BLIND, T.BIG_BLIND)
STATISTICS = {
    statistic.name: statistic
    for group in (
        _PREFLOP,
        _WHOLE_HAND,
        *map(_on_street, (T.FLOP, T.TURN, T.RIVER)),
        *map(_in_position, _POSITIONS),
        _HABITS,
    )
    for statistic in group
}
_ALIASES = {
    "rfi": "open_raise",
    "ats": "steal",
    "afq": "aggression_frequency",
    "wtsd": "went_to_showdown",
    "wsd": "won_at_showdown",
    "w$sd": "won_at_showdown",
    "wwsf": "won_when_saw_flop",
    "cbet": "cbet_flop",
    "fold_to_cbet": "fold_to_cbet_flop",
    "donk": "donk_flop",
}


def usual_spelling(given: str) -> str:
    """Our name for what a tracker may spell as 3-bet or WTSD."""
    name = re.sub(r"[- ]", "_", given.strip().lower()).replace("c_bet", "cbet")
    for digit, word in (("3", "three"), ("4", "four"), ("5", "five")):
        name = re.sub(f"{digit}_?bet", f"{word}_bet", name)
    return _ALIASES.get(name, name)


def find_statistics(names: str | Iterable[str]) -> list[Statistic]:
    """Look up names, however they are spelt; `all` stands for every one."""
    found: dict[str, Statistic] = {}
    listed = names if isinstance(names, str) else ",".join(names)
    for given in filter(str.strip, listed.split(",")):
        name = usual_spelling(given)
        if name == "all":
            found |= STATISTICS
        elif name in STATISTICS:
            found[name] = STATISTICS[name]
        else:
            raise InputError(f"unknown statistic {given!r}: {suggest(name, STATISTICS)}")
    return list(found.values())
