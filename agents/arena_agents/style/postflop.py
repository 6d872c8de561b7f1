"""How a style agent plays from the flop on.

It bets its better hands and a few bluffs, and calls when its hand is worth the price. These are
rules of thumb, and postflop_fit.py is fitted to them: change a constant, and fit it again.
"""

from arena_agents.style.sizing import raise_or_shove
from arena_envs.agent.choices import offer
from arena_envs.agent.pocket import strength
from arena_envs.cards.draws import has_flush_draw, straight_ranks
from arena_envs.cards.evaluator import CARD_MASKS, sum_cards
from arena_envs.engine.codes import BET, CALL_ACTION, FLOP, FOLD_ACTION, PREFLOP, RAISE, RIVER
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.jit.bits import count_bits
from arena_envs.jit.kernels import inline_kernel
from arena_envs.jit.records import Record

# A good draw is played like a made hand of this strength.
_FLOP_DRAW_STRENGTH = 0.76
_TURN_DRAW_STRENGTH = 0.68
_OPEN_ENDED = 2  # ranks that complete a straight
_BIG_POT = 30  # in big blinds: the pot whose `pot_size` is a half
_POSITION_BONUS = 0.03  # in strength, for acting last

# With nothing to call.
_INITIATIVE_BONUS = 0.04  # in strength, for having made the last bet or raise
_BIG_POT_PENALTY = 0.12
_VALUE_BET_RAMP = 0.3
_VALUE_BET_SHARE = 0.85  # the rest are slow-played
_BLUFF_BASE, _BLUFF_IN_POSITION, _BLUFF_WITH_INITIATIVE = 0.7, 0.4, 0.6
_BLUFF_CUT_IN_BIG_POT = 0.5

# Facing a bet. These factors multiply the share of hands that beat this one.
_THREAT_PER_BET = 0.4
_THREAT_HEADS_UP, _THREAT_PER_RIVAL = 0.8, 0.35
_THREAT_AT_NO_PRICE, _THREAT_PER_POT_ODDS = 0.3, 2.6
_THREAT_IN_SMALL_POT, _THREAT_IN_BIG_POT = 0.9, 1.5
_RAISE_CAUTION = 0.5  # with the bets faced, it multiplies that share again for a raise
_CALL_RAMP = 0.25
_RAISE_RAMP = 0.2
_CALL_CUT_BASE, _CALL_CUT_PER_THREAT = 0.4, 0.6
# A call that is given up becomes a raise with a probability of strength to this power.
_RAISE_POWER_PER_BET = 4
_CAPPED_POWER = 24  # where it cannot raise, and so would only be calling after all

# Three sizes, as multiples of `bet_size`, and the share of bets that each gets.
_SMALL_SIZE, _LARGE_SIZE = 0.6, 1.45
_USUAL_SHARE, _SMALL_AND_LARGE_SHARE = 0.45, 0.55
_LARGE_SHARE_BASE, _LARGE_SHARE_PER_STRENGTH = 0.1, 0.25


@inline_kernel
def _above(value: float, threshold: float, ramp: float) -> float:
    """A soft threshold: it rises from 0 to 1 over a ramp of this width."""
    return max(0.0, min(1.0, 0.5 + (value - threshold) / ramp))


@inline_kernel
def _has_good_draw(table: Table, pocket: Pocket) -> bool:
    """Four to a flush or eight outs to a straight, with the help of a hole card."""
    first, second = pocket.cards[0], pocket.cards[1]
    _, board = sum_cards(table.board, table.board_size)
    cards = board | CARD_MASKS[first] | CARD_MASKS[second]
    if has_flush_draw(cards, first, second):
        return True
    return straight_ranks(cards) >= _OPEN_ENDED and straight_ranks(board) < _OPEN_ENDED


@inline_kernel
def _playing_strength(table: Table, pocket: Pocket) -> float:
    made = strength(table, pocket)
    drawing = _FLOP_DRAW_STRENGTH if table.street == FLOP else _TURN_DRAW_STRENGTH
    if made < drawing and table.street != RIVER and _has_good_draw(table, pocket):
        return drawing
    return made


@inline_kernel
def _read_betting(table: Table, seat: int) -> tuple[int, bool]:
    """The bets that a seat has faced in this hand, and whether the last bet or raise was its own.

    An opening raise says little and is not counted. A raise after the flop counts as two.
    """
    bets_faced = 0
    has_initiative = opened = False
    for i in range(table.history_size):
        entry = table.history[i]
        if BET <= entry.kind <= RAISE:
            has_initiative = entry.seat == seat
            postflop = entry.street != PREFLOP
            if not has_initiative and (opened or postflop):
                bets_faced += 2 if postflop and entry.kind == RAISE else 1
            opened = True
    return bets_faced, has_initiative


@inline_kernel
def _pot_size(table: Table) -> float:
    """From 0 to 1. Big pots are for big hands."""
    return float(table.pot / (table.pot + _BIG_POT * table.big_blind))


@inline_kernel
def _acts_last(table: Table) -> bool:
    return bool(count_bits(table.waiting) <= 1)


@inline_kernel
def _bet_probability(table: Table, params: Record, hand: float, has_initiative: bool) -> float:
    in_position = _acts_last(table)
    pot_size = _pot_size(table)
    bonus = _POSITION_BONUS * in_position + _INITIATIVE_BONUS * has_initiative
    bonus -= _BIG_POT_PENALTY * pot_size
    value_bet = _above(hand + bonus, params.bet_from, _VALUE_BET_RAMP) * _VALUE_BET_SHARE

    bluff = _BLUFF_BASE + _BLUFF_IN_POSITION * in_position + _BLUFF_WITH_INITIATIVE * has_initiative
    bluff *= params.bluff
    bluff *= 1 - _BLUFF_CUT_IN_BIG_POT * pot_size
    return float(params.bets_kept * max(bluff, value_bet))


@inline_kernel
def _threat(table: Table, bets_faced: int) -> float:
    """About 1 against one usual bet. More bets, rivals or price leave fewer hands good enough."""
    rivals = count_bits(table.in_hand) - 1
    pot_odds = table.to_call / (table.pot + table.to_call)
    threat = 1 + _THREAT_PER_BET * (bets_faced - 1)
    threat *= _THREAT_HEADS_UP + _THREAT_PER_RIVAL * (rivals - 1)
    threat *= _THREAT_AT_NO_PRICE + _THREAT_PER_POT_ODDS * pot_odds
    return float(threat)


@inline_kernel
def _answer_to_bet(
    table: Table, params: Record, hand: float, bets_faced: int
) -> tuple[float, float]:
    """The probabilities that it continues, by a call or a raise, and that it raises."""
    threat = _threat(table, bets_faced)
    behind = (1 - hand) * threat
    behind *= _THREAT_IN_SMALL_POT + _THREAT_IN_BIG_POT * _pot_size(table) ** 2
    calling_strength = 1 - behind + _POSITION_BONUS * _acts_last(table)
    raising_strength = 1 - behind * (_RAISE_CAUTION + bets_faced)
    continues = _above(calling_strength, params.call_from, _CALL_RAMP)
    raises = params.bets_kept * continues * _above(raising_strength, params.raise_from, _RAISE_RAMP)

    # An aggressive player turns calls into raises with the better hands, and into folds otherwise.
    calls_kept = params.calls_kept / (_CALL_CUT_BASE + _CALL_CUT_PER_THREAT * threat)
    given_up = (continues - raises) * max(0.0, 1 - calls_kept)
    power = _RAISE_POWER_PER_BET * max(bets_faced, 1) if table.can_raise else _CAPPED_POWER
    raised_instead = hand**power
    continues -= given_up * (1 - raised_instead)
    raises += given_up * raised_instead
    return continues, raises


@inline_kernel
def _offer_sizes(table: Table, size: float, hand: float, bets: float, choices: Choices) -> None:
    """Better hands lean to the larger size, but every size holds bluffs."""
    large_share = _LARGE_SHARE_BASE + _LARGE_SHARE_PER_STRENGTH * hand
    small_share = _SMALL_AND_LARGE_SHARE - large_share
    offer(choices, raise_or_shove(table, size * _SMALL_SIZE), bets * small_share)
    offer(choices, raise_or_shove(table, size), bets * _USUAL_SHARE)
    offer(choices, raise_or_shove(table, size * _LARGE_SIZE), bets * large_share)


@inline_kernel
def offer_postflop(table: Table, pocket: Pocket, params: Record, choices: Choices) -> None:
    hand = _playing_strength(table, pocket)
    bets_faced, has_initiative = _read_betting(table, pocket.seat)
    if table.to_call == 0:
        bets = _bet_probability(table, params, hand, has_initiative)
        offer(choices, CALL_ACTION, 1 - bets)
    else:
        continues, bets = _answer_to_bet(table, params, hand, bets_faced)
        offer(choices, FOLD_ACTION, 1 - continues)
        offer(choices, CALL_ACTION, continues - bets)
    if bets > 0:
        _offer_sizes(table, params.bet_size, hand, bets, choices)
