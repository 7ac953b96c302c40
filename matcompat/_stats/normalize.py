"""normalize."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype
from matcompat._calling.containers import Data, as_data
from matcompat._calling.dims import axes_from_dim, is_single_dim
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.numbers import require_real
from matcompat._calling.operands import as_operand
from matcompat._calling.outputs import output_count
from matcompat._engine.blocks import Axes
from matcompat._engine.on_dask import is_dask
from matcompat._engine.reductions import centered, extrema
from matcompat._engine.slices import scale_slices
from matcompat._engine.sums import Summation
from matcompat._stats.moments import divide, in_class_of, standardize
from matcompat._stats.normalize_methods import Recipe, parse_methods
from matcompat._stats.normalize_statistics import NEED_A_SORT, summarize
from matcompat._stats.release import summation_of
from matcompat._stats.rescale import map_range, range_operands
from matcompat._stats.table_variables import TABLE_OPTIONS, TableVariables


@overload
def normalize(a: FrameOrDask, *args: Any, **options: Any) -> Any: ...
@overload
def normalize(a: ArrayLike, *args: Any, nargout: Literal[1] = 1, **options: Any) -> Array: ...
@overload
def normalize(
    a: ArrayLike, *args: Any, nargout: Literal[2], **options: Any
) -> tuple[Array, Array]: ...
@overload
def normalize(
    a: ArrayLike, *args: Any, nargout: Literal[3], **options: Any
) -> tuple[Array, Array, Array]: ...
def normalize(
    a: Any, *args: Any, nargout: int | None = None, release: str | None = None, **options: Any
) -> Any:
    """Return (a - c) / s for each column, with c and s chosen by a method. NaN is skipped.

    MATLAB: N = normalize(A, 2, 'range', [-1 1])    Python: n = normalize(a, 2, "range", [-1, 1])
    MATLAB: [N, C, S] = normalize(A)                Python: n, c, s = normalize(a, nargout=3)

    Parameters
    ----------
    a : array_like, DataFrame, Series or Dask array
    dim : int, optional
        Counts from 1. The default is the first dimension whose size is not 1.
    method, methodtype : optional
        The first type of each method is its default. "center" and "scale" combine.

        - "zscore" (the default): "std" or "robust"
        - "norm": 2, any positive p, or inf
        - "scale": "std", "mad", "first", "iqr" or numbers
        - "range": [0, 1] or another interval
        - "center": "mean", "median" or numbers
        - "medianiqr"
    DataVariables : names, indices from 1, logicals or a function, optional
        A name-value pair: the columns of a DataFrame to normalize. The others pass through.
    ReplaceValues : bool, optional
        A name-value pair. With False, the results are added as columns named `name_normalized`.
    nargout : 1, 2 or 3, optional
        How many of n, c and s to return. The default is 1.
    release : str, optional
        A release of MATLAB, such as "R2019b", whose last bits to give. MATLAB changed the order
        of its sums in R2020b, and the default is the order since then.

    Returns
    -------
    n : ndarray
        The normalized data, in the size and the kind of container of a.
    c, s : ndarray
        The centers and the scales, in the shape that `mean` gives, or as you passed them.

    See Also
    --------
    zscore, rescale, mapminmax

    Examples
    --------
    >>> n, c, s = normalize([10, 20, 30], nargout=3)
    >>> normalize([40, 0], "center", c, "scale", s).tolist()
    [2.0, -2.0]
    """
    keep = output_count("normalize", nargout, 1, 3) - 1
    recipe, options = parse_methods(args, {**options, "release": release})
    dim, table = options.get("dim"), None
    if dim is not None and not is_single_dim(dim):
        raise ValueError(
            "normalize: dim must be one dimension, not a list or 'all'. "
            "zscore and rescale can work on the whole array."
        )
    if table_options := {name: options[name] for name in TABLE_OPTIONS if name in options}:
        table = TableVariables(a, table_options)
        a, dim = table.chosen, 1 if dim is None else dim
    data = as_data("normalize", "a", a)
    axes, pooled = axes_from_dim("normalize", dim, data)
    order = summation_of("normalize", data.values, axes, options.get("release"))
    if recipe.interval is not None:
        n, statistics = _to_range(data, axes, recipe.interval, keep)
        outputs = [data.restore_statistic(each, axes, pooled) for each in statistics]
    else:
        n, outputs = _center_and_scale(data, order, pooled, recipe, keep)
    result = data.restore(n) if table is None else table.merged(data.restore(n))
    return (result, *outputs) if keep else result


def _to_range(
    data: Data, axes: Axes, interval: tuple[float, float], keep: int
) -> tuple[Array, Any]:
    x = data.values
    require_real("normalize", "a", x)
    dtype = float_dtype(x.dtype)
    lower, upper = map(dtype.type, interval)

    def fit(group: Array) -> tuple[tuple[Any, ...], tuple[Array, ...]]:
        low, high = extrema(group, axes)
        operands = range_operands(low, high, lower, upper)
        if not keep:
            return operands, ()
        scale = np.where(low == high, 1, (high - low) / (upper - lower))
        return operands, (low - lower * scale, scale)[:keep]

    return scale_slices(fit, map_range, x, axes, dtype, (), data.is_copy)


def _center_and_scale(
    data: Data, order: Summation, pooled: bool, recipe: Recipe, keep: int
) -> tuple[Array, list[Any]]:
    """Each of the recipe's two sources is a statistic's name, the caller's numbers, or None."""
    x, axes = data.values, order.axes
    sources = (recipe.center, recipe.scale)
    names = {source for source in sources if isinstance(source, str)}
    if sorted_statistics := names & NEED_A_SORT:
        _require_sortable(x, max(sorted_statistics))
    given = [
        None
        if source is None or isinstance(source, str)
        else as_operand("normalize", name, source, data, per_row=axes == (1,))
        for name, source in zip(("center", "scale"), sources, strict=True)
    ]
    dtype = float_dtype(x.dtype)
    if any(each is not None and each.dtype.kind == "c" for each in given):
        dtype = np.result_type(dtype, np.complex64)
    kept = [source for source in sources[:keep] if isinstance(source, str)]

    def fit(group: Array, *numbers: Any) -> tuple[list[Any], list[Any]]:
        found = summarize(group, order, names, recipe.p)
        operands = [
            found[source] if isinstance(source, str) else in_class_of(group, number)
            for source, number in zip(sources, numbers, strict=True)
            if source is not None
        ]
        return operands, [found[name] for name in kept]

    formula = divide if recipe.center is None else centered if recipe.scale is None else standardize
    n, statistics = scale_slices(fit, formula, x, axes, dtype, given, data.is_copy)
    outputs, measured = [], iter(statistics)
    for source, neutral in zip(sources[:keep], (0.0, 1.0), strict=False):
        if isinstance(source, str):
            outputs.append(data.restore_statistic(next(measured), axes, pooled))
        else:
            outputs.append(in_class_of(x, np.array(neutral))[()] if source is None else source)
    return n, outputs


def _require_sortable(x: Array, statistic: str) -> None:
    require_real("normalize", "a", x)
    if is_dask(x):
        raise TypeError(
            f"normalize: the {statistic} needs a sort, which cannot run lazily on a Dask array. "
            "Call .compute() on it if it fits in memory, or use a method without a median, "
            "MAD or IQR."
        )
