"""getwb and setwb: all weights and biases as one vector."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._calling.numbers import as_numbers, require_real
from matcompat._calling.structs import fits_shape
from matcompat._network.layout import Place, places, require_sizes
from matcompat._network.network import Network, complete_fields, editable_copy
from matcompat._struct import Struct


def getwb(net: Struct) -> Array:
    """Return a network's weights and biases as one column.

    MATLAB: wb = getwb(net)    Python: wb = getwb(net)

    Parameters
    ----------
    net : Network

    Returns
    -------
    wb : ndarray
        An n×1 column. For each layer it holds the bias, the input weights and then the layer
        weights, each matrix by columns. Those whose `learn` is false are left out.

    See Also
    --------
    setwb

    Examples
    --------
    >>> from matcompat import newff
    >>> getwb(newff([[0, 1], [0, 1]], [3, 1])).shape
    (13, 1)
    """
    return weight_vector("getwb", complete_fields("getwb", net))[:, None]


def setwb(net: Struct, wb: ArrayLike) -> Network:
    """Return a copy of a network with the given weights and biases.

    MATLAB: net = setwb(net, wb)    Python: net = setwb(net, wb)

    Parameters
    ----------
    net : Network
        A configured network.
    wb : array_like
        A row, a column or a 1-D array, in the order that `getwb` gives.

    Returns
    -------
    net : Network

    See Also
    --------
    getwb

    Examples
    --------
    >>> from matcompat import newff
    >>> net = setwb(newff([[0, 1]], 1, "purelin"), [5, 2])
    >>> net([0, 10]).tolist()
    [5.0, 25.0]
    """
    result, fields = editable_copy("setwb", net)
    vector = as_numbers("setwb", "wb", wb)
    require_real("setwb", "wb", vector)
    require_sizes("setwb", fields)
    count = sum(math.prod(place.shape) for place in learning_places(fields))
    if vector.size != count or count != max(vector.shape, default=1):
        raise ValueError(
            f"setwb: wb is {size_text(vector.shape)}, but the network has {count} weights and "
            "biases. Pass a vector of that length, in the order that getwb gives."
        )
    share_vector(fields, vector.astype(DOUBLE).ravel())
    return result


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
