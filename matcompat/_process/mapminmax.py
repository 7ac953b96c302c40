"""mapminmax, and the scaling of rows that mapstd shares with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, float_dtype
from matcompat._calling.arguments import listed
from matcompat._calling.numbers import as_real_number
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.on_dask import compute, may_be_true
from matcompat._engine.reductions import extrema
from matcompat._engine.slices import measure_slices, scale_into
from matcompat._errors import warn
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import ALONG_ROWS, PROCESSES, Definition, Process
from matcompat._process.settings import Fields

_LARGEST_GAIN = 1e14


@with_modes
def mapminmax(
    x: ArrayLike,
    *args: Any,
    ymin: float | None = None,
    ymax: float | None = None,
    nargout: int | None = None,
    **options: Any,
) -> Any:
    """Map each row's minimum to ymin and its maximum to ymax.

    y = (x - xmin) * gain + ymin, where gain = (ymax - ymin) / (xmax - xmin).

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
    nargout : 1 or 2, optional
        With 1, only y is returned.

    Returns
    -------
    y : ndarray
        The scaled data, in the size and the kind of container of x.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse". Those return one array, and can
        also be written mapminmax.apply(x, ps) and mapminmax.reverse(y, ps).

    See Also
    --------
    mapstd, zscore, rescale, premnmx

    Notes
    -----
    As in MATLAB, a row is not scaled if it is constant, holds Inf, or would need a gain above
    1e14. It gets gain 1 and xoffset ymin, so it passes through two additions that cancel, up to
    rounding. A warning names such a row unless it is constant.

    Examples
    --------
    >>> y, ps = mapminmax([10, 20, 50])
    >>> y.tolist(), mapminmax("apply", [30, 70], ps).tolist()
    ([-1.0, -0.5, 1.0], [0.0, 2.0])
    """
    return run(mapminmax, x, args, nargout, options, ymin=ymin, ymax=ymax)


def _apply(x: Array, y: Array, xoffset: Any, gain: Any, ymin: Any) -> Array:
    """y = (x - xoffset) * gain + ymin. One multiply-add would change the last bit."""
    np.subtract(x, xoffset, y)
    np.multiply(y, gain, y)
    np.add(y, ymin, y)
    return y


def _reverse(y: Array, x: Array, xoffset: Any, gain: Any, ymin: Any) -> Array:
    """x = (y - ymin) / gain + xoffset."""
    np.subtract(y, ymin, x)
    np.divide(x, gain, x)
    np.add(x, xoffset, x)
    return x


def _is_usable(gain: Array) -> Array:
    """A range of 0 gives an infinite gain, an infinite range gives 0, and NaN gives NaN."""
    return (gain > 0) & (gain <= _LARGEST_GAIN)


def _fit(x: Array, ymin: Any = -1.0, ymax: Any = 1.0, out: Array | None = None) -> dict[str, Any]:
    ymin = as_real_number("mapminmax", "ymin", ymin)
    ymax = as_real_number("mapminmax", "ymax", ymax)
    if ymax - ymin == np.inf:
        raise ValueError("mapminmax: ymax - ymin overflows. Pass a narrower interval.")
    if not ymin < ymax:
        raise ValueError(
            f"mapminmax: ymin must be less than ymax, got ymin={ymin:g} and ymax={ymax:g}. "
            "Pass the lower bound first, as in mapminmax(x, 0, 1)."
        )

    def measure(rows: Array) -> Sequence[Array]:
        xmin, xmax = extrema(rows, ALONG_ROWS)
        xrange = xmax - xmin
        gain = (ymax - ymin) / xrange
        return xmin < xmax, gain, _is_usable(gain), xmin, xmax, xrange

    gain, xoffset, xmin, xmax, xrange = fit_rows("mapminmax", measure, x, ymin, out)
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


def _read(ps: Fields) -> Process:
    ymin = ps.number("ymin")
    if "gain" not in ps:
        xmin = ps.column("xmin")
        with np.errstate(all="ignore"):
            xrange = ps.column("xmax", len(xmin)) - xmin
            if "no_change" not in ps:
                xrange[xrange == 0] = 1  # The oldest releases map a constant row to ymin.
            gain = (ps.number("ymax") - ymin) / xrange
        ps = with_gain(ps, gain, _is_usable(abs(gain)), xmin, ymin)
    return read_rows(ps, ymin)


PROCESSES["mapminmax"] = Definition(
    "mapminmax", _fit, _read, identifying_field="ymin", is_rowwise=True, needs_several_samples=True
)


def fit_rows(
    function: str,
    measure: Callable[[Array], Sequence[Array]],
    x: Array,
    yoffset: float,
    out: Array | None,
) -> Sequence[Array]:
    """Return gain, xoffset and the statistics as columns of doubles, and scale x into `out`.

    measure(rows) tells whether each row varies, its gain and whether that is usable. Then come
    the statistics, of which the first is the value that maps to `yoffset`.
    """

    def fit(rows: Array) -> tuple[Sequence[Any], Sequence[Array]]:
        varies, gain, usable, *statistics = measure(rows)
        gain, xoffset = _gain_and_offset(gain, usable, statistics[0], yoffset)
        columns = [gain, xoffset, *statistics]
        if gain.dtype is not DOUBLE:
            columns = [each.astype(DOUBLE) for each in columns]
        return (xoffset, gain, yoffset), [varies > usable, *columns]

    if out is None:
        skipped, *columns = compute(measure_slices(lambda rows: fit(rows)[1], x, ALONG_ROWS))
    else:
        skipped, *columns = scale_into(fit, _apply, x, out, ALONG_ROWS)
    if columns[1] is columns[2]:
        columns[1] = columns[1].copy()  # Editing one field must not change another.
    if np.count_nonzero(skipped):
        warn(
            f"{function}: row(s) {listed(np.flatnonzero(skipped) + 1)} vary but were not scaled, "
            "because their values are infinite, or too close together for a gain. "
            "Replace Inf by NaN, or multiply tiny values by a power of ten first. "
            "For a transformer or the command, these rows are the columns of your data."
        )
    return columns


def _gain_and_offset(gain: Array, usable: Array, xoffset: Array, yoffset: float) -> list[Array]:
    """Give the rows that cannot be scaled the settings that leave them unchanged."""
    if not may_be_true(~usable):
        return [gain, xoffset]
    return [np.where(usable, gain, 1.0), np.where(usable, xoffset, yoffset)]


def with_gain(ps: Fields, gain: Array, usable: Array, xoffset: Array, yoffset: float) -> Fields:
    """Complete settings from a release that stored no gain."""
    gain, xoffset = _gain_and_offset(gain, usable, xoffset, yoffset)
    return Fields(ps.function, {**ps.fields, "gain": gain, "xoffset": xoffset}, ps.labels)


def read_rows(ps: Fields, yoffset: float) -> Process:
    gain = ps.column("gain")
    xoffset = ps.column("xoffset", len(gain))
    no_change = ps.is_set("no_change")
    if no_change and ((gain != 1) | (xoffset != yoffset)).any():
        warn(
            f"{ps.function}: these settings have no_change set, although their gain and offset "
            "do change the data. The data is returned unchanged, as in MATLAB. "
            "To scale it, set ps.no_change = False."
        )

    def mapped(formula: Formula, x: Array) -> Array:
        dtype = float_dtype(x.dtype)
        if dtype is DOUBLE:
            return map_elements(formula, x, (xoffset, gain, yoffset), dtype)
        return map_elements(formula, x, (xoffset.astype(dtype), gain.astype(dtype), yoffset), dtype)

    return Process(
        ps,
        xrows=len(gain),
        yrows=len(gain),
        no_change=no_change,
        apply=lambda x: mapped(_apply, x),
        reverse=lambda y: mapped(_reverse, y),
        dy_dx=lambda x: np.diag(np.broadcast_to(gain[:, 0], len(x))),
        dx_dy=lambda x: np.diag(np.broadcast_to(1 / gain[:, 0], len(x))),
    )
