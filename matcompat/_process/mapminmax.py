"""mapminmax."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.reductions import extrema
from matcompat._process.affine import AffineMap, gain_and_offset
from matcompat._process.function import ProcessFunction
from matcompat._process.process import ALONG_ROWS
from matcompat._process.settings import Fields

_LARGEST_GAIN = 1e14


class MinMaxMap(AffineMap):
    """Map each row's minimum to ymin and its maximum to ymax.

    MATLAB: [Y, PS] = mapminmax(X, 0, 1)       Python: y, ps = mapminmax(x, 0, 1)
    MATLAB: Y = mapminmax('apply', X, PS)      Python: y = mapminmax("apply", x, ps)
    MATLAB: X = mapminmax('reverse', Y, PS)    Python: x = mapminmax("reverse", y, ps)
    MATLAB: Y = mapminmax(X)                   Python: y = mapminmax(x, nargout=1)

    Parameters
    ----------
    x : array_like, DataFrame, Series, Dask array or cell of matrices
        Rows are variables and columns are samples. NaN is ignored, and stays NaN.
    ymin, ymax : float, optional
        -1 and 1 by default. Pass them by position, by name, or as fields of a struct.

    Notes
    -----
    A constant row, or one that holds Inf, passes unchanged.

    Examples
    --------
    >>> y, ps = mapminmax([10, 20, 50])
    >>> y.tolist(), mapminmax("apply", [30, 70], ps).tolist()
    ([-1.0, -0.5, 1.0], [0.0, 2.0])
    """

    name = "mapminmax"
    defaults: ClassVar = {"ymin": -1.0, "ymax": 1.0}
    telltale = "ymin"

    @staticmethod
    def check(ymin: float, ymax: float) -> None:
        if ymax - ymin == np.inf:
            raise ValueError("mapminmax: ymax - ymin overflows. Pass a narrower interval.")
        if not ymin < ymax:
            raise ValueError(
                f"mapminmax: ymin must be less than ymax, got ymin={ymin:g} and ymax={ymax:g}. "
                "Pass the lower bound first, as in mapminmax(x, 0, 1)."
            )

    @staticmethod
    def measure(x: Array, ymin: float, ymax: float) -> list[Array]:
        xmin, xmax = extrema(x, ALONG_ROWS)
        xrange = xmax - xmin
        return [xmax, xmin, xrange, *_coefficients(xmin, xrange, ymin, ymax)]

    @staticmethod
    def fields(columns: Sequence[Array], ymin: float, ymax: float) -> dict[str, Any]:
        xmax, xmin, xrange, gain, xoffset = columns
        rows = np.float64(len(gain))
        return {
            "name": "mapminmax",
            "xrows": rows,
            "xmax": xmax,
            "xmin": xmin,
            "xrange": xrange,
            "yrows": rows,
            "ymax": np.float64(ymax),
            "ymin": np.float64(ymin),
            "yrange": np.float64(ymax - ymin),
            "gain": gain,
            "xoffset": xoffset,
            "no_change": np.bool_(not len(gain)),
        }

    @staticmethod
    def derive(ps: Fields) -> list[Array]:
        ymin, ymax, xmin = ps.number("ymin"), ps.number("ymax"), ps.column("xmin")
        xrange = ps.column("xmax", len(xmin)) - xmin
        if "no_change" not in ps:
            # The oldest releases map a constant row to ymin.
            xrange[xrange == 0] = 1
        return _coefficients(xmin, xrange, ymin, ymax)


def _coefficients(xmin: Array, xrange: Array, ymin: float, ymax: float) -> list[Array]:
    gain = (ymax - ymin) / xrange
    # A range of 0 gives an infinite gain, an infinite range gives 0, and NaN gives NaN.
    return gain_and_offset(gain, xmin, (abs(gain) <= _LARGEST_GAIN) & (gain != 0), ymin)


mapminmax = ProcessFunction(MinMaxMap)
