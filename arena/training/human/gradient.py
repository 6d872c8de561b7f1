"""The network run on many decisions at once, forwards and back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.training.human.evidence import Evidence
from arena.training.human.likelihood import log_likelihoods
from arena_agents.human.holding import CARD_FEATURES
from arena_agents.human.network import NETWORK, OUTPUT_ROWS, OUTPUTS
from arena_envs.engine.codes import PREFLOP
from arena_envs.jit.records import Record, new_record

Floats = NDArray[np.float32]


class Gradient(NamedTuple):
    """Of the sum of the seats' log-likelihoods."""

    network: Record
    styles: Floats  # by seat


class _Stage:
    """A pass through the layers for before the flop, or for after."""

    def __init__(self, layers: Record, situations: Floats, styles: Floats) -> None:
        self._layers, self._situations, self._styles = layers, situations, styles
        sums = situations @ layers["situation"] + styles @ layers["style"] + layers["first_bias"]
        self._first = np.maximum(sums, 0)
        self._second = np.maximum(self._first @ layers["second"] + layers["second_bias"], 0)
        self.outputs = self._second @ layers["output"] + layers["output_bias"]

    def pass_back(self, slopes: Floats, gradient: Record) -> Floats:
        """From the slopes along the outputs, fill in the weights' and return the styles'."""
        gradient["output"] = self._second.T @ slopes
        gradient["output_bias"] = slopes.sum(axis=0)
        slopes = (slopes @ self._layers["output"].T) * (self._second > 0)
        gradient["second"] = self._first.T @ slopes
        gradient["second_bias"] = slopes.sum(axis=0)
        slopes = (slopes @ self._layers["second"].T) * (self._first > 0)
        gradient["situation"] = self._situations.T @ slopes
        gradient["style"] = self._styles.T @ slopes
        gradient["first_bias"] = slopes.sum(axis=0)
        along_styles: Floats = slopes @ self._layers["style"].T
        return along_styles


class Pass:
    """The likelihood of some seats' play, each with a style. `dice` pick their hidden cards."""

    def __init__(
        self,
        network: Record,
        evidence: Evidence,
        seats: NDArray[Any],
        styles: Floats,
        dice: NDArray[np.float64],
    ) -> None:
        counts = seats["decisions"]
        self._starts = counts.cumsum() - counts
        rows = np.repeat(seats["first"] - self._starts, counts) + np.arange(counts.sum())
        decisions = evidence.decisions.take(rows)
        styles = np.repeat(styles, counts, axis=0)
        is_preflop = decisions["street"] == PREFLOP
        self._members = [np.flatnonzero(is_preflop), np.flatnonzero(~is_preflop)]
        self._stages = []
        outputs = np.empty((len(rows), OUTPUTS), np.float32)
        for layers, members in zip(network["stages"], self._members, strict=True):
            situations = evidence.situations.take(rows[members], axis=0).astype(np.float32)
            self._stages.append(_Stage(layers, situations, styles[members]))
            outputs[members] = self._stages[-1].outputs
        self._slopes, self._gradient = np.zeros_like(outputs), new_record(NETWORK)
        self._style_slopes = np.empty_like(styles)
        shape = (len(rows), OUTPUT_ROWS, CARD_FEATURES)
        self.log_likelihoods = log_likelihoods(
            seats,
            decisions,
            outputs.reshape(shape),
            network["starting_hands"],
            dice,
            self._slopes.reshape(shape),
            self._gradient["starting_hands"],
        )

    def gradient(self) -> Gradient:
        parts = zip(self._stages, self._members, self._gradient["stages"], strict=True)
        for stage, members, layers in parts:
            self._style_slopes[members] = stage.pass_back(self._slopes[members], layers)
        self._gradient["starting_hands"][0] = 0  # the first feature stays 1, for the leanings
        return Gradient(self._gradient, np.add.reduceat(self._style_slopes, self._starts))
