"""Give Python's and NumPy's numbers the MATLAB class that they are saved as."""

import math
from typing import Any

import numpy as np

from matcompat._arrays import Array, nan_filled
from matcompat._files.mat.problems import UnsavableError
from matcompat._files.mat.values import Shape
from matcompat._lists import MOST_DIMENSIONS, double_of


def matlab_shape(shape: Shape) -> Shape:
    """A 1-D array is a row, and MATLAB drops trailing ones beyond the second dimension."""
    if len(shape) < 2:
        return (1, *shape, 1)[:2]
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    if len(shape) > MOST_DIMENSIONS:
        raise UnsavableError(f"It has more than {MOST_DIMENSIONS} dimensions. Reshape it.")
    return shape


def of_scalar(number: Any) -> Array:
    if isinstance(number, int) and not isinstance(number, bool):
        check_double_holds(number)
        number = float(number)
    return _in_matlab_class(np.array(number, ndmin=2))


def of_array(array: Array) -> Array:
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        check_double_holds(array)
        array = nan_filled(array)
    return _in_matlab_class(np.asarray(array)).reshape(matlab_shape(array.shape))


def of_sparse(matrix: Any) -> Any:
    """A CSC copy with the only classes that MATLAB's sparse matrices have."""
    if matrix.ndim > 2:
        raise UnsavableError("A sparse matrix has two dimensions in MATLAB. Reshape it.")
    matrix = matrix.reshape(matlab_shape(matrix.shape)).tocsc(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    check_double_holds(matrix.data)
    dtype = {"b": np.bool_, "c": np.complex128}.get(matrix.dtype.kind, np.float64)
    return matrix.astype(dtype, copy=False)


def check_double_holds(numbers: Any) -> None:
    """Refuse an int or an array that would lose digits as double."""
    if isinstance(numbers, int):
        if math.isinf(double := double_of(numbers)):
            raise UnsavableError("The int is beyond the range of a double. Save it as a str.")
        if double != numbers and -(2**63) <= numbers < 2**64:
            raise UnsavableError(
                f"A Python int is saved as a double, which cannot hold {numbers} exactly. Pass "
                f"np.{'int64' if numbers < 2**63 else 'uint64'} to keep every digit, "
                "or float to round."
            )
        return
    array = np.asarray(numbers.compressed() if hasattr(numbers, "mask") else numbers)
    wide = np.dtype(complex if array.dtype.kind == "c" else float)
    if array.itemsize < wide.itemsize or array.dtype == wide:
        return
    with np.errstate(all="ignore"):
        is_exact = np.array_equal(array.astype(wide).astype(array.dtype), array, equal_nan=True)
    if not is_exact:
        raise UnsavableError(
            f"It has to be saved as double, which cannot hold its {array.dtype} values exactly. "
            "Round them with .astype(float) first."
        )


def _in_matlab_class(array: Array) -> Array:
    kind, size = array.dtype.kind, array.itemsize
    if kind == "f" and size < 4:
        return array.astype(np.float32)
    if size > (16 if kind == "c" else 8):
        check_double_holds(array)
        return array.astype(complex if kind == "c" else float)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
