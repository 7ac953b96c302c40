"""mapstd."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from matcompat._arrays import Array
from matcompat._process.affine import AffineMap, gain_and_offset
from matcompat._process.function import ProcessFunction
from matcompat._process.process import ALONG_ROWS
from matcompat._process.settings import Fields
from matcompat._stats.moments import center_and_spread


class StdMap(AffineMap):
    """Give each row the mean ymean and the standard deviation ystd.

    MATLAB: [Y, PS] = mapstd(X)           Python: y, ps = mapstd(x)
    MATLAB: Y = mapstd('apply', X, PS)    Python: y = mapstd("apply", x, ps)

    Parameters
    ----------
    x : array_like, DataFrame, Series, Dask array or cell of matrices
        Rows are variables and columns are samples. NaN is ignored, and stays NaN.
    ymean, ystd : float, optional
        0 and 1 by default. The call forms are those of `mapminmax`.

    Notes
    -----
    A constant row, or one that holds Inf, passes unchanged.

    Examples
    --------
    >>> mapstd([10, 12, 14], 100, 15, nargout=1).tolist()
    [85.0, 100.0, 115.0]
    """

    name = "mapstd"
    defaults: ClassVar = {"ymean": 0.0, "ystd": 1.0}
    telltale = "ymean"

    @staticmethod
    def check(ymean: float, ystd: float) -> None:
        if not ystd > 0:
            raise ValueError(
                f"mapstd: ystd must be positive, got {ystd:g}. "
                "The mean comes first, as in mapstd(x, 0, 1)."
            )

    @staticmethod
    def measure(x: Array, ymean: float, ystd: float) -> list[Array]:
        xmean, xstd = center_and_spread(x, ALONG_ROWS, 0, omit_nan=True)
        return [xmean, xstd, *_coefficients(xmean, xstd, ymean, ystd)]

    @staticmethod
    def fields(columns: Sequence[Array], ymean: float, ystd: float) -> dict[str, Any]:
        xmean, xstd, gain, xoffset = columns
        rows = np.float64(len(gain))
        return {
            "xmean": xmean,
            "xstd": xstd,
            "xrows": rows,
            "yrows": rows,
            "ymean": np.float64(ymean),
            "ystd": np.float64(ystd),
            "gain": gain,
            "xoffset": xoffset,
            "no_change": np.bool_(not len(gain)),
        }

    @staticmethod
    def derive(ps: Fields) -> list[Array]:
        xmean = ps.column("xmean")
        xstd = ps.column("xstd", len(xmean))
        return _coefficients(xmean, xstd, ps.number("ymean"), ps.number("ystd"))


def _coefficients(xmean: Array, xstd: Array, ymean: float, ystd: float) -> list[Array]:
    gain = ystd / xstd
    return gain_and_offset(gain, xmean, np.isfinite(gain) & (gain != 0), ymean)


mapstd = ProcessFunction(StdMap)
