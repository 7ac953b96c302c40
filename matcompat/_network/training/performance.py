"""The performance functions: mse and crossentropy, each the mean of a loss for every element."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._network.functions import look_up
from matcompat._network.training.parameters import checked_number, parameters_of
from matcompat._struct import Struct

_EPS = 2.0**-52


class Performance(NamedTuple):
    """`losses(t, y)` gives each element's loss, and `slopes(t, y)` its derivative by y."""

    losses: Callable[[Array, Array], Array]
    slopes: Callable[[Array, Array], Array]
    check_targets: Callable[[str, Array], None] = lambda function, t: None
    defaults: Mapping[str, Any] = {"regularization": 0, "normalization": "none"}


def _squared_errors(t: Array, y: Array) -> Array:
    errors: Array = y - t
    errors *= errors
    return errors


def _cross_entropies(t: Array, y: Array) -> Array:
    y = y.clip(_EPS, 1 - _EPS)
    losses: Array = -t * np.log(y)
    # One row stands for two classes.
    return losses - (1 - t) * np.log(1 - y) if len(t) == 1 else losses


def _cross_entropy_slopes(t: Array, y: Array) -> Array:
    y = y.clip(_EPS, 1 - _EPS)
    slopes: Array = -t / y
    return slopes + (1 - t) / (1 - y) if len(t) == 1 else slopes


def _check_probabilities(function: str, t: Array) -> None:
    if ((t < 0) | (t > 1)).any():
        raise ValueError(
            f"{function}: crossentropy needs targets from 0 to 1, but t holds {np.nanmin(t):g} to "
            f"{np.nanmax(t):g}. Give each class a row of 0 and 1: np.unique(t)[:, None] == t."
        )


PERFORMANCES = {
    "mse": Performance(_squared_errors, lambda t, y: 2 * (y - t)),
    "crossentropy": Performance(_cross_entropies, _cross_entropy_slopes, _check_probabilities),
}


def read_performance(function: str, net: Struct) -> tuple[Performance, float]:
    """Return the network's performance function, and its regularization."""
    performance = look_up(function, "net.performFcn", net.performFcn, PERFORMANCES)
    given = {**performance.defaults, **parameters_of(net, "performParam")}
    if given["normalization"] != "none":
        raise ValueError(
            f"{function}: net.performParam.normalization is {given['normalization']!r}, but only "
            "'none' is supported. To weigh the rows of t alike, scale them with mapminmax."
        )
    share = checked_number(function, "performParam", "regularization", given["regularization"])
    return performance, share


def regularized(mean_loss: float, weights: Array, share: float) -> float:
    if not share:
        return mean_loss
    return float((1 - share) * mean_loss + share * np.square(weights).mean())
