"""premnmx, tramnmx, postmnmx and minmax, which older textbooks use in place of mapminmax."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, size_text
from matcompat._calling.arguments import is_default, listed
from matcompat._calling.containers import Data
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.labels import Labels
from matcompat._calling.outputs import Outputs, output_count
from matcompat._engine.blocks import Axes, Formula
from matcompat._engine.elementwise import map_elements
from matcompat._engine.on_dask import compute, is_dask
from matcompat._engine.reductions import extrema
from matcompat._engine.slices import measure_slices, scale_slices
from matcompat._errors import warn
from matcompat._process.definition import ALONG_ROWS
from matcompat._process.samples import (
    in_given_order,
    in_row_order,
    is_cell,
    joined_steps,
    read_samples,
    with_rows,
)


@overload
def premnmx(p: FrameOrDask, t: ArrayLike | None = None, *, nargout: int = ...) -> Any: ...
@overload
def premnmx(p: ArrayLike, t: ArrayLike | None = None, *, nargout: Literal[1]) -> Array: ...
@overload
def premnmx(
    p: ArrayLike, t: ArrayLike | None = None, *, nargout: Literal[2, 3, 4, 5, 6] = ...
) -> tuple[Array, ...]: ...
def premnmx(
    p: ArrayLike | FrameOrDask, t: ArrayLike | None = None, *, nargout: int | None = None
) -> Any:
    """Map each row's minimum to -1 and its maximum to 1, as `2*(p-minp)./(maxp-minp) - 1`.

    MATLAB: [pn, minp, maxp, tn, mint, maxt] = premnmx(p, t)
    Python: pn, minp, maxp, tn, mint, maxt = premnmx(p, t)

    Parameters
    ----------
    p : array_like, DataFrame, Series or Dask array
        Rows are variables and columns are samples. A single column is scaled as a whole.
        NaN is ignored, and stays NaN. A constant row stays as it is, with a warning.
    t : array_like, DataFrame, Series or Dask array, optional
        The targets, which are scaled in the same way.
    nargout : int, optional
        How many outputs to return: by default three, or six with `t`.

    Returns
    -------
    pn, tn : array
        The scaled data.
    minp, maxp, mint, maxt : array
        Columns with each row's extremes. Those of a DataFrame carry its row labels.

    See Also
    --------
    tramnmx, postmnmx
    mapminmax : The newer function, whose last bits differ.

    Examples
    --------
    >>> pn, minp, maxp = premnmx([[10, 20, 50], [3, 2, 1]])
    >>> pn.tolist(), minp.tolist()
    ([[-1.0, -0.5, 1.0], [1.0, 0.0, -1.0]], [[10.0], [1.0]])
    """
    most = 3 if is_default(t) else 6
    count = output_count("premnmx", nargout, most, most)
    outputs = _fit("p", p) + (_fit("t", t) if count > 3 else ())
    return outputs[0] if count == 1 else Outputs(outputs[:count])


@overload
def tramnmx(p: FrameOrDask, minp: ArrayLike, maxp: ArrayLike) -> Any: ...
@overload
def tramnmx(p: ArrayLike, minp: ArrayLike, maxp: ArrayLike) -> Array: ...
def tramnmx(p: ArrayLike | FrameOrDask, minp: ArrayLike, maxp: ArrayLike) -> Any:
    """Scale new data with the extremes that `premnmx` found. Nothing is clipped.

    MATLAB: pn = tramnmx(p, minp, maxp)    Python: pn = tramnmx(p, minp, maxp)

    Parameters
    ----------
    p : array_like, DataFrame, Series or Dask array
        Rows are variables and columns are samples. A 1-D array may be one sample.
    minp, maxp : array_like
        One value for each row, or one for all. Labelled rows are matched by their labels.

    Returns
    -------
    array
        `2*(p-minp)./(maxp-minp) - 1`. A row whose extremes are equal stays as it is.

    See Also
    --------
    premnmx, postmnmx

    Examples
    --------
    >>> tramnmx([30, 70], 10, 50).tolist()
    [0.0, 2.0]
    """
    return _map("tramnmx", _forward, ("p", "minp", "maxp"), p, minp, maxp)


@overload
def postmnmx(pn: FrameOrDask, minp: ArrayLike, maxp: ArrayLike) -> Any: ...
@overload
def postmnmx(pn: ArrayLike, minp: ArrayLike, maxp: ArrayLike) -> Array: ...
@overload
def postmnmx(
    pn: ArrayLike, minp: ArrayLike, maxp: ArrayLike, *targets: ArrayLike, nargout: int = ...
) -> Any: ...
def postmnmx(
    pn: ArrayLike | FrameOrDask,
    minp: ArrayLike,
    maxp: ArrayLike,
    *targets: ArrayLike,
    nargout: int | None = None,
) -> Any:
    """Undo `premnmx`, as `(pn+1)/2.*(maxp-minp) + minp`.

    MATLAB: p = postmnmx(pn, minp, maxp)    Python: p = postmnmx(pn, minp, maxp)

    Parameters
    ----------
    pn : array_like, DataFrame, Series or Dask array
        Scaled data, such as a network's outputs. Rows are variables.
    minp, maxp : array_like
        As for `tramnmx`.
    *targets : array_like, optional
        `tn, mint, maxt`, which are unscaled in the same way.
    nargout : int, optional
        How many outputs to return: by default one, or two with the targets.

    Returns
    -------
    p, t : array
        The data in its original units.

    See Also
    --------
    premnmx, tramnmx

    Examples
    --------
    >>> postmnmx([-1, 0, 2], 10, 50).tolist()
    [10.0, 30.0, 70.0]
    """
    if len(targets) not in (0, 3):
        raise TypeError("postmnmx: pass pn, minp and maxp, and then all or none of tn, mint, maxt.")
    most = 2 if targets else 1
    count = output_count("postmnmx", nargout, most, most)
    p = _map("postmnmx", _backward, ("pn", "minp", "maxp"), pn, minp, maxp)
    if count == 1:
        return p
    return Outputs((p, _map("postmnmx", _backward, ("tn", "mint", "maxt"), *targets)))


@overload
def minmax(p: FrameOrDask) -> Any: ...
@overload
def minmax(p: ArrayLike) -> Array: ...
def minmax(p: ArrayLike | FrameOrDask) -> Any:
    """Return each row's minimum and maximum, ignoring NaN.

    MATLAB: pr = minmax(p)    Python: pr = minmax(p)

    Parameters
    ----------
    p : array_like, DataFrame, Series, Dask array or cell of matrices
        Rows are variables and columns are samples.

    Returns
    -------
    array
        R×2, for R rows. An M×N cell gives an M×1 cell, with one result for each row of cells.

    See Also
    --------
    premnmx, newff

    Examples
    --------
    >>> minmax([[0, 1, 2], [-1, -2, -0.5]]).tolist()
    [[0.0, 2.0], [-2.0, -0.5]]
    """
    if is_cell(p):
        rows: Any = np.atleast_2d(p) if isinstance(p, np.ndarray) else [p]
        ranges = (minmax(joined_steps("minmax", row).values) for row in rows)
        return np.fromiter(ranges, object)[:, None]
    data = read_samples("minmax", "p", p, lazy=True)
    return data.restore(np.hstack(_extremes(data.values, ALONG_ROWS)), (1, None))


def _forward(p: Array, out: Array, low: Array, span: Array, shift: Any, width: Any = None) -> Array:
    # Multiplying by a gain, as mapminmax does, would change the last bit.
    np.subtract(p, low, out)
    np.divide(out, span, out)
    if width is not None:
        np.multiply(out, width, out)
    np.subtract(out, shift, out)
    return out


def _backward(
    pn: Array, out: Array, low: Array, span: Array, shift: Any, width: Any = None
) -> Array:
    np.add(pn, shift, out)
    if width is not None:
        np.divide(out, width, out)
    np.multiply(out, span, out)
    np.add(out, low, out)
    return out


def _operands(low: Array, high: Array) -> tuple[Any, ...]:
    """Return the operands of (p - low) / span * width - shift. A constant row is left alone."""
    span = high - low
    if not np.count_nonzero(span < np.finfo(span.dtype).tiny * 2):
        # Halving the span is exact, and saves a pass over the data.
        return low, span / 2, 1
    varies = (low != high).astype(span.dtype)
    return np.where(varies, low, 0), np.where(varies, span, 1), varies, varies + 1


def _extremes(x: Array, axes: Axes) -> list[Array]:
    return list(compute(measure_slices(lambda rows: extrema(rows, axes), x, axes)))


def _fit(name: str, value: Any) -> tuple[Any, ...]:
    data = read_samples("premnmx", name, value, lazy=True)
    x, dtype = data.values, float_dtype(data.values.dtype)
    is_column = x.shape[1] == 1 and len(x) > 1
    axes = (0,) if is_column else ALONG_ROWS

    def fit(rows: Array) -> tuple[tuple[Any, ...], list[Array]]:
        extremes = extrema(rows, axes)
        return _operands(*extremes), extremes

    if is_dask(x):
        low, high = _extremes(x, axes)
        scaled = _mapped(_forward, x, low, high)
    else:
        scaled, (low, high) = scale_slices(fit, _forward, x, axes, dtype)
    _warn_of_constant_rows("premnmx", name, low == high)
    if data.ndim < 2:
        return data.restore(scaled), low[0, 0], high[0, 0]
    extremes = (each if is_column else data.restore(each, (1, None)) for each in (low, high))
    return data.restore(scaled), *extremes


def _map(function: str, formula: Formula, names: tuple[str, str, str], *values: Any) -> Any:
    given, low, high = (
        read_samples(function, name, value, lazy=name is names[0])
        for name, value in zip(names, values, strict=True)
    )
    lows, labels = _column(function, names[1], low, None, names[2])
    highs, labels = _column(function, names[2], high, labels, names[1])
    if len(lows) != len(highs) and 1 not in (len(lows), len(highs)):
        raise ValueError(
            f"{function}: {names[1]} has {len(lows)} values and {names[2]} has {len(highs)}. "
            "Pass the two that premnmx returned together."
        )
    rows = len(highs) if len(lows) == 1 else len(lows)
    takes = f"{names[1]} and {names[2]} take"
    data = in_row_order(function, names[0], given, labels)
    x, is_sample = with_rows(function, names[0], data, rows, takes, broadcasts=True)
    _warn_of_constant_rows(function, names[0], lows == highs)
    return in_given_order(_mapped(formula, x, lows, highs), data, given, is_sample)


def _mapped(formula: Formula, x: Array, low: Array, high: Array) -> Array:
    dtype = float_dtype(x.dtype)
    with np.errstate(all="ignore"):
        operands = _operands(low.astype(dtype, copy=False), high.astype(dtype, copy=False))
        return map_elements(formula, x, operands, dtype)


def _column(
    function: str, name: str, extremes: Data, labels: Labels, owner: str
) -> tuple[Array, Labels]:
    """Return extremes as a column in the order of `labels`, and the labels that it then has."""
    axis = int(extremes.ndim < 2)
    if extremes.values.shape[1 - axis] != 1:
        raise ValueError(
            f"{function}: {name} is {size_text(extremes.values.shape)}, but must be a column with "
            "one value for each row of the data, as premnmx returns it."
        )
    extremes = extremes.ordered_as(function, name, axis, labels, owner)
    return extremes.values.reshape(-1, 1), extremes.labels[axis] if labels is None else labels


def _warn_of_constant_rows(function: str, name: str, is_constant: Array) -> None:
    if np.count_nonzero(is_constant):
        warn(
            f"{function}: the minimum equals the maximum in row(s) "
            f"{listed(np.flatnonzero(is_constant) + 1)} of {name}, counted from 1, so "
            "they stay as they are. removeconstantrows drops such rows."
        )
