"""fixunknowns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.elementwise import take_rows
from matcompat._process.function import ProcessFunction
from matcompat._process.process import Process
from matcompat._process.settings import Fields, index_row
from matcompat._stats.mean import mean


class UnknownMarking(Process):
    """Replace each row that holds NaN by two: its values, and a marker of which were known.

    MATLAB: [Y, PS] = fixunknowns(X)    Python: y, ps = fixunknowns(x)

    An unknown value becomes the row's mean. The call forms are those of `mapminmax`.

    Examples
    --------
    >>> fixunknowns([[1, float("nan"), 3]], nargout=1).tolist()
    [[1.0, 2.0, 3.0], [1.0, 0.0, 1.0]]
    """

    name = "fixunknowns"
    telltale = "unknown"
    sources: Array

    @classmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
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

    def __init__(self, ps: Fields) -> None:
        self.xrows = ps.count("xrows")
        xmeans = ps.column("xmeans", self.xrows)
        has_gaps = np.zeros(self.xrows, bool)
        has_gaps[ps.positions("unknown", self.xrows)] = True
        self.unknown = np.flatnonzero(has_gaps)
        self.yrows = self.xrows + len(self.unknown)
        self.means = xmeans[self.unknown]
        self.places = _places(has_gaps)
        self.markers = self.places[self.unknown] + 1
        self.sources = np.repeat(np.arange(self.xrows), 1 + has_gaps)
        self.no_change = ps.is_set("no_change") or not len(self.unknown)

    def apply(self, x: Array) -> Array:
        y = take_rows(x, self.sources)
        for marker, row_mean in zip(self.markers, self.means, strict=True):
            missing = np.isnan(y[marker])
            np.copyto(y[marker - 1], row_mean, where=missing)
            np.logical_not(missing, y[marker])
        return y

    def reverse(self, y: Array) -> Array:
        x = take_rows(y, self.places)
        for row, marker in zip(self.unknown, self.markers, strict=True):
            np.copyto(x[row], np.nan, where=y[marker] == 0)
        return x

    def dy_dx(self, x: Array) -> Array:
        links = np.ones(x.shape)
        links[self.unknown] = ~np.isnan(x[self.unknown])
        derivative = np.zeros((x.shape[1], self.yrows, self.xrows))
        derivative[:, self.places, np.arange(self.xrows)] = links.T
        return derivative


def _places(has_gaps: Array) -> Array:
    """Return where each row lands, below the marker rows of those before it."""
    heights = 1 + has_gaps
    places: Array = np.cumsum(heights) - heights
    return places


fixunknowns = ProcessFunction(UnknownMarking)
