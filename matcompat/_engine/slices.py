"""Measure and scale an array a group of whole slices at a time.

A group is measured and scaled while it is in cache, and statistics that the caller does not
keep never exist for more than one group per thread.
"""

import math
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    LONG_RUN,
    MOST_TASKS,
    SMALL,
    TASK,
    Axes,
    Formula,
    Index,
    cut,
    evaluate,
    laid_out,
    map_tasks,
    memory_order,
    parts,
    reduced_shape,
    slice_length,
)
from matcompat._engine.elementwise import map_elements, map_into, result_array

# measure(group, *operands) returns statistics of the group's slices.
Measure: TypeAlias = Callable[..., Sequence[Any]]
# fit(group, *operands) returns the formula's operands, and the statistics to keep.
Fit: TypeAlias = Callable[..., tuple[Sequence[Any], Sequence[Any]]]

# This bounds the temporary statistics of a group.
_MOST_SLICES = 2**16
_STREAMING_RUN = 2**14
_SHORT_RUN = 40


def measure_slices(
    measure: Measure, x: Array, axes: Axes, operands: Sequence[Any] = ()
) -> Sequence[Array]:
    """Return the statistics of all slices."""
    with np.errstate(all="ignore"):
        if not isinstance(x, np.ndarray):
            return on_dask.unwrap(measure(x, *operands))
        if x.size <= SMALL:
            return measure(x, *operands)
        return _for_groups(
            lambda group, index: measure(group, *parts(operands, index)),
            x,
            axes,
            float_dtype(x.dtype),
        )


def scale_slices(
    fit: Fit,
    formula: Formula,
    x: Array,
    axes: Axes,
    dtype: np.dtype[Any],
    operands: Sequence[Any] = (),
    overwrite: bool = False,
) -> tuple[Array, Sequence[Array]]:
    """Return x scaled by `formula`, as `dtype`, and the statistics that `fit` keeps."""
    if isinstance(x, np.ndarray):
        out = result_array(x, dtype, overwrite)
        return out, scale_into(fit, formula, x, out, axes, operands)
    with np.errstate(all="ignore"):
        coefficients, statistics = fit(x, *operands)
        return map_elements(formula, x, coefficients, dtype), on_dask.unwrap(statistics)


def scale_into(
    fit: Fit, formula: Formula, x: Array, out: Array, axes: Axes, operands: Sequence[Any] = ()
) -> Sequence[Array]:
    """Write the scaled x into `out`, and return the statistics that `fit` keeps."""

    def scale(group: Array, index: Index) -> Sequence[Any]:
        coefficients, statistics = fit(group, *parts(operands, index))
        if group.dtype == out.dtype and not np.may_share_memory(group, x):
            out[index] = formula(group, group, *coefficients)
        elif group.size <= BLOCK:
            evaluate(formula, group, out[index], coefficients)
        else:
            map_into(formula, group, out[index], coefficients)
        return statistics

    with np.errstate(all="ignore"):
        if x.size > SMALL:
            return _for_groups(scale, x, axes, float_dtype(x.dtype))
        coefficients, statistics = fit(x, *operands)
        evaluate(formula, x, out, coefficients)
        return statistics


def _for_groups(
    work: Callable[[Array, Index], Sequence[Any]], x: Array, axes: Axes, dtype: np.dtype[Any]
) -> list[Array]:
    shape = reduced_shape(x.shape, axes)
    groups = _groups(x, axes)
    gathered: list[Array] = []
    lock = threading.Lock()

    def gather(index: Index) -> None:
        statistics = work(_arranged(x[index], dtype), index)
        with lock:
            if not gathered:
                gathered.extend(np.empty(shape, each.dtype) for each in statistics)
        for whole, statistic in zip(gathered, statistics, strict=True):
            whole[index] = statistic

    map_tasks(lambda indices: list(map(gather, indices)), groups, x.size)
    return gathered


def _groups(x: Array, axes: Axes) -> list[Index]:
    shape = reduced_shape(x.shape, axes)
    groups = cut(shape, memory_order(x), _slices_per_group(x, axes))
    # A few large groups would keep threads waiting. One group shares out its blocks instead.
    are_few = len(groups) < MOST_TASKS and x.size > TASK * len(groups)
    if are_few and math.prod(shape) <= _MOST_SLICES:
        return [(slice(None),) * x.ndim]
    return groups


def _slices_per_group(x: Array, axes: Axes) -> int:
    """Enough slices to fill a block, and to be read in long runs of memory."""
    run = slices = 1
    for axis in reversed(memory_order(x)):
        if axis not in axes:
            if run * x.shape[axis] >= _STREAMING_RUN:
                slices *= math.ceil(_STREAMING_RUN / run)
                break
            if run >= LONG_RUN:
                break
            slices *= x.shape[axis]
        run *= x.shape[axis]
    return max(slices, min(BLOCK // slice_length(x.shape, axes), _MOST_SLICES))


def _arranged(group: Array, dtype: np.dtype[Any]) -> Array:
    """Return the group, or a copy of it if several passes run faster over that."""
    if group.size > BLOCK:
        return group
    order = memory_order(group)
    if group.shape[order[-1]] < _SHORT_RUN:
        order.sort(key=group.shape.__getitem__)
    elif group.dtype == dtype and group.strides[order[-1]] == group.itemsize:
        return group
    copy = laid_out(np.empty(group.size, dtype), group.shape, order)
    copy[...] = group
    return copy
