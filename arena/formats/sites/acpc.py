"""The log of an ACPC dealer: a line for each hand, with neither stacks nor blinds."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from arena.formats import draft as drafts
from arena.formats.draft import Draft, HandError, Refusal, excerpt
from arena.formats.sections import check_length, sections
from arena.formats.site import ReadOptions, Site, matches
from arena.log.currencies import CHIPS
from arena_envs.acpc.game_file import GameDefinition, read_game
from arena_envs.acpc.protocol import FOLD, RAISE, MatchState, is_comment, read_moves, read_state
from arena_envs.engine import codes
from arena_envs.errors import InputError

ACPC = "acpc"

_NET = r"[-+]?\d{1,12}(?:\.\d{1,20})?"
# Some logs end each line with a comment that holds its time.
_STATE = re.compile(
    rf"STATE:(\d{{1,19}}:([^:]*):[^:]*):({_NET}(?:\|{_NET})+):(.*?)(?: #\s*(\d{{10}}(?:\.\d+)?))?",
    re.A,
)
_LIMIT_RAISE = re.compile(r"r(?!\d)")
_HUNDREDTHS = 100  # a dealer splits a pot exactly, with no odd chip

_hand_starts = matches(r"^[ \t\ufeff]*STATE:")


def read_acpc(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    if options.game is None:
        why = "an ACPC log states no stacks or blinds; give the dealer's game file with --game"
        yield Refusal(1, "unknown stakes", why)
        return
    game = read_game(options.game)
    for line, text, has_start in sections(pieces, _hand_starts):
        for number, words in enumerate(text.split("\n"), line):
            words = words.strip().lstrip("\ufeff")
            # The dealer's warnings have no `|`, and a hand that has lost its start has.
            is_hand = has_start and number == line
            if is_hand or ("|" in words and not is_comment(words) and "SCORE:" not in words):
                try:
                    draft = _read_hand(words, game, options.stem)
                except HandError as error:
                    yield error.at(number)
                else:
                    draft.line = number
                    yield draft


def _read_hand(line: str, game: GameDefinition, match_name: str) -> Draft:
    check_length(len(line))
    match = _STATE.fullmatch(line)
    if match is None:
        raise HandError("unreadable line", excerpt(line))
    if _LIMIT_RAISE.search(match[2]):
        raise HandError("another game", "limit hold'em")
    try:
        state = read_state(f"MATCHSTATE:0:{match[1]}")
    except InputError:
        raise HandError("unreadable line", excerpt(line)) from None
    nets, names = match[3].split("|"), match[4].split("|")
    if not len(nets) == len(names) == len(state.holes):
        raise HandError("unreadable line", excerpt(line))
    if len(names) != game.players:
        raise HandError("another game", f"{len(names)} players, but --game has {game.players}")
    draft = Draft(ACPC, f"{match_name}/{state.hand}", table=match_name, currency=CHIPS, rake=0)
    draft.time = round(float(match[5]) * 1000) if match[5] else None
    _deal(draft, state, game, names)
    _play(draft, state.betting)
    _pay(draft, nets)
    draft.count_whole_chips()
    return draft


def _deal(draft: Draft, state: MatchState, game: GameDefinition, names: list[str]) -> None:
    """Positions run from the button's left, as a draft's seats do. Players move one each hand."""
    seated = []
    for position, (name, stack) in enumerate(zip(names, game.stacks, strict=True)):
        number = (position + state.hand) % game.players + 1
        plays_itself = names.count(name) > 1
        seated.append((number, f"{name} {number}" if plays_itself else name, stack * _HUNDREDTHS))
    draft.seat_players(seated, button=seated[-1][0])
    for seat, hole in enumerate(state.holes):
        draft.reveal(seat, list(hole))
    draft.deal_board(0, 0, list(state.board))
    draft.small_blind = game.small_blind * _HUNDREDTHS
    draft.big_blind = game.big_blind * _HUNDREDTHS
    small_seat, big_seat = (1, 0) if game.players == 2 else (0, 1)
    draft.act(small_seat, codes.PREFLOP, codes.SMALL_BLIND, draft.small_blind)
    draft.act(big_seat, codes.PREFLOP, codes.BIG_BLIND, draft.big_blind)


def _play(draft: Draft, betting: str) -> None:
    """The betting names nobody, and a raise is the total for the whole hand."""
    count = len(draft.names)
    in_hand, with_chips = set(range(count)), set(range(count))
    seat, top, earlier = (0 if count == 2 else 1), draft.big_blind, 0
    for street, moves in enumerate(betting.split("/")):
        for move in read_moves(moves):
            seat = min(with_chips or in_hand, key=lambda each: (each - seat - 1) % count, default=0)
            if move.kind == FOLD:
                draft.act(seat, street, codes.FOLD)
                in_hand.discard(seat)
            elif move.kind == RAISE:
                top = move.total * _HUNDREDTHS
                draft.act(seat, street, drafts.BET_OR_RAISE, max(top - earlier, 0))
            else:
                draft.act(seat, street, drafts.CHECK_OR_CALL)
            if move.kind == FOLD or top >= draft.stacks[seat]:
                with_chips.discard(seat)
        seat, earlier = count - 1, top
    if len(in_hand) > 1:
        draft.shown = sum(1 << seat for seat in in_hand if draft.cards[2 * seat] >= 0)


def _pay(draft: Draft, stated: list[str]) -> None:
    nets = [round(Decimal(net) * _HUNDREDTHS) for net in stated]
    # Thirds do not add up once they are rounded.
    if abs(sum(nets)) < len(nets):
        nets[nets.index(max(nets))] -= sum(nets)
    draft.results = [stack + net for stack, net in zip(draft.stacks, nets, strict=True)]
    draft.results_are = drafts.FINISHING_STACKS


SITE = Site(
    name="ACPC",
    marks=matches(r"^[ \t]*STATE:\d+:[fcr\d/]*:[^:\n]*\|"),
    read=read_acpc,
    sources=(ACPC,),
    loose_raises=True,
    reopens_freely=True,
)
