"""Finding each hand's object, and how its writer means the amounts.

In the standard, a call or a raise states the chips that it adds. Other writers state the street's
total. Many hands are legal either way, so the hands around them decide.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice

from arena.formats.check.drafts import check_hands
from arena.formats.draft import BET_OR_RAISE, CALL_TO, PUTS_IN, Draft, HandError, Refusal
from arena.formats.sections import check_length, sections
from arena.formats.site import ReadOptions, matches
from arena.formats.sites.ohh.fields import Fields
from arena.formats.sites.ohh.hands import Reading, read_hand, reread
from arena_envs.engine.codes import CALL

hand_starts = matches(r'"ohh"\s{0,99}:\s{0,99}\{')

# The standard's comes first, and so wins a tie.
_READINGS = (Reading(CALL, PUTS_IN), Reading(CALL, BET_OR_RAISE), Reading(CALL_TO, BET_OR_RAISE))
_HANDS_AT_ONCE = 1000
_DECODER = json.JSONDecoder(parse_float=Decimal)
_LANDMARK = '"rounds"'


def read_ohh(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    """The hands in a text, whether they stand one after another, in a list or in envelopes."""
    hands = _read_objects(pieces, options)
    fits: Counter[tuple[str, Reading]] = Counter()
    while some := list(islice(hands, _HANDS_AT_ONCE)):
        yield from (found for found in some if isinstance(found, Refusal))
        yield from _in_best_reading([found for found in some if isinstance(found, Draft)], fits)


def _read_objects(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    for line, text, has_start in sections(pieces, hand_starts):
        end = 0
        if has_start:
            try:
                values, end = _decode(text, line)
                draft = read_hand(Fields(values), options)
                draft.check_limits()
            except HandError as error:
                end = end or text.find(_LANDMARK) + 1
                yield error.at(line)
            else:
                draft.line = line
                yield draft
        for before in text[end:].split(_LANDMARK)[:-1]:
            line += text.count("\n", 0, end) + before.count("\n")
            end = 0
            yield Refusal(line, "cut off", "the hand's first line is missing or damaged")


def _decode(text: str, line: int) -> tuple[object, int]:
    check_length(len(text))
    try:
        return _DECODER.raw_decode(text, text.index("{"))
    except json.JSONDecodeError as error:
        raise HandError("damaged JSON", f"{error.msg}, on line {line + error.lineno - 1}") from None
    except (ValueError, ArithmeticError, RecursionError):
        raise HandError("too large", "a number, or the depth of its lists") from None


def _in_best_reading(drafts: list[Draft], fits: Counter[tuple[str, Reading]]) -> Iterator[Draft]:
    """Each hand as most of its site's are legal, unless only another reading makes it so."""
    versions = {reading: [reread(draft, reading) for draft in drafts] for reading in _READINGS}
    faults = {reading: check_hands(hands)[2] for reading, hands in versions.items() if hands}
    for reading, refused in faults.items():
        fits.update((draft.site, reading) for i, draft in enumerate(drafts) if i not in refused)
    for i, draft in enumerate(drafts):
        best = max(_READINGS, key=lambda each: (i not in faults[each], fits[draft.site, each]))
        yield versions[best][i]
