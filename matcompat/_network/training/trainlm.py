"""trainlm: Levenberg-Marquardt, after Hagan and Menhaj."""

from collections.abc import Callable, Mapping

import numpy as np

from matcompat._arrays import Array
from matcompat._network.training.objective import Epochs, Point

_LEAST_MU = 1e-20


def trainlm(point: Point, parameters: Mapping[str, float]) -> Epochs:
    mu = parameters["mu"]
    while True:
        yield point, {"mu": mu}
        # mu is added to J'J/N, not to J'J. The gradient of mse is 2·J'e/N.
        curvature = point.jacobian_square()
        curvature /= point.objective.elements
        point, mu = damped_step(
            point, curvature, point.gradient / 2, lambda at: at.perf, mu, parameters
        )


def damped_step(
    point: Point,
    curvature: Array,
    slope: Array,
    cost: Callable[[Point], float],
    mu: float,
    parameters: Mapping[str, float],
) -> tuple[Point, float]:
    """Raise mu until a step lowers the cost, and return the new point and the next mu."""
    while mu <= parameters["mu_max"]:
        trial = point.moved(solve_shifted(curvature, mu, -slope))
        if cost(trial) < cost(point):
            return trial, max(mu * parameters["mu_dec"], _LEAST_MU)
        mu *= parameters["mu_inc"]
    return point, mu


def solve_shifted(matrix: Array, shift: float, right: Array) -> Array:
    """Solve (matrix + shift·I)·x = right. A singular matrix gives NaN, which no step accepts."""
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += shift
    try:
        # SciPy's Cholesky solver is faster, but takes longer to import than most runs last.
        return np.linalg.solve(shifted, right)
    except np.linalg.LinAlgError:
        return np.full(right.shape, np.nan)
