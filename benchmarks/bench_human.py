"""The human agent beside OpenSpiel's random play."""

from collections.abc import Iterator

from benchmarks.bench_play import open_spiel_rate, our_rate
from benchmarks.harness import Row

_PEOPLE = dict.fromkeys("abcdef", "human")


def measure() -> Iterator[Row]:
    before, _ = open_spiel_rate(6)
    ours = our_rate(_PEOPLE, 6, 200_000, logged=False)
    theirs = max(before, open_spiel_rate(6)[0])
    yield Row("Six people of type human", ours, "hands/s", "OpenSpiel", theirs, 1)
