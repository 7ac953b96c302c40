"""Use settings on the caller's data: apply, reverse and the derivatives."""

from typing import Any

import numpy as np

from matcompat._arrays import Array, float_dtype
from matcompat._calling.containers import Data
from matcompat._calling.labels import as_index
from matcompat._process.definition import PROCESSES, Process
from matcompat._process.samples import (
    in_given_order,
    in_row_order,
    is_cell,
    read_samples,
    same_cell,
    time_steps,
    with_rows,
)


def transform(process: Process, value: Any, forward: bool) -> Any:
    """Apply or reverse settings, on a matrix or a cell of them."""
    if is_cell(value):
        steps = time_steps(process.name, value)
        return same_cell(value, [transform(process, step, forward) for step in steps])
    is_rowwise = PROCESSES[process.name].is_rowwise
    data = read_samples(process.name, "x" if forward else "y", value, lazy=is_rowwise)
    return transform_data(process, data, forward)


def transform_data(process: Process, given: Data, forward: bool) -> Any:
    data, values, is_sample = _matched(process, given, forward)
    if process.no_change:
        result = values.astype(float_dtype(values.dtype))
    else:
        with np.errstate(all="ignore"):
            result = process.apply(values) if forward else process.reverse(values)
    if process.no_change or PROCESSES[process.name].is_rowwise:
        return in_given_order(result, data, given, is_sample)
    labels = _labels_of_y(process, data.labels[is_sample]) if forward else process.labels
    return data.restore(result.T if is_sample else result, (int(is_sample), labels))


def derivatives(process: Process, x: Any, forward: bool) -> Array:
    """Return a 1×Q cell. Samples with the same derivative share one read-only matrix."""
    _, values, _ = _matched(process, read_samples(process.name, "x", x), forward=True)
    derivative = process.dy_dx if forward else process.dx_dy
    gaps = np.isnan(values[:0] if process.unknown_rows is None else values[process.unknown_rows])
    matrices: dict[bytes, Array] = {}
    cell = np.empty((1, values.shape[1]), object)
    for sample, pattern in enumerate(map(np.ndarray.tobytes, gaps.T)):
        if pattern not in matrices:
            with np.errstate(all="ignore"):
                matrix = (
                    np.eye(len(values)) if process.no_change else derivative(values[:, [sample]])
                )
            matrices[pattern] = matrix.astype(float_dtype(values.dtype))
            matrices[pattern].flags.writeable = False
        cell[0, sample] = matrices[pattern]
    return cell


def _matched(process: Process, data: Data, forward: bool) -> tuple[Data, Array, bool]:
    """Return the data in the settings' order of rows, as a matrix, and whether it is one sample."""
    is_rowwise = PROCESSES[process.name].is_rowwise
    name, rows, labels = "x", process.xrows, process.labels
    if not forward:
        name, rows = "y", process.yrows
        if not is_rowwise and data.labels[1] is not None:
            labels = _labels_of_y(process, labels)
    data = in_row_order(process.name, name, data, labels)
    return data, *with_rows(process.name, name, data, rows, "the settings take", is_rowwise)


def _labels_of_y(process: Process, labels_of_x: Any) -> Any:
    if labels_of_x is None:
        return None
    import pandas as pd

    if process.sources is None:
        return pd.RangeIndex(process.yrows)  # Components are numbered.
    return as_index(labels_of_x)[process.sources]
