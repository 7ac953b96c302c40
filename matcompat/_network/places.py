"""Where a network's weights and biases are, and all of them as one vector.

Every `net` here is the plain Struct of a network's fields.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._calling.numbers import as_numbers
from matcompat._calling.structs import fits_shape
from matcompat._struct import Struct

# For each cell of weights: the cell that describes them, and the flags that connect them.
WEIGHT_CELLS = {
    "b": ("biases", "biasConnect"),
    "IW": ("inputWeights", "inputConnect"),
    "LW": ("layerWeights", "layerConnect"),
}


class Place(NamedTuple):
    """Where a connected bias or weight matrix is: net[cell][position], described by `about`."""

    cell: str
    position: tuple[int, int]
    about: Struct

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = (*np.ravel(self.about.size).tolist(), 1)[:2]
        return int(rows), int(columns)

    @property
    def path(self) -> str:
        layer, source = self.position
        return f"net.b[{layer}]" if self.cell == "b" else f"net.{self.cell}[{layer}, {source}]"


def places(net: Struct) -> Iterator[Place]:
    """For each layer: its bias, its input weights, then its layer weights."""
    for layer in range(len(net.layers)):
        for cell, (descriptions, _) in WEIGHT_CELLS.items():
            for source, about in enumerate(net[descriptions][layer]):
                if isinstance(about, Struct):
                    yield Place(cell, (layer, source), about)


def learning_places(net: Struct) -> list[Place]:
    return [place for place in places(net) if place.about.learn]


def weight_vector(function: str, net: Struct) -> Array:
    parts = [np.empty(0)]
    for place in learning_places(net):
        matrix = as_numbers(function, place.path, net[place.cell][place.position])
        if not fits_shape(matrix, place.shape):
            raise ValueError(
                f"{function}: {place.path} is {size_text(matrix.shape)}, but must be "
                f"{size_text(place.shape)}. Assign a matrix of that size, or call init(net)."
            )
        parts.append(matrix.ravel("F"))
    return np.concatenate(parts, dtype=DOUBLE)


def share_vector(net: Struct, vector: Array) -> list[tuple[Place, slice]]:
    """Make the network's weights views of `vector`, and return the slice that each one takes."""
    spans, start = [], 0
    for place in learning_places(net):
        span = slice(start, start := start + math.prod(place.shape))
        net[place.cell][place.position] = vector[span].reshape(place.shape, order="F")
        spans.append((place, span))
    return spans
