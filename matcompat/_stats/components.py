"""What pca and processpca share. Here the samples are the rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from matcompat._arrays import Array

_SAMPLES_PER_BLOCK = 2048


def sample_blocks(x: Array) -> Iterator[slice]:
    """Cut the samples into runs that fit in cache, but are several times as long as wide."""
    step = max(_SAMPLES_PER_BLOCK, 8 * x.shape[1])
    return (slice(start, start + step) for start in range(0, len(x), step))


def complete_samples(function: str, x: Array) -> Array:
    """Return the samples without NaN: x itself, if that is all of them."""
    if np.isfinite(x).all():
        return x
    if np.isinf(x).any():
        raise ValueError(f"{function}: x holds Inf. Replace it by NaN to leave that sample out.")
    complete: Array = x[~np.isnan(x).any(axis=1)]
    return complete


def triangular_factor(function: str, x: Array, center: Any = 0.0) -> Array:
    """Return R of x - center = QR, over the complete samples, without a copy of x.

    R has the same singular values and axes, and no more rows than columns.
    """
    factor: Array = np.empty((0, x.shape[1]))
    for block in sample_blocks(x):
        samples = complete_samples(function, x[block])
        stack = np.empty((len(factor) + len(samples), x.shape[1]), order="F")  # LAPACK's order
        stack[: len(factor)], stack[len(factor) :] = factor, samples
        stack[len(factor) :] -= center
        factor = np.asarray(np.linalg.qr(stack, "r"))
    return factor


def leading_signs(components: Array) -> Array:
    """Return, as a column, the sign of the first element of largest magnitude in each row."""
    if not components.size:
        return np.ones((len(components), 1))
    largest = np.take_along_axis(components, abs(components).argmax(1, keepdims=True), 1)
    return np.where(largest < 0, -1.0, 1.0)
