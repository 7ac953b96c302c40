"""Extrema, and sums whose order does not matter. Results keep the reduced axes, with size 1.

Call these from a fit that `slices` runs, which keeps the number of slices modest.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from matcompat._arrays import COMPLEX, DOUBLE, Array, float_dtype
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    Axes,
    Fold,
    Formula,
    Index,
    cut,
    evaluate,
    laid_out,
    map_tasks,
    memory_order,
    part,
    parts,
    reduced_shape,
)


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
    if x.size == 0:
        dtype = float_dtype(terms_of(x, term, ()).dtype)
        return [np.full(reduced_shape(x.shape, axes), np.nan, dtype) for _ in ufuncs]
    results = reduce_in_any_order(ufuncs, x, axes, term, ())
    return [result.astype(float_dtype(result.dtype), copy=False) for result in results]


def sums_and_squares(x: Array, axes: Axes, center: Array) -> list[Array]:
    """Return the sums of x - center and of its square, in one pass and in any order."""
    return reduce_in_any_order((np.add, np.square), x, axes, centered, (center,))


def centered(x: Array, out: Array, center: Any) -> Array:
    np.subtract(x, center, out)
    return out


def sum_dtype(x: Array) -> np.dtype[Any]:
    return COMPLEX if x.dtype.kind == "c" else DOUBLE


def terms_of(x: Array, term: Formula | None, operands: Sequence[Any]) -> Array:
    return x if term is None else evaluate(term, x, np.empty_like(x, sum_dtype(x)), operands)


def terms_by_block(
    x: Array, blocks: list[Index], term: Formula | None, operands: Sequence[Any]
) -> Iterator[tuple[Index, Array]]:
    """Yield each block's terms. They share one buffer, which stays in cache."""
    if term is None:
        yield from ((index, x[index]) for index in blocks)
        return
    buffer, order = np.empty(BLOCK, sum_dtype(x)), memory_order(x)
    for index in blocks:
        block = x[index]
        out = laid_out(buffer[: block.size], block.shape, order)
        yield index, evaluate(term, block, out, parts(operands, index))


def reduce_in_any_order(
    ufuncs: Sequence[np.ufunc], x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> list[Array]:
    """Reduce by each ufunc. np.square stands for a sum of squares, and must come last."""
    if x.size <= BLOCK:
        terms = terms_of(x, term, operands)
        return [_reduce(ufunc, terms, axes) for ufunc in ufuncs]
    shapes = [reduced_shape(x.shape, axes), *map(np.shape, operands)]
    fold = Fold.plan(x, shapes)
    if fold is None:
        return _reduce_blocks(ufuncs, x, axes, term, operands)

    body = fold.body(x)
    body_axes = tuple(axis + (axis > fold.axis) for axis in axes)
    tiles = [fold.tile(operand, body) for operand in operands]
    by_lane = _reduce_blocks(ufuncs, body, body_axes, term, tiles)
    tail = terms_of(fold.tail(x), term, operands)
    results = []
    for ufunc, lanes in zip(ufuncs, by_lane, strict=True):
        merge = _merging(ufunc)
        result = _reduce(merge, lanes, (fold.axis + 1,)).squeeze(fold.axis + 1)
        results.append(merge(result, _reduce(ufunc, tail, axes)) if tail.size else result)
    return results


def _reduce_blocks(
    ufuncs: Sequence[np.ufunc], x: Array, axes: Axes, term: Formula | None, operands: Sequence[Any]
) -> list[Array]:
    shape = reduced_shape(x.shape, axes)

    def task(blocks: list[Index]) -> list[Array]:
        results: dict[np.ufunc, Array] = {}
        for index, terms in terms_by_block(x, blocks, term, operands):
            for ufunc in ufuncs:
                partial = _reduce(ufunc, terms, axes)
                if ufunc not in results:
                    neutral = 0.0 if _merging(ufunc) is np.add else np.nan
                    dtype = float_dtype(partial.dtype)
                    results[ufunc] = np.full_like(partial, neutral, dtype, shape=shape)
                running = part(results[ufunc], index)
                _merging(ufunc)(running, partial, out=running)
        return list(results.values())

    merged, *others = map_tasks(task, cut(x.shape, memory_order(x), BLOCK), x.size)
    for other in others:
        for ufunc, running, partial in zip(ufuncs, merged, other, strict=True):
            _merging(ufunc)(running, partial, out=running)
    return merged


def _merging(ufunc: np.ufunc) -> np.ufunc:
    return np.add if ufunc is np.square else ufunc


def _reduce(ufunc: np.ufunc, terms: Array, axes: Axes) -> Array:
    if ufunc is np.square:
        return _reduce(np.add, np.square(terms, terms), axes)
    dtype = sum_dtype(terms) if ufunc is np.add else None
    result: Array = ufunc.reduce(terms, axes, dtype, keepdims=True)
    return result
