"""The Open Hand History standard: a JSON object for each hand."""

from arena.formats.site import Site
from arena.formats.sites.ohh.objects import hand_starts, read_ohh

SITE = Site(name="Open Hand History", marks=hand_starts, read=read_ohh, suffixes=(".ohh",))
