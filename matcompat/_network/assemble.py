"""Assemble a Model from a network's fields, or name the reason that it cannot run."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.structs import text_of
from matcompat._network.functions import (
    NET_INPUT_FUNCTIONS,
    TRANSFER_FUNCTIONS,
    WEIGHT_FUNCTIONS,
    look_up,
)
from matcompat._network.model import Connection, Layer, Model, Port
from matcompat._network.saved import Part, open_network
from matcompat._network.snapshot import Snapshot
from matcompat._process.definition import PROCESSES, Process

T = TypeVar("T")

_STATIC_ONLY = "Only static networks, without delays or feedback, are supported."


class _Link(NamedTuple):
    """A saved connection into `layer`. Sources number the inputs first, then the layers."""

    layer: int
    source: int
    part: Part
    weights: Any
    weights_path: str


def require_static(function: str, net: Any) -> None:
    """Refuse delays and feedback, in a network that may not be configured yet."""
    _wiring(open_network(function, net, Snapshot()))


def _wiring(saved: Part) -> tuple[list[Part], list[Part], list[_Link], list[int]]:
    """Return the inputs, the layers, their links, and an order in which to run the layers."""
    inputs, layers = (
        [saved.child(item, name, number) for number, item in enumerate(saved.cell(name))]
        for name in ("inputs", "layers")
    )
    links = [
        *_links(saved, "input", "IW", (len(layers), len(inputs)), first_source=0),
        *_links(saved, "layer", "LW", (len(layers), len(layers)), first_source=len(inputs)),
    ]
    return inputs, layers, links, _static_order(saved.function, links, len(inputs), len(layers))


def assemble(function: str, net: Any, snapshot: Snapshot) -> Model:
    saved = open_network(function, net, snapshot)
    inputs, layers, links, order = _wiring(saved)
    outputs = {
        layer: saved.child(saved.cell("outputs", len(layers))[layer], "outputs", layer)
        for layer, _ in _connected(saved, "outputConnect", (len(layers), 1))
    }

    weigh = [_function(link.part, "weightFcn", WEIGHT_FUNCTIONS) for link in links]
    combine = [_function(layer, "netInputFcn", NET_INPUT_FUNCTIONS) for layer in layers]
    transfer = [_function(layer, "transferFcn", TRANSFER_FUNCTIONS) for layer in layers]
    input_steps = [_steps(part) for part in inputs]
    output_steps = [_steps(part) for part in outputs.values()]

    if not (inputs and layers and outputs):
        raise saved.unconfigured("it has no inputs, no layers or no outputs")
    input_ports, sizes = _ports(inputs, input_steps)
    output_ports, output_sizes = _ports([*outputs.values()], output_steps)
    sizes += [layer.count("size") for layer in layers]
    for part, size in zip(inputs + layers, sizes, strict=True):
        if size < 1:
            raise saved.unconfigured(f"{part.path} passes on no rows")
    for (layer, part), size in zip(outputs.items(), output_sizes, strict=True):
        if size != sizes[len(inputs) + layer]:
            raise saved.unconfigured(f"{part.path} does not have the size of its layer")

    biases = _biases(saved, sizes[len(inputs) :])
    ready = []
    for layer in order:
        signal = len(inputs) + layer
        connections = [
            Connection(
                link.source,
                weight_function,
                saved.matrix(link.weights, link.weights_path, (sizes[signal], sizes[link.source])),
            )
            for link, weight_function in zip(links, weigh, strict=True)
            if link.layer == layer
        ]
        ready.append(
            Layer(
                signal,
                sizes[signal],
                connections,
                biases.get(layer),
                combine[layer],
                transfer[layer],
            )
        )
    signals = [len(inputs) + layer for layer in outputs]
    return Model(
        input_ports,
        ready,
        dict(zip(signals, output_ports, strict=True)),
        input_ports[-1].rows.stop,
        output_ports[-1].rows.stop,
    )


def _connected(saved: Part, name: str, shape: tuple[int, int]) -> list[list[int]]:
    flags = saved.numbers(name)
    if flags.size != shape[0] * shape[1]:
        raise saved.unconfigured(f"net.{name} does not match the number of inputs and layers")
    positions: list[list[int]] = np.argwhere(flags.reshape(shape)).tolist()
    return positions


def _links(
    saved: Part, kind: str, weights_name: str, shape: tuple[int, int], first_source: int
) -> list[_Link]:
    positions = _connected(saved, f"{kind}Connect", shape)
    if not positions:
        return []
    parts = saved.cell(f"{kind}Weights", shape[0] * shape[1])
    weights = saved.cell(weights_name, shape[0] * shape[1])
    return [
        _Link(
            layer,
            first_source + source,
            saved.child(parts[layer * shape[1] + source], f"{kind}Weights", layer, source),
            weights[layer * shape[1] + source],
            saved.item_path(weights_name, layer, source),
        )
        for layer, source in positions
    ]


def _static_order(function: str, links: list[_Link], inputs: int, layers: int) -> list[int]:
    """Order the layers so that each follows those that feed it."""
    feeders: dict[int, list[int]] = {layer: [] for layer in range(layers)}
    for link in links:
        delays = link.part.numbers("delays").ravel().tolist()
        if delays != [0]:
            listed = " ".join(f"{delay:g}" for delay in delays)
            raise ValueError(f"{function}: {link.part.path} has delays [{listed}]. {_STATIC_ONLY}")
        if link.source >= inputs:
            feeders[link.layer].append(link.source - inputs)
    try:
        return list(TopologicalSorter(feeders).static_order())
    except CycleError as error:
        cycle = " -> ".join(str(layer + 1) for layer in error.args[1])
        raise ValueError(
            f"{function}: net.layerConnect has a feedback cycle through layers {cycle}. "
            f"{_STATIC_ONLY}"
        ) from None


def _function(part: Part, field: str, table: Mapping[str, T]) -> T:
    return look_up(part.function, f"{part.path}.{field}", part.text(field), table)


def _steps(part: Part) -> list[Process]:
    names = part.cell("processFcns")
    steps = [
        look_up(part.function, f"{part.path}.processFcns", text_of(name), PROCESSES).from_settings(
            part.snapshot.fields(settings)
        )
        for name, settings in zip(names, part.cell("processSettings", len(names)), strict=True)
    ]
    return [step for step in steps if not step.no_change]


def _ports(parts: list[Part], step_lists: list[list[Process]]) -> tuple[list[Port], list[int]]:
    """Return the ports, and the number of rows on the network's side of each."""
    ports, processed_sizes = [], []
    start = 0
    for part, steps in zip(parts, step_lists, strict=True):
        size = part.count("size")
        ports.append(Port(slice(start, start + size), steps))
        start += size
        for step in steps:
            if step.xrows != size:
                raise part.unconfigured(
                    f"{step.name} of {part.path} is for {step.xrows} rows, not {size}"
                )
            size = step.yrows
        processed_sizes.append(size)
    return ports, processed_sizes


def _biases(saved: Part, sizes: list[int]) -> dict[int, Array]:
    return {
        layer: saved.matrix(
            saved.cell("b", len(sizes))[layer], saved.item_path("b", layer), (sizes[layer], 1)
        )
        for layer, _ in _connected(saved, "biasConnect", (len(sizes), 1))
    }
