"""A person's seat in the terminal: showing the table, and reading their moves."""

import re
from decimal import ROUND_HALF_UP, Decimal

from arena.cli.human_table import PERSON, HumanTable
from arena.cli.output import print_table, say
from arena.log.story import outcome, showdown
from arena_envs.agent.action import Action
from arena_envs.agent.text import told_history
from arena_envs.agent.view import View, pot_raise_total
from arena_envs.cards.notation import format_cards
from arena_envs.engine.codes import BOARD_SIZES, STREETS
from arena_envs.errors import InputError

_RAISE = re.compile(r"(?:r|raise|b|bet) ?(?:to )?(\d{1,3}(?:,\d{3}){1,5}|\d{1,18})")
_BIG_BLINDS = re.compile(
    r"(?:(?:r|raise|b|bet) ?(?:to )?)?(\d{1,15}(?:[.,]\d{1,2})?|\.\d{1,2}) ?bbs?"
)
_POT_FRACTIONS = {"p": 1.0, "pot": 1.0, "h": 0.5, "half": 0.5, "half pot": 0.5}


def read_move(typed: str, view: View) -> Action:
    """Raises InputError for what is no legal move, and EOFError to leave the table."""
    text = " ".join(typed.lower().split())
    if text in ("q", "quit", "exit"):
        raise EOFError
    if text in ("f", "fold"):
        return Action.fold()
    if text in ("c", "call") or (text == "check" and not view.to_call):
        return Action.call()
    if text == "check":
        raise InputError(f"You cannot check: it is {view.to_call:,} to call.")
    if text in ("a", "all-in", "allin", "all in"):
        if not view.can_raise and view.to_call:
            return Action.call()
        total = view.max_raise_to
    elif text in _POT_FRACTIONS:
        total = pot_raise_total(view, _POT_FRACTIONS[text])
    elif found := _BIG_BLINDS.fullmatch(text):
        chips = Decimal(found[1].replace(",", ".")) * view.big_blind
        total = int(chips.to_integral_value(ROUND_HALF_UP))
    elif found := _RAISE.fullmatch(text):
        total = int(found[1].replace(",", ""))
    elif re.fullmatch(r"(r|raise|b|bet)?[ \d.,-]*", text) and text:
        raise InputError("To raise, type r and a whole number of chips, as in r 12, or type 2.5bb.")
    else:
        raise InputError(f"{typed.strip()[:30]!r} is not a move." if text else "Type a move.")
    if not view.can_raise:
        raise InputError("You cannot raise here.")
    if not view.min_raise_to <= total <= view.max_raise_to:
        raise InputError(f"A raise is to between {view.min_raise_to:,} and {view.max_raise_to:,}.")
    return Action.raise_to(total)


def legal_moves(view: View) -> str:
    moves = ["f (fold)", f"c (call {view.to_call:,})" if view.to_call else "c (check)"]
    if view.can_raise:
        moves.append(f"r N (raise to {view.min_raise_to:,}-{view.max_raise_to:,})")
        for size in ("half", "pot"):
            moves.append(f"{size} ({pot_raise_total(view, _POT_FRACTIONS[size]):,})")
        moves.append("all-in")
    return ", ".join([*moves, "q (quit)"])


def _action_words(action: Action, view: View) -> str:
    if action.kind == "raise":
        return f"{'raise to' if max(view.bets) else 'bet'} {action.amount:,}"
    return "check" if action.kind == "call" and not view.to_call else action.kind


class TerminalSeat:
    def __init__(self, table: HumanTable) -> None:
        self._table = table

    def play_hand(self) -> None:
        table = self._table
        self._told = self._street = 0
        say(f"\n━━ Hand {table.hands + 1} ━━")
        hand = table.play_hand(self._ask)
        view = View(table.game, PERSON)
        self._tell(view)
        self._tell_cards(view, view.street)
        for text, _ in showdown(hand):
            say(f"  {text}")
        net = int(table.game["table"]["net"][PERSON])
        cards = format_cards(view.hole, " ")
        say(f"{outcome(hand)}. You: {net:+,} with {cards}, and {table.net:+,} in all.")
        if table.choices:
            self._reveal()

    def _reveal(self) -> None:
        rows = [
            [
                self._table.names[view.seat],
                format_cards(view.hole, " "),
                STREETS[view.street],
                _action_words(action, view),
                ", ".join(
                    f"{_action_words(each, view)} {chance:.0%}" for each, chance in chances.items()
                )
                or "not stated",
            ]
            for view, action, chances in self._table.choices
        ]
        print_table(["player", "cards", "street", "chose", "its chances"], rows)

    def _ask(self, view: View) -> Action:
        self._tell(view)
        self._tell_cards(view, view.street)
        self._show(view)
        while True:
            say(f"Your move: {legal_moves(view)}")
            try:
                return read_move(input("> "), view)
            except InputError as mistake:
                say(mistake)

    def _tell(self, view: View) -> None:
        """Say what has happened since last time."""
        history = list(told_history(self._table.game["table"], "{:,}".format))
        for seat, street, words in history[self._told :]:
            self._tell_cards(view, street)
            say(f"  {self._table.names[seat]} {words}")
        self._told = len(history)

    def _tell_cards(self, view: View, street: int) -> None:
        while self._street < street:
            self._street += 1
            cards = format_cards(view.board[: BOARD_SIZES[self._street]], " ")
            say(f"{STREETS[self._street].title()}: {cards}")

    def _show(self, view: View) -> None:
        rows = [
            [
                name,
                "button" if seat == view.button else "",
                format_cards(view.hole, " ")
                if seat == PERSON
                else "?? ??"
                if playing
                else "folded",
                f"{view.stacks[seat]:,}",
                f"{view.bets[seat]:,}",
            ]
            for seat, (name, playing) in enumerate(
                zip(self._table.names, view.in_hand, strict=True)
            )
        ]
        board = f"   Board {format_cards(view.board, ' ')}" if view.board else ""
        print_table(["player", "", "cards", "stack", "bet"], rows, f"\nPot {view.pot:,}{board}")
