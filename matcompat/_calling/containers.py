"""Take an array out of the caller's container, and put results back into the same kind."""

import sys
from typing import Any, TypeAlias

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, is_masked, is_pandas
from matcompat._calling.frames import frame_numbers, series_numbers
from matcompat._calling.labels import Labels, positions_of
from matcompat._calling.numbers import as_numbers
from matcompat._engine.blocks import Axes
from matcompat._engine.on_dask import is_dask

# An axis whose entries are not the input's, with the labels that they have instead.
Relabelled: TypeAlias = tuple[int, Labels]


class Data:
    """An array argument, which remembers the kind of container that it came in.

    `values` is a NumPy or Dask array with MATLAB's shape, and `ndim` is the caller's. With
    `is_copy`, the caller does not hold `values`, so the result may take its place.
    """

    __slots__ = ("is_copy", "labels", "ndim", "values")

    def __init__(self, values: Array, is_copy: bool = False) -> None:
        self.is_copy = is_copy
        self.labels: tuple[Labels, Labels] = (None, None)
        self.ndim = values.ndim
        self.values = values if values.ndim > 1 else values[(None,) * (2 - values.ndim)]

    def restore(self, result: Array, relabelled: Relabelled | None = None) -> Any:
        if self.ndim > 1 or len(result) != 1:
            return result
        return result[0, 0] if self.ndim == 0 and result.size == 1 else result[0]

    def restore_statistic(self, statistic: Array, axes: Axes, pooled: bool) -> Any:
        """Return a statistic along `axes` in a form that broadcasts against the caller's data."""
        if pooled or (self.ndim < 2 and statistic.size == 1):
            return statistic[(0,) * statistic.ndim]
        return self.restore(statistic)

    def ordered_as(self, function: str, name: str, axis: int, labels: Labels, owner: str) -> "Data":
        """Return the data with `axis` in the order of `labels`, which are those of `owner`."""
        positions = positions_of(labels, self.labels[axis], function, name, owner)
        if positions is None:
            return self
        table = self.restore(self.values).take(positions, axis if self.ndim > 1 else 0)
        return _Labelled(function, name, table)


class _Matrix(Data):
    def restore(self, result: Array, relabelled: Relabelled | None = None) -> Any:
        return result.view(np.matrix)


class _Labelled(Data):
    """A DataFrame, or a Series, which is a row as every 1-D array is."""

    __slots__ = ("name",)

    def __init__(self, function: str, name: str, table: Any) -> None:
        if table.ndim == 1:
            super().__init__(series_numbers(function, name, table))
            self.labels, self.name = (None, table.index), table.name
        else:
            super().__init__(*frame_numbers(function, name, table))
            self.labels = table.index, table.columns

    def restore(self, result: Array, relabelled: Relabelled | None = None) -> Any:
        import pandas as pd

        sizes = zip(self.labels, result.shape, self.values.shape, strict=True)
        labels = [names if size == original else None for names, size, original in sizes]
        if relabelled is not None:
            labels[relabelled[0]] = relabelled[1]
        if self.ndim == 1 and len(result) == 1:
            return pd.Series(result[0], labels[1], name=self.name, copy=False)
        return pd.DataFrame(result, *labels, copy=False)

    def restore_statistic(self, statistic: Array, axes: Axes, pooled: bool) -> Any:
        import pandas as pd

        if self.ndim == 1 or not axes or len(axes) == 2:
            return super().restore_statistic(statistic, axes, pooled or len(axes) == 2)
        # pandas lines a Series up with a frame's columns. Only a bare column runs along its rows.
        return pd.Series(statistic[0], self.labels[1], copy=False) if axes == (0,) else statistic


def as_data(function: str, name: str, value: Any, *, lazy: bool = True) -> Data:
    """Unpack an array argument. With `lazy`, a Dask array stays one."""
    if type(value) is not np.ndarray:
        if is_pandas(value, "DataFrame", "Series"):
            return _Labelled(function, name, value)
        if lazy and is_dask(value):
            return Data(_checked_dask_array(function, name, value))
        if isinstance(value, np.matrix):
            return _Matrix(as_numbers(function, name, value))
        if type(value) in (list, tuple) or is_masked(value):
            rows = _rows_in_one_order(function, name, value)
            return Data(as_numbers(function, name, rows), is_copy=True)
    return Data(as_numbers(function, name, value))


def _rows_in_one_order(function: str, name: str, rows: Any) -> Any:
    """Match a list of Series by their labels, which NumPy would ignore."""
    if not holds_series(rows):
        return rows
    labels = next(row.index for row in rows if is_pandas(row, "Series"))
    return [
        as_data(function, name, row, lazy=False)
        .ordered_as(function, f"a row of {name}", 1, labels, "the first Series")
        .values[0]
        if is_pandas(row, "Series")
        else row
        for row in rows
    ]


def holds_series(rows: Any) -> bool:
    if not isinstance(rows, list | tuple) or not rows or isinstance(rows[0], float | int):
        return False
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(
        issubclass(each, pandas.Series) for each in {*map(type, rows)}
    )


def _checked_dask_array(function: str, name: str, value: Any) -> Any:
    if np.isnan(value.shape).any():
        raise ValueError(
            f"{function}: {name} is a Dask array of unknown size. "
            "Call .compute_chunk_sizes() on it first."
        )
    if value.dtype.kind not in NUMERIC_KINDS:
        raise TypeError(
            f"{function}: {name} must be numeric, but it has dtype {value.dtype}. "
            "Convert it with .astype(float)."
        )
    return value
