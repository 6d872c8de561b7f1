"""PartyPoker text, and 888's dialect of it."""

from arena.formats.site import Site
from arena.formats.sites.party.hands import read_party
from arena.formats.sites.party.header import EIGHT88, PARTYPOKER, hand_starts

SITE = Site(
    name="888, PartyPoker",
    marks=hand_starts,
    read=read_party,
    suffixes=(".txt",),
    sources=(EIGHT88, PARTYPOKER),
    unique_ids=True,
    loose_raises=True,
)
