"""Take the numbers out of a DataFrame or a Series, or name the cell that is not one."""

from typing import Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, column_values, float_dtype
from matcompat._calling.numbers import as_numbers, brief, is_number


def frame_numbers(function: str, name: str, frame: Any) -> tuple[Array, bool]:
    """Return the numbers, and whether they are a copy."""
    # The first row tells as much as `dtypes`, which takes time for each of a million columns.
    head = frame.iloc[:1]
    first_row = head.to_numpy()
    if frame.shape[1] > 1 and first_row.dtype.kind in NUMERIC_KINDS:
        if np.may_share_memory(first_row, head.to_numpy()):
            return frame.to_numpy(), False
        return frame.to_numpy(float_dtype(first_row.dtype), copy=True), True
    if frame.dtypes.eq(np.dtype(object)).all():
        return _values_of_objects(function, name, frame), True
    columns = [series_numbers(function, name, column) for _, column in frame.items()]
    dtype = np.result_type(*{float_dtype(column.dtype) for column in columns})
    return np.stack(columns, dtype=dtype).T, True


def series_numbers(function: str, name: str, column: Any) -> Array:
    if column.dtype.kind in NUMERIC_KINDS:
        return as_numbers(function, name, column_values(column))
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
