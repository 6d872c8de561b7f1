"""What the readers of sites' plain text share."""

import re
from collections.abc import Callable, Iterable, Iterator

from arena.formats.draft import Draft, HandError, Refusal, excerpt
from arena.formats.sections import LONGEST_LINE, check_length, sections
from arena.formats.site import Finder, first_marks
from arena.log.currencies import CHIPS, CURRENCIES

# Play money has no sign, so this is any number that is not part of a word, a card or a time.
_AMOUNT = re.compile(
    rf"[{''.join(CURRENCIES)}]\s?\d|(?<![\w+#:/.,])\d++(?:[.,]\d++)*+(?![\w:/])", re.ASCII
)
# A line with no plain space, as from a web page. A no-break space among plain ones is a name's.
_UNBROKEN = re.compile(r"^[^ \n]++$", re.MULTILINE)


def read_hands(
    pieces: Iterable[str], starts: Finder, read_hand: Callable[[str], Draft], landmark: str
) -> Iterator[Draft | Refusal]:
    """Read each hand that `cut_hands` finds. `read_hand` refuses one with a HandError."""
    for found in cut_hands(pieces, starts, landmark):
        if isinstance(found, Refusal):
            yield found
            continue
        line, text = found
        try:
            draft = read_hand(text)
        except HandError as error:
            yield error.at(line)
        else:
            if draft.currency == CHIPS and not draft.unknown_stack:
                draft.count_whole_chips()
            draft.line = line
            yield draft


def cut_hands(
    pieces: Iterable[str], starts: Finder, landmark: str
) -> Iterator[tuple[int, str] | Refusal]:
    """Cut a text at `starts`, and give each hand's line number and text.

    `landmark` is a pattern that matches once in a hand, such as the heading of the deal. One too
    many betrays a hand that has lost its first line, which is cut away and reported.
    """
    landmarks = re.compile(landmark, re.MULTILINE)
    for line, section, is_hand in sections(pieces, starts):
        if "\xa0" in section:
            section = _UNBROKEN.sub(lambda whole: whole[0].replace("\xa0", " "), section)
        has_strays = len(landmarks.findall(section)) > is_hand
        # Where files were joined, a blank line or a second deal follows the hand.
        end, other_site = _end_of_own_site(section, "\n" if has_strays else "\n\n")
        text, strays = section[:end], []
        if has_strays:
            strays = [match.start() for match in landmarks.finditer(text)][is_hand:]
        if is_hand:
            try:
                check_length(len(own := text[: strays[0]] if strays else text))
            except HandError as error:
                yield error.at(line)
            else:
                yield line, own.rstrip("\ufeff")  # it stands where two files were joined
        counted = 0
        for stray in strays:
            line += text.count("\n", counted, stray + 1)
            counted = stray + 1
            yield Refusal(line, "cut off", "the hand's first line is missing or damaged")
        if other_site:
            line += text.count("\n", counted)
            yield Refusal(line, "another site", f"hands of {other_site} need a file of their own")


def _end_of_own_site(section: str, after: str) -> tuple[int, str]:
    """Where another site's hands begin, and its name."""
    start = section.find(after)
    if start >= 0 and not section[start:].isspace() and (marks := first_marks(section[start:])):
        at, site = marks[0]
        return start + at, site.name
    return len(section), ""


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
