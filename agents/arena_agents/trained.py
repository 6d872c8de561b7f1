"""A network saved by `arena train`. It plays inside the compiled loop, without torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena_agents._loading import registry
from arena_agents._loading.saved import load_agent, save_agent, saved_type
from arena_envs.agent.choices import offer
from arena_envs.agent.compiled_agent import CompiledBlueprint
from arena_envs.agent.contract import Blueprint
from arena_envs.agent.encoding import Encoding, write_observation
from arena_envs.engine.sizes import MASKED, write_menu
from arena_envs.engine.state import Choices, Pocket, Table
from arena_envs.errors import InputError
from arena_envs.jit.kernels import fast_math_kernel, kernel
from arena_envs.jit.records import Record, record_of
from arena_envs.settings import ExistingPath, SettingError, Settings, at_setting

# The weights (inputs × outputs) and biases of each layer. A ReLU lies between two layers.
Layers = Sequence[tuple[NDArray[Any], NDArray[Any]]]


class Parameters(Settings):
    path: ExistingPath = Field(description="the agent.npz that `arena train` wrote")
    greedy: bool = Field(False, description="always take the likeliest action")


@fast_math_kernel
def _layer(
    weights: NDArray[np.float32], inputs: NDArray[np.float32], outputs: NDArray[np.float32]
) -> None:
    """`weights` holds a row of biases and then a row for each input."""
    width = len(outputs)
    for j in range(width):
        outputs[j] = weights[j]
    for i in range(len(inputs)):
        # This is the ReLU, and it skips most of an observation too, which is never negative.
        if inputs[i] > 0:
            value, row = inputs[i], weights[(i + 1) * width :]
            for j in range(width):
                outputs[j] += value * row[j]


@kernel
def probabilities(
    table: Table, pocket: Pocket, params: Record, memory: Record, choices: Choices
) -> None:
    widths = params.widths
    units = np.empty(params.units, np.float32)
    values, start, at = units[: widths[0]], widths[0], 0
    write_observation(table, pocket, params.encoding, values)
    for layer in range(1, len(widths)):
        outputs = units[start : start + widths[layer]]
        _layer(params.weights[at:], values, outputs)
        at += (len(values) + 1) * len(outputs)
        values, start = outputs, start + len(outputs)
    menu = np.empty(len(values), np.int64)
    write_menu(table, params.encoding.sizes, menu)
    best = 1  # a call is always on the menu
    for i in range(len(menu)):
        if menu[i] != MASKED and values[i] > values[best]:
            best = i
    if params.greedy:
        offer(choices, menu[best], 1.0)
        return
    top, total = values[best], 0.0
    for i in range(len(menu)):
        values[i] = 0 if menu[i] == MASKED else np.exp(values[i] - top)
        total += values[i]
    for i in range(len(menu)):
        offer(choices, menu[i], values[i] / total)


def network_blueprint(
    encoding: Encoding, layers: Layers, greedy: bool = False
) -> CompiledBlueprint:
    widths = [encoding.size, *(len(biases) for _, biases in layers)]
    rows = [np.vstack([biases, weights]).ravel() for weights, biases in layers]
    params = record_of(
        encoding=encoding.record(),
        greedy=greedy,
        units=sum(widths),
        widths=widths,
        weights=np.concatenate(rows).astype(np.float32),
    )
    return CompiledBlueprint(probabilities=probabilities, params=params)


def save_network(path: Path, encoding: Encoding, layers: Layers) -> None:
    arrays: dict[str, NDArray[Any]] = {}
    for number, (weights, biases) in enumerate(layers):
        arrays |= {f"weights_{number}": weights, f"biases_{number}": biases}
    settings = encoding.model_dump(mode="json", include=set(Encoding.model_fields))
    if not encoding.compact:  # so that the file is one that format 1 always had
        del settings["compact"]
    save_agent(path, "trained", settings, arrays)


def load_network(path: Path) -> tuple[Encoding, Layers]:
    settings, arrays = load_agent(path, "trained")
    damaged = f"{path} is damaged"
    try:
        encoding = Encoding.checked(settings)
        numbers = range(max(1, len(arrays) // 2))
        layers = [(arrays[f"weights_{n}"], arrays[f"biases_{n}"]) for n in numbers]
    except SettingError as error:
        raise InputError(f"{damaged}: {error}") from None
    except KeyError as error:
        raise InputError(f"{damaged}: the array {error} is missing") from None
    # Compiled code checks no bounds, so every shape is checked here.
    width = encoding.size
    for number, (weights, biases) in enumerate(layers):
        floats = weights.dtype.kind == biases.dtype.kind == "f"
        if not floats or biases.ndim != 1 or weights.shape != (width, len(biases)):
            raise InputError(f"{damaged}: layer {number} should be floats for {width} inputs")
        width = len(biases)
    if width != len(encoding.action_names):
        raise InputError(f"{damaged}: {width} outputs for {len(encoding.action_names)} actions")
    return encoding, layers


def blueprint(parameters: Parameters) -> Blueprint:
    with at_setting("path"):
        # Whatever `arena train` saved plays under this type.
        if (kind := saved_type(parameters.path)) != "trained":
            if parameters.greedy:
                raise InputError(f"`greedy` is for networks, and this is a {kind} agent")
            return registry.blueprint(kind, {"path": parameters.path})
        return network_blueprint(*load_network(parameters.path), parameters.greedy)
