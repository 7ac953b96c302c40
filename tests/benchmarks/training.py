"""The time that trainlm takes to reach a training error, beside scikit-learn and SciPy.

All fit the same tanh network to the same scaled data from the same starting weights, and stop at
the first evaluation that meets the goal. A peer that has not met it within its time limit is
stopped and counted as finished, which can only flatter it. The peers use the threads of BLAS as
they do by default. Set OPENBLAS_NUM_THREADS=1 to time them without, which can be faster.
"""

import contextlib
import time
from functools import partial

import numpy as np
from scipy.optimize import least_squares
from sklearn.datasets import load_diabetes, make_friedman1
from sklearn.neural_network import MLPRegressor

from matcompat import getwb, mapminmax, minmax, newff, rng, train
from tests.benchmarks.timing import Case


def peaks(samples):
    a, b = x = np.random.default_rng(0).uniform(-3, 3, (2, samples))
    t = 3 * (1 - a) ** 2 * np.exp(-(a**2) - (b + 1) ** 2) - np.exp(-((a + 1) ** 2) - b**2) / 3
    return x, t - 10 * (a / 5 - a**3 - b**5) * np.exp(-(a**2) - b**2)


def diabetes(samples):
    x, t = load_diabetes(return_X_y=True)
    return x[:samples].T, t[:samples]


def friedman(samples):
    x, t = make_friedman1(samples, 10, noise=0.5, random_state=0)
    return x.T, t


def robot_arm(samples):
    """The position of a hand from the angles of three joints."""
    turn, shoulder, elbow = x = np.random.default_rng(0).uniform(-1.5, 1.5, (3, samples))
    reach = np.cos(shoulder) + np.cos(shoulder + elbow)
    height = np.sin(shoulder) + np.sin(shoulder + elbow)
    return x, np.array([reach * np.cos(turn), reach * np.sin(turn), height])


# The data, its samples, the hidden neurons, the goal as a share of the targets' variance, the
# number of starts, and the seconds that a peer may take for them all.
PROBLEMS = [
    (peaks, 300, 20, 0.02, 5, 1),
    (diabetes, 442, 10, 0.35, 5, 1),
    (friedman, 2_000, 10, 0.02, 3, 1),
    (robot_arm, 10_000, 20, 0.002, 1, 2),
    (friedman, 100_000, 10, 0.02, 1, 3.5),
]


def cases(folder):
    for make, samples, hidden, share, starts, limit in PROBLEMS:
        x, t = (mapminmax(np.atleast_2d(each), nargout=1) for each in make(samples))
        goal = share * t.var(axis=1).mean()
        rng(0)
        nets = [newff(minmax(x), [hidden, len(t)], ["tansig", "purelin"]) for _ in range(starts)]
        fits = {
            "MLPRegressor": with_lbfgs,
            "least_squares (trf)": partial(with_least_squares, "trf"),
            "least_squares (lm)": partial(with_least_squares, "lm"),
        }
        peers = {name: partial(race, fit, nets, x, t, goal, limit) for name, fit in fits.items()}
        label = f"{make.__name__}, {samples:,} samples, {len(x)}-{hidden}-{len(t)} network"
        ours = partial(with_trainlm, nets, x, t, goal)
        assert all(np.mean((net(x) - t) ** 2) <= goal for net in ours())
        yield Case("trainlm to a goal", label, ours, peers)


def with_trainlm(nets, x, t, goal):
    for net in nets:
        net.trainParam.goal, net.trainParam.showWindow = goal, False
    return [train(net, x, t) for net in nets]


class Finished(Exception):
    pass


def race(fit, nets, x, t, goal, limit):
    deadline = time.perf_counter() + limit

    def judge(mse):
        if mse <= goal or time.perf_counter() > deadline:
            raise Finished

    for net in nets:
        with contextlib.suppress(Finished):
            fit(net, x, t, judge)


def with_lbfgs(net, x, t, judge):
    starts = [(net.IW[0].T, net.b[0].ravel()), (net.LW[1, 0].T, net.b[1].ravel())]

    class Watched(MLPRegressor):
        def _init_coef(self, *args):
            return starts.pop(0)

        def _loss_grad_lbfgs(self, *args):
            loss, gradient = super()._loss_grad_lbfgs(*args)
            judge(2 * loss)
            return loss, gradient

    options = {"solver": "lbfgs", "alpha": 0, "tol": 0, "max_iter": 10**6, "max_fun": 10**6}
    model = Watched(hidden_layer_sizes=[len(net.b[0])], activation="tanh", **options)
    model.fit(x.T, t.T if len(t) > 1 else t[0])


def with_least_squares(method, net, x, t, judge):
    hidden, outputs, ones = len(net.b[0]), len(t), np.ones((1, x.shape[1]))
    inputs = np.vstack([ones, x])
    split = hidden * len(inputs)

    def layers(w):
        first, second = w[:split].reshape(-1, hidden).T, w[split:].reshape(-1, outputs).T
        return np.vstack([ones, np.tanh(first @ inputs)]), second

    def errors(w):
        a, second = layers(w)
        e = (second @ a - t).ravel()
        judge(e @ e / len(e))
        return e

    def jacobian(w):
        a, second = layers(w)
        delta = second[:, 1:].T[:, :, None] * (1 - a[1:, None] ** 2)
        by_first = inputs[:, None, None] * delta
        by_second = a[:, None, None] * np.eye(outputs)[:, :, None]
        return np.vstack([by_first.reshape(split, -1), by_second.reshape(-1, t.size)]).T

    least_squares(errors, getwb(net).ravel(), jacobian, method=method, max_nfev=10**6)
