"""What the readers of sites' plain text share."""

import re
from collections.abc import Callable, Iterable, Iterator

from arena.formats.draft import Draft, HandError, Refusal, excerpt
from arena.formats.sections import LONGEST_LINE, check_length, sections
from arena.formats.site import Finder, all_sites
from arena.log.currencies import CHIPS, CURRENCIES

# Play money has no sign, so this is any number that is not part of a word, a card or a time.
_AMOUNT = re.compile(
    rf"[{''.join(CURRENCIES)}]\s?\d|(?<![\w+#:/.,])\d++(?:[.,]\d++)*+(?![\w:/])", re.ASCII
)


def read_hands(
    pieces: Iterable[str], starts: Finder, read_hand: Callable[[str], Draft], landmark: str
) -> Iterator[Draft | Refusal]:
    """Cut a text at `starts`, and read each hand. `read_hand` refuses one with a HandError.

    `landmark` is a pattern that matches once in a hand, such as the heading of the deal. One too
    many betrays a hand that has lost its first line, which is cut away and reported.
    """
    landmarks = re.compile(landmark, re.MULTILINE)
    for line, text, is_hand in sections(pieces, starts):
        strays = []
        if len(landmarks.findall(text)) > is_hand:
            strays = [match.start() for match in landmarks.finditer(text)][is_hand:]
        if is_hand:
            try:
                check_length(len(own := text[: strays[0]] if strays else text))
                draft = read_hand(own.rstrip("\ufeff"))  # it stands where two files were joined
            except HandError as error:
                yield error.at(line)
            else:
                if draft.currency == CHIPS and not draft.unknown_stack:
                    draft.count_whole_chips()
                draft.line = line
                yield draft
        counted = 0
        for stray in strays:
            line += text.count("\n", counted, stray + 1)
            yield _stray_hand(line, text[counted:stray])
            counted = stray + 1


def _stray_hand(line: int, before: str) -> Refusal:
    for site in all_sites():
        if any(True for _ in site.marks(before.partition("\n")[2])):
            return Refusal(line, "another site", f"hands of {site.name} need a file of their own")
    return Refusal(line, "cut off", "the hand's first line is missing or damaged")


def lines_of(text: str) -> list[str]:
    """Those that are not blank, without their indents."""
    return [line[:LONGEST_LINE] for line in map(str.strip, text.split("\n")) if line]


def pass_over(line: str, names: Iterable[str] = ()) -> None:
    """Let go a line that the reader does not know, unless it may move money.

    Digits in the players' `names` are no amounts.
    """
    if not _AMOUNT.search(rest := line):
        return
    for name in sorted(names, key=len, reverse=True):
        rest = re.sub(rf"(?<!\S){re.escape(name)}(?![^\s:,])", "", rest, count=1)
    if _AMOUNT.search(rest):
        raise HandError("unreadable line", excerpt(line))
