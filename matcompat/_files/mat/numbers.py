"""Give Python's and NumPy's numbers the MATLAB class that they are saved as."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, nan_filled
from matcompat._files.mat.problems import UnsavableError
from matcompat._files.mat.values import Shape

SCALARS = (float, int, complex, np.number, np.bool_)
_MOST_DIMENSIONS = 32  # SciPy reads no more.
_EXACT_INTEGERS = 2**53


def matlab_shape(shape: Shape) -> Shape:
    """A 1-D array is a row, and MATLAB drops trailing ones beyond the second dimension."""
    if len(shape) < 2:
        return (1, *shape, 1)[:2]
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    if len(shape) > _MOST_DIMENSIONS:
        raise UnsavableError(f"It has more than {_MOST_DIMENSIONS} dimensions. Reshape it.")
    return shape


def of_scalar(number: Any) -> Array:
    if isinstance(number, int) and not isinstance(number, bool):
        number = _double_of_int(number)
    return _in_matlab_class(np.array(number, ndmin=2))


def of_array(array: Array) -> Array:
    if type(array) is not np.ndarray:
        array = _masked_as_nan(array) if np.ma.is_masked(array) else np.asarray(array)
    return _in_matlab_class(array).reshape(matlab_shape(array.shape))


def of_nested_list(items: Sequence[Any]) -> Array | None:
    """Convert a rectangular nest of lists that holds only numbers. For any other, return None."""
    shape: list[int] = []
    first: Any = items
    while isinstance(first, list | tuple):
        if len(shape) == _MOST_DIMENSIONS:
            return None
        shape.append(len(first))
        first = first[0] if first else None
    leaves = items
    for length in shape[1:]:
        if not set(map(type, leaves)) <= {list, tuple} or set(map(len, leaves)) != {length}:
            return None
        leaves = list(chain.from_iterable(leaves))
    if not leaves:
        return np.empty(matlab_shape(tuple(shape)) if items else (0, 0))
    array = _of_leaves(leaves)
    return None if array is None else of_array(array.reshape(*shape, *array.shape[1:]))


def _of_leaves(leaves: Sequence[Any]) -> Array | None:
    types = set(map(type, leaves))
    if types <= {int, float}:
        array = np.array(leaves)
        if array.dtype != object and not (abs(array.astype(float)) >= _EXACT_INTEGERS).any():
            return array.astype(float, copy=False)
    if types in ({bool}, {complex}, {np.float64}):
        return np.array(leaves)
    parts = []
    for leaf in leaves:
        if isinstance(leaf, int) and not isinstance(leaf, bool):
            leaf = _double_of_int(leaf)
        elif isinstance(leaf, np.ndarray) and leaf.dtype.kind in NUMERIC_KINDS:
            leaf = _masked_as_nan(leaf) if np.ma.is_masked(leaf) else leaf
        elif not isinstance(leaf, SCALARS) or isinstance(leaf, np.timedelta64):
            return None
        parts.append(np.asarray(leaf))
    if len({part.shape for part in parts}) > 1:
        return None
    array = np.array(parts)
    if array.dtype.kind in "fc":
        for part in parts:
            _check_doubles_hold(part)
    return array


def of_sparse(matrix: Any) -> Any:
    """A CSC copy with the only classes that MATLAB's sparse matrices have."""
    if matrix.ndim > 2:
        raise UnsavableError("A sparse matrix has two dimensions in MATLAB. Reshape it.")
    matrix = matrix.reshape(matlab_shape(matrix.shape)).tocsc(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    _check_doubles_hold(matrix.data)
    dtype = {"b": np.bool_, "c": np.complex128}.get(matrix.dtype.kind, np.float64)
    return matrix.astype(dtype, copy=False)


def _double_of_int(number: int) -> float:
    try:
        double = float(number)
    except OverflowError:
        raise UnsavableError("The int is beyond the range of a double. Save it as a str.") from None
    if double != number and -(2**63) <= number < 2**64:
        exact = "np.int64" if number < 2**63 else "np.uint64"
        raise UnsavableError(
            f"A Python int is saved as a double, which cannot hold {number} exactly. "
            f"Pass {exact} to keep every digit, or float to round."
        )
    return double


def _in_matlab_class(array: Array) -> Array:
    kind, size = array.dtype.kind, array.itemsize
    if kind == "f" and size < 4:
        return array.astype(np.float32)
    if size > (16 if kind == "c" else 8):
        _check_doubles_hold(array)
        return array.astype(complex if kind == "c" else float)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _masked_as_nan(array: Any) -> Array:
    _check_doubles_hold(array.compressed())
    return nan_filled(array)


def _check_doubles_hold(array: Array) -> None:
    double = np.dtype(complex if array.dtype.kind == "c" else float)
    if array.itemsize < double.itemsize or array.dtype == double:
        return
    with np.errstate(all="ignore"):
        is_exact = np.array_equal(array.astype(double).astype(array.dtype), array, equal_nan=True)
    if not is_exact:
        raise UnsavableError(
            f"It has to be saved as double, which cannot hold its {array.dtype} values exactly. "
            "Round them with .astype(float) first."
        )
