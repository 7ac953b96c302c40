"""mean."""

from __future__ import annotations

from typing import Any, overload

from numpy.typing import ArrayLike

from matcompat._arrays import Array, nearest_integers
from matcompat._calling.containers import as_data
from matcompat._calling.dims import axes_from_dim
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.operands import as_weights
from matcompat._engine.on_dask import pointwise
from matcompat._engine.slices import measure_slices
from matcompat._stats.moments import in_class_of, slice_mean
from matcompat._stats.options import MISSING_FLAGS, omits_nan, parse_options
from matcompat._stats.release import summation_of

_WORDS = {"outtype": ("default", "double", "native"), "missingflag": MISSING_FLAGS}


@overload
def mean(a: FrameOrDask, *args: Any, **options: Any) -> Any: ...
@overload
def mean(a: ArrayLike, *args: Any, **options: Any) -> Array: ...
def mean(a: Any, *args: Any, release: str | None = None, **options: Any) -> Any:
    """Return the mean of each column, added up in MATLAB's order.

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
        A name-value pair: a vector along `dim`, or an array of the size of `a`.
    release : str, optional
        A release of MATLAB, such as "R2019b", whose last bits to give. MATLAB changed the order
        of its sums in R2020b, and the default is the order since then.

    Returns
    -------
    m : ndarray
        It has size 1 along `dim`, so `a - m` works. For 1-D data and "all" it is a scalar, and
        for the columns of a DataFrame it is a Series.

    See Also
    --------
    std, zscore

    Examples
    --------
    >>> mean([[1, 2], [3, 6]]).tolist()
    [[2.0, 4.0]]
    """
    options = parse_options("mean", args, options, release, ("dim",), _WORDS, ("Weights",))
    data = as_data("mean", "a", a)
    dim, outtype = options.get("dim"), options.get("outtype")
    axes, pooled = axes_from_dim("mean", dim, data)
    order = summation_of("mean", data.values, axes, options.get("release"))
    omit_nan = omits_nan(options)
    dtype = data.values.dtype
    weights = None
    if "Weights" in options:
        weights = as_weights("mean", options["Weights"], data, dim, axes, whole=True)

    def measure(group: Array, weights: Array | None) -> tuple[Array]:
        result = slice_mean(group, order, omit_nan, weights)
        if outtype == "native" and dtype.kind in "iu":
            return (pointwise(lambda values: nearest_integers(values, dtype), result),)
        return (result if outtype == "double" else in_class_of(group, result),)

    (result,) = measure_slices(measure, data.values, axes, (weights,))
    return data.restore_statistic(result, axes, pooled)
