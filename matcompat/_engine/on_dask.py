"""Run the engine's NumPy code on the chunks of a Dask array, without computing anything."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from matcompat._arrays import Array, is_masked, nan_filled
from matcompat._engine.blocks import Axes, Formula
from matcompat._engine.threads import no_more_threads


def is_dask(value: object) -> bool:
    module = sys.modules.get("dask.array")
    return module is not None and isinstance(value, module.Array | Statistic)


def may_be_true(condition: Any) -> bool:
    """Tell whether any element is true. Lazy elements are unknown, so they may be."""
    return isinstance(condition, Statistic) or bool(np.count_nonzero(condition))


class Statistic(NDArrayOperatorsMixin):
    """A lazy array that takes NumPy's arithmetic and `np.where`, and raises no NumPy warning.

    It lets one formula serve NumPy and Dask. A bare Dask array would warn when computed.
    """

    def __init__(self, array: Any) -> None:
        self.array = array
        self.dtype = array.dtype

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any) -> Any:
        return pointwise(ufunc, *inputs)

    def __array_function__(self, function: Any, types: Any, inputs: Any, keywords: Any) -> Any:
        return pointwise(function, *inputs) if function is np.where else NotImplemented

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        return self if dtype == self.dtype else pointwise(partial(np.asarray, dtype=dtype), self)


def pointwise(function: Callable[..., Array], *inputs: Any) -> Array:
    """Return function(*inputs), which must be elementwise, lazily if any input is lazy."""
    if "dask.array" in sys.modules and any(map(is_dask, inputs)):
        return cast(Array, Statistic(_blockwise(function, inputs)))
    return function(*inputs)


def wrap(value: Any) -> Any:
    """Return a value that is safe to do arithmetic with, whether it is lazy or not."""
    return Statistic(value) if is_dask(value) else value


def unwrap(values: Sequence[Any]) -> list[Any]:
    return [value.array if isinstance(value, Statistic) else value for value in values]


def compute(arrays: Sequence[Any]) -> Sequence[Array]:
    """Return NumPy arrays, computing the lazy ones together."""
    if not is_dask(arrays[0]):
        return arrays
    import dask

    computed: Sequence[Array] = dask.compute(*arrays)
    return computed


def map_chunks(
    map_elements: Callable[..., Array],
    formula: Formula,
    x: Any,
    operands: Sequence[Any],
    dtype: np.dtype[Any],
) -> Any:
    return _blockwise(
        lambda chunk, *rest: map_elements(formula, chunk, rest, dtype),
        [_read_after(x, operands), *operands],
    )


def reduce_chunks(
    reduce: Callable[..., Array], merge: np.ufunc, x: Any, axes: Axes, operands: Sequence[Any] = ()
) -> Any:
    """Reduce each chunk with `reduce(chunk, *operands)`, and merge the results in a tree."""
    import dask.array as da

    partials = _blockwise(reduce, [_read_after(x, operands), *operands], reduced=axes)
    if all(partials.numblocks[axis] == 1 for axis in axes):
        return Statistic(partials)
    merge_chunks = partial(_run_quietly, merge.reduce)
    return Statistic(
        da.reduction(
            partials, merge_chunks, merge_chunks, axis=axes, keepdims=True, dtype=partials.dtype
        )
    )


def _read_after(x: Any, operands: Sequence[Any]) -> Any:
    """Have x's chunks read again once statistics of many chunks are known.

    Otherwise Dask would keep the whole of x in memory from one pass to the next.
    """
    from dask.graph_manipulation import bind

    pooled = [
        operand
        for operand in unwrap(operands)
        if is_dask(operand) and operand.npartitions < x.npartitions
    ]
    return bind(x, pooled) if pooled else x


def _blockwise(function: Callable[..., Any], inputs: Sequence[Any], reduced: Axes = ()) -> Any:
    import dask.array as da

    inputs = unwrap(inputs)
    axes = tuple(range(max(map(np.ndim, inputs))))
    arguments: list[Any] = []
    samples = []
    for value in inputs:
        if isinstance(value, np.ndarray):
            # Copied, because the caller may edit it before the graph runs.
            value = da.from_array(value.copy(), chunks=-1)
        arguments += [value, axes if is_dask(value) else None]
        samples.append(np.empty((0,) * len(axes), value.dtype) if is_dask(value) else value)
    dtype = _run_quietly(function, *samples).dtype
    return da.blockwise(
        partial(_run_quietly, function),
        axes,
        *arguments,
        adjust_chunks=dict.fromkeys(reduced, 1),
        token="matcompat",
        meta=np.empty((0,) * len(axes), dtype),
    )


def _run_quietly(function: Callable[..., Any], *inputs: Any, **options: Any) -> Any:
    plain = [nan_filled(value) if is_masked(value) else value for value in inputs]
    with np.errstate(all="ignore"), no_more_threads():
        return function(*plain, **options)
