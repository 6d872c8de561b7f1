"""Every statistic again, from its written definition, by looking back over a hand's actions."""

from collections import Counter, defaultdict

from arena_envs.engine import codes
from arena_envs.engine.codes import BET, CALL, CHECK, FOLD, RAISE, STREETS


def count(hands):
    """Two counters keyed by (player, statistic): times done, and opportunities."""
    done, chances = Counter(), Counter()
    for hand in hands:
        for seat, player in enumerate(hand.seats):
            found = defaultdict(list)
            for name, applies, does in _questions(hand, seat):
                if applies:
                    found[name].append(bool(does))
            for name, answers in found.items():
                counted = answers if name.startswith("*") else [any(answers)]
                done[player.player, name.lstrip("*")] += sum(counted)
                chances[player.player, name.lstrip("*")] += len(counted)
    return done, chances


def _position(hand, seat):
    for move in hand.history:
        if move.seat == seat and move.kind in (codes.SMALL_BLIND, codes.BIG_BLIND):
            return codes.KINDS[move.kind].replace(" ", "_")
    return {1: "button", 2: "cutoff", 3: "hijack"}.get(len(hand.seats) - seat, "early")


def _on(moves, street, *kinds):
    return [m for m in moves if m.street == street and m.kind in (kinds or range(codes.ANTE))]


def _bet(moves, seat, street):
    live = [m for m in moves if m.kind not in (codes.ANTE, codes.DEAD_BLIND)]
    return sum(m.amount for m in live if (m.seat, m.street) == (seat, street))


def _chips(hand, moves, seat):
    """What a seat has left to bet with; none once it has folded."""
    own = [m for m in moves if m.seat == seat]
    folded = any(m.kind == FOLD for m in own)
    return 0 if folded else hand.seats[seat].stack - sum(m.amount for m in own)


def _lead(moves, street):
    raises = _on(moves, 0, RAISE)
    lead = raises[-1].seat if raises else None
    kept = all([m.seat for m in _on(moves, s, BET, RAISE)] == [lead] for s in range(1, street))
    return lead if kept else None


def _questions(hand, seat):
    """(name, is it an opportunity, was it taken). A starred name counts every action."""
    asked = list(_outcome(hand, seat))
    for i, move in enumerate(hand.history):
        if move.seat == seat and move.kind < codes.ANTE:
            before, street = hand.history[:i], move.street
            everyone = range(len(hand.seats))
            top = max(_bet(before, s, street) for s in everyone)
            deep = {s for s in everyone if _chips(hand, before, s) + _bet(before, s, street) > top}
            spot = (hand, before, move, top, seat in deep and len(deep) > 1)
            asked += _postflop(*spot) if street else _preflop(*spot)
    place = _position(hand, seat)
    for name, applies, does in asked:
        yield name, applies, does
        if name in ("vpip", "pfr", "open_raise", "three_bet"):
            yield f"{name}_{place}", applies, does


def _outcome(hand, seat):
    me, own = hand.seats[seat], [m for m in hand.history if m.seat == seat]
    voluntary, raised = _on(own, 0, CALL, RAISE), _on(own, 0, RAISE)

    def left(street):
        folded = {m.seat for m in hand.history if m.kind == FOLD and m.street < street}
        return set(range(len(hand.seats))) - folded

    flop, turn, river, showdown = (seat in left(s) and len(left(s)) > 1 for s in (1, 2, 3, 4))
    spent = sum(m.amount for m in own)
    live = [sum(_bet(hand.history, s, t) for t in range(4)) for s in range(len(hand.seats))]
    returned = max(0, live[seat] - max(live[:seat] + live[seat + 1 :]))
    won = left(4) == {seat} or (showdown and me.net + spent - returned > 0)
    kinds, in_blind = {m.kind for m in own}, "blind" in _position(hand, seat)
    posted = codes.POSTED_BLIND in kinds or (codes.DEAD_BLIND in kinds and not in_blind)
    yield "vpip", True, voluntary
    yield "vpip_tracker", _on(own, 0), voluntary
    yield "vpip_paper", True, voluntary and flop
    yield "pfr", True, raised
    yield "pfr_tracker", _on(own, 0), raised
    yield "raise_share", voluntary, raised
    yield "saw_flop", True, flop
    yield "saw_turn", flop, turn
    yield "saw_river", turn, river
    yield "went_to_showdown", flop, showdown
    yield "won_at_showdown", showdown, won
    yield "won_when_saw_flop", flop, won
    yield "won_hand", True, won
    yield "all_in", True, spent == me.stack
    yield "posted_blind", True, posted
    yield "short_stack", True, me.stack / hand.big_blind < 60
    yield "full_stack", True, me.stack / hand.big_blind >= 100
    yield "short_handed", True, len(hand.seats) < 5


def _preflop(hand, before, move, top, can_raise):
    seat, folds, calls, raises = move.seat, *(move.kind == k for k in (FOLD, CALL, RAISE))
    line = "".join("r" if m.kind == RAISE else "c" for m in _on(before, 0, CALL, RAISE))
    raisers = [m.seat for m in _on(before, 0, RAISE)]
    level, acted = len(raisers), any(m.seat == seat for m in _on(before, 0))
    late, blind = ("cutoff", "button", "small_blind"), "blind" in _position(hand, seat)
    stolen = line == "r" and _position(hand, raisers[0]) in late and blind
    size = (_bet(before, seat, 0) + move.amount) / max(top, hand.big_blind)
    yield "open_raise", line == "", raises
    yield "limp", level == 0 and _bet(before, seat, 0) < top, calls
    yield "isolate", level == 0 and line and can_raise, raises
    yield "limp_fold", level == 1 and acted, folds
    yield "call_open", level == 1 and not acted, calls
    yield "cold_call", level == 1 and not acted and not blind, calls
    yield "three_bet", level == 1 and can_raise, raises
    yield "squeeze", level == 1 and line.endswith("c") and can_raise, raises
    yield "fold_to_three_bet", level == 2 and raisers[0] == seat, folds
    yield "call_three_bet", level == 2 and raisers[0] == seat, calls
    yield "four_bet", level == 2 and can_raise, raises
    yield "fold_to_four_bet", level == 3 and raisers[1] == seat, folds
    yield "five_bet", level == 3 and can_raise, raises
    yield "steal", line == "" and _position(hand, seat) in late, raises
    yield "fold_to_steal", stolen, folds
    yield "call_steal", stolen, calls
    yield "resteal", stolen and can_raise, raises
    yield "min_open", level == 0 and raises, size <= 2
    yield "large_open", level == 0 and raises, size > 3.5


def _postflop(hand, before, move, top, can_raise):
    seat, street, name = move.seat, move.street, STREETS[move.street]
    folds, checks, calls, bets, raises = (move.kind == k for k in (FOLD, CHECK, CALL, BET, RAISE))
    bettors, lead = [m.seat for m in _on(before, street, BET, RAISE)], _lead(before, street)
    checkers, level = [m.seat for m in _on(before, street, CHECK)], len(bettors)
    earlier = [m.seat for m in _on(before, street - 1, BET, RAISE)]
    aggressor, pot = earlier[-1] if earlier else None, sum(m.amount for m in before)
    last = not any(_chips(hand, before, s) for s in range(seat + 1, len(hand.seats)))
    missed = _lead(before, 1) if street == 2 and not earlier else None

    def ahead_of(other):
        return other is not None and other > seat and _chips(hand, before, other)

    yield "*aggression", not (folds or checks), bets or raises
    yield f"*aggression_{name}", not (folds or checks), bets or raises
    yield "*aggression_frequency", not checks, bets or raises
    yield "*bet_in_position", level == 0 and last, bets
    yield "*bet_out_of_position", level == 0 and not last, bets
    yield "*fold_to_bet", level, folds
    yield "*check_raise", level == 1 and seat in checkers and can_raise, raises
    yield "*small_bet", bets, move.amount / pot < 0.3
    yield "*pot_bet", bets, move.amount >= pot
    yield "delayed_cbet", level == 0 and missed == seat, bets
    yield "probe_turn", level == 0 and ahead_of(missed), bets
    yield f"bet_{name}", level == 0, bets
    yield f"fold_to_bet_{name}", level == 1, folds
    yield f"call_bet_{name}", level == 1, calls
    yield f"raise_bet_{name}", level == 1 and can_raise, raises
    yield f"fold_to_raise_{name}", level == 2 and bettors[0] == seat, folds
    yield f"check_raise_{name}", level == 1 and seat in checkers and can_raise, raises
    yield f"cbet_{name}", level == 0 and lead == seat, bets
    yield f"fold_to_cbet_{name}", bettors == [lead], folds
    yield f"raise_cbet_{name}", bettors == [lead] and can_raise, raises
    yield f"donk_{name}", level == 0 and ahead_of(aggressor), bets
    yield f"fold_to_donk_{name}", level == 1 and aggressor == seat and bettors[0] < seat, folds
    yield f"float_{name}", level == 0 and lead in checkers, bets
