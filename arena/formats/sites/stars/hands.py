"""Reading PokerStars hands, each from its header, play and summary."""

import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from arena.formats.draft import Draft, HandError, Refusal
from arena.formats.sections import LONGEST_LINE
from arena.formats.site import ReadOptions
from arena.formats.sites.stars.header import GGPOKER, read_header
from arena.formats.sites.stars.lines import Meanings
from arena.formats.sites.stars.origin import ORIGIN, read_origin, restore_names
from arena.formats.sites.stars.play import read_play
from arena.formats.sites.stars.starts import hand_starts
from arena.formats.sites.stars.summary import read_summary
from arena.formats.text_hands import read_hands
from arena_envs.engine.codes import MAX_SEATS

_DEAL = r"\*\*\* HOLE CARDS \*\*\*(?<=\n.{18})"
_SUMMARY = re.compile(r"\n\*\*\* ?SUMMARY ?\*\*\*[ \t]*(?:\n|$)", re.IGNORECASE)
_INDENT = re.compile(r"\n[ \t]+")
# Chat may run over several lines, up to its closing quotation mark.
_CHAT = re.compile(r'^(?>.*? said, ")(?:.*\n){0,9}?.*"[ \t]*$', re.MULTILINE)
_CANCELLED = re.compile(r"^Hand cancelled *$", re.MULTILINE)
_LONGEST_SUMMARY = 3 * MAX_SEATS * LONGEST_LINE


def read_stars(pieces: Iterable[str], options: ReadOptions) -> Iterator[Draft | Refusal]:
    meanings = Meanings()
    return read_hands(pieces, hand_starts, lambda text: _read(text, options.zone, meanings), _DEAL)


def _read(text: str, zone: tzinfo, meanings: Meanings) -> Draft:
    play, summary = _split(text)
    first, _, play = play.partition("\n")
    second, _, play = play.lstrip().partition("\n")
    draft, button = read_header(first, second, zone)
    if '"' in play:
        play = _CHAT.sub("", play)
    if "Hand cancelled" in play and _CANCELLED.search(play):
        raise HandError("cancelled")
    if not summary:
        raise HandError("cut off", "it has no summary")
    said = list(filter(None, map(meanings.__getitem__, play.split("\n"))))
    seats = read_play(draft, button, said)
    read_summary(draft, seats, summary, meanings)
    if "\\" in text:
        restore_names(draft)
    if draft.site == GGPOKER:
        draft.owner = "Hero" if "Hero" in draft.names else draft.owner
        draft.anonymous = sum(1 << i for i, name in enumerate(draft.names) if name != draft.owner)
    if '"' in summary and ORIGIN in summary:
        read_origin(draft, summary)
    return draft


def _split(text: str) -> tuple[str, str]:
    """The text before the summary's heading, and after it."""
    play, heading, summary = text.partition("\n*** SUMMARY ***\n")
    if not heading:
        text = _INDENT.sub("\n", text)  # as in the site's e-mails
        play, summary, *_ = *_SUMMARY.split(text, 1), ""
    return play, summary[:_LONGEST_SUMMARY]
