"""PokerStars text, and GGPoker's dialect of it."""

from arena.formats.site import Site
from arena.formats.sites.stars.hands import read_stars
from arena.formats.sites.stars.header import GGPOKER, POKERSTARS
from arena.formats.sites.stars.starts import hand_starts

SITE = Site(
    name="PokerStars",
    marks=hand_starts,
    read=read_stars,
    suffixes=(".txt",),
    sources=(POKERSTARS, GGPOKER),
    unique_ids=True,
    loose_raises=True,
)
