"""Statistics that pick elements of a slice by their position or their rank."""

from collections.abc import Sequence

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    Axes,
    Index,
    cut,
    first_of_slices,
    map_tasks,
    memory_order,
    part,
    reduced_shape,
    slice_length,
)


def first(x: Array, axes: Axes) -> Array:
    """Return each slice's first element."""
    dtype = float_dtype(x.dtype)
    if x.size == 0:
        return np.full(reduced_shape(x.shape, axes), np.nan, dtype)
    elements: Array = on_dask.wrap(x[first_of_slices(x.ndim, axes)]).astype(dtype)
    return elements


def quantiles(
    x: Array, axes: Axes, probabilities: Sequence[float], around: Array | None = None
) -> list[Array]:
    """Return quantiles of x, or of abs(x - around), along at most one axis, ignoring NaN.

    The k-th of n sorted values sits at probability (k - 0.5) / n.
    """
    shape, dtype = reduced_shape(x.shape, axes), float_dtype(x.dtype)
    results = [np.full(shape, np.nan, dtype) for _ in probabilities]
    if x.size == 0:
        return results
    length = slice_length(x.shape, axes)
    order = [*(axis for axis in range(x.ndim) if axis not in axes), *axes]

    def task(groups: list[Index]) -> None:
        for index in groups:
            rows = x[index].transpose(order).astype(dtype, order="C").reshape(-1, length)
            if around is not None:
                rows -= part(around, index).reshape(-1, 1)
                np.abs(rows, out=rows)
            rows.sort()
            for result, values in zip(results, _interpolate(rows, probabilities), strict=True):
                result[index] = values.reshape(result[index].shape)

    map_tasks(task, cut(shape, memory_order(x), BLOCK // length), x.size)
    return results


def _interpolate(rows: Array, probabilities: Sequence[float]) -> list[Array]:
    known = np.full(len(rows), rows.shape[1])
    if np.isnan(rows[:, -1]).any():
        known -= np.count_nonzero(np.isnan(rows), axis=1)
    last = np.maximum(known - 1, 0)
    every_row = np.arange(len(rows))
    results = []
    for probability in probabilities:
        position = np.clip(known * probability - 0.5, 0, last)
        below = position.astype(np.intp)
        fraction = position - below
        low, high = rows[every_row, below], rows[every_row, np.minimum(below + 1, last)]
        between = low * (1 - fraction) + high * fraction
        results.append(np.where((fraction == 0) | (low == high), low, between))
    return results
