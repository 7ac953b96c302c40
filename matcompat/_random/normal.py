"""randn, by the ziggurat method.

The bell curve is covered by layers of equal area. One draw names a layer and a point along it,
and 98.5% of the points lie under the curve for certain. A point on a layer's rim takes the next
draw as its height, and one beyond the bottom layer takes further draws, two at a time.
"""

from __future__ import annotations

import math
from typing import overload

import numpy as np

from matcompat._arrays import Array
from matcompat._random.sizes import Size, shape_and_class
from matcompat._random.stream import STREAM, require_twister
from matcompat._random.ziggurat import EDGES

_INNER_EDGES = np.append(0.0, EDGES[:-1])
_FLOORS, _CEILINGS = np.exp(-0.5 * np.square([EDGES, _INNER_EDGES]))
_BOTTOM_LAYER = len(EDGES) - 1
_TAIL_START = float(_INNER_EDGES[_BOTTOM_LAYER])
_TAIL_SCALE = 0.273661237329758  # 1 / _TAIL_START, to 15 digits

# The temporary arrays for this many draws stay in cache.
_DRAWS_PER_BLOCK = 2**15


@overload
def randn() -> np.float64: ...
@overload
def randn(size: Size, /, *more: Size) -> Array: ...
def randn(*size: Size) -> Array | np.float64:
    """Draw normal random numbers with mean 0 and deviation 1: the ones that MATLAB draws.

    MATLAB: x = randn(3, 4)    Python: x = randn(3, 4)

    Parameters
    ----------
    *size : int or sequence of int
        As for `rand`: nothing for a scalar, `n` for n×n, or the lengths.

    Returns
    -------
    ndarray or scalar
        Doubles, filled in column by column.

    See Also
    --------
    rand, rng

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> randn(1, 4).round(4).tolist()
    [[0.5377, 1.8339, -2.2588, 0.8622]]
    """
    if len(size) == 2 and isinstance(size[0], str):
        require_twister("randn", size[0])
    shape, _ = shape_and_class("randn", size)
    result = np.empty(shape, order="F")
    unfilled = result.reshape(-1, order="F")
    pending = np.empty(0, np.uint64)
    with STREAM.lock:
        while unfilled.size:
            # Each missing value needs a new draw, so this never takes a draw too many.
            pairs = STREAM.word_pairs(min(unfilled.size, _DRAWS_PER_BLOCK))
            values, pending = _normals(np.append(pending, pairs) if pending.size else pairs)
            unfilled[: values.size] = values
            unfilled = unfilled[values.size :]
    return result[()]


def _normals(pairs: Array) -> tuple[Array, Array]:
    """Return the values that these draws give, and the last draws if they are still undecided."""
    layers = (pairs >> 24 & 0xFF).view(np.int64)
    points = (pairs >> 35 << 24 | pairs & 0xFFFFFF).view(np.int64) * 2.0**-52
    points -= 1
    points *= EDGES.take(layers)
    is_kept = abs(points) <= _INNER_EDGES.take(layers)
    (starts,) = (~is_kept).nonzero()
    if not starts.size:
        return points, pairs[:0]

    # Settle each doubtful point as if its own draw were not used up by an earlier one.
    rims, ends = layers[starts], starts + 2
    heights = _uniform(pairs.take(starts + 1, mode="clip"))
    heights = _FLOORS[rims] + heights * (_CEILINGS[rims] - _FLOORS[rims])
    is_kept[starts] = heights < np.exp(-0.5 * np.square(points[starts]))
    tails = (rims == _BOTTOM_LAYER).nonzero()[0].tolist()
    for k in tails:
        distance, ends[k] = _tail(pairs, int(starts[k]))
        points[starts[k]], is_kept[starts[k]] = math.copysign(distance, points[starts[k]]), True

    is_point = np.ones(len(starts), bool)
    for k in (ends[:-1] > starts[1:]).nonzero()[0].tolist():
        if is_point[k]:
            is_point[k + 1 : starts.searchsorted(ends[k])] = False
    for k in tails:
        if is_point[k]:
            is_kept[starts[k] + 1 : ends[k]] = False
    starts, ends = starts[is_point], ends[is_point]
    is_kept[starts[ends <= len(pairs)] + 1] = False
    decided = starts[-1] if ends[-1] > len(pairs) else len(pairs)
    return points[:decided][is_kept[:decided]], pairs[decided:]


def _tail(pairs: Array, start: int) -> tuple[float, int]:
    """Return a distance from 0 and the end of its draws, which is out of range if they run out."""
    for end in range(start + 3, len(pairs) + 1, 2):
        first, second = map(_uniform, pairs[end - 2 : end].tolist())
        excess = -math.log(first) * _TAIL_SCALE
        if -2 * math.log(second) > excess * excess:
            return _TAIL_START + excess, end
    return math.nan, len(pairs) + 1


@overload
def _uniform(pairs: int) -> float: ...
@overload
def _uniform(pairs: Array) -> Array: ...
def _uniform(pairs: Array | int) -> Array | float:
    """Return what `rand` makes of two words: the top 27 bits of one and 26 of the other."""
    return (pairs >> 37 << 26 | pairs >> 6 & 0x3FFFFFF) * 2.0**-53
