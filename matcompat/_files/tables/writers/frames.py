"""A DataFrame as a block."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array
from matcompat._files.tables.writers.block import Block, as_cells

if TYPE_CHECKING:
    from pandas import DataFrame


def block_of_frame(function: str, t: DataFrame, *, with_index: bool) -> Block:
    """An index that only counts the rows is left out in any case."""
    from matcompat._files.mat.objects.tables import dimension_names, has_row_names

    frames = [t]
    if with_index and t.index.nlevels > 1:
        frames = [t.index.to_frame(index=False, allow_duplicates=True), t]
    elif with_index and has_row_names(t):
        frames = [t.index.to_frame(index=False, name=dimension_names(t)[0]), t]
    return Block(
        [part for frame in frames for part in _parts(function, frame)],
        [str(name) for frame in frames for name in frame.columns.tolist()],
    )


def _parts(function: str, frame: DataFrame) -> Iterator[Array]:
    """Yield neighbouring columns of one numeric class together, and any other column alone."""
    start = 0
    for dtype, group in groupby(frame.dtypes.tolist()):
        end = start + len(list(group))
        if isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_KINDS:
            yield (frame if end - start == frame.shape[1] else frame.iloc[:, start:end]).to_numpy()
        else:
            yield from (_column(function, frame.iloc[:, at])[:, None] for at in range(start, end))
        start = end


def _column(function: str, column: Any) -> Array:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind == "M":
        return _in_coarsest_unit(column.to_numpy())
    if dtype.kind == "f":
        return np.asarray(column.to_numpy(getattr(dtype, "numpy_dtype", float), na_value=np.nan))
    # A missing number is NaN. Missing text is an empty cell, though pandas may mark it with NaN.
    values = np.array(column.array.astype(object))
    if (is_missing := column.array.isna()).any():
        is_number = dtype.kind in "iubm" or column.infer_objects().dtype.kind == "f"
        values[is_missing] = np.nan if is_number else None
    return as_cells(values, f"{function}: the column {column.name!r}")


def _in_coarsest_unit(times: Array) -> Array:
    """Leave out the time of day, or the fractions of a second, if no value has them."""
    for unit in ("D", "s", "ms", "us"):
        coarse = times.astype(f"M8[{unit}]")
        if np.array_equal(coarse, times, equal_nan=True):
            return coarse
    return times
