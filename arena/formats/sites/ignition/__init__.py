"""The text of Ignition, Bovada and Bodog, which are one network."""

from arena.formats.site import Site
from arena.formats.sites.ignition.hands import IGNITION, hand_starts, read_ignition

SITE = Site(
    name="Ignition",
    marks=hand_starts,
    read=read_ignition,
    suffixes=(".txt",),
    sources=(IGNITION,),
    unique_ids=True,
    loose_raises=True,
)
