"""rescale, and the slope-and-intercept map that `normalize` 'range' shares."""

from __future__ import annotations

from functools import partial
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype
from matcompat._calling.arguments import name_leading, named_options
from matcompat._calling.containers import as_data
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.numbers import require_real
from matcompat._calling.operands import as_operand
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.on_dask import may_be_true, pointwise, wrap
from matcompat._engine.reductions import extrema
from matcompat._engine.slices import measure_slices

_NAMES = ("l", "u", "InputMin", "InputMax")


@overload
def rescale(a: FrameOrDask, *args: Any, **options: Any) -> Any: ...
@overload
def rescale(a: ArrayLike, *args: Any, **options: Any) -> Array: ...
def rescale(a: Any, *args: Any, **options: Any) -> Any:
    """Map the whole array's range onto [l, u].

    MATLAB: R = rescale(A, -1, 1, 'InputMin', min(A))
    Python: r = rescale(a, -1, 1, "InputMin", a.min(axis=0))

    Parameters
    ----------
    a : array_like, DataFrame, Series or Dask array
    l, u : array_like, optional
        The bounds of the result: 0 and 1 by default.
    InputMin, InputMax : array_like, optional
        Name-value pairs: the bounds that `a` is clipped to, by default its own extremes.
        In all four, a row holds one bound per column, and a column one per row.

    Returns
    -------
    r : ndarray
        The rescaled data, in the size and the kind of container of a.

    See Also
    --------
    normalize : Its method "range" rescales each column.
    mapminmax : Rescales each row, and returns settings for new data.

    Examples
    --------
    >>> rescale([10, 20, 50]).tolist()
    [0.0, 0.25, 1.0]
    """
    options = _parse(args, options)
    data = as_data("rescale", "a", a)
    x = data.values
    require_real("rescale", "a", x)
    dtype = float_dtype(x.dtype)
    with np.errstate(all="ignore"):
        bounds: dict[str, Any] = {"l": dtype.type(0), "u": dtype.type(1)}
        for name, value in options.items():
            bound = as_operand("rescale", name, value, data)
            require_real("rescale", name, bound)
            bounds[name] = bound.astype(dtype, copy=False)
        if "InputMin" not in options or "InputMax" not in options:
            axes = tuple(range(x.ndim))
            low, high = map(wrap, measure_slices(lambda whole: extrema(whole, axes), x, axes))
            bounds = {"InputMin": low, "InputMax": high, **bounds}
        lower, upper, low, high = (bounds[name] for name in _NAMES)
        if "l" in options:
            lower = pointwise(partial(_checked_lower, "l", "u"), lower, upper)
        formula: Formula = map_range
        limits: tuple[Any, ...] = ()
        if "InputMin" in options or "InputMax" in options:
            low = pointwise(partial(_checked_lower, "InputMin", "InputMax"), low, high)
            formula, limits = _clip_and_map_range, (low, high)
        operands = (*limits, *range_operands(low, high, lower, upper))
        return data.restore(map_elements(formula, x, operands, dtype, data.is_copy))


def range_operands(low: Any, high: Any, lower: Any, upper: Any) -> tuple[Any, ...]:
    """Return the operands with which `map_range` takes [low, high] to [lower, upper]."""
    # MATLAB's last bits come from shifting by the point of the range that is nearest zero.
    shift = np.minimum(np.maximum(low, 0), high)
    low, high = low - shift, high - shift
    width = high - low
    large = width.dtype.type(2.0 ** (np.finfo(width.dtype).maxexp // 2))
    unit: Any = 1
    if may_be_true((width > large) | (width < 1 / large)):
        # A power of two changes no bit, and keeps an extreme range's width and slope finite.
        unit = np.where(width > large, 1 / large, np.where(width < 1 / large, large, 1))
        # A constant gets the range [0, 1], which puts it at the lower bound.
        low, high = low * unit, high * unit + (width == 0)
        width = high - low
    slope = (upper - lower) / width
    intercept = (high * lower - low * upper) / width
    overshoots = (low * slope + intercept < lower) | (high * slope + intercept > upper)
    return shift, unit, slope, intercept, overshoots, lower, upper


def map_range(x: Array, out: Array, *operands: Any) -> Array:
    shift, unit, slope, intercept, overshoots, lower, upper = operands
    # Each step is a pass over the block, and in most calls three of them would change nothing.
    if may_be_true(shift):
        x = np.subtract(x, shift, out)
    if may_be_true(unit != 1):
        x = np.multiply(x, unit, out)
    np.multiply(x, slope, out)
    if may_be_true(intercept):
        np.add(out, intercept, out)
    return out.clip(lower, upper, out) if may_be_true(overshoots) else out


def _clip_and_map_range(x: Array, out: Array, low: Any, high: Any, *operands: Any) -> Array:
    return map_range(x.clip(low, high, out), out, *operands)


def _checked_lower(lower_name: str, upper_name: str, lower: Array, upper: Array) -> Array:
    crossed = lower > upper
    if crossed.any():
        below, above = (np.broadcast_to(each, crossed.shape)[crossed][0] for each in (lower, upper))
        raise ValueError(
            f"rescale: {lower_name} ({below:g}) exceeds {upper_name} ({above:g}). "
            f"Pass bounds with {lower_name} <= {upper_name}."
        )
    return np.broadcast_to(lower, crossed.shape)


def _parse(args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    if keywords.keys() & {"axis", "dim"}:
        raise TypeError(
            "rescale: it scales the whole array, and has no dim or axis. "
            "To scale each column, use normalize(a, 1, 'range')."
        )
    pairs = name_leading(args, _NAMES[:2])
    options = named_options("rescale", pairs, keywords, _NAMES)
    has_both_places = len(pairs) == len(args) + 2
    if not has_both_places and ("l" in options) != ("u" in options):
        raise TypeError("rescale: l and u go together. Pass both, as in rescale(a, -1, 1).")
    return {"l": 0.0, "u": 1.0, **options} if options.keys() & {"l", "u"} else options
