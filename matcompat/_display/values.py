"""Python values as MATLAB would hold them: a size, a class and, for arrays, the elements."""

import datetime
import os
from typing import Any

import numpy as np

from matcompat import _lists
from matcompat._arrays import (
    CALENDAR_FIELDS,
    NUMERIC_KINDS,
    Array,
    class_of_dtype,
    column_values,
    is_masked,
    is_pandas,
    nan_filled,
)

Size = tuple[Any, ...]  # of ints, with "?" for a length that is not known

_MOST_DAYS = 10**8  # NumPy's microseconds hold no more.
_CLASS_BY_KIND = {"T": "string", "M": "datetime", "m": "duration"}
_PRINTED_AS = {
    np.float16: np.float32,
    np.longdouble: np.float64,
    np.clongdouble: np.complex128,
}


class _Structs(np.ndarray[Any, np.dtype[Any]]):
    """A list of structs, with the attributes of a struct array that `load` returns."""

    matlab_class: str
    empty_fields = ()


def resolved(value: Any) -> Any:
    """Return the array, struct or text that `save` makes of a plain Python value."""
    if isinstance(value, np.ndarray):
        return value
    if _lists.is_named_tuple(value):
        return value._asdict()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta) and abs(value.days) < _MOST_DAYS:
        return np.timedelta64(value)
    if isinstance(value, datetime.date):
        # A time in a zone shows what the zone's clocks show.
        local = value.replace(tzinfo=None) if isinstance(value, datetime.datetime) else value
        return np.datetime64(local.isoformat(), "us")
    if not _lists.is_list(value):
        return value
    if (matrix := _lists.matrix_of(value)) is not None:
        return matrix
    elements, shape = _lists.grid_of(value)
    cells = np.fromiter(elements, object, len(elements)).reshape(shape, order="F")
    if not _lists.are_alike_structs(elements):
        return cells
    structs = cells.view(_Structs)
    structs.matlab_class = _lists.struct_class(elements[0])
    return structs


def size_and_class(value: Any) -> tuple[Size, str]:
    """Return a value's size and class as MATLAB's `whos` gives them. Nothing lazy is computed.

    >>> size_and_class([1, 2, 3]), size_and_class("wine"), size_and_class({"n": 4})
    (((1, 3), 'double'), ((1, 4), 'char'), ((1, 1), 'struct'))
    """
    value = resolved(value)
    if isinstance(value, str):
        # MATLAB counts UTF-16 units.
        length = len(value.encode("utf-16-le", "surrogatepass")) // 2
        return getattr(value, "shape", None) or (min(length, 1), length), "char"
    array = as_array(value)
    if array is not None:
        return array.shape, _own_class(value) or _class_of_elements(array.dtype)
    if _lists.is_struct(value):
        matlab_class = _own_class(value) or "struct"
        return (len(value) if matlab_class == "containers.Map" else 1, 1), matlab_class
    if is_pandas(value, "DataFrame"):
        return _size_of_table(value), "timetable" if value.index.dtype.kind in "Mm" else "table"
    shape = getattr(value, "shape", ())
    if shape is None:
        shape = (None, None)
    size = _size(shape) if isinstance(shape, tuple) else (1, 1)
    return size, _own_class(value) or _class_of_container(value)


def as_array(value: Any) -> Array | None:
    """Return a plain array of two or more dimensions, or None if `value` is no array in memory."""
    array = _elements(resolved(value))
    if array is None:
        return None
    if array.dtype.kind in "US":
        array = _characters(array)
    if array.dtype.type in _PRINTED_AS:
        with np.errstate(all="ignore"):
            array = array.astype(_PRINTED_AS[array.dtype.type])
    return array.reshape(_size(array.shape))


def computed(value: Any) -> Any:
    """Return the array behind a pandas object or a lazy array, and any other value resolved."""
    value = resolved(value)
    if isinstance(value, np.ndarray | np.generic):
        return value
    if is_pandas(value, "DataFrame"):
        has_numbers = value.size and all(dtype.kind in NUMERIC_KINDS for dtype in value.dtypes)
        columns = (_filled(column_values(column)) for _, column in value.items())
        return np.column_stack(list(columns)) if has_numbers else value
    if is_pandas(value, "Series", "Index") or hasattr(type(value), "isna"):
        return value if is_categorical(value) else column_values(value)
    if not hasattr(type(value), "__array__"):
        return value
    return np.asanyarray(value.compute() if hasattr(type(value), "compute") else value)


def struct_array_fields(value: Any) -> list[str] | None:
    """Return the field names of an array of structs or objects, and None for any other value."""
    if not isinstance(value, np.ndarray):
        return None
    if value.dtype.names is not None:
        return list(value.dtype.names)
    if not hasattr(value, "empty_fields") or not all(map(_lists.is_struct, value.flat)):
        return None
    # Objects of several classes show the properties that they share.
    first, *others = value.flat if value.size else [value.empty_fields]
    return [str(name) for name in first if all(name in other for other in others)]


def is_categorical(value: Any) -> bool:
    return is_pandas(getattr(value, "dtype", None), "CategoricalDtype")


def is_numeric(array: Array) -> bool:
    return array.dtype.kind in NUMERIC_KINDS


def rows_of_text(characters: Array) -> list[str]:
    # NumPy reads a NUL, which pads a short row, as no character at all.
    return ["".join(row) for row in np.where(characters == "", " ", characters).tolist()]


def _size(shape: tuple[Any, ...]) -> Size:
    """MATLAB's sizes have two entries or more, and no trailing ones after those."""
    size = [n if isinstance(n, int | np.integer) else "?" for n in shape]
    while len(size) > 2 and size[-1] == 1:
        size.pop()
    return (1,) * (2 - len(size)) + tuple(size)


def _size_of_table(frame: Any) -> Size:
    """MATLAB counts variables, and `load` spreads a variable that is a matrix over columns."""
    labels = set(frame.columns)
    groups = frame.attrs.get("VariableColumns", {}).values()
    spread = sum(len(group) - 1 for group in groups if labels.issuperset(group))
    return len(frame), len(frame.columns) - spread


def _own_class(value: Any) -> str | None:
    name = getattr(value, "matlab_class", None)
    return name if isinstance(name, str) else None


def _class_of_elements(dtype: np.dtype[Any]) -> str:
    if dtype.names is not None:
        return "calendarDuration" if dtype.names == CALENDAR_FIELDS else "struct"
    return _CLASS_BY_KIND.get(dtype.kind) or class_of_dtype(dtype)


def _class_of_container(value: Any) -> str:
    if is_categorical(value):
        return "categorical"
    dtype = getattr(value, "dtype", None)
    if is_pandas(value, "Series", "Index"):
        dtype = value.dtype.base if value.dtype.kind == "M" else _filled(column_values(value)).dtype
    dtype = getattr(dtype, "numpy_dtype", dtype)  # pandas' nullable numbers
    return _class_of_elements(dtype) if isinstance(dtype, np.dtype) else type(value).__name__


def _elements(value: Any) -> Array | None:
    if is_masked(value) and value.dtype.names is None:
        return _filled(value)
    if isinstance(value, np.ndarray | np.generic | bool | float | complex):
        return np.asarray(value)
    if isinstance(value, int):
        return np.asarray(_lists.double_of(value))
    return np.empty((0, 0)) if value is None else None


def _filled(masked: Any) -> Array:
    has_gaps = is_masked(masked) and np.ma.is_masked(masked) and is_numeric(masked)
    return nan_filled(masked) if has_gaps else np.asarray(masked)


def _characters(text: Array) -> Array:
    """Read text as `save` does: a flat array holds rows, and a matrix of words is a cell array."""
    if text.dtype.kind == "S":
        text = np.strings.decode(text, "latin-1")
    if text.ndim > 1:
        return text if text.itemsize == np.dtype("U1").itemsize else text.astype(object)
    rows = text.reshape(-1).tolist()
    length = max(map(len, rows), default=0)
    if not length:
        return np.empty((0, 0), "U1")
    return np.array(rows, f"U{length}").view("U1").reshape(-1, length)
