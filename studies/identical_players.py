"""How often `arena analyze` is conclusive about identical players, and about others."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import arena
from arena.evolution import gaps
from arena.evolution.options import Options
from arena.evolution.support import FALSE_ALARMS, doubt_about, strategies_differ
from arena.evolution.survey import survey
from arena.log.reader import open_log
from studies.page import table, write_page

POOLS = 100
HANDS = 150_000
SCHEMES = ("agent", "preflop", "postflop", "complete")
NAMES = ("a", "b", "c")
COUNTS = ("Enough data", "Differ, own labels", "Differ, blind labels", "Conclusive")

PAGE = """\
# Evolution among identical players

[`arena analyze`](../evolution.md#what-the-data-support) should claim nothing about a pool whose
players all play alike. Each pool here is 200 copies of the `style` agent at six seats, with its own
seed. They go by three names, so that the `agent` scheme has something to compare.

The table counts pools, out of {pools} of {hands:,} hands each, analysed with the defaults.
"Differ" is the test that strategies earn differently, whose level is {level:.0%}.
Under a scheme's own same-window labels it is fooled by luck, so the analysis applies it under
previous-window labels. The `agent` scheme's own labels are blind to luck.

{identical}

## Players who do differ

The bundled experiments, and the first finding of each.

{different}
"""


def pool(seed: int) -> dict[str, object]:
    shares = dict.fromkeys(NAMES, 1 / len(NAMES))
    return {
        "seed": seed,
        "hands": HANDS,
        "table": {"seats": 6},
        "agents": {name: {"type": "style"} for name in NAMES},
        "matchups": {"pool": {"players": 200, "shares": shares, "spread": 0}},
    }


def verdicts(log: Path, scheme: str) -> list[bool]:
    """One for each of COUNTS. The dynamics are slow, and are solved only if they could matter."""
    options = Options(scheme=scheme)
    payoffs, found = survey(open_log(log), options)
    if gaps.shortfall(payoffs, options.min_hands):
        return [False] * len(COUNTS)
    differ = doubt_about(payoffs, found.blind_table or payoffs, options.min_hands) is None
    conclusive = differ and arena.analyze(log, scheme=scheme).conclusive
    return [True, strategies_differ(payoffs), differ, conclusive]


def identical_rows() -> Iterator[list[object]]:
    counts: Counter[tuple[str, str]] = Counter()
    for seed in range(POOLS):
        with tempfile.TemporaryDirectory() as scratch:
            log = Path(scratch, "pool")
            arena.run(pool(seed), log, workers=1)
            for scheme in SCHEMES:
                for name, holds in zip(COUNTS, verdicts(log, scheme), strict=True):
                    counts[scheme, name] += holds
    for scheme in SCHEMES:
        yield [f"`{scheme}`", *(counts[scheme, name] for name in COUNTS)]


def different_rows(experiment: str, schemes: tuple[str, ...]) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, experiment)
        arena.run(experiment, log, workers=1)
        for scheme in schemes:
            found = arena.analyze(log, scheme=scheme)
            verdict = "yes" if found.conclusive else "no"
            yield [f"`{experiment}`", f"`{scheme}`", verdict, found.findings[0]]


def main() -> None:
    different = [*different_rows("demo", ("agent",)), *different_rows("card-room", SCHEMES)]
    text = PAGE.format(
        pools=POOLS,
        hands=HANDS,
        level=FALSE_ALARMS,
        identical=table(["Scheme", *COUNTS], identical_rows()),
        different=table(["Experiment", "Scheme", "Conclusive", "Finding"], different),
    )
    write_page(__file__, text)


if __name__ == "__main__":
    main()
