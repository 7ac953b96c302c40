"""Assemble a ForwardPass from a network's fields, or name the reason that it cannot run."""

from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from matcompat._calling.structs import text_of
from matcompat._network.forward_pass import Connection, ForwardPass, Layer, Port
from matcompat._network.functions import (
    NET_INPUT_FUNCTIONS,
    TRANSFER_FUNCTIONS,
    WEIGHT_FUNCTIONS,
    look_up,
)
from matcompat._network.parts import Item, Part, open_network
from matcompat._network.places import WEIGHT_CELLS
from matcompat._network.snapshot import Snapshot
from matcompat._process.definition import PROCESSES, Process

_STATIC_ONLY = "Only static networks, without delays or feedback, are supported."


class _Link(NamedTuple):
    """A saved connection between two signals, which number the inputs first, then the layers."""

    source: int
    target: int
    about: Part
    weights: Item


def assemble(function: str, net: Any, snapshot: Snapshot | None = None) -> ForwardPass:
    saved = open_network(function, net, snapshot)
    inputs, layers = saved.structs("inputs"), saved.structs("layers")
    first, count = len(inputs), len(layers)
    links = _links(saved, first, count)
    order = _static_order(function, links, first, count)
    outputs = {
        first + layer: saved.struct(item)
        for (layer,), item in saved.connected("outputs", "outputConnect", count).items()
    }
    if not (inputs and outputs):
        raise saved.unconfigured("it has no inputs, no layers or no outputs")

    input_ports, sizes = _ports(inputs)
    output_ports, output_sizes = _ports([*outputs.values()])
    sizes += [layer.count("size") for layer in layers]
    for part, size in zip(inputs + layers, sizes, strict=True):
        if size < 1:
            raise saved.unconfigured(f"{part.path} passes on no rows")
    for (signal, part), size in zip(outputs.items(), output_sizes, strict=True):
        if size != sizes[signal]:
            raise saved.unconfigured(f"{part.path} does not have the size of its layer")
    biases = saved.connected("b", "biasConnect", count)

    def connection(link: _Link) -> Connection:
        weights = saved.matrix(link.weights, (sizes[link.target], sizes[link.source]))
        return Connection(
            link.source, link.about.function_in("weightFcn", WEIGHT_FUNCTIONS), weights
        )

    def layer(signal: int) -> Layer:
        about, bias = layers[signal - first], biases.get((signal - first,))
        return Layer(
            signal,
            sizes[signal],
            [connection(link) for link in links if link.target == signal],
            None if bias is None else saved.matrix(bias, (sizes[signal], 1)),
            about.function_in("netInputFcn", NET_INPUT_FUNCTIONS),
            about.function_in("transferFcn", TRANSFER_FUNCTIONS),
        )

    rows = input_ports[-1].rows.stop, output_ports[-1].rows.stop
    by_signal = dict(zip(outputs, output_ports, strict=True))
    return ForwardPass(input_ports, [layer(signal) for signal in order], by_signal, *rows)


def refuse_delays(function: str, path: str, delays: Any) -> None:
    if (taps := np.ravel(delays).tolist()) != [0]:
        listed = " ".join(f"{tap:g}" for tap in taps)
        raise ValueError(f"{function}: {path} has delays [{listed}]. {_STATIC_ONLY}")


def _links(saved: Part, inputs: int, layers: int) -> list[_Link]:
    links = []
    for cell, first, sources in (("IW", 0, inputs), ("LW", inputs, layers)):
        descriptions, flags = WEIGHT_CELLS[cell]
        weights = saved.connected(cell, flags, layers, sources)
        for (layer, source), item in saved.connected(descriptions, flags, layers, sources).items():
            about = saved.struct(item)
            refuse_delays(saved.function, about.path, about.numbers("delays"))
            links.append(_Link(first + source, inputs + layer, about, weights[layer, source]))
    return links


def _static_order(function: str, links: list[_Link], inputs: int, layers: int) -> list[int]:
    """Order the layers' signals so that each follows those that feed it."""
    feeders = {
        signal: [link.source for link in links if link.target == signal and link.source >= inputs]
        for signal in range(inputs, inputs + layers)
    }
    try:
        return list(TopologicalSorter(feeders).static_order())
    except CycleError as error:
        cycle = " -> ".join(str(signal - inputs + 1) for signal in error.args[1])
        raise ValueError(
            f"{function}: net.layerConnect has a feedback cycle through layers {cycle}. "
            f"{_STATIC_ONLY}"
        ) from None


def _steps(part: Part) -> list[Process]:
    names, path = part.cell("processFcns"), f"{part.path}.processFcns"
    steps = [
        look_up(part.function, path, text_of(name), PROCESSES).from_settings(settings)
        for name, settings in zip(names, part.structs("processSettings", len(names)), strict=True)
    ]
    return [step for step in steps if not step.no_change]


def _ports(parts: list[Part]) -> tuple[list[Port], list[int]]:
    """Return the ports, and the number of rows on the network's side of each."""
    ports, processed_sizes = [], []
    start = 0
    for part in parts:
        size, steps = part.count("size"), _steps(part)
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
