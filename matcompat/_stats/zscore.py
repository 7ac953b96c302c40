"""zscore."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype
from matcompat._calling.arguments import named_options
from matcompat._calling.containers import as_data
from matcompat._calling.dims import axes_from_dim, refuse_numpy_keywords
from matcompat._calling.hints import Dim, FrameOrDask
from matcompat._calling.outputs import output_count
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.slices import scale_slices
from matcompat._stats.moments import center_and_spread, standardize
from matcompat._stats.options import as_flag
from matcompat._stats.release import summation_of


@overload
def zscore(x: FrameOrDask, flag: Any = 0, dim: Dim = None, **options: Any) -> Any: ...
@overload
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[1] = 1, **options: Any
) -> Array: ...
@overload
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[2], **options: Any
) -> tuple[Array, Array]: ...
@overload
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[3], **options: Any
) -> tuple[Array, Array, Array]: ...
def zscore(
    x: Any,
    flag: Any = None,
    dim: Dim = None,
    *,
    nargout: int | None = None,
    release: str | None = None,
    **options: Any,
) -> Any:
    """Center each column on 0 and scale it to a standard deviation of 1: z = (x - mu) / sigma.

    MATLAB: Z = zscore(X, 0, 2)             Python: z = zscore(x, 0, 2)
    MATLAB: [Z, mu, sigma] = zscore(X)      Python: z, mu, sigma = zscore(x, nargout=3)

    Parameters
    ----------
    x : array_like, DataFrame, Series or Dask array
    flag : 0 or 1, optional
        The variance divides by n-1 for 0 (the default), and by n for 1.
    dim : int, list of int or "all", optional
        Counts from 1. The default is the first dimension whose size is not 1.
    nargout : 1, 2 or 3, optional
        How many of z, mu and sigma to return. The default is 1.
    release : str, optional
        A release of MATLAB, such as "R2019b", whose last bits to give. MATLAB changed the order
        of its sums in R2020b, and the default is the order since then.

    Returns
    -------
    z : ndarray
        The z-scores, in the size and the kind of container of x.
    mu, sigma : ndarray
        The means and standard deviations, in the shape that `mean` gives.

    See Also
    --------
    normalize : Skips NaN, and has other centers and scales.
    mapstd : Scales rows, and returns settings for new data.
    mapminmax

    Notes
    -----
    One NaN makes its whole column NaN. A constant column gives exact zeros and sigma 0, where
    MATLAB can leave a rounding residue.

    Examples
    --------
    >>> zscore([10, 20, 30]).tolist()
    [-1.0, 0.0, 1.0]
    """
    outputs = output_count("zscore", nargout, 1, 3)
    if options:
        refuse_numpy_keywords("zscore", options)
        given = {"flag": flag, "dim": dim, "release": release}
        flag, dim, release = map(named_options("zscore", (), given | options, [*given]).get, given)
    flag = as_flag("zscore", "flag", flag)
    data = as_data("zscore", "x", x)
    axes, pooled = axes_from_dim("zscore", dim, data)
    order = summation_of("zscore", data.values, axes, release)

    def fit(group: Array) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
        mu, sigma = center_and_spread(group, order, flag, omit_nan=False)
        return (mu, divisor(sigma)), (mu, sigma)[: outputs - 1]

    dtype = float_dtype(data.values.dtype)
    z, statistics = scale_slices(fit, standardize, data.values, axes, dtype, (), data.is_copy)
    if outputs == 1:
        return data.restore(z)
    return data.restore(z), *(data.restore_statistic(each, axes, pooled) for each in statistics)


def divisor(sigma: Array) -> Array:
    """Return sigma with 1 in place of 0, so that a constant slice becomes zeros."""
    nonzero: Array = sigma + (sigma == 0)
    return nonzero


def apply_zscore(x: Array, mu: Array, sigma: Array) -> Array:
    """Scale new samples, in rows, by the statistics of earlier ones."""
    return _map_columns(standardize, x, mu, sigma)


def reverse_zscore(z: Array, mu: Array, sigma: Array) -> Array:
    return _map_columns(_unstandardize, z, mu, sigma)


def _map_columns(formula: Formula, x: Array, mu: Array, sigma: Array) -> Array:
    dtype = float_dtype(x.dtype)
    with np.errstate(all="ignore"):
        mu, sigma = (np.reshape(each, (1, -1)).astype(dtype) for each in (mu, sigma))
        return map_elements(formula, x, (mu, divisor(sigma)), dtype)


def _unstandardize(z: Array, out: Array, mu: Array, scale: Array) -> Array:
    np.multiply(z, scale, out)
    np.add(out, mu, out)
    return out
