"""perform."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, size_text
from matcompat._network.network import complete_fields
from matcompat._network.places import weight_vector
from matcompat._network.training.performance import read_performance, regularized
from matcompat._process.samples import read_samples
from matcompat._struct import Struct


def perform(net: Struct, t: ArrayLike, y: ArrayLike) -> np.float64:
    """Measure outputs against targets with the network's performance function.

    MATLAB: perf = perform(net, t, y)    Python: perf = perform(net, t, y)

    Parameters
    ----------
    net : Network
        Its `performFcn` is "mse" or "crossentropy". Its `performParam.regularization` counts.
    t, y : array_like or DataFrame
        Targets and outputs of the same size. Where either is NaN, the element is left out, so
        ``t * tr.testMask[0]`` measures the test set.

    Returns
    -------
    perf : float

    See Also
    --------
    train

    Examples
    --------
    >>> from matcompat import fitnet
    >>> float(perform(fitnet(), [1, 2, float("nan")], [1, 4, 7]))
    2.0
    """
    fields = complete_fields("perform", net)
    performance, regularization = read_performance("perform", fields)
    targets, outputs = read_samples("perform", "t", t), read_samples("perform", "y", y)
    if targets.values.shape != outputs.values.shape:
        raise ValueError(
            f"perform: t is {size_text(targets.values.shape)} and y is "
            f"{size_text(outputs.values.shape)}. Pass targets and outputs of the same size."
        )
    for axis, labels in enumerate(targets.labels):
        outputs = outputs.ordered_as("perform", "y", axis, labels, "t")
    performance.check_targets("perform", targets.values)
    with np.errstate(all="ignore"):
        losses = performance.losses(targets.values.astype(DOUBLE), outputs.values.astype(DOUBLE))
        known = losses[~(np.isnan(targets.values) | np.isnan(outputs.values))]
        weights = weight_vector("perform", fields) if regularization else np.empty(0)
        return np.float64(regularized(known.sum() / known.size, weights, regularization))
