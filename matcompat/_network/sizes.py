"""Keep the sizes in a network's fields in step with its layers, connections and data."""

from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._network.default_fields import empty, new_bias, new_output, new_weight
from matcompat._network.functions import TRANSFER_FUNCTIONS
from matcompat._network.places import WEIGHT_CELLS, Place, places
from matcompat._struct import Struct


def output_ports(net: Struct) -> list[tuple[Struct, Struct]]:
    """Return each output with its layer."""
    pairs = zip(net.outputs.flat, net.layers.flat, strict=True)
    return [(port, layer) for port, layer in pairs if isinstance(port, Struct)]


def is_complete(net: Struct) -> bool:
    """`sim` also runs networks that were written by hand, with only the fields that it reads."""
    return {"biases", "trainFcn", "IW", "LW", "b"} <= net.keys()


def require_sizes(function: str, net: Struct) -> None:
    if not all(part.size for part in [*net.inputs.flat, *net.layers.flat]):
        raise ValueError(
            f"{function}: the network is not configured, so it has no weights to set. "
            "Call net = configure(net, x, t) first."
        )


def expected_rows(net: Struct) -> tuple[int, int]:
    """Return the rows of the network's inputs and of its targets, or 0 where they are not set."""
    inputs = [int(port.size) for port in net.inputs.flat]
    outputs = [int(port.size) * (port.processedSize == at.size) for port, at in output_ports(net)]
    return sum(inputs) * all(inputs), int(sum(outputs) * all(outputs))


def source_range(net: Struct, place: Place) -> Array:
    """Return the lowest and highest value of each row that a weight matrix takes."""
    source = place.position[1]
    if place.cell == "IW":
        return np.array(net.inputs[source, 0].processedRange, float)
    return _layer_range(net.layers[source, 0])


def resize(net: Struct) -> None:
    """Bring the fields that follow from sizes, transfer functions and connections up to date."""
    for index, layer in enumerate(net.layers.flat):
        if np.prod(layer.dimensions) != layer.size:
            layer.dimensions = layer.size
        _update(layer, range=_layer_range(layer))
        if not np.ravel(net.outputConnect)[index]:
            net.outputs[0, index] = empty()
        elif not isinstance(net.outputs[0, index], Struct):
            net.outputs[0, index] = new_output(int(layer.size))
    for cell, (descriptions, flags) in WEIGHT_CELLS.items():
        for at, is_connected in np.ndenumerate(np.reshape(net[flags], net[cell].shape)):
            if not is_connected:
                net[descriptions][at], net[cell][at] = empty(), empty()
            elif not isinstance(net[descriptions][at], Struct):
                net[descriptions][at] = new_bias() if cell == "b" else new_weight()
    count = sum(_resize_weights(net, place) for place in places(net))
    _update(net, numWeightElements=count, numOutputs=len(output_ports(net)))


def _resize_weights(net: Struct, place: Place) -> int:
    before, rows = place.shape, int(net.layers[place.position[0], 0].size)
    if place.cell == "b":
        place.about.size = rows
    else:
        ranges = source_range(net, place)
        place.about.size = np.array([[rows, len(ranges) * np.size(place.about.delays)]], float)
        if place.shape != before:
            _update(place.about, initSettings=Struct(range=ranges))
    shape = place.shape
    if 0 in before + shape or (
        before != shape and np.shape(net[place.cell][place.position]) != shape
    ):
        # Zeros in place of weights that were there could never learn. Without any, the network
        # counts as not configured, and train initialises it.
        net[place.cell][place.position] = np.zeros(shape) if 0 in before + shape else empty()
    return shape[0] * shape[1]


def _update(part: Struct, **values: Any) -> None:
    """Older versions lack some fields, and must not gain them."""
    for name in values.keys() & part.keys():
        part[name] = values[name]


def _layer_range(layer: Struct) -> Array:
    transfer = TRANSFER_FUNCTIONS.get(layer.transferFcn, TRANSFER_FUNCTIONS["purelin"])
    return np.full((int(layer.size), 2), transfer.output_range, float)
