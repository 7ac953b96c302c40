"""Sums in MATLAB's order, which decides the last bit. Results keep the reduced axes, with size 1.

Before R2020b, MATLAB added every sum from first to last. It still does, except where 44 or more
terms run down a column, along a vector or over the whole array. There, term i goes to lane
i mod 4, each lane is added from first to last, and then the lanes. In an array of 100,000 elements
or more, that is done for each block of 4,096 terms, and the blocks are added from first to last.
"""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import COMPLEX, DOUBLE, Array
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    LONG_RUN,
    SMALL,
    Axes,
    Formula,
    Index,
    cut,
    first_of_slices,
    map_tasks,
    memory_order,
    part,
    parts,
    reduced_shape,
    slice_length,
)
from matcompat._engine.reductions import reduce_in_any_order, sum_dtype, terms_by_block, terms_of
from matcompat._engine.threads import thread_count

LANES = 4
LEAST_TERMS_IN_LANES = 44
LEAST_ELEMENTS_IN_BLOCKS = 100_000
TERMS_PER_BLOCK = 4096

# No saved result shows the order of sums beyond these lengths, and keeping to it would be slow:
# one lane cannot be shared among threads, and 'all' may have to transpose the array.
MOST_TERMS_IN_ONE_LANE = 10_000
MOST_TERMS_OVER_ALL = 1_000_000

_SHORT_RUN = 128
_LONGEST_PAIRED_LANE = 4096  # einsum splits such a sum after 8,192 terms.


class Summation(NamedTuple):
    """The axes and the order of a call's sums. They hold for every part of the array."""

    axes: Axes
    terms_per_block: int | None = None  # Set for a sum in lanes.
    is_in_any_order: bool = False

    @classmethod
    def plan(cls, shape: tuple[int, ...], axes: Axes, before_r2020b: bool) -> "Summation":
        terms, elements = slice_length(shape, axes), math.prod(shape)
        is_contiguous = axes == (0,) or terms == elements
        if before_r2020b or not is_contiguous or terms < LEAST_TERMS_IN_LANES:
            return cls(axes, None, terms > MOST_TERMS_IN_ONE_LANE)
        if terms > MOST_TERMS_OVER_ALL and terms not in shape:
            return cls(axes, None, True)
        is_blocked = elements >= LEAST_ELEMENTS_IN_BLOCKS
        return cls(axes, TERMS_PER_BLOCK if is_blocked else LANES * terms)


def total(
    x: Array, order: Summation, term: Formula | None = None, operands: Sequence[Any] = ()
) -> Array:
    """Sum x, or term(x, out, *operands), in double. Several axes pool in column-major order."""
    axes, terms_per_block, is_in_any_order = order
    if not isinstance(x, np.ndarray):
        return on_dask.reduce_chunks(
            lambda chunk, *rest: total(chunk, order, term, rest), np.add, x, axes, operands
        )
    if is_in_any_order:
        return reduce_in_any_order((np.add,), x, axes, term, operands)[0]
    if terms_per_block is None or x.size == 0:
        return _ordered_total(x, axes, term, operands)
    if axes == (0,):
        return _total_in_lanes(x, terms_per_block, term, operands)
    whole, *vectors = (np.asarray(each).reshape(-1, order="F") for each in (x, *operands))
    return _total_in_lanes(whole, terms_per_block, term, vectors).reshape((1,) * x.ndim)


def _total_in_lanes(
    x: Array, terms_per_block: int, term: Formula | None, operands: Sequence[Any]
) -> Array:
    """Sum along axis 0: each lane of each block, then each block's lanes, then the blocks."""
    if term is None and x.dtype != sum_dtype(x):
        term = _converted
    if term is not None and x.size <= BLOCK:
        x, term, operands = terms_of(x, term, operands), None, ()
    count = len(x)
    last_block, last_row = count - count % terms_per_block, count - count % LANES
    if x.size <= SMALL and not last_block:
        # The same steps as below, without the planning, which would take longer than they do.
        lanes = np.einsum("r...->...", x[:last_row].reshape(count // LANES, LANES, *x.shape[1:]))
        lanes[: count - last_row] += x[last_row:]
        return np.add.accumulate(lanes)[-1:]
    lanes = _lanes(x, last_block, last_row, 1, term, operands)
    if last_row < count:
        rest = (slice(last_row, None), *(slice(None),) * (x.ndim - 1))
        lanes[0, : count - last_row] += terms_of(x[rest], term, parts(operands, rest))
    if not last_block:
        return _sum_of_lanes(lanes)
    blocks = _lanes(x, 0, last_block, last_block // terms_per_block, term, operands)
    return _sum_in_order(_sum_of_lanes(np.concatenate([blocks, lanes])), (0,))


def _lanes(
    x: Array, start: int, stop: int, blocks: int, term: Formula | None, operands: Sequence[Any]
) -> Array:
    """Sum the lanes of x[start:stop]. Viewed as (blocks, rows, lanes, ...), each is in order."""
    shape = (blocks, (stop - start) // blocks // LANES, LANES)
    view = x[start:stop].reshape(shape + x.shape[1:])
    pieces = [
        each[start:stop].reshape(shape + each.shape[1:])
        if np.ndim(each) and len(each) > 1
        else _tiled(each, view)
        for each in operands
    ]
    return _ordered_total(view, (1,), term, pieces)[:, 0]


def _sum_of_lanes(lanes: Array) -> Array:
    sums: Array = lanes[:, 0] + lanes[:, 1] + lanes[:, 2] + lanes[:, 3]
    return sums


def _converted(x: Array, out: Array) -> Array:
    """A term is computed in double, which is faster than converting inside the sum."""
    return x


def _tiled(operand: Any, view: Array) -> Any:
    """Repeat a value for each slice over a whole block, where NumPy would loop over short rows."""
    if np.ndim(operand) == 0:
        return operand
    operand = operand[None, None]
    if 1 < operand.size < _SHORT_RUN // LANES and memory_order(view)[-1] > 2:
        return np.broadcast_to(operand, (1, *view.shape[1:3], *operand.shape[3:])).copy()
    return operand


def _ordered_total(x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]) -> Array:
    """Add each slice from first to last. Threads take strips of whole slices, so no bit changes."""
    if x.size <= BLOCK:
        return _sum_in_order(terms_of(x, term, operands), axes)
    shape, layout = reduced_shape(x.shape, axes), memory_order(x)
    count = thread_count()
    if next(axis for axis in layout if x.shape[axis] > 1) in axes:
        # Narrow strips are slow to read, which a second thread repays only if there is more to do.
        narrowest = LONG_RUN * (4 if term is None and x.dtype == DOUBLE else 1)
        count = max(1, min(count, math.prod(shape) // narrowest))
    strips = cut(shape, layout, math.ceil(math.prod(shape) / count))

    def task(indices: list[Index]) -> list[Array]:
        return [_sum_strip(x[at], axes, term, parts(operands, at)) for at in indices]

    partials = list(itertools.chain(*map_tasks(task, strips, x.size)))
    sums = np.empty_like(partials[0], shape=shape)
    for index, partial in zip(strips, partials, strict=True):
        sums[index] = partial
    return sums


def _sum_strip(x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]) -> Array:
    if term is None and len(axes) == 1:
        return _sum_in_order(x, axes)
    layout = memory_order(x)
    if len(axes) > 1:
        layout = [*axes[::-1], *(axis for axis in layout if axis not in axes)]
    first = first_of_slices(x.ndim, axes)
    sums = None
    for index, terms in terms_by_block(
        x, cut(x.shape, layout, BLOCK), term or np.positive, operands
    ):
        if sums is None:
            sums = np.zeros_like(x, terms.dtype, shape=reduced_shape(x.shape, axes))
        running = part(sums, index)
        # The running sum enters through the block's first term, which keeps the order.
        terms[first] += running
        running[...] = _sum_in_order(terms, axes)
    assert sums is not None
    return sums


def _sum_in_order(terms: Array, axes: Axes) -> Array:
    if len(axes) != 1:
        kept = [axis for axis in range(terms.ndim) if axis not in axes]
        pooled = terms.transpose(*axes[::-1], *kept).reshape(
            slice_length(terms.shape, axes), *(terms.shape[axis] for axis in kept)
        )
        return _sum_in_order(pooled, (0,)).reshape(reduced_shape(terms.shape, axes))
    if terms.size > SMALL // 4 and 1 < _row_length(terms, axes[0]) < _SHORT_RUN:
        return _sum_short_rows(terms, axes[0])
    # np.add.reduce sums pairwise along a contiguous axis. NumPy never reorders a subtraction.
    negated: Array = np.subtract.reduce(terms, axes, sum_dtype(terms), keepdims=True, initial=0.0)
    return np.subtract(0.0, negated, out=negated)


def _row_length(terms: Array, axis: int) -> int:
    """Count the elements that lie in memory between one term of a slice and the next."""
    step, sizes = abs(terms.strides[axis]), zip(terms.shape, terms.strides, strict=True)
    return math.prod(size for size, stride in sizes if 0 < abs(stride) < step)


def _sum_short_rows(terms: Array, axis: int) -> Array:
    """einsum also adds one row after another, and pays far less for each than a ufunc does."""
    holds_lanes = axis == 1 and terms.shape[2:3] == (LANES,) and terms.strides[1:3] == (32, 8)
    is_plain = terms.dtype == DOUBLE and terms.flags.aligned
    if holds_lanes and is_plain and terms.shape[1] <= _LONGEST_PAIRED_LANE:
        # As one complex number, two lanes stay in registers, which is three times as fast.
        pairs = terms.swapaxes(2, -1).view(COMPLEX)
        sums: Array = np.einsum("br...->b...", pairs, order="C").view(DOUBLE)
        return sums.swapaxes(1, -1)[:, None]
    rows = terms.swapaxes(0, axis)
    totals: Array = np.einsum("r...->...", rows, dtype=sum_dtype(terms), casting="unsafe")
    return totals[None].swapaxes(0, axis)
