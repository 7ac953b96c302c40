"""Arguments that go with the data element by element: a center, a scale, a bound or weights."""

from typing import Any

from matcompat._arrays import Array, float_dtype, size_text
from matcompat._calling.containers import Data, as_data
from matcompat._calling.dims import is_single_dim
from matcompat._engine.blocks import Axes, slice_length
from matcompat._engine.on_dask import is_dask, wrap


def as_operand(function: str, name: str, value: Any, data: Data, per_row: bool = False) -> Any:
    """Return `value` as a float array that broadcasts to the data, as MATLAB aligns it.

    A 1-D value is a row. With `per_row` it is a column, unless it is meant for one row of data.
    """
    operand = as_data(function, name, value, lazy=is_dask(data.values))
    is_for_one_row = data.ndim < 2 or (len(data.values) == 1 and operand.values.size > 1)
    if per_row and operand.ndim == 1 and not is_for_one_row:
        array = _lined_up(function, name, operand, data, turned=True).T
    else:
        array = _lined_up(function, name, operand, data)
    target = data.values.shape
    shape = array.shape + (1,) * (len(target) - array.ndim)
    shape, excess = shape[: len(target)], shape[len(target) :]
    pairs = zip(shape + excess, target + (1,) * len(excess), strict=True)
    if any(size not in (1, wanted) for size, wanted in pairs):
        raise ValueError(
            f"{function}: {name} is {size_text(array.shape)}, which does not broadcast to "
            f"the {size_text(target)} data. Pass a scalar, a 2-D row with one value per column, "
            "or a column with one value per row."
        )
    return wrap(array.reshape(shape).astype(float_dtype(array.dtype), copy=False))


def as_weights(function: str, value: Any, data: Data, dim: Any, axes: Axes, whole: bool) -> Array:
    """Return weights that lie along the slices. With `whole`, they may have the data's size."""
    if not is_single_dim(dim):
        raise ValueError(f"{function}: weights need one dimension, not a list of them or 'all'.")
    operand = as_data(function, "the weights", value, lazy=False)
    given, shape = operand.values.shape, data.values.shape
    length = slice_length(shape, axes)
    if operand.values.size == length == max(given):
        turned = (given[0] == 1) == (axes == (0,))
        weights = _lined_up(function, "the weights", operand, data, turned).reshape(
            [length if axis in axes else 1 for axis in range(len(shape))]
        )
    elif whole and given == shape:
        weights = _lined_up(function, "the weights", operand, data)
    else:
        raise ValueError(
            f"{function}: the weights are {size_text(given)}, but each result is taken over "
            f"{length} elements of the {size_text(shape)} data. Pass a vector of {length} weights"
            f"{', or an array of the size of the data' if whole else ''}."
        )
    if weights.dtype.kind == "c" or not weights.min() >= 0:
        raise ValueError(f"{function}: weights must be real and nonnegative, and not NaN.")
    return weights.astype(float, copy=False)


def _lined_up(function: str, name: str, operand: Data, data: Data, turned: bool = False) -> Array:
    """Return the operand's values in the order of the data's labels, or of its transpose's."""
    owner = "the other arguments" if type(data) is Data else "the data"
    known = list(data.labels[::-1] if turned else data.labels)
    for axis, labels in enumerate(known):
        # The one label across a vector only names it, as "mean" does in a frame's describe().
        names_a_vector = operand.values.shape[axis] == 1 and (axis == 0 or operand.values.size > 1)
        is_same_size = labels is not None and len(labels) == operand.values.shape[axis]
        if is_same_size or not names_a_vector:
            operand = operand.ordered_as(function, name, axis, labels, owner)
        if labels is None and operand.values.shape[axis] > 1:
            # Data without labels takes the first that it meets, so that later operands agree.
            known[axis] = operand.labels[axis]
    data.labels = (known[turned], known[not turned])
    return operand.values
