"""mapstd."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.numbers import as_real_number
from matcompat._engine.on_dask import may_be_true
from matcompat._engine.reductions import extrema
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import ALONG_ROWS, PROCESSES, Definition, Process
from matcompat._process.mapminmax import fit_rows, read_rows, with_gain
from matcompat._process.settings import Fields
from matcompat._stats.moments import center_and_spread
from matcompat._stats.release import summation_of


@with_modes
def mapstd(
    x: ArrayLike,
    *args: Any,
    ymean: float | None = None,
    ystd: float | None = None,
    release: str | None = None,
    nargout: int | None = None,
    **options: Any,
) -> Any:
    """Give each row the mean ymean and the standard deviation ystd.

    y = (x - xmean) * gain + ymean, where gain = ystd / xstd.

    MATLAB: [Y, PS] = mapstd(X)           Python: y, ps = mapstd(x)
    MATLAB: Y = mapstd('apply', X, PS)    Python: y = mapstd("apply", x, ps)

    Parameters
    ----------
    x : array_like, DataFrame, Series, Dask array or cell of matrices
        Rows are variables and columns are samples. NaN is ignored, and stays NaN.
    ymean, ystd : float, optional
        0 and 1 by default. The call forms are those of `mapminmax`.
    release : str, optional
        A release of MATLAB, such as "R2019b", whose last bits to give. It matters only for data
        of one row: the sums along several rows are the same in every release.

    Returns
    -------
    y : ndarray
        The scaled data, in the size and the kind of container of x.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse".

    See Also
    --------
    mapminmax
    zscore : Scales columns.

    Notes
    -----
    A row is not scaled if it is constant or holds Inf. A warning names the second kind.

    Examples
    --------
    >>> mapstd([10, 12, 14], 100, 15, nargout=1).tolist()
    [85.0, 100.0, 115.0]
    """
    return run(mapstd, x, args, nargout, options, ymean=ymean, ystd=ystd, release=release)


def _gain(xstd: Array, ystd: float) -> tuple[Array, Array]:
    """Return each row's gain, and whether it is usable."""
    gain = ystd / xstd
    return gain, np.isfinite(gain) & (gain != 0)


def _fit(
    x: Array, ymean: Any = 0.0, ystd: Any = 1.0, release: Any = None, out: Array | None = None
) -> dict[str, Any]:
    ymean = as_real_number("mapstd", "ymean", ymean)
    ystd = as_real_number("mapstd", "ystd", ystd)
    if not ystd > 0:
        raise ValueError(
            f"mapstd: ystd must be positive, got {ystd:g}. "
            "The mean comes first, as in mapstd(x, 0, 1)."
        )
    order = summation_of("mapstd", x, ALONG_ROWS, release)

    def measure(rows: Array) -> Sequence[Array]:
        xmean, xstd = center_and_spread(rows, order, 0, omit_nan=True)
        varies = np.less(*extrema(rows, ALONG_ROWS)) if may_be_true(np.isnan(xstd)) else xstd > 0
        return varies, *_gain(xstd, ystd), xmean, xstd

    gain, xoffset, xmean, xstd = fit_rows("mapstd", measure, x, ymean, out)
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


def _read(ps: Fields) -> Process:
    ymean = ps.number("ymean")
    if "gain" not in ps:
        xmean = ps.column("xmean")
        with np.errstate(all="ignore"):
            gain, usable = _gain(ps.column("xstd", len(xmean)), ps.number("ystd"))
        ps = with_gain(ps, gain, usable, xmean, ymean)
    return read_rows(ps, ymean)


PROCESSES["mapstd"] = Definition(
    "mapstd", _fit, _read, identifying_field="ymean", is_rowwise=True, needs_several_samples=True
)
