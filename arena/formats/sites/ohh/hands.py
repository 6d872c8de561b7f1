"""Reading one hand's object."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from arena.formats.clock import iso_time
from arena.formats.draft import PUTS_IN, UNSTATED, Draft, HandError, excerpt
from arena.formats.site import ReadOptions, all_sites
from arena.formats.sites.ohh.fields import DECIMALS, Fields
from arena.log.currencies import CHIPS, CURRENCIES
from arena.log.notes import Note
from arena_envs.engine import codes

OHH = "ohh"

_STREETS = {"preflop": codes.PREFLOP, "flop": codes.FLOP, "turn": codes.TURN, "river": codes.RIVER}
_POSTS = {
    "postante": codes.ANTE,
    "postsb": codes.SMALL_BLIND,
    "postbb": codes.BIG_BLIND,
    "straddle": codes.STRADDLE,
    "postdead": codes.DEAD_BLIND,
    "postextrablind": codes.POSTED_BLIND,
}
_DECISIONS = {
    "fold": codes.FOLD,
    "check": codes.CHECK,
    "call": codes.CALL,
    "bet": PUTS_IN,
    "raise": PUTS_IN,
}
_SHOWS, _DEALS = "showscards", ("dealtcards", "dealtcard", "muckscards")
_ADDS_TO_POT = "addtopot"
_TOP_UPS = ("addedchips", "sitsdown", "standsup")  # their chips are not in play
_PLAY_MONEY = ("", "CHIPS", "PLAY", "PLAYMONEY", "PPC", "XXX", "T$")


class Reading(NamedTuple):
    """The kinds of entry that a writer means by a call, and by a bet or raise."""

    call: int
    wager: int


def reread(draft: Draft, reading: Reading) -> Draft:
    """A copy of a hand from `read_hand`, which reads as the standard does."""
    kinds = {codes.CALL: reading.call, PUTS_IN: reading.wager}
    entries = draft.entries.copy()
    entries[2::4] = [kinds.get(kind, kind) for kind in entries[2::4]]
    return replace(draft, entries=entries)


def read_hand(hand: Fields, options: ReadOptions) -> Draft:
    _refuse_other_games(hand)
    draft = _read_heading(hand, options)
    rounds = hand.parts("rounds")
    actions = [each.parts("actions") for each in rounds]
    seats = _seat_players(draft, hand, [action for some in actions for action in some])
    runs: Counter[int] = Counter()
    street = codes.PREFLOP
    for each, its_actions in zip(rounds, actions, strict=True):
        if each.word("street") != "showdown":
            street = _deal_street(draft, each, runs)
        for action in its_actions:
            _read_action(draft, action, street, seats)
    _mark_lone_ante(draft)
    draft.pass_preflop_of_bomb_pot()
    _read_pots(draft, hand.parts("pots"), seats)
    draft.count_whole_chips(keep=0 if draft.currency == CHIPS else 2)
    return draft


def _refuse_other_games(hand: Fields) -> None:
    info = hand.part("tournament_info")
    if hand.is_true("tournament") or ("tournament" not in hand and "tournament_number" in info):
        raise HandError("tournament")
    limit = hand.part("bet_limit")
    if hand.word("game_type") != "holdem" or limit.word("bet_type", "NL") not in ("nl", "nolimit"):
        raise HandError(
            "another game", excerpt(f"{hand.text('game_type')} {limit.text('bet_type', '')}")
        )


def _read_heading(hand: Fields, options: ReadOptions) -> Draft:
    currency = hand.text("currency", "").upper()
    draft = Draft(
        _source(hand),
        hand.text("game_number", f"{options.stem}/"),
        table=hand.text("table_name", ""),
        table_size=hand.number("table_size", 0),
        currency=CHIPS if currency in _PLAY_MONEY else CURRENCIES.get(currency, currency),
        decimals=DECIMALS,
        small_blind=hand.amount("small_blind_amount", 0),
        big_blind=hand.amount("big_blind_amount"),
        cap=hand.part("bet_limit").amount("bet_cap", 0),
        fast_fold=bool({"fast", "fastfold"} & hand.words("flags")),
        loose_raises=True,
    )
    if "start_date_utc" in hand:
        draft.time = iso_time(hand.text("start_date_utc"))
    return draft


def _source(hand: Fields) -> str:
    """A site that has its own reader keeps its name, so that no hand counts twice."""
    known = [source for site in all_sites() for source in site.sources]
    for field in ("site_name", "network_name"):
        name = hand.word(field, "")
        for source in known:
            if name in (source, f"{source}network", f"{source}poker"):
                return source
    return " ".join(hand.text("site_name", hand.text("network_name", "")).lower().split()) or OHH


def _seat_players(draft: Draft, hand: Fields, actions: list[Fields]) -> dict[str, int]:
    """Seat those who take part, and return the position of each id."""
    playing = {
        action.text("player_id", "")
        for action in actions
        if action.word("action") not in (*_TOP_UPS, _ADDS_TO_POT)
    }
    listed = [player for player in hand.parts("players") if player.text("id") in playing]
    numbers = [player.number("seat") for player in listed]
    shift = 0 in numbers  # some writers count seats from 0
    seated = [
        (number + shift, player.text("name"), player.amount("starting_stack"))
        for number, player in zip(numbers, listed, strict=True)
    ]
    positions = draft.seat_players(seated, hand.number("dealer_seat") + shift)
    seats = {player.text("id"): positions[player.text("name")] for player in listed}
    if len(seats) < len(listed):
        raise HandError("impossible table", "an id comes twice")
    for player in listed:
        draft.reveal(seats[player.text("id")], player.cards())
    flags = hand.words("flags")
    owner = None if "observed" in flags else seats.get(hand.text("hero_player_id", ""))
    draft.owner = "" if owner is None else draft.names[owner]
    if "anonymous" in flags:
        draft.anonymous = sum(1 << seat for seat in seats.values() if seat != owner)
    return seats


def _seat_of(fields: Fields, seats: dict[str, int]) -> int:
    player = fields.text("player_id")
    if player not in seats:
        raise HandError("impossible table", f"the player with the id {excerpt(player)} has no seat")
    return seats[player]


def _deal_street(draft: Draft, fields: Fields, runs: Counter[int]) -> int:
    """A street that comes again belongs to the next board."""
    street = _STREETS.get(fields.word("street"))
    if street is None:
        raise HandError("unreadable hand", f"there is no street {excerpt(fields.text('street'))}")
    if street != codes.PREFLOP and (cards := fields.cards()):
        earlier = codes.BOARD_SIZES[street - 1]
        is_whole_board = len(cards) == codes.BOARD_SIZES[street]
        draft.deal_board(runs[street], earlier, cards[earlier:] if is_whole_board else cards)
        runs[street] += 1
    return street


def _read_action(draft: Draft, action: Fields, street: int, seats: dict[str, int]) -> None:
    word = action.word("action")
    if word in _DECISIONS:
        seat, kind = _seat_of(action, seats), _DECISIONS[word]
        if len(draft.boards) > 1 and Note.DOUBLE_BOARD not in draft.notes:
            draft.notes += (Note.DOUBLE_BOARD,)
        draft.act(seat, street, kind, action.amount("amount", 0))
        draft.reveal(seat, action.cards())
    elif word in _POSTS:
        _post(draft, _seat_of(action, seats), street, _POSTS[word], action.amount("amount"))
    elif word == _SHOWS:
        draft.show(_seat_of(action, seats), action.cards())
    elif word in _DEALS:
        if action.cards():
            draft.reveal(_seat_of(action, seats), action.cards())
    elif word == _ADDS_TO_POT and action.text("player_id", "") in seats:
        draft.act(_seat_of(action, seats), street, codes.DEAD_BLIND, action.amount("amount"))
    elif word == _ADDS_TO_POT:
        draft.promotion += action.amount("amount")
    elif word not in _TOP_UPS and action.amount("amount", 0):
        amount = action.amount("amount") / 10**DECIMALS
        raise HandError("unreadable action", f"{excerpt(action.text('action'))} of {amount:,}")


def _post(draft: Draft, seat: int, street: int, kind: int, amount: int) -> None:
    if kind in (codes.DEAD_BLIND, codes.POSTED_BLIND) and amount > draft.big_blind:
        draft.post_both_blinds(seat, street, amount)
        return
    # A small blind who tops up to whole big blinds may be given the total, or the rest.
    is_top_up = kind in (codes.STRADDLE, codes.POSTED_BLIND)
    if is_top_up and draft.big_blind and amount % draft.big_blind == 0:
        posts = zip(draft.entries[::4], draft.entries[2::4], draft.entries[3::4], strict=True)
        small = sum(paid for *post, paid in posts if post == [seat, codes.SMALL_BLIND])
        amount = max(amount - small, 0)
    draft.act(seat, street, kind, amount)


def _mark_lone_ante(draft: Draft) -> None:
    """One player's ante for the whole table goes to the pot, though nobody matches it."""
    kinds = draft.entries[2::4]
    if kinds.count(codes.ANTE) == 1:
        draft.entries[4 * kinds.index(codes.ANTE) + 2] = codes.DEAD_BLIND


def _read_pots(draft: Draft, pots: list[Fields], seats: dict[str, int]) -> None:
    if not pots:
        raise HandError("cut off", "it has no pots")
    draft.total_pot = sum(pot.amount("amount") for pot in pots)
    draft.fees = sum(pot.amount("jackpot", 0) for pot in pots)
    is_stated = any("rake" in pot for pot in pots)
    draft.rake = sum(pot.amount("rake", 0) for pot in pots) if is_stated else UNSTATED
    for win in (win for pot in pots for win in pot.parts("player_wins")):
        seat, bonus = _seat_of(win, seats), win.amount("bonus_amount", 0)
        # After a cash-out, `win_amount` is only what the player would have won.
        if cash_out := win.amount("cashout_amount", 0):
            draft.cash_outs[seat] += cash_out
        else:
            draft.results[seat] += win.amount("win_amount", 0)
        draft.results[seat] += bonus
        draft.promotion += bonus
        draft.total_pot += bonus
    # Thirds of a pot do not add up once they are rounded.
    lost = draft.total_pot - max(draft.rake, 0) - draft.fees - sum(draft.results)
    if abs(lost) < len(seats):
        draft.results[draft.results.index(max(draft.results))] += lost
