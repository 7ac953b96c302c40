"""Take an array out of the caller's container, and put results back into the same kind."""

from typing import Any, TypeAlias

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, float_dtype, is_masked, is_pandas, size_text
from matcompat._calling.numbers import as_numbers
from matcompat._engine.on_dask import is_dask, wrap

# An axis whose entries are not the input's, with the position that each came from, if any.
Moved: TypeAlias = tuple[int, Array | None]


class Data:
    """`values` is a NumPy or Dask array with MATLAB's shape. `ndim` is the caller's.

    With `is_copy`, the caller does not hold `values`, so the result may take its place.
    """

    __slots__ = ("is_copy", "ndim", "values")

    def __init__(self, values: Array, is_copy: bool = False) -> None:
        self.is_copy = is_copy
        self.ndim = values.ndim
        self.values = values if values.ndim > 1 else values[(None,) * (2 - values.ndim)]

    def restore(self, result: Array, moved: Moved | None = None) -> Any:
        if self.ndim > 1 or len(result) != 1:
            return result
        return result[0, 0] if self.ndim == 0 and result.size == 1 else result[0]

    def restore_statistic(self, statistic: Array, pooled: bool) -> Any:
        if pooled or (self.ndim < 2 and statistic.size == 1):
            return statistic[(0,) * statistic.ndim]
        return self.restore(statistic)

    def operand(self, function: str, name: str, value: Any) -> Any:
        """Return `value` as a float array that broadcasts to the data, as MATLAB aligns it."""
        array = as_data(function, name, value, lazy=is_dask(self.values)).values
        target = self.values.shape
        shape = array.shape + (1,) * (len(target) - array.ndim)
        shape, excess = shape[: len(target)], shape[len(target) :]
        pairs = zip(shape + excess, target + (1,) * len(excess), strict=True)
        if any(size not in (1, wanted) for size, wanted in pairs):
            raise ValueError(
                f"{function}: {name} is {size_text(array.shape)}, which does not broadcast to "
                f"the {size_text(target)} data. Pass a scalar, a row with one value per column, "
                "or a column with one value per row."
            )
        return wrap(array.reshape(shape).astype(float_dtype(array.dtype), copy=False))


class _Matrix(Data):
    def restore(self, result: Array, moved: Moved | None = None) -> Any:
        return result.view(np.matrix)


def as_data(function: str, name: str, value: Any, *, lazy: bool = True) -> Data:
    """Unpack an array argument. With `lazy`, a Dask array stays one."""
    if type(value) is not np.ndarray:
        if is_pandas(value, "DataFrame", "Series"):
            from matcompat._calling.frames import Labelled

            return Labelled(function, name, value)
        if lazy and is_dask(value):
            return Data(_checked_lazy(function, name, value))
        if isinstance(value, np.matrix):
            return _Matrix(as_numbers(function, name, value))
        if type(value) in (list, tuple) or is_masked(value):
            return Data(as_numbers(function, name, value), is_copy=True)
    return Data(as_numbers(function, name, value))


def _checked_lazy(function: str, name: str, value: Any) -> Any:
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
