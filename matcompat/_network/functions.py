"""The weight, net-input and transfer functions that a saved network may name.

A name from a file is only ever looked up in these tables. Columns are samples. A transfer
function may overwrite its argument.
"""

from collections.abc import Callable

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.blocks import SMALL


def _pairwise(weights: Array, p: Array, size: np.ufunc, merge: np.ufunc) -> Array:
    """Merge size(w - p) over the inputs, for each neuron's weights w and each sample p."""
    result = np.zeros((len(weights), p.shape[1]))
    if weights.size * p.shape[1] <= SMALL:
        merge.reduce(size(weights[:, :, None] - p), axis=1, out=result)
        return result
    for column, row in zip(weights.T, p, strict=True):
        difference = column[:, None] - row
        merge(result, size(difference, difference), out=result)
    return result


def _dist(weights: Array, p: Array) -> Array:
    return np.sqrt(_pairwise(weights, p, np.square, np.add))


def _normprod(weights: Array, p: Array) -> Array:
    sums = p.sum(axis=0)
    # Far from every training sample, all of a radial basis layer's outputs underflow to 0.
    shares: Array = p / np.where(sums == 0, 1, sums)
    return weights @ shares


def _tansig(n: Array) -> Array:
    # 2/(1+exp(-2n))-1 matches more of MATLAB's bits than tanh does.
    n *= -2.0
    np.exp(n, n)
    n += 1.0
    np.divide(2.0, n, n)
    n -= 1.0
    return n


def _logsig(n: Array) -> Array:
    np.exp(np.negative(n, n), n)
    n += 1.0
    return np.divide(1.0, n, n)


def _softmax(n: Array) -> Array:
    n -= np.maximum.reduce(n)
    np.exp(n, n)
    n /= np.add.reduce(n)
    return n


def _radbas(n: Array) -> Array:
    return np.exp(np.negative(np.square(n, n), n), n)


def _radbasn(n: Array) -> Array:
    return _softmax(-np.square(n))


def _compet(n: Array) -> Array:
    winners = np.arange(len(n))[:, None] == n.argmax(axis=0)
    return np.where(np.isnan(n).any(axis=0), np.nan, winners)


def _hardlim(n: Array) -> Array:
    return np.heaviside(n, 1.0, n)


WEIGHT_FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "dotprod": np.dot,
    "normprod": _normprod,
    "dist": _dist,
    "negdist": lambda weights, p: -_dist(weights, p),
    "mandist": lambda weights, p: _pairwise(weights, p, np.abs, np.add),
    "boxdist": lambda weights, p: _pairwise(weights, p, np.abs, np.maximum),
}

NET_INPUT_FUNCTIONS: dict[str, np.ufunc] = {"netsum": np.add, "netprod": np.multiply}

TRANSFER_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "tansig": _tansig,
    "logsig": _logsig,
    "purelin": lambda n: n,
    "poslin": lambda n: np.maximum(n, 0.0, out=n),
    "softmax": _softmax,
    "radbas": _radbas,
    "radbasn": _radbasn,
    "compet": _compet,
    "hardlim": _hardlim,
    "hardlims": lambda n: 2 * _hardlim(n) - 1,
    "satlin": lambda n: n.clip(0.0, 1.0, n),
    "satlins": lambda n: n.clip(-1.0, 1.0, n),
    "tribas": lambda n: np.maximum(1 - abs(n), 0.0),
    "netinv": lambda n: 1 / n,
    "elliotsig": lambda n: n / (1 + abs(n)),
    "elliot2sig": lambda n: n * abs(n) / (1 + n * n),
}
