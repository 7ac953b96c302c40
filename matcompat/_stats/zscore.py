"""zscore."""

from typing import Any, Literal, overload

from numpy.typing import ArrayLike

from matcompat._calling.arguments import quoted
from matcompat._calling.containers import as_data
from matcompat._calling.dims import Dim, axes_from_dim, refuse_numpy_keywords
from matcompat._calling.outputs import check_nargout
from matcompat._classes import Array, float_dtype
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
    x: ArrayLike, flag: Any = 0, dim: Dim = None, *, nargout: int = 1, **foreign: Any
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
    if foreign:
        refuse_numpy_keywords("zscore", foreign)
        raise TypeError(f"zscore: unknown option {quoted(foreign)}. It takes flag and dim.")
    flag = as_flag("zscore", "flag", flag)
    data = as_data("zscore", "x", x)
    axes, pooled = axes_from_dim("zscore", dim, data)

    def fit(group: Array) -> tuple[tuple[Array, ...], tuple[Array, ...]]:
        mu, sigma = center_and_spread(group, axes, flag, omit_nan=False)
        # Dividing by 1 where sigma is 0 makes a constant slice zeros.
        return (mu, sigma + (sigma == 0)), (mu, sigma)[: nargout - 1]

    z, statistics = scale_slices(
        fit, standardize, data.values, axes, float_dtype(data.values.dtype)
    )
    if nargout == 1:
        return data.restore(z)
    return data.restore(z), *(data.restore_statistic(each, pooled) for each in statistics)
