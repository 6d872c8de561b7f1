"""PokerNow's log of a game: a CSV file with one row for each event, the newest first."""

from arena.formats.site import Site
from arena.formats.sites.pokernow.hands import POKERNOW
from arena.formats.sites.pokernow.logs import read_pokernow
from arena.formats.sites.pokernow.rows import headings

SITE = Site(
    name="PokerNow",
    marks=headings,
    read=read_pokernow,
    sources=(POKERNOW,),
    unique_ids=True,
    loose_raises=True,
    reopens_freely=True,
    bounties=True,
)
