"""trainscg: Møller's scaled conjugate gradient. `damping` is his lambda, and `delta` his delta."""

import itertools
from collections.abc import Mapping

import numpy as np

from matcompat._network.training.objective import Epochs, Point


def trainscg(point: Point, parameters: Mapping[str, float]) -> Epochs:
    direction = -point.gradient
    # `included` is the part of the damping that delta already holds, and None after a step.
    damping, included, delta = parameters["lambda"], None, 0.0
    for epoch in itertools.count():
        yield point, {}
        length_squared = direction @ direction
        if included is None:
            nudge = parameters["sigma"] / np.sqrt(length_squared)
            change = point.moved(nudge * direction).gradient - point.gradient
            delta, included = direction @ (change / nudge), 0.0
        delta += (damping - included) * length_squared
        if delta <= 0:
            delta, damping = (
                damping * length_squared - delta,
                2 * (damping - delta / length_squared),
            )

        descent = -(direction @ point.gradient)
        trial = point.moved(descent / delta * direction)
        agreement = 2 * delta * (point.perf - trial.perf) / descent**2
        if agreement >= 0:
            old, new = point.gradient, trial.gradient
            restarts = epoch % len(new) == 0
            direction = -new if restarts else (new @ new - new @ old) / descent * direction - new
            point, included = trial, None
        else:
            included = damping
        if agreement >= 0.75:
            damping /= 4
        elif agreement < 0.25:
            # MATLAB divides by the length of the new direction, where the paper has the old one.
            damping += delta * (1 - agreement) / (direction @ direction)
