"""fixunknowns."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._engine.elementwise import take_rows
from matcompat._process.call_forms import run, with_modes
from matcompat._process.definition import PROCESSES, Definition, Process
from matcompat._process.settings import Fields, index_row
from matcompat._stats.mean import mean


@with_modes
def fixunknowns(x: ArrayLike, *args: Any, nargout: int | None = None, **options: Any) -> Any:
    """Replace each row that holds NaN by two: its values, and a marker of which were known.

    MATLAB: [Y, PS] = fixunknowns(X)    Python: y, ps = fixunknowns(x)

    An unknown value becomes the row's mean. The call forms are those of `mapminmax`.

    Parameters
    ----------
    x : array_like, DataFrame or cell of matrices
        Rows are variables and columns are samples.

    Returns
    -------
    y : ndarray
        The rows of x, each followed by its marker row if it has one: 1 for known, 0 for unknown.
    ps : Settings
        MATLAB's struct of settings, for "apply" and "reverse".

    See Also
    --------
    mapminmax

    Examples
    --------
    >>> fixunknowns([[1, float("nan"), 3]], nargout=1).tolist()
    [[1.0, 2.0, 3.0], [1.0, 0.0, 1.0]]
    """
    return run(fixunknowns, x, args, nargout, options)


def _fit(x: Array) -> dict[str, Any]:
    missing = np.isnan(x)
    has_gaps = np.asarray(missing.any(axis=1))
    unknown, known = np.flatnonzero(has_gaps), np.flatnonzero(~has_gaps)
    places = _places(has_gaps)
    return {
        "xrows": np.float64(len(x)),
        "yrows": np.float64(len(x) + len(unknown)),
        "unknown": index_row(unknown),
        "known": index_row(known),
        "shift": (places - np.arange(float(len(x))))[None],
        "xmeans": np.where(missing.all(1, keepdims=True), 0, mean(x, 2, "double", "omitnan")),
        "xknown": index_row(known),
        "xunknown": index_row(unknown),
        "yknown": index_row(places[known]),
        "yunknown": index_row(places[unknown]),
        "yflags": index_row(places[unknown] + 1),
        "no_change": np.bool_(not len(unknown)),
    }


def _read(ps: Fields) -> Process:
    xrows = ps.count("xrows")
    xmeans = ps.column("xmeans", xrows)
    has_gaps = np.zeros(xrows, bool)
    has_gaps[ps.positions("unknown", xrows)] = True
    unknown, places = np.flatnonzero(has_gaps), _places(has_gaps)
    means, markers = xmeans[unknown], places[unknown] + 1
    sources = np.repeat(np.arange(xrows), 1 + has_gaps)

    def apply(x: Array) -> Array:
        y = take_rows(x, sources)
        for marker, row_mean in zip(markers, means, strict=True):
            missing = np.isnan(y[marker])
            np.copyto(y[marker - 1], row_mean, where=missing)
            np.logical_not(missing, y[marker])
        return y

    def reverse(y: Array) -> Array:
        x = take_rows(y, places)
        for row, marker in zip(unknown, markers, strict=True):
            np.copyto(x[row], np.nan, where=y[marker] == 0)
        return x

    def dy_dx(x: Array) -> Array:
        derivative = np.zeros((len(sources), xrows))
        derivative[places, np.arange(xrows)] = ~(has_gaps & np.isnan(x[:, 0]))
        return derivative

    return Process(
        ps,
        xrows,
        yrows=len(sources),
        no_change=ps.is_set("no_change") or not len(unknown),
        apply=apply,
        reverse=reverse,
        dy_dx=dy_dx,
        dx_dy=lambda x: dy_dx(x).T,
        unknown_rows=unknown,
        sources=sources,
    )


def _places(has_gaps: Array) -> Array:
    """Return where each row lands, below the marker rows of those before it."""
    heights = 1 + has_gaps
    places: Array = np.cumsum(heights) - heights
    return places


PROCESSES["fixunknowns"] = Definition("fixunknowns", _fit, _read, identifying_field="unknown")
