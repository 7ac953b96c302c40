"""Means and standard deviations of slices, in double."""

from functools import partial
from typing import Any

import numpy as np

from matcompat._arrays import DOUBLE, Array, float_dtype
from matcompat._engine.blocks import SMALL, Formula, slice_length
from matcompat._engine.on_dask import is_dask, may_be_true, pointwise
from matcompat._engine.ranks import first
from matcompat._engine.reductions import extrema, sums_and_squares
from matcompat._engine.sums import Summation, total

# Rounding leaves a constant slice a deviation below n * eps times its mean. Long sums are taken
# in blocks, so this covers every length with a wide margin.
_CONSTANT_RESIDUE = 1e-9
# Squares lose digits below this deviation. A factor of 2**600 brings any data back into range.
_LEAST_DEVIATION = 1e-150
_SAFE_FACTOR = 2.0**600


def slice_mean(x: Array, order: Summation, omit_nan: bool, weights: Array | None = None) -> Array:
    term, operands = (None, ()) if weights is None else (_weighted, (weights,))
    sums, has_gaps = known_total(x, order, omit_nan, term, operands)
    return _quotient(sums, _count(x, order, has_gaps, weights))


def mean_and_std(x: Array, order: Summation, flag: int, omit_nan: bool) -> tuple[Array, Array]:
    """Divide by n - 1 for flag 0, and by n for flag 1."""
    mean, squares, count = _one_pass(x, order, omit_nan) or _two_passes(x, order, omit_nan)
    # One value has no spread (0/1), and no value has no deviation (0/0).
    divisor = count if flag else count - (count > 1) * 1.0
    return mean, np.sqrt(squares / divisor)


def _two_passes(x: Array, order: Summation, omit_nan: bool) -> tuple[Array, Array, Any]:
    """Return the mean, the sum of the squared distances from it, and the count, as MATLAB does."""
    sums, has_gaps = known_total(x, order, omit_nan, None, ())
    count = _count(x, order, has_gaps)
    mean = _quotient(sums, count)
    return mean, total(x, order, skipping_nan(_squared) if has_gaps else _squared, (mean,)), count


def _one_pass(x: Array, order: Summation, omit_nan: bool) -> tuple[Array, Array, Any] | None:
    """The same for a large array of singles, where sums in double have digits to spare."""
    if x.dtype.char != "f" or x.size <= SMALL or is_dask(x):
        return None
    # Distances from a value of the slice itself keep the subtraction below from cancelling.
    center = np.nan_to_num(first(x, order.axes).astype(DOUBLE), posinf=0, neginf=0)
    sums, squares = sums_and_squares(x, order.axes, center)
    if omit_nan and np.isnan(sums).any():
        return None
    count = _count(x, order, omit_nan=False)
    return (center * count + sums) / count, squares - sums * sums / count, count


def weighted_mean_and_std(
    x: Array, order: Summation, weights: Array, omit_nan: bool
) -> tuple[Array, Array]:
    whole = _count(x, order, omit_nan, weights)
    share, spread = _share, _share_of_square
    if omit_nan:
        share, spread = skipping_nan(share), skipping_nan(spread)
    nan_if_no_weight = whole / whole
    mean = total(x, order, share, (weights, whole)) * nan_if_no_weight
    return mean, np.sqrt(total(x, order, spread, (weights, whole, mean))) * nan_if_no_weight


def center_and_spread(x: Array, order: Summation, flag: int, omit_nan: bool) -> tuple[Array, Array]:
    """Return mean and deviation in x's class, without rounding residue in constant slices."""
    mean, deviation = mean_and_std(x, order, flag, omit_nan)
    suspect = (deviation <= _CONSTANT_RESIDUE * abs(mean) + _LEAST_DEVIATION) | np.isinf(deviation)
    if may_be_true(suspect):
        low, high = extrema(x, order.axes)
        constant = suspect & (low == high)
        lost = ((deviation < _LEAST_DEVIATION) | np.isinf(deviation)) & ~constant
        # On Dask, every call would have to pay for these passes.
        if not is_dask(x) and lost.any():
            factor = np.where(lost, np.where(deviation < 1, _SAFE_FACTOR, 1 / _SAFE_FACTOR), 1)
            mean, deviation = (
                each / factor for each in mean_and_std(x * factor, order, flag, omit_nan)
            )
        mean, deviation = np.where(constant, low, mean), np.where(constant, 0.0, deviation)
    return in_class_of(x, mean), in_class_of(x, deviation)


def in_class_of(x: Array, statistic: Array) -> Array:
    """Round a statistic to single if x is single."""
    if float_dtype(x.dtype).char in "dD":
        return statistic
    return statistic.astype(np.complex64 if statistic.dtype.kind == "c" else np.float32)


def standardize(x: Array, out: Array, center: Any, scale: Any) -> Array:
    return divide(np.subtract(x, center, out), out, scale)


def divide(x: Array, out: Array, divisor: Any) -> Array:
    if out.dtype.kind == "c" and not np.iscomplexobj(divisor):
        # NumPy's complex division multiplies by a reciprocal, which rounds twice.
        np.divide(x.real, divisor, out.real)
        np.divide(x.imag, divisor, out.imag)
    else:
        np.divide(x, divisor, out)
    return out


def magnitude(x: Array, out: Array) -> Array:
    np.abs(x, out.real)
    return out.real


def skipping_nan(term: Formula | None) -> Formula:
    """Return the term that is 0 where x is NaN."""
    return partial(_zero_where_nan, term)


def _zero_where_nan(term: Formula | None, x: Array, out: Array, *operands: Any) -> Array:
    missing = np.isnan(x)
    terms = np.positive(x, out) if term is None else term(x, out, *operands)
    np.copyto(terms, 0.0, where=missing)
    return terms


def known_total(
    x: Array, order: Summation, omit_nan: bool, term: Formula | None, operands: tuple[Any, ...]
) -> tuple[Array, bool]:
    """Return sums, and whether any NaN had to be left out of them."""
    sums = total(x, order, term, operands)
    if omit_nan and may_be_true(np.isnan(sums)):
        return total(x, order, skipping_nan(term), operands), True
    return sums, False


def _count(x: Array, order: Summation, omit_nan: bool, weights: Array | None = None) -> Any:
    """Return the number of values that count in each slice, or their total weight."""
    if omit_nan:
        return total(x, order, _known_weight, (1.0 if weights is None else weights,))
    return float(slice_length(x.shape, order.axes)) if weights is None else total(weights, order)


def _quotient(sums: Array, count: Any) -> Array:
    if sums.dtype is DOUBLE:
        quotient: Array = sums / count
        return quotient
    return pointwise(lambda a, b: divide(a, np.empty_like(a), b), sums, count)


def _squared(x: Array, out: Array, mean: Array) -> Array:
    np.subtract(x, mean, out)
    distance = magnitude(out, out) if out.dtype.kind == "c" else out
    np.square(distance, distance)
    return distance


def _known_weight(x: Array, out: Array, weights: Any) -> Array:
    np.multiply(x == x, weights, out.real)
    return out.real


def _weighted(x: Array, out: Array, weights: Array) -> Array:
    np.multiply(x, weights, out)
    return out


def _share(x: Array, out: Array, weights: Array, whole: Any) -> Array:
    return _weighted(x, out, weights / whole)


def _share_of_square(x: Array, out: Array, weights: Array, whole: Any, mean: Array) -> Array:
    squares = _squared(x, out, mean)
    return _share(squares, squares, weights, whole)
