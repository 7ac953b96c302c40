"""randperm and dividerand."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, overload

from matcompat._arrays import Array
from matcompat._calling.arguments import is_default
from matcompat._calling.numbers import as_real_number
from matcompat._calling.outputs import output_count
from matcompat._random.sizes import as_whole_number
from matcompat._random.stream import STREAM

_DEFAULT_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}


def randperm(n: float) -> Array:
    """Shuffle the numbers from 1 to n."""
    return _shuffled(as_whole_number("randperm", "n", n, least=0))


@overload
def dividerand(
    q: float,
    train_ratio: float | None = ...,
    val_ratio: float | None = ...,
    test_ratio: float | None = ...,
    *,
    nargout: Literal[1],
) -> Array: ...
@overload
def dividerand(
    q: float,
    train_ratio: float | None = ...,
    val_ratio: float | None = ...,
    test_ratio: float | None = ...,
    *,
    nargout: Literal[2, 3] | None = ...,
) -> tuple[Array, ...]: ...
def dividerand(
    q: float,
    train_ratio: float | None = 0.7,
    val_ratio: float | None = 0.15,
    test_ratio: float | None = 0.15,
    *,
    nargout: int | None = None,
) -> Array | tuple[Array, ...]:
    """Divide q samples at random into a training, a validation and a test set.

    MATLAB: [trainInd, valInd, testInd] = dividerand(Q, 0.7, 0.15, 0.15)
    Python: train_ind, val_ind, test_ind = dividerand(q, 0.7, 0.15, 0.15)

    Parameters
    ----------
    q : int
        The number of samples.
    train_ratio, val_ratio, test_ratio : float
        The share of each set. They are divided by their sum, so 70, 15, 15 works too.
    nargout : int, default 3
        How many of the sets to return.

    Returns
    -------
    train_ind, val_ind, test_ind : ndarray
        1-D integer arrays in rising order. They count from 1, so subtract 1 to index.

    See Also
    --------
    randperm, rng

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> [part.tolist() for part in dividerand(8, 0.5, 0.25, 0.25)]
    [[3, 6, 7, 8], [1, 5], [2, 4]]
    """
    count = output_count("dividerand", nargout, 3, 3)
    total = as_whole_number("dividerand", "q", q, least=0)
    train, val, _ = set_sizes("dividerand", total, (train_ratio, val_ratio, test_ratio))
    order = _shuffled(total)
    sets = order[:train], order[train : train + val], order[train + val :]
    for each in sets:
        each.sort()
    return sets[0] if count == 1 else sets[:count]


def _nearest(count: float) -> int:
    return math.floor(count) + (count % 1 >= 0.5)


def set_sizes(
    function: str, q: int, ratios: Sequence[Any], rounding: Callable[[float], int] = _nearest
) -> tuple[int, int, int]:
    """Return how many of q samples train, validate and test. Training gets what is left.

    >>> set_sizes("f", 10, (70, 15, 15)), set_sizes("f", 10, (70, 15, 15), math.floor)
    ((6, 2, 2), (8, 1, 1))
    """
    train, val, test = (
        default if is_default(ratio) else as_real_number(function, name, ratio)
        for ratio, (name, default) in zip(ratios, _DEFAULT_RATIOS.items(), strict=True)
    )
    total = train + val + test
    if min(train, val, test) < 0 or total == 0:
        raise ValueError(
            f"{function}: the ratios must be 0 or more, and not all 0, "
            f"got {train:g}, {val:g} and {test:g}."
        )
    val_count = rounding(val / total * q)
    # Without a training set, two halves that both round up would be one too many.
    test_count = min(rounding(test / total * q), q - val_count)
    return q - val_count - test_count, val_count, test_count


def _shuffled(n: int) -> Array:
    order = STREAM.draws((n,)).argsort(kind="stable")
    order += 1
    return order
