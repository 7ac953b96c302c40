"""The kinds of array that callers bring, and their classes and sizes as MATLAB names them."""

import sys
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]

DOUBLE = np.dtype(np.float64)
COMPLEX = np.dtype(np.complex128)

# The dtype kinds that hold numbers or logicals.
NUMERIC_KINDS = "biufc"

# The fields of the structured array that stands for a calendarDuration.
CALENDAR_FIELDS = ("months", "days", "millis")

_FLOAT_BY_CODE: dict[str, np.dtype[Any]] = {
    "e": np.dtype(np.float32),
    "f": np.dtype(np.float32),
    "F": np.dtype(np.complex64),
    "D": COMPLEX,
    "G": COMPLEX,
}
_CLASS_BY_DTYPE_NAME = {
    "float64": "double",
    "complex128": "double",
    "float32": "single",
    "complex64": "single",
    "bool": "logical",
    "object": "cell",
}


def class_of_dtype(dtype: np.dtype[Any]) -> str:
    """Return MATLAB's name for the class of an array's elements."""
    if dtype.kind in "US":
        return "char"
    return _CLASS_BY_DTYPE_NAME.get(dtype.name, dtype.name)


def float_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Return the dtype that values are computed in: single stays single, the rest is double."""
    return _FLOAT_BY_CODE.get(dtype.char, DOUBLE)


def nearest_whole(x: Any, out: Array | None = None) -> Any:
    """Round NumPy floats to whole numbers, with halves away from zero."""
    # Adding a full half would carry the number just below 0.5 up to 1.
    almost_half = 0.5 - np.finfo(x.dtype).epsneg / 2
    return np.trunc(np.add(x, np.copysign(almost_half, x), out), out)


def nearest_integers(values: Array, dtype: np.dtype[Any]) -> Array:
    """Round halves away from zero, saturate, and turn NaN into 0, as MATLAB's integers do."""
    limits = np.iinfo(dtype)
    whole = np.nan_to_num(nearest_whole(values))
    with np.errstate(invalid="ignore"):
        integers = np.maximum(whole, limits.min).astype(dtype)
    saturated: Array = np.where(whole >= limits.max, dtype.type(limits.max), integers)
    return saturated


# No value can belong to a package that was never imported, so these three import nothing.
def is_masked(value: Any) -> bool:
    module = sys.modules.get("numpy.ma")
    return module is not None and isinstance(value, module.MaskedArray)


def is_sparse(value: Any) -> bool:
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(value))


def is_pandas(value: Any, *class_names: str) -> bool:
    module = sys.modules.get("pandas")
    return module is not None and any(
        isinstance(value, getattr(module, name)) for name in class_names
    )


def nan_filled(masked: Any) -> Array:
    """Return a plain copy of a masked array, with NaN for its masked entries."""
    values = np.array(masked.data, float_dtype(masked.dtype))
    np.copyto(values, np.nan, where=masked.mask)
    return values


def column_values(column: Any) -> Array:
    """Return a pandas column as an array. Nullable numbers are masked where they are missing."""
    if column.dtype.kind in NUMERIC_KINDS and hasattr(column.dtype, "numpy_dtype"):
        values = column.to_numpy(column.dtype.numpy_dtype, na_value=False)
        missing = np.asarray(column.isna())
        return np.ma.array(values, mask=missing) if missing.any() else np.asarray(values)
    return np.asarray(column)


def size_text(shape: tuple[int, ...]) -> str:
    """Write a shape as MATLAB writes a size: a 1-D array is a row.

    >>> size_text((178, 13)), size_text((4,)), size_text(())
    ('178×13', '1×4', '1×1')
    """
    return "×".join(map(str, (1,) * (2 - len(shape)) + shape))
