"""The weight, net-input and transfer functions that a network may name.

A name from a file is only ever looked up in these tables. Columns are samples.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._engine.blocks import SMALL

T = TypeVar("T")

_UNBOUNDED = (-np.inf, np.inf)


class Transfer(NamedTuple):
    """A transfer function a = apply(n), which may overwrite n unless `backward` reads n."""

    apply: Callable[[Array], Array]
    output_range: tuple[float, float]
    # The net inputs to which it responds, over which initnw spreads the neurons.
    active_range: tuple[float, float] | None = None
    # backward(d, n, a) turns a derivative by a into the derivative by n.
    backward: Callable[[Array, Array, Array], Array] | None = None


def look_up(function: str, path: str, name: str, table: Mapping[str, T]) -> T:
    """Return the entry for a function that a network names at `path`."""
    if not isinstance(name, str) or name not in table:
        raise ValueError(
            f"{function}: {path} is the unknown or unsupported function {name!r}. "
            f"Use one of {quoted(table)}."
        )
    return table[name]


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


def _tansig_backward(d: Array, n: Array, a: Array) -> Array:
    slopes: Array = np.square(a)
    np.subtract(1.0, slopes, slopes)
    slopes *= d
    return slopes


def _logsig(n: Array) -> Array:
    np.exp(np.negative(n, n), n)
    n += 1.0
    return np.divide(1.0, n, n)


def _softmax(n: Array) -> Array:
    n -= np.maximum.reduce(n)
    np.exp(n, n)
    n /= np.add.reduce(n)
    return n


def _softmax_backward(d: Array, n: Array, a: Array) -> Array:
    shares: Array = a * (d - np.add.reduce(d * a))
    return shares


def _radbas(n: Array) -> Array:
    a: Array = np.square(n)
    np.exp(np.negative(a, a), a)
    return a


def _compet(n: Array) -> Array:
    winners = np.arange(len(n))[:, None] == n.argmax(axis=0)
    return np.where(np.isnan(n).any(axis=0), np.nan, winners)


WEIGHT_FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "dotprod": np.dot,
    "normprod": _normprod,
    "dist": _dist,
    "negdist": lambda weights, p: -_dist(weights, p),
    "mandist": lambda weights, p: _pairwise(weights, p, np.abs, np.add),
    "boxdist": lambda weights, p: _pairwise(weights, p, np.abs, np.maximum),
}

NET_INPUT_FUNCTIONS: dict[str, np.ufunc] = {"netsum": np.add, "netprod": np.multiply}

TRANSFER_FUNCTIONS = {
    "tansig": Transfer(_tansig, (-1, 1), (-2, 2), _tansig_backward),
    "logsig": Transfer(_logsig, (0, 1), (-4, 4), lambda d, n, a: d * (a * (1 - a))),
    "purelin": Transfer(lambda n: n, _UNBOUNDED, None, lambda d, n, a: d),
    "poslin": Transfer(
        lambda n: np.maximum(n, 0.0, out=n), (0, np.inf), None, lambda d, n, a: d * (a > 0)
    ),
    "softmax": Transfer(_softmax, (0, 1), None, _softmax_backward),
    "radbas": Transfer(_radbas, (0, 1), (-2, 2), lambda d, n, a: d * (-2 * n * a)),
    "radbasn": Transfer(
        lambda n: _softmax(-np.square(n)),
        (0, 1),
        (-2, 2),
        lambda d, n, a: -2 * n * _softmax_backward(d, n, a),
    ),
    "compet": Transfer(_compet, (0, 1)),
    "hardlim": Transfer(lambda n: np.heaviside(n, 1.0, n), (0, 1)),
    "hardlims": Transfer(lambda n: 2 * np.heaviside(n, 1.0, n) - 1, (-1, 1)),
    "satlin": Transfer(
        lambda n: n.clip(0.0, 1.0, n), (0, 1), (0, 1), lambda d, n, a: d * ((a > 0) & (a < 1))
    ),
    "satlins": Transfer(
        lambda n: n.clip(-1.0, 1.0, n), (-1, 1), (-1, 1), lambda d, n, a: d * (abs(a) < 1)
    ),
    "tribas": Transfer(
        lambda n: np.maximum(1 - abs(n), 0.0),
        (0, 1),
        (-1, 1),
        lambda d, n, a: d * (a > 0) * -np.sign(n),
    ),
    "netinv": Transfer(lambda n: 1 / n, _UNBOUNDED, None, lambda d, n, a: d * -(a * a)),
    "elliotsig": Transfer(
        lambda n: n / (1 + abs(n)), (-1, 1), (-2, 2), lambda d, n, a: d / (1 + abs(n)) ** 2
    ),
    "elliot2sig": Transfer(
        lambda n: n * abs(n) / (1 + n * n),
        (-1, 1),
        (-2, 2),
        lambda d, n, a: d * 2 * abs(n) / (1 + n * n) ** 2,
    ),
}
