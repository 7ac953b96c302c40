"""std."""

from __future__ import annotations

from typing import Any, Literal, overload

from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.containers import as_data
from matcompat._calling.dims import axes_from_dim
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.operands import as_weights
from matcompat._calling.outputs import output_count
from matcompat._engine.slices import measure_slices
from matcompat._stats.moments import in_class_of, mean_and_std, weighted_mean_and_std
from matcompat._stats.options import MISSING_FLAGS, as_flag, omits_nan, parse_options
from matcompat._stats.release import summation_of

_WORDS = {"missingflag": MISSING_FLAGS}


@overload
def std(a: FrameOrDask, *args: Any, **options: Any) -> Any: ...
@overload
def std(a: ArrayLike, *args: Any, nargout: Literal[1] = 1, **options: Any) -> Array: ...
@overload
def std(a: ArrayLike, *args: Any, nargout: Literal[2], **options: Any) -> tuple[Array, Array]: ...
def std(
    a: Any, *args: Any, nargout: int | None = None, release: str | None = None, **options: Any
) -> Any:
    """Return the standard deviation of each column.

    MATLAB: S = std(A, 0, 2)    Python: s = std(a, 0, 2)
    MATLAB: [S, M] = std(A)     Python: s, m = std(a, nargout=2)

    Parameters
    ----------
    a : array_like, DataFrame, Series or Dask array
    w : 0, 1 or a vector of weights, optional
        The variance divides by n-1 for 0 (the default), by n for 1, or by the sum of the weights.
    dim : int, list of int or "all", optional
        Counts from 1. The default is the first dimension whose size is not 1.
    missingflag : "includenan" or "omitnan", optional
    nargout : 1 or 2, optional
    release : str, optional
        A release of MATLAB, such as "R2019b", whose last bits to give. MATLAB changed the order
        of its sums in R2020b, and the default is the order since then.

    Returns
    -------
    s : ndarray
        The standard deviations, in the shape that `mean` gives.
    m : ndarray
        The means. They are returned only with nargout=2.

    See Also
    --------
    mean, zscore

    Examples
    --------
    >>> float(std([2, 4, 6]))
    2.0
    """
    outputs = output_count("std", nargout, 1, 2)
    options = parse_options("std", args, options, release, ("w", "dim"), _WORDS)
    data = as_data("std", "a", a)
    w, dim = options.get("w"), options.get("dim")
    axes, pooled = axes_from_dim("std", dim, data)
    order = summation_of("std", data.values, axes, options.get("release"))
    omit_nan = omits_nan(options)
    if w is not None and as_data("std", "w", w, lazy=False).values.size > 1:
        flag, weights = 1, as_weights("std", w, data, dim, axes, whole=False)
    else:
        flag, weights = as_flag("std", "w", w), None

    def measure(group: Array) -> list[Array]:
        if weights is None:
            center, deviation = mean_and_std(group, order, flag, omit_nan)
        else:
            center, deviation = weighted_mean_and_std(group, order, weights, omit_nan)
        return [in_class_of(group, each) for each in (deviation, center)[:outputs]]

    results = [
        data.restore_statistic(each, axes, pooled)
        for each in measure_slices(measure, data.values, axes)
    ]
    return results[0] if outputs == 1 else tuple(results)
