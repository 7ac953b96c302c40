"""Turn what callers pass as numbers into NumPy arrays, or say why it is not numbers."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any

import numpy as np

from matcompat._arrays import (
    COMPLEX,
    DOUBLE,
    NUMERIC_KINDS,
    Array,
    is_masked,
    is_sparse,
    nan_filled,
)
from matcompat._engine.on_dask import is_dask


def as_numbers(function: str, name: str, value: Any) -> Array:
    """Return `value` as a plain numeric array, in its own dtype and without a needless copy."""
    if type(value) is np.ndarray:
        array = value
    elif hasattr(value, "__dask_graph__"):
        kind = "a Dask array" if is_dask(value) else "a Dask collection"
        raise TypeError(
            f"{function}: {name} is {kind}, which cannot be used lazily here. "
            "Call .compute() on it if it fits in memory."
        )
    else:
        array = _as_array(function, name, value)
    if array.dtype.kind in NUMERIC_KINDS:
        return array
    if array.dtype.kind == "O" and all(map(is_number, array.flat)):
        return array.astype(COMPLEX if any(map(np.iscomplexobj, array.flat)) else DOUBLE)
    raise TypeError(f"{function}: {name} must be numeric, but {_what_and_fix(array)}")


def as_real_number(function: str, name: str, value: Any) -> float:
    """Return a finite real scalar, which may come as a 1×1 array."""
    if not isinstance(value, float | int):
        array = as_numbers(function, name, value)
        if array.size != 1 or array.dtype.kind == "c":
            raise ValueError(
                f"{function}: {name} must be one real number, got {brief(value)}. "
                "Pass each number as an argument of its own."
            )
        value = array.item()
    if not math.isfinite(value):
        raise ValueError(f"{function}: {name} must be finite, got {value}.")
    return float(value)


def as_whole_number(function: str, name: str, value: Any, least: int | None = None) -> int:
    if type(value) is not int:
        number = as_real_number(function, name, value)
        if not number.is_integer():
            raise ValueError(
                f"{function}: {name} must be a whole number, got {number}. Round it first."
            )
        value = int(number)
    if least is not None and value < least:
        raise ValueError(f"{function}: {name} must be {least} or more, got {value}.")
    return int(value)


def as_logical(function: str, name: str, value: Any) -> bool:
    """Read an option that is true or false, which MATLAB also writes as 1 or 0, 'on' or 'off'."""
    flag = {"on": 1, "off": 0}.get(value.lower(), -1) if isinstance(value, str) else value
    if as_real_number(function, name, flag) not in (0, 1):
        raise ValueError(f"{function}: {name} must be True or False, got {brief(value)}.")
    return bool(np.any(flag))


def require_real(function: str, name: str, values: Array) -> None:
    if values.dtype.kind == "c":
        raise TypeError(
            f"{function}: {name} is complex, and complex numbers have no order. "
            f"Pass its real part, its imaginary part or abs({name})."
        )


def brief(value: Any) -> str:
    """Show a value that a caller passed, in a few characters."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > 6:
            return f"an array of shape {value.shape}"
        value = value.tolist()
    return reprlib.repr(value)


def _as_array(function: str, name: str, value: Any) -> Array:
    if isinstance(value, Mapping):
        raise TypeError(
            f"{function}: {name} must be numeric, but it is a struct. "
            f"Pass one of its fields: {brief(list(value))}."
        )
    if is_masked(value) and value.dtype.kind in NUMERIC_KINDS:
        return nan_filled(value)
    if isinstance(value, list | tuple) and _holds_masked(value):
        value = [nan_filled(item) if is_masked(item) else item for item in value]
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(
            f"{function}: {name} is ragged: its rows differ in length. "
            "Give every row the same length, with NaN for missing values."
        ) from error
    # A Python 1 is MATLAB's double 1.
    is_python_ints = array.dtype.kind in "iu" and isinstance(value, int | list | tuple | range)
    return array.astype(DOUBLE) if is_python_ints else array


def _holds_masked(items: Sequence[Any]) -> bool:
    is_plain = set(map(type, items)) <= {list, tuple, float, int}
    return not is_plain and any(map(is_masked, items))


def is_number(value: object) -> bool:
    return isinstance(value, Number | np.bool_) and not isinstance(value, np.timedelta64)


def _what_and_fix(array: Array) -> str:
    culprit = next((item for item in array.flat if not is_number(item)), None)
    if array.dtype.kind in "UST" or isinstance(culprit, str | bytes):
        return "it holds text. Convert it to numbers, or read a file with load or readmatrix."
    if array.dtype.kind != "O":
        return f"it has dtype {array.dtype}. Convert it to a plain array of numbers."
    if culprit is None:
        return "it holds None. Write a missing value as NaN."
    if is_sparse(culprit):
        return "it is sparse. Call .toarray() on it."
    if isinstance(culprit, np.ndarray | list):
        return "it is a cell or a ragged array. Pass one matrix."
    return f"it holds a {type(culprit).__name__}. Pass a list or an array of numbers."
