"""zscore."""

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype
from matcompat._calling.arguments import named_options
from matcompat._calling.containers import as_data
from matcompat._calling.dims import Dim, axes_from_dim, refuse_numpy_keywords
from matcompat._calling.outputs import check_nargout
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.slices import scale_slices
from matcompat._stats.moments import center_and_spread, standardize
from matcompat._stats.options import as_flag


@overload
def zscore(x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[1] = 1) -> Any: ...
@overload
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[2]
) -> tuple[Any, Any]: ...
@overload
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: Literal[3]
) -> tuple[Any, Any, Any]: ...
def zscore(
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: int = 1, **keywords: Any
) -> Any:
    """Center each column on 0 and scale it to a standard deviation of 1.

    MATLAB: Z = zscore(X, 0, 2)             Python: z = zscore(x, 0, 2)
    MATLAB: [Z, mu, sigma] = zscore(X)      Python: z, mu, sigma = zscore(x, nargout=3)

    Parameters
    ----------
    x : array_like, DataFrame, Series or Dask array
    flag : 0 or 1, optional
        The variance divides by n-1 for 0 (the default), and by n for 1.
    dim : int, list of int or "all", optional
        Counts from 1. The default is the first dimension whose size is not 1.
    nargout : 1, 2 or 3
        How many of z, mu and sigma to return.

    Notes
    -----
    One NaN makes its whole slice NaN. A constant slice gives exact zeros and sigma 0, where
    MATLAB can leave a rounding residue.

    Examples
    --------
    >>> zscore([10, 20, 30]).tolist()
    [-1.0, 0.0, 1.0]
    """
    check_nargout("zscore", nargout, 3)
    if keywords:
        refuse_numpy_keywords("zscore", keywords)
        options = named_options("zscore", (), keywords, ("flag", "dim"))
        flag, dim = options.get("flag", flag), options.get("dim", dim)
    flag = as_flag("zscore", "flag", flag)
    data = as_data("zscore", "x", x)
    axes, pooled = axes_from_dim("zscore", dim, data)

    def fit(group: Array) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
        mu, sigma = center_and_spread(group, axes, flag, omit_nan=False)
        return (mu, divisor(sigma)), (mu, sigma)[: nargout - 1]

    dtype = float_dtype(data.values.dtype)
    z, statistics = scale_slices(fit, standardize, data.values, axes, dtype, (), data.is_copy)
    if nargout == 1:
        return data.restore(z)
    return data.restore(z), *(data.restore_statistic(each, pooled) for each in statistics)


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
