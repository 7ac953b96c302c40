"""Sums and extrema of slices. Results keep the reduced axes, with size 1.

Call these from a fit that `slices` runs, which keeps the number of slices modest.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from matcompat._arrays import COMPLEX, DOUBLE, Array, float_dtype
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    LONG_RUN,
    Axes,
    Fold,
    Formula,
    Index,
    cut,
    evaluate,
    first_of_slices,
    laid_out,
    map_tasks,
    memory_order,
    part,
    parts,
    reduced_shape,
    slice_length,
)
from matcompat._engine.threads import thread_count

# Up to this many terms, a sum runs strictly in order. Longer ones are taken in blocks.
ORDERED_TERMS = 10_000


def total(x: Array, axes: Axes, term: Formula | None = None, operands: Sequence[Any] = ()) -> Array:
    """Sum x, or term(x, out, *operands), in double. Several axes pool in column-major order."""
    if not isinstance(x, np.ndarray):
        return on_dask.reduce_chunks(
            lambda chunk, *rest: total(chunk, axes, term, rest), np.add, x, axes, operands
        )
    is_ordered = slice_length(x.shape, axes) <= ORDERED_TERMS
    if x.size <= BLOCK:
        terms = _terms(x, term, operands)
        return _sum_in_order(terms, axes) if is_ordered else _reduce(np.add, terms, axes)
    if is_ordered:
        return _sum_strips_in_order(x, axes, term, operands)
    return _reduce_in_any_order((np.add,), x, axes, term, operands)[0]


def extrema(x: Array, axes: Axes, term: Formula | None = None) -> list[Array]:
    """Return the least and greatest of x, or of term(x, out), ignoring NaN."""
    if isinstance(x, np.ndarray):
        return _extremes((np.fmin, np.fmax), x, axes, term)
    return [
        on_dask.reduce_chunks(
            lambda chunk, f=ufunc: _extremes((f,), chunk, axes, term)[0], ufunc, x, axes
        )
        for ufunc in (np.fmin, np.fmax)
    ]


def _extremes(
    ufuncs: Sequence[np.ufunc], x: Array, axes: Axes, term: Formula | None
) -> list[Array]:
    if x.size > BLOCK:
        return _reduce_in_any_order(ufuncs, x, axes, term, ())
    terms = _terms(x, term, ())
    dtype = float_dtype(terms.dtype)
    if x.size == 0:
        return [np.full(reduced_shape(x.shape, axes), np.nan, dtype) for _ in ufuncs]
    return [ufunc.reduce(terms, axes, keepdims=True).astype(dtype, copy=False) for ufunc in ufuncs]


def _sum_dtype(x: Array) -> np.dtype[Any]:
    return COMPLEX if x.dtype.kind == "c" else DOUBLE


def _terms(x: Array, term: Formula | None, operands: Sequence[Any]) -> Array:
    return x if term is None else evaluate(term, x, np.empty_like(x, _sum_dtype(x)), operands)


def _block_terms(
    x: Array, blocks: list[Index], term: Formula | None, operands: Sequence[Any]
) -> Iterator[tuple[Index, Array]]:
    """Yield each block's terms. They share one buffer, which stays in cache."""
    if term is None:
        yield from ((index, x[index]) for index in blocks)
        return
    buffer, order = np.empty(BLOCK, _sum_dtype(x)), memory_order(x)
    for index in blocks:
        block = x[index]
        out = laid_out(buffer[: block.size], block.shape, order)
        yield index, evaluate(term, block, out, parts(operands, index))


def _sum_in_order(terms: Array, axes: Axes) -> Array:
    if len(axes) != 1:
        kept = [axis for axis in range(terms.ndim) if axis not in axes]
        pooled = terms.transpose(*axes[::-1], *kept).reshape(
            slice_length(terms.shape, axes), *(terms.shape[axis] for axis in kept)
        )
        return _sum_in_order(pooled, (0,)).reshape(reduced_shape(terms.shape, axes))
    # np.add.reduce sums pairwise along a contiguous axis. NumPy never reorders a subtraction.
    negated: Array = np.subtract.reduce(terms, axes, _sum_dtype(terms), keepdims=True, initial=0.0)
    return np.subtract(0.0, negated, out=negated)


def _sum_strips_in_order(
    x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> Array:
    """Give each thread a strip of whole slices. No order changes, however many strips there are."""
    shape = reduced_shape(x.shape, axes)
    # Narrow strips are slow to read, which a second thread repays only if there is more to do.
    narrowest = LONG_RUN * (4 if term is None and x.dtype == DOUBLE else 1)
    count = max(1, min(thread_count(), math.prod(shape) // narrowest))
    strips = cut(shape, memory_order(x), math.ceil(math.prod(shape) / count))

    def task(indices: list[Index]) -> list[Array]:
        return [_sum_blocks_in_order(x[at], axes, term, parts(operands, at)) for at in indices]

    partials = list(itertools.chain(*map_tasks(task, strips, x.size)))
    sums = np.empty_like(partials[0], shape=shape)
    for index, partial in zip(strips, partials, strict=True):
        sums[index] = partial
    return sums


def _sum_blocks_in_order(
    x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> Array:
    if term is None and len(axes) == 1:
        return _sum_in_order(x, axes)
    order = [*axes[::-1], *(axis for axis in memory_order(x) if axis not in axes)]
    first = first_of_slices(x.ndim, axes)
    sums = None
    for index, terms in _block_terms(x, cut(x.shape, order, BLOCK), term or np.positive, operands):
        if sums is None:
            sums = np.zeros_like(x, terms.dtype, shape=reduced_shape(x.shape, axes))
        running = part(sums, index)
        # The running sum enters through the block's first term, which keeps the order.
        terms[first] += running
        running[...] = _sum_in_order(terms, axes)
    assert sums is not None
    return sums


def _reduce_in_any_order(
    ufuncs: Sequence[np.ufunc], x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> list[Array]:
    shapes = [reduced_shape(x.shape, axes), *map(np.shape, operands)]
    fold = Fold.plan(x, shapes)
    if fold is None:
        return _reduce_blocks(ufuncs, x, axes, term, operands)

    body = fold.body(x)
    body_axes = tuple(axis + (axis > fold.axis) for axis in axes)
    tiles = [fold.tile(operand, body) for operand in operands]
    by_lane = _reduce_blocks(ufuncs, body, body_axes, term, tiles)
    tail = _terms(fold.tail(x), term, operands)
    results = []
    for ufunc, lanes in zip(ufuncs, by_lane, strict=True):
        result = _reduce(ufunc, lanes, (fold.axis + 1,)).squeeze(fold.axis + 1)
        results.append(ufunc(result, _reduce(ufunc, tail, axes)) if tail.size else result)
    return results


def _reduce_blocks(
    ufuncs: Sequence[np.ufunc], x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> list[Array]:
    shape = reduced_shape(x.shape, axes)

    def task(blocks: list[Index]) -> list[Array]:
        results: dict[np.ufunc, Array] = {}
        for index, terms in _block_terms(x, blocks, term, operands):
            for ufunc in ufuncs:
                partial = _reduce(ufunc, terms, axes)
                if ufunc not in results:
                    neutral = 0.0 if ufunc is np.add else np.nan
                    dtype = float_dtype(partial.dtype)
                    results[ufunc] = np.full_like(partial, neutral, dtype, shape=shape)
                running = part(results[ufunc], index)
                ufunc(running, partial, out=running)
        return list(results.values())

    merged, *others = map_tasks(task, cut(x.shape, memory_order(x), BLOCK), x.size)
    for other in others:
        for ufunc, running, partial in zip(ufuncs, merged, other, strict=True):
            ufunc(running, partial, out=running)
    return merged


def _reduce(ufunc: np.ufunc, terms: Array, axes: Axes) -> Array:
    dtype = _sum_dtype(terms) if ufunc is np.add else None
    result: Array = ufunc.reduce(terms, axes, dtype, keepdims=True)
    return result
