"""The Poker Hand History format: one hand in a .phh file, many in a .phhs file."""

from arena.formats.site import Site, matches
from arena.formats.sites.phh.hands import read_phh

SITE = Site(
    name="PHH",
    marks=matches(r"^[ \t]*[\"']?(?:variant|starting_stacks)[\"']?[ \t]*="),
    read=read_phh,
    suffixes=(".phh", ".phhs"),
)
