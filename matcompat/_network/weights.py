"""getwb and setwb: all weights and biases as one vector."""

from __future__ import annotations

import math

from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._calling.numbers import as_numbers, require_real
from matcompat._network.network import Network, complete_fields, editable_copy
from matcompat._network.places import learning_places, share_vector, weight_vector
from matcompat._network.sizes import require_sizes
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
