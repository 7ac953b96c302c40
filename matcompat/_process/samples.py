"""The data of process functions and networks: variables in rows, or a cell of such matrices."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._calling.arguments import quoted
from matcompat._calling.containers import Data, as_data
from matcompat._calling.labels import Labels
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


def in_row_order(function: str, name: str, data: Data, labels: Labels) -> Data:
    """Put labelled data in the order of the variables that were fitted, or refuse it."""
    rows, columns = data.labels
    if labels is None or columns is None:
        return data
    if rows is None:
        # A Series is one sample of several variables, or the samples of a single one.
        return data.ordered_as(function, name, int(len(labels) > 1), labels, "the fitted rows")
    if len(columns) == len(labels) and _are_among(columns, labels) and not _are_among(rows, labels):
        raise ValueError(
            f"{function}: the variables {quoted(labels)} are the columns of {name}, "
            f"but must be its rows. Pass {name}.T."
        )
    return data.ordered_as(function, name, 0, labels, "the fitted rows")


def _are_among(index: Any, labels: Labels) -> bool:
    return bool(index.to_flat_index().isin(labels).all())


def in_given_order(result: Any, ordered: Data, given: Data, is_sample: bool) -> Any:
    """Undo `in_row_order` on a result that has the rows of the data."""
    restored = ordered.restore(result.T if is_sample else result)
    return restored if ordered is given else restored.reindex(given.labels[is_sample])


def with_rows(
    function: str,
    name: str,
    data: Data,
    rows: int,
    who_takes: str,
    broadcasts: bool = False,
    labels: Labels = None,
) -> tuple[Array, bool]:
    """Return the data as a matrix of `rows` rows, and whether it is one 1-D sample."""
    values = (data if labels is None else in_row_order(function, name, data, labels)).values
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


def joined_steps(function: str, cell: Any) -> Data:
    """Return the matrices of a cell side by side. Labelled rows take the first one's order."""
    steps = [read_samples(function, "x", item) for item in time_steps(function, cell)]
    labels = next((step.labels[0] for step in steps if step.labels[0] is not None), None)
    matrices = [in_row_order(function, "x", step, labels).values for step in steps]
    if len({len(matrix) for matrix in matrices}) > 1:
        sizes = ", ".join(dict.fromkeys(size_text(matrix.shape) for matrix in matrices))
        raise ValueError(
            f"{function}: the matrices of a cell need equal row counts, got {sizes}. "
            "Rows are variables, and columns are samples."
        )
    data = Data(np.hstack(matrices) if matrices else np.empty((0, 0)))
    data.labels = labels, None
    return data


def same_cell(cell: Any, items: list[Any]) -> Any:
    """Return `items` in the kind of container that `cell` is."""
    if isinstance(cell, np.ndarray):
        return np.fromiter(items, object, len(items)).reshape(cell.shape)
    return items
