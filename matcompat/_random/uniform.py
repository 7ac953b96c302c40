"""rand, rands and randi, which take one draw for each value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.numbers import as_numbers, as_whole_number, brief
from matcompat._random.sizes import Size, shape_and_class
from matcompat._random.stream import STREAM, as_seed, require_twister

_LARGEST_EXACT_INTEGER = {"double": 2**53, "single": 2**24}
_INTEGER_CLASSES = ("int8", "uint8", "int16", "uint16", "int32", "uint32")


@overload
def rand() -> np.float64: ...
@overload
def rand(generator: Literal["twister"], seed: float, /) -> None: ...  # type: ignore[overload-overlap]
@overload
def rand(*size: Size) -> Array: ...
def rand(*size: Size) -> Array | np.float64 | None:
    """Draw uniform random numbers between 0 and 1: the ones that MATLAB draws.

    MATLAB: x = rand(3, 4)    Python: x = rand(3, 4)

    The old form `rand("twister", seed)` seeds the stream. Unlike `rng`, it takes 0 literally.

    Parameters
    ----------
    *size : int or sequence of int
        Nothing for a scalar, `n` for n×n, or the lengths, one by one or as a vector.
        A tuple, such as `x.shape`, is the exact shape of the result.

    Returns
    -------
    ndarray or scalar
        Doubles, filled in column by column.

    See Also
    --------
    rng, randn, randi, rands

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> rand(2).round(4).tolist()
    [[0.8147, 0.127], [0.9058, 0.9134]]
    """
    if len(size) == 2 and isinstance(size[0], str):
        require_twister("rand", size[0])
        STREAM.seed(as_seed("rand", size[1]), zero_is_default=False)
        return None
    shape, _ = shape_and_class("rand", size)
    return STREAM.draws(shape)[()]


def rands(s: float, r: float = 1) -> Array:
    """Draw uniform random weights between -1 and 1, as `2 * rand(s, r) - 1`.

    MATLAB: W = rands(S, R)    Python: w = rands(s, r)

    Parameters
    ----------
    s : int
        The number of rows, one for each neuron.
    r : int, default 1
        The number of columns, one for each input.

    Returns
    -------
    ndarray
        s×r doubles.

    See Also
    --------
    rand, rng

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> rands(2).round(4).tolist()
    [[0.6294], [0.8116]]
    """
    shape = as_whole_number("rands", "s", s, least=0), as_whole_number("rands", "r", r, least=0)
    weights = STREAM.draws(shape)
    weights *= 2
    weights -= 1
    return weights


@overload
def randi(imax: float | Sequence[float] | Array, /) -> np.float64: ...
@overload
def randi(imax: float | Sequence[float] | Array, size: Size, /, *more: Size) -> Array: ...
def randi(imax: float | Sequence[float] | Array, /, *size: Size) -> Array | np.float64:
    """Draw random whole numbers from 1 to `imax`, or within `[imin, imax]`, ends included.

    MATLAB: x = randi([-10 10], 1, 5)    Python: x = randi([-10, 10], 1, 5)

    Parameters
    ----------
    imax : int or pair of int
        The largest value, or the smallest and the largest.
    *size : int or sequence of int
        As for `rand`. The name of a class, such as "int32" or "single", may follow.

    Returns
    -------
    ndarray or scalar
        Doubles, as in MATLAB, unless a class is named. To index with them, name "int32".

    See Also
    --------
    rand, randperm, rng

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> randi([-10, 10], 1, 5).tolist()
    [[7.0, 9.0, -8.0, 9.0, 3.0]]
    """
    shape, class_name = shape_and_class("randi", size, (*_LARGEST_EXACT_INTEGER, *_INTEGER_CLASSES))
    low, high = _limits(imax, class_name)
    values = STREAM.draws(shape)
    values *= high - low + 1
    np.floor(values, out=values)
    values += low
    return values.astype(class_name, copy=False)[()]


def _limits(imax: Any, class_name: str) -> tuple[int, int]:
    given = [imax] if type(imax) is int else as_numbers("randi", "imax", imax).ravel().tolist()
    if len(given) not in (1, 2):
        raise ValueError(f"randi: pass imax or [imin, imax] first, got {brief(imax)}.")
    low, high = (as_whole_number("randi", "a limit", limit) for limit in [1, *given][-2:])
    if low > high:
        raise ValueError(f"randi: there is no whole number from {low} up to {high}. Raise imax.")
    if class_name in _INTEGER_CLASSES:
        least, most = np.iinfo(class_name).min, np.iinfo(class_name).max
    else:
        least, most = -_LARGEST_EXACT_INTEGER[class_name], _LARGEST_EXACT_INTEGER[class_name]
    if low < least or high > most or high - low >= _LARGEST_EXACT_INTEGER["double"]:
        raise ValueError(
            f"randi: the range from {low} to {high} is too large for the class {class_name}. "
            f"Keep it between {least} and {most}, with at most 2**53 values."
        )
    return low, high
