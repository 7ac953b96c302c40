"""The data of process functions and networks: variables in rows, or a cell of such matrices."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._calling.containers import Data, as_data
from matcompat._calling.numbers import require_real
from matcompat._errors import warn


def read_samples(function: str, name: str, value: Any, lazy: bool = False) -> Data:
    data = as_data(function, name, value, lazy=lazy)
    require_real(function, name, data.values)
    if data.ndim > 2:
        raise ValueError(
            f"{function}: {name} is {size_text(data.values.shape)}, but must be a 2-D matrix "
            "with one row per variable. Reshape it, or pass one page at a time."
        )
    return data


def with_rows(
    function: str, name: str, data: Data, rows: int, who_takes: str, broadcasts: bool = False
) -> tuple[Array, bool]:
    """Return the data as a matrix of `rows` rows, and whether it is one 1-D sample."""
    values = data.values
    height, width = values.shape
    if height == rows or (broadcasts and rows == 1):
        return values, False
    if data.ndim == 1 and width == rows:
        return values.T, True
    mismatch = (
        f"{function}: {name} is {size_text(values.shape)}, but {who_takes} {rows}×Q data: "
        f"{rows} rows of variables, with a sample in each column."
    )
    fix = f"Pass {name}.T." if width == rows else f"Pass data with {rows} rows."
    if not (broadcasts and height == 1):
        raise ValueError(f"{mismatch} {fix}")
    warn(f"{mismatch} Its one row is repeated, as in MATLAB, which is rarely meant. {fix}")
    return np.broadcast_to(values, (rows, width)), False


def is_cell(value: Any) -> bool:
    """A cell is an object array of arrays, any 1×N object array, or a list of 2-D arrays."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind == "O" and (
            value.shape[:-1] == (1,)
            or any(isinstance(item, np.ndarray | list) for item in value.flat)
        )
    is_list = isinstance(value, list | tuple) and len(value) > 0
    return is_list and all(getattr(item, "ndim", 0) == 2 for item in value)


def time_steps(function: str, cell: Any) -> list[Any]:
    """Return the matrices of a 1×TS cell."""
    if not isinstance(cell, np.ndarray):
        return list(cell)
    if cell.shape[:-1] not in ((), (1,)):
        raise ValueError(
            f"{function}: a cell must be 1×TS, one matrix per time step, but it is "
            f"{size_text(cell.shape)}. Pass each of its rows on its own."
        )
    return list(cell.flat)


def same_cell(cell: Any, items: list[Any]) -> Any:
    """Return `items` in the kind of container that `cell` is."""
    if isinstance(cell, np.ndarray):
        return np.fromiter(items, object, len(items)).reshape(cell.shape)
    return items
