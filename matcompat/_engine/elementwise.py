"""Apply a formula to every element, writing nothing but the result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._engine import on_dask
from matcompat._engine.blocks import (
    BLOCK,
    SMALL,
    Fold,
    Formula,
    Index,
    cut,
    evaluate,
    map_tasks,
    memory_order,
    parts,
)


def map_elements(
    formula: Formula,
    x: Array,
    operands: Sequence[Any],
    dtype: np.dtype[Any],
    overwrite: bool = False,
) -> Array:
    """Return formula(x, out, *operands) as an array of `dtype` in x's layout."""
    if not isinstance(x, np.ndarray):
        return on_dask.map_chunks(map_elements, formula, x, operands, dtype)
    out = result_array(x, dtype, overwrite)
    map_into(formula, x, out, operands)
    return out


def result_array(x: Array, dtype: np.dtype[Any], overwrite: bool) -> Array:
    """Return room for x's result: x itself if it is our own copy, which halves the memory."""
    return x if overwrite and x.dtype == dtype else np.empty_like(x, dtype)


def take_rows(x: Array, rows: Array) -> Array:
    """Return x[rows] as floats, in x's layout."""
    dtype = float_dtype(x.dtype)
    if x.size <= SMALL:
        return x[rows].astype(dtype, copy=False)
    out = np.empty_like(x, dtype, shape=(len(rows), x.shape[1]))

    def task(blocks: list[Index]) -> None:
        for index in blocks:
            out[index] = x[index][rows]

    map_tasks(task, cut((1, x.shape[1]), (0, 1), BLOCK // 2 // len(x)), x.size)
    return out


def map_into(formula: Formula, x: Array, out: Array, operands: Sequence[Any]) -> None:
    if x.size <= SMALL:
        evaluate(formula, x, out, operands)
    elif fold := Fold.plan(x, [np.shape(operand) for operand in operands]):
        body = fold.body(x)
        tiles = [fold.tile(operand, body) for operand in operands]
        _map_blocks(formula, body, fold.body(out), tiles)
        evaluate(formula, fold.tail(x), fold.tail(out), operands)
    else:
        _map_blocks(formula, x, out, operands)


def _map_blocks(formula: Formula, x: Array, out: Array, operands: Sequence[Any]) -> None:
    def task(blocks: list[Index]) -> None:
        for index in blocks:
            evaluate(formula, x[index], out[index], parts(operands, index))

    map_tasks(task, cut(x.shape, memory_order(x), BLOCK), x.size)
