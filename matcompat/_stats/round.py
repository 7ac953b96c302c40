"""round."""

from __future__ import annotations

from functools import cache, partial
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array, float_dtype, nearest_whole
from matcompat._calling.arguments import is_default
from matcompat._calling.containers import as_data
from matcompat._calling.hints import FrameOrDask
from matcompat._calling.numbers import as_whole_number, brief
from matcompat._engine.blocks import Formula
from matcompat._engine.elementwise import map_elements

# More decimals than this, or fewer than its negative, change no result.
_MOST_DECIMALS = 350


@overload
def round(x: float, n: float | None = None, type: str = "decimals") -> np.float64: ...
@overload
def round(x: FrameOrDask, n: float | None = None, type: str = "decimals") -> Any: ...
@overload
def round(x: ArrayLike, n: float | None = None, type: str = "decimals") -> Array: ...
def round(x: ArrayLike | FrameOrDask, n: float | None = None, type: str = "decimals") -> Any:
    """Round to the nearest whole number or to n digits, with halves away from zero.

    MATLAB: Y = round(X, 3, 'significant')    Python: y = round(x, 3, "significant")

    Python's and NumPy's `round` send halves to the even neighbour. So as not to hide Python's,
    `from matcompat import *` leaves this function out: import it by name.

    Parameters
    ----------
    x : array_like, DataFrame, Series or Dask array
        The real and imaginary parts of complex numbers are rounded apart.
    n : int, optional
        The number of digits to keep. -1 rounds to tens, and -2 to hundreds.
    type : "decimals" or "significant", optional
        Whether n counts from the decimal point, or from the first digit that is not 0.

    Returns
    -------
    array or scalar
        Doubles, or singles for single x. Use `int(round(x))` for an index.

    See Also
    --------
    num2str

    Examples
    --------
    >>> round([0.5, 2.5, -2.5]).tolist()
    [1.0, 3.0, -3.0]
    >>> print(round(2.05, 1), round(3132, 2, "significant"))
    2.1 3100.0
    """
    formula = _formula(n, type)
    data = as_data("round", "x", x)
    dtype = float_dtype(data.values.dtype)
    if dtype.kind == "c":
        formula = partial(_each_part, formula)
    return data.restore(map_elements(formula, data.values, (), dtype))


def _formula(n: Any, kind: Any) -> Formula:
    word = kind.lower() if isinstance(kind, str) else None
    if isinstance(n, str) or (word == "significant" and is_default(n)):
        raise TypeError("round: the type needs n before it, as in round(x, 3, 'significant').")
    if word == "significant":
        digits = as_whole_number("round", "n", n, least=1)
        return partial(_to_significant, min(digits, _MOST_DECIMALS))
    if word != "decimals":
        raise ValueError(f"round: type must be 'decimals' or 'significant', got {brief(kind)}.")
    decimals = 0 if is_default(n) else as_whole_number("round", "n", n)
    decimals = max(-_MOST_DECIMALS, min(decimals, _MOST_DECIMALS))
    return partial(_to_decimals, decimals) if decimals else nearest_whole


def _each_part(formula: Formula, x: Array, out: Array) -> Array:
    formula(x.real, out.real)
    formula(x.imag, out.imag)
    return out


def _to_significant(digits: int, x: Array, out: Array) -> Array:
    decimals = np.abs(x, dtype=float)
    with np.errstate(divide="ignore"):
        np.floor(np.log10(decimals, decimals), decimals)
    np.subtract(digits - 1, decimals, decimals)
    # 0, Inf and NaN have no first digit, and any count leaves them as they are.
    np.fmax(np.fmin(decimals, _MOST_DECIMALS, decimals), -_MOST_DECIMALS, decimals)
    return _to_decimals(decimals.astype(np.int16), x, out)


def _to_decimals(decimals: int | Array, x: Array, out: Array) -> Array:
    factor, divisor = (table[_MOST_DECIMALS + decimals] for table in _powers_of_ten(x.dtype))
    with np.errstate(all="ignore"):
        scaled = x * factor
        scaled /= divisor
        # From here on a number has no digit to lose, and scaling it back could only change it.
        stays = ~(abs(scaled) < 2 / np.finfo(x.dtype).eps)
        originals = x[stays]
        nearest_whole(scaled, out)
        out *= divisor
        out /= factor
    out[stays] = originals
    return out


@cache
def _powers_of_ten(dtype: np.dtype[Any]) -> list[Array]:
    """Return 10**decimals as factors and divisors, because only positive powers are exact."""
    most = int(np.log10(np.finfo(dtype).max))
    decimals = np.arange(-_MOST_DECIMALS, _MOST_DECIMALS + 1).clip(-most - 1, most + most // 2)
    # Where one of the two would overflow, the other takes the rest.
    up = decimals.clip(0, most) - (decimals < -most)
    # Parsed from text, because NumPy's power is not always the nearest double.
    return [np.array([float(f"1e{n}") for n in powers], dtype) for powers in (up, up - decimals)]
