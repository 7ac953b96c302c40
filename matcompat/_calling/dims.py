"""MATLAB's dim, vecdim and 'all', which count from 1, as NumPy axes, which count from 0."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from matcompat._calling.arguments import is_default
from matcompat._calling.containers import Data
from matcompat._calling.numbers import brief
from matcompat._engine.blocks import Axes


def axes_from_dim(function: str, dim: Any, data: Data) -> tuple[Axes, bool]:
    """Return the axes to reduce, ascending, and whether a statistic is one scalar for all."""
    shape = data.values.shape
    if is_default(dim):
        if shape == (0, 0):
            return (0, 1), True
        for axis, size in enumerate(shape):
            if size != 1:
                return (axis,), False
        return (0,), False
    if isinstance(dim, str) and dim.lower() == "all":
        return tuple(range(len(shape))), True
    dims = _checked_dims(function, dim)
    if data.ndim == 1 and 1 in dims and 2 not in dims:
        raise ValueError(
            f"{function}: a 1-D array is a row, so dim=1 would treat each element alone. "
            "Leave dim out to work along the values, or pass a column: x.reshape(-1, 1)."
        )
    return tuple(number - 1 for number in dims if number <= len(shape)), False


def is_single_dim(dim: Any) -> bool:
    """Tell a default or one dimension from a vecdim or 'all'."""
    return not isinstance(dim, str) and np.size(dim) <= 1


def refuse_numpy_keywords(function: str, keywords: Mapping[str, Any]) -> None:
    """Answer NumPy's and SciPy's keywords with the call that does the same here."""
    if "ddof" in keywords and function in ("std", "zscore"):
        raise TypeError(
            f"{function}: there is no ddof. The default is ddof=1, and {function}(x, 1) is ddof=0."
        )
    if "nan_policy" in keywords:
        raise TypeError(
            f"{function}: there is no nan_policy. normalize(x) skips NaN, "
            "and so do mean and std with 'omitnan'."
        )
    if "axis" not in keywords:
        return
    axis = keywords["axis"]
    if axis is None:
        fix = "dim='all' for axis=None"
    elif isinstance(axis, int | np.integer) and axis >= 0:
        fix = f"dim={axis + 1} for axis={axis}"
    else:
        fix = "dim=1 for axis=0, dim=2 for axis=1, and so on"
    raise TypeError(f"{function}: there is no axis; MATLAB's dim starts at 1. Use {fix}.")


def _checked_dims(function: str, dim: Any) -> list[int]:
    numbers = [dim] if type(dim) is int else np.ravel(np.asarray(dim, dtype=object)).tolist()
    for number in numbers:
        is_real = isinstance(number, int | float | np.integer | np.floating)
        if not is_real or isinstance(number, bool) or not float(number).is_integer():
            raise ValueError(
                f"{function}: dim must be a positive integer, a list of them or 'all', "
                f"got {brief(dim)}."
            )
        if number < 1:
            raise ValueError(
                f"{function}: dim starts at 1, got {number:g}. "
                "Use dim=1 for axis 0 (each column) and dim=2 for axis 1 (each row)."
            )
    if len(set(numbers)) < len(numbers):
        raise ValueError(f"{function}: dim repeats a dimension: {brief(dim)}. List each once.")
    return sorted(map(int, numbers))
