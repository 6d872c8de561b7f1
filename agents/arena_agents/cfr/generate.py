"""Clusters the flop and the turn into centres.npz: `python -m arena_agents.cfr.generate`.

Saved agents depend on that file: new centres need a new file format.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from arena_agents.cfr.bucket_tables import (
    Describe,
    describing_flops,
    describing_turns,
    features_on,
    street_table,
)
from arena_agents.cfr.buckets import BUCKETS, CENTRES_FILE
from arena_envs.engine.codes import FLOP, TURN

_BOARDS, _HOLDINGS_A_BOARD = 3000, 30


def fit_centres(size: int, describe: Describe, count: int) -> NDArray[np.float32]:
    """k-means over random deals. The centres are whole numbers, a column each, weakest first."""
    rng, points = np.random.default_rng(size), []
    for _ in range(_BOARDS):
        firsts, features = features_on(rng.permutation(52)[:size].astype(np.int8), describe)
        points.append(features[rng.choice(firsts[firsts >= 0], _HOLDINGS_A_BOARD)])
    means = KMeans(count, n_init=1, max_iter=40, random_state=size)
    centres = means.fit(np.concatenate(points).astype(np.float32)).cluster_centers_.round()
    return np.ascontiguousarray(centres[centres[:, 0].argsort()].T, np.float32)


if __name__ == "__main__":
    turn = fit_centres(4, describing_turns(), BUCKETS[TURN])
    flop = fit_centres(
        3, describing_flops(*street_table(4, describing_turns(), turn), turn), BUCKETS[FLOP]
    )
    np.savez_compressed(CENTRES_FILE, flop=flop, turn=turn)
