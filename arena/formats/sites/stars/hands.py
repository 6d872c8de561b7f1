"""Reading PokerStars hands: their frames one at a time, and their bodies in blocks."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from arena.formats.check.packing import Packed
from arena.formats.draft import HandError, Refusal
from arena.formats.sections import LONGEST_LINE
from arena.formats.site import ReadOptions
from arena.formats.sites.stars.block import Block
from arena.formats.sites.stars.header import read_header, read_total
from arena.formats.sites.stars.origin import ORIGIN, read_origin
from arena.formats.sites.stars.scan import BLOCK_BYTES
from arena.formats.sites.stars.starts import hand_starts
from arena.formats.text_hands import cut_hands
from arena.log.currencies import CHIPS

_DEAL = r"\*\*\* HOLE CARDS \*\*\*(?<=\n.{18})"
_SUMMARY = re.compile(r"\n\*\*\* ?SUMMARY ?\*\*\*[ \t]*(?:\n|$)", re.IGNORECASE)
_INDENT = re.compile(r"\n[ \t]+")
# Chat may run over several lines, up to its closing quotation mark.
_CHAT = re.compile(r'^(?>.*? said, ")(?:.*\n){0,9}?.*"[ \t]*$', re.MULTILINE)
_CANCELLED = re.compile(r"^Hand cancelled *$", re.MULTILINE)


def read_stars(pieces: Iterable[str], options: ReadOptions) -> Iterator[Packed | Refusal]:
    block = Block()
    for found in cut_hands(pieces, hand_starts, _DEAL):
        if isinstance(found, Refusal):
            yield found
            continue
        line, text = found
        try:
            _read_frame(block, line, text, options.zone)
        except HandError as error:
            yield error.at(line)
        if block.size >= BLOCK_BYTES:
            yield from block.read()
            block = Block()
    yield from block.read()


def _read_frame(block: Block, line: int, text: str, zone: tzinfo) -> None:
    play, summary = _split(text)
    first, _, play = play.partition("\n")
    second, _, play = play.lstrip().partition("\n")
    draft, button = read_header(first, second, zone)
    draft.line = line
    if '"' in play:
        play = _CHAT.sub("", play)
    if "Hand cancelled" in play and _CANCELLED.search(play):
        raise HandError("cancelled")
    if not summary:
        raise HandError("cut off", "it has no summary")
    total, _, rest = summary.lstrip().partition("\n")
    draft.total_pot, draft.rake, draft.fees, tax = read_total(total[:LONGEST_LINE])
    roles = read_origin(draft, summary) if '"' in rest and ORIGIN in summary else None
    if draft.currency == CHIPS:
        draft.count_whole_chips()
    draft.check_table_limits()
    block.add(draft, play, rest, button, tax, roles)


def _split(text: str) -> tuple[str, str]:
    """The text before the summary's heading, and after it."""
    play, heading, summary = text.partition("\n*** SUMMARY ***\n")
    if not heading:
        text = _INDENT.sub("\n", text)  # as in the site's e-mails
        play, summary, *_ = *_SUMMARY.split(text, 1), ""
    return play, summary
