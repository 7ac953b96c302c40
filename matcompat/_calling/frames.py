"""pandas objects in and out. This module is imported only once a caller passes one."""

from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import NUMERIC_KINDS, Array, float_dtype
from matcompat._calling.containers import Data, Moved
from matcompat._calling.numbers import as_numbers, brief, is_number


class Labelled(Data):
    """A DataFrame, or a Series, which is a row as every 1-D array is."""

    __slots__ = ("labels", "name")

    def __init__(self, function: str, name: str, table: Any) -> None:
        if table.ndim == 1:
            super().__init__(_column_values(function, name, table))
            self.name = table.name
        else:
            super().__init__(*_frame_values(function, name, table))
        self.labels = _labels(table)

    def restore(self, result: Array, moved: Moved | None = None) -> Any:
        labels = [
            names if size == original else None
            for names, size, original in zip(
                self.labels, result.shape, self.values.shape, strict=True
            )
        ]
        if moved is not None:
            axis, sources = moved
            names = self.labels[axis]
            labels[axis] = None if sources is None or names is None else names[sources]
        if self.ndim == 1 and len(result) == 1:
            return pd.Series(result[0], labels[1], name=self.name, copy=False)
        return pd.DataFrame(result, *labels, copy=False)

    def operand(self, function: str, name: str, value: Any) -> Any:
        array = super().operand(function, name, value)
        if isinstance(value, pd.DataFrame | pd.Series):
            for ours, theirs in zip(self.labels, _labels(value), strict=True):
                if theirs is not None and len(theirs) > 1 and not theirs.equals(ours):
                    raise ValueError(
                        f"{function}: the labels of {name} are not those of the data, in order. "
                        f"Reindex {name}, or pass it as an array to match by position."
                    )
        return array


def _labels(table: Any) -> list[Any]:
    return [None, table.index] if table.ndim == 1 else [table.index, table.columns]


def _frame_values(function: str, name: str, frame: Any) -> tuple[Array, bool]:
    """Return the numbers, and whether they are a copy."""
    # The first row tells as much as `dtypes`, which takes time for each of a million columns.
    head = frame.iloc[:1]
    first_row = head.to_numpy()
    if frame.shape[1] > 1 and _is_plain(first_row.dtype):
        if np.may_share_memory(first_row, head.to_numpy()):
            return frame.to_numpy(), False
        return frame.to_numpy(float_dtype(first_row.dtype), copy=True), True
    if frame.dtypes.eq(np.dtype(object)).all():
        return _values_of_objects(function, name, frame), True
    columns = [_column_values(function, name, column) for _, column in frame.items()]
    dtype = np.result_type(*{float_dtype(column.dtype) for column in columns})
    return np.stack(columns, dtype=dtype).T, True


def _column_values(function: str, name: str, column: Any) -> Array:
    if _is_plain(column.dtype):
        return np.asarray(column.to_numpy())
    if column.dtype.kind in "fiub":
        dtype = float_dtype(getattr(column.dtype, "numpy_dtype", np.dtype(float)))
        return np.asarray(column.to_numpy(dtype, na_value=np.nan))
    return _values_of_objects(function, name, column.to_frame())[:, 0]


def _values_of_objects(function: str, name: str, frame: Any) -> Array:
    objects = frame.astype(object).to_numpy(copy=True, na_value=np.nan)
    try:
        return as_numbers(function, name, objects)
    except TypeError:
        (row, column), item = next(at for at in np.ndenumerate(objects) if not is_number(at[1]))
    # After a transpose, a text column is a row, so both labels are given.
    where = f"column {frame.columns.tolist()[column]!r}, row {frame.index.tolist()[row]!r}"
    kind = "text" if isinstance(item, str) else f"a {type(item).__name__}"
    raise TypeError(
        f"{function}: {name} must be numeric, but {where} holds {kind}: {brief(item)}. "
        "Convert that variable to numbers, or leave it out with .select_dtypes('number')."
    )


def _is_plain(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_KINDS
