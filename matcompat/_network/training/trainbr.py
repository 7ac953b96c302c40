"""trainbr: Levenberg-Marquardt with Bayesian regularization, after Foresee and Hagan.

It minimises beta·e'e + alpha·w'w. gamma estimates how many of the weights the data determines.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from matcompat._network.training.objective import Epochs, Point
from matcompat._network.training.trainlm import damped_step, solve_shifted


def trainbr(point: Point, parameters: Mapping[str, float]) -> Epochs:
    elements, identity = point.objective.elements, np.eye(len(point.w))
    mu, gamma, square = parameters["mu"], float(len(point.w)), point.jacobian_square()
    while True:
        weight_squares = float(point.w @ point.w)
        yield point, {"mu": mu, "gamk": gamma, "ssX": weight_squares}
        alpha = gamma / (2 * weight_squares) if weight_squares else 1.0
        beta = (elements - gamma) / (2 * elements * point.perf)
        beta = beta if beta > 0 else 1 / elements
        slope = beta * elements / 2 * point.gradient + alpha * point.w
        cost = partial(_cost, alpha, beta * elements)
        moved, mu = damped_step(
            point, beta * square + alpha * identity, slope, cost, mu, parameters
        )
        if moved is not point:
            point, square = moved, moved.jacobian_square()
            gamma = len(identity) - alpha * solve_shifted(beta * square, alpha, identity).trace()


def _cost(weight_share: float, error_share: float, point: Point) -> float:
    return float(error_share * point.perf + weight_share * (point.w @ point.w))
