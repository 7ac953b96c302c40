"""mean."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.containers import as_data
from matcompat._calling.dims import axes_from_dim
from matcompat._engine.on_dask import pointwise
from matcompat._engine.slices import measure_slices
from matcompat._stats.moments import in_class_of, slice_mean
from matcompat._stats.options import MISSING_FLAGS, as_weights, omits_nan, parse_options

_WORDS = {"outtype": ("default", "double", "native"), "missingflag": MISSING_FLAGS}


def mean(a: ArrayLike, *args: Any, **keywords: Any) -> Any:
    """Return the mean of each column, summed from first to last.

    MATLAB: M = mean(A, 2, 'omitnan')    Python: m = mean(a, 2, "omitnan")

    Parameters
    ----------
    a : array_like, DataFrame, Series or Dask array
    dim : int, list of int or "all", optional
        Counts from 1. The default is the first dimension whose size is not 1.
    outtype : "default", "double" or "native", optional
        By default single stays single and every other class gives double.
    missingflag : "includenan" or "omitnan", optional
    Weights : array_like, optional
        A name-value pair: one weight for each element of a slice, or of `a`.

    Examples
    --------
    >>> mean([[1, 2], [3, 6]]).tolist()
    [[2.0, 4.0]]
    """
    options = parse_options("mean", args, keywords, ("dim",), _WORDS, ("Weights",))
    data = as_data("mean", "a", a)
    dim, outtype = options.get("dim"), options.get("outtype")
    axes, pooled = axes_from_dim("mean", dim, data)
    omit_nan = omits_nan(options)
    dtype = data.values.dtype
    weights = None
    if "Weights" in options:
        weights = as_weights("mean", options["Weights"], data, dim, axes, whole=True)

    def measure(group: Array, weights: Array | None) -> tuple[Array]:
        result = slice_mean(group, axes, omit_nan, weights)
        if outtype == "native" and dtype.kind in "iu":
            return (pointwise(lambda values: _nearest_integer(values, dtype), result),)
        return (result if outtype == "double" else in_class_of(group, result),)

    (result,) = measure_slices(measure, data.values, axes, (weights,))
    return data.restore_statistic(result, pooled)


def _nearest_integer(values: Array, dtype: np.dtype[Any]) -> Array:
    """Round halves away from zero, saturate, and turn NaN into 0, as MATLAB's integers do."""
    whole = np.trunc(np.nan_to_num(values))
    rounded = np.nan_to_num(whole + np.trunc(2 * (values - whole)))
    largest = dtype.type(np.iinfo(dtype).max)
    integers: Array = rounded.astype(dtype)
    return np.where(rounded >= largest, largest, integers)
