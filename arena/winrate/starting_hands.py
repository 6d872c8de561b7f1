"""What is known about the 169 starting hands before any is played. generate.py makes the file."""

from pathlib import Path

import numpy as np

from arena_envs.cards.holdings import COMBINATIONS

with np.load(Path(__file__).with_name("starting_hands.npz")) as _tables:
    FLOP_COUNTS = _tables["flop_counts"]  # [hand, flop class]
    FLOP_WORTH = _tables["flop_worth"]  # [hand, measure]: the mean of `worth` over all flops
    EQUITIES = _tables["equities"]  # [hand, opponents - 1]

DEALT = COMBINATIONS / COMBINATIONS.sum()
HIDDEN = 169  # stands for the starting hand where the log does not have it
