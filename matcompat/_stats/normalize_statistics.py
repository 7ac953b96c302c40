"""The statistics that `normalize` centers and scales by. All of them skip NaN."""

import math
from functools import partial
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.ranks import first, quantiles
from matcompat._engine.reductions import extrema
from matcompat._engine.sums import Summation
from matcompat._stats.moments import (
    center_and_spread,
    in_class_of,
    known_total,
    magnitude,
    mean_and_std,
    slice_mean,
)

NEED_A_SORT = frozenset({"median", "mad", "iqr"})


def summarize(x: Array, order: Summation, names: set[str], p: float) -> dict[str, Array]:
    """Return at least the named statistics of each slice, sharing the passes that they can."""
    found, axes = {}, order.axes
    if "exact std" in names:
        found["mean"], found["exact std"] = center_and_spread(x, order, 0, omit_nan=True)
    elif "std" in names:
        found["mean"], found["std"] = mean_and_std(x, order, 0, omit_nan=True)
    elif "mean" in names:
        found["mean"] = slice_mean(x, order, omit_nan=True)
    if "iqr" in names:
        low, found["median"], high = quantiles(x, axes, (0.25, 0.5, 0.75))
        found["iqr"] = high - low
    elif names & NEED_A_SORT:
        (found["median"],) = quantiles(x, axes, (0.5,))
    if "mad" in names:
        (found["mad"],) = quantiles(x, axes, (0.5,), around=found["median"])
    if "first" in names:
        found["first"] = first(x, axes)
    if "norm" in names:
        found["norm"] = _norm(x, order, p)
    return {name: in_class_of(x, statistic) for name, statistic in found.items()}


def _norm(x: Array, order: Summation, p: float) -> Any:
    if p == math.inf:
        return extrema(x, order.axes, magnitude)[1]
    sums, _ = known_total(x, order, True, partial(_powered, p), ())
    return np.sqrt(sums) if p == 2 else sums ** (1 / p)


def _powered(p: float, x: Array, out: Array) -> Array:
    if p == 2 and x.dtype.kind != "c":
        return np.square(x, out)
    sizes = magnitude(x, out)
    if p != 1:
        sizes **= p
    return sizes
