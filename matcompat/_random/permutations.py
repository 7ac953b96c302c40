"""randperm and dividerand."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, overload

import numpy as np

from matcompat._arrays import Array, nearest_whole
from matcompat._calling.arguments import is_default
from matcompat._calling.numbers import as_real_number, as_whole_number
from matcompat._calling.outputs import Outputs, output_count
from matcompat._random.stream import STREAM

_DEFAULT_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}
_LARGEST_N = 2**53
# Below this many values, argsort is quicker than packing each draw with its place.
_FEW_VALUES = 500
# Below this mean distance between picked values, stepping is quicker than jumping.
_SHORT_GAP = 32


def randperm(n: float, k: float | None = None) -> Array:
    """Shuffle the numbers from 1 to n, or pick k different ones among them.

    MATLAB: p = randperm(n); x(p, :)    Python: p = randperm(n); x[p - 1, :]

    Parameters
    ----------
    n : int
        The largest number.
    k : int, optional
        How many to pick. As in MATLAB, they are not the first k of `randperm(n)`.

    Returns
    -------
    ndarray
        A 1-D integer array. It counts from 1, so subtract 1 to index.

    See Also
    --------
    dividerand, randi, rng

    Examples
    --------
    >>> from matcompat import rng
    >>> _ = rng(0)
    >>> randperm(6).tolist(), randperm(10, 3).tolist()
    ([6, 3, 5, 1, 2, 4], [1, 8, 9])
    """
    total = as_whole_number("randperm", "n", n, least=0)
    if total > _LARGEST_N:
        raise ValueError(f"randperm: n must be at most 2**53, got {total}.")
    if is_default(k):
        return _shuffled(total)
    count = as_whole_number("randperm", "k", k, least=0)
    if count > total:
        raise ValueError(
            f"randperm: cannot pick k={count} different numbers from 1 to n={total}. "
            "Pass n first and a k up to n, or use randi to allow repeats."
        )
    return _picked(total, count)


@overload
def dividerand(
    q: float,
    train_ratio: float = ...,
    val_ratio: float = ...,
    test_ratio: float = ...,
    *,
    nargout: Literal[1],
) -> Array: ...
@overload
def dividerand(
    q: float,
    train_ratio: float = ...,
    val_ratio: float = ...,
    test_ratio: float = ...,
    *,
    nargout: Literal[2, 3] | None = ...,
) -> tuple[Array, ...]: ...
def dividerand(
    q: float,
    train_ratio: float = 0.7,
    val_ratio: float = 0.15,
    test_ratio: float = 0.15,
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
    if np.size(q) > 1:
        raise ValueError(
            "dividerand: q is the number of samples, not the data. For samples in columns, pass "
            "x.shape[1], and then take x[:, train_ind - 1]."
        )
    total = as_whole_number("dividerand", "q", q, least=0)
    train, val, _ = set_sizes("dividerand", total, (train_ratio, val_ratio, test_ratio))
    order = _shuffled(total)
    sets = order[:train], order[train : train + val], order[train + val :]
    for each in sets:
        each.sort()
    return sets[0] if count == 1 else Outputs(sets[:count])


def set_sizes(
    function: str, q: int, ratios: Sequence[Any], rounding: Callable[[Any], Any] = nearest_whole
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
    val_count = int(rounding(np.float64(val / total * q)))
    # Without a training set, two halves that both round up would be one too many.
    test_count = min(int(rounding(np.float64(test / total * q))), q - val_count)
    return q - val_count - test_count, val_count, test_count


def _shuffled(n: int) -> Array:
    order = sorting_order(STREAM.draws((n,)))
    order += 1
    return order


def sorting_order(draws: Array) -> Array:
    """Return the places of the draws from least to greatest, with equal ones in their order."""
    if len(draws) < _FEW_VALUES:
        return draws.argsort(kind="stable")
    # Sorting values is several times as fast as argsort, so a key's low bits carry its place.
    place_mask = 2 ** len(draws).bit_length() - 1
    keys = np.multiply(draws, 2.0**63, out=np.empty(len(draws), np.int64), casting="unsafe")
    keys &= ~place_mask
    keys |= np.arange(len(draws))
    keys.sort()
    # Neighbours that differ only in the bits that were given up are sorted again.
    close = np.flatnonzero(keys[1:] ^ keys[:-1] <= place_mask)
    close = np.union1d(close, close + 1)
    keys &= place_mask
    keys[close] = keys[close][draws[keys[close]].argsort(kind="stable")]
    return keys


def _picked(n: int, k: int) -> Array:
    """Pick values in rising order with one draw each, and shuffle each in with another."""
    picked: list[int] = []
    value = 0
    for count, (for_gap, for_place) in enumerate(zip(*STREAM.draws((2, k)).tolist(), strict=True)):
        value += _gap(n - value, k - count, for_gap)
        place = int(for_place * (count + 1))
        picked.append(value)
        picked[count], picked[place] = picked[place], value
    return np.array(picked, np.int64)


def _gap(left: int, wanted: int, draw: float) -> int:
    """Return the shortest run of the values left that holds a pick with a chance of `draw`."""
    gap, chance_of_none = 0, 1.0
    if left > _SHORT_GAP * wanted:
        # No value of the run is missed less often than with the fewest left, which bounds the
        # gap from below, to within a few steps.
        gap = max(int((left - wanted) * -math.expm1(math.log1p(-draw) / wanted)) - 1, 0)
        fewer, more = sorted((gap, wanted))
        chance_of_none = float(np.prod(1 - more / np.arange(left, left - fewer, -1)))
    while True:
        chance_of_none *= 1 - wanted / (left - gap)
        gap += 1
        if chance_of_none <= 1 - draw:
            return gap
