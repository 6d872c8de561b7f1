"""The network: one for before the flop and one for after, each with two hidden layers.

It reads the public situation and a person's style. For each option it puts out weights on the
features of the hole cards, so that one pass serves every holding. There are two choices: a move,
and for a raise its size. The first option of each has a logit of 0, and no weights.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_agents.human.holding import CARD_FEATURES
from arena_agents.human.situation import SITUATION_FEATURES
from arena_agents.human.sizes import BANDS
from arena_envs.cards.notation import STARTING_HANDS
from arena_envs.jit.kernels import inline_kernel, kernel
from arena_envs.jit.memory import local_record
from arena_envs.jit.records import Record

STYLE_SIZE = 12
WIDTH = 64

MOVE_OPTIONS = 3
CALL_OPTION, FOLD_OPTION, RAISE_OPTION = range(MOVE_OPTIONS)
SIZE_OPTIONS = BANDS + 1
ALL_IN = BANDS
FIRST_SIZE_ROW = MOVE_OPTIONS - 1
OUTPUT_ROWS = FIRST_SIZE_ROW + SIZE_OPTIONS - 1
OUTPUTS = OUTPUT_ROWS * CARD_FEATURES

_MOST_LOGIT = np.float32(30)

_LAYERS = np.dtype(
    [
        ("situation", "f4", (SITUATION_FEATURES, WIDTH)),
        ("style", "f4", (STYLE_SIZE, WIDTH)),
        ("first_bias", "f4", (WIDTH,)),
        ("second", "f4", (WIDTH, WIDTH)),
        ("second_bias", "f4", (WIDTH,)),
        ("output", "f4", (WIDTH, OUTPUTS)),
        ("output_bias", "f4", (OUTPUTS,)),
    ]
)
NETWORK = np.dtype(
    [
        ("stages", _LAYERS, (2,)),  # before the flop, and after
        ("starting_hands", "f4", (CARD_FEATURES, len(STARTING_HANDS))),  # their learned features
    ]
)

_new_sums = local_record(np.dtype([("values", "f4", (OUTPUTS,))]))
_new_rows = local_record(np.dtype([("values", "i8", (SITUATION_FEATURES + 1,))]))
_new_hidden = local_record(np.dtype([("values", "f4", (WIDTH,))]))


def weights_of(network: Record) -> NDArray[np.float32]:
    """All of a network's numbers, as a flat view."""
    weights: NDArray[np.float32] = network.base.view(np.float32)
    return weights


@inline_kernel
def odds_of(logit: Any) -> float:
    return math.exp(min(max(logit, -_MOST_LOGIT), _MOST_LOGIT))


@inline_kernel
def _layer(inputs: NDArray[Any], weights: NDArray[Any], bias: NDArray[Any], out: Any) -> None:
    """Inputs that are not above 0 are skipped: that is the ReLU, and it is half of them."""
    rows, count = _new_rows().values, 0
    for i in range(len(inputs)):
        rows[count] = i
        count += inputs[i] > 0
    sums = _new_sums().values
    for j in range(len(bias)):
        sums[j] = bias[j]
    for k in range(count):
        row = np.uint64(rows[k])
        for j in range(len(bias)):
            sums[j] += inputs[row] * weights[row, j]
    for j in range(len(bias)):
        out[j] = sums[j]


@kernel
def run_network(
    layers: Record, features: NDArray[Any], style_bias: NDArray[Any], outputs: NDArray[Any]
) -> None:
    """`style_bias` is the first layer's bias with the person's style added in."""
    first, second = _new_hidden().values, _new_hidden().values
    _layer(features, layers.situation, style_bias, first)
    _layer(first, layers.second, layers.second_bias, second)
    _layer(second, layers.output, layers.output_bias, outputs)
