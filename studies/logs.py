"""The logs that several studies read. Each is made once, and kept in runs/studies."""

from pathlib import Path

import arena
from benchmarks.harness import SHARED, real_hands
from studies.page import ROOT

KEPT = ROOT / "runs" / "studies"

# The shipped `human` is fitted to these, but for this share of each, the latest hands.
REAL_POOLS = ("ipoker", "stars-nl50", "stars-zoom", "gg", "ignition")
HOLD_OUT = 0.2


def real_files(name: str) -> Path:
    if (files := real_hands(name)) is None:
        raise SystemExit(f"This study needs the real hands {SHARED / 'data' / name}.tar.xz")
    return files


def real_log(name: str) -> Path:
    if not (KEPT / name).exists():
        # An interrupted import must not pass for the whole log next time.
        unfinished = KEPT / f"{name}.unfinished"
        arena.import_hands(real_files(name), unfinished)
        unfinished.rename(KEPT / name)
    return KEPT / name
