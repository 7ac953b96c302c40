"""The time that trainlm takes to reach a training error, beside scikit-learn and SciPy.

All fit the same tanh network to the same scaled data from the same starting weights, and stop at
the first evaluation that meets the goal. A peer that has not met it after LIMIT seconds is stopped
and counted as finished, which can only flatter it.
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

LIMIT = 4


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


# The data, its samples, the hidden neurons, the goal as a share of the variance, and the starts.
PROBLEMS = [
    (peaks, 300, 20, 0.02, 5),
    (diabetes, 442, 10, 0.35, 5),
    (friedman, 2_000, 10, 0.02, 3),
    (robot_arm, 10_000, 20, 0.002, 1),
    (friedman, 100_000, 10, 0.02, 1),
]


def cases(folder):
    for make, samples, hidden, share, starts in PROBLEMS:
        x, t = (mapminmax(np.atleast_2d(each), nargout=1) for each in make(samples))
        goal = share * t.var(axis=1).mean()
        rng(0)
        nets = [newff(minmax(x), [hidden, len(t)], ["tansig", "purelin"]) for _ in range(starts)]

        def from_each_start(fit, x=x, t=t, goal=goal, nets=nets):
            return [fit(net, x, t, goal) for net in nets]

        def reached(ours, _, x=x, t=t, goal=goal):
            assert all(np.mean((net(x) - t) ** 2) <= goal * 1.000001 for net in ours)

        peers = {
            "MLPRegressor": partial(from_each_start, with_lbfgs),
            "least_squares (trf)": partial(from_each_start, partial(with_least_squares, "trf")),
            "least_squares (lm)": partial(from_each_start, partial(with_least_squares, "lm")),
        }
        label = (
            f"{make.__name__}, {samples:,} samples, {len(x)}-{hidden}-{len(t)}, {starts} start(s)"
        )
        yield Case(
            "trainlm to a goal", label, partial(from_each_start, with_trainlm), peers, reached
        )


def with_trainlm(net, x, t, goal):
    net.trainParam.goal, net.trainParam.showWindow = goal, False
    return train(net, x, t)


class Finished(Exception):
    pass


def referee(goal):
    deadline = time.perf_counter() + LIMIT

    def judge(mse):
        if mse <= goal or time.perf_counter() > deadline:
            raise Finished

    return judge


def with_lbfgs(net, x, t, goal):
    judge = referee(goal)
    starts = [(net.IW[0].T, net.b[0].ravel()), (net.LW[1, 0].T, net.b[1].ravel())]

    class Watched(MLPRegressor):
        def _init_coef(self, *args):
            return starts.pop(0)

        def _loss_grad_lbfgs(self, *args):
            loss, gradient = super()._loss_grad_lbfgs(*args)
            judge(2 * loss)
            return loss, gradient

    options = {"solver": "lbfgs", "alpha": 0, "tol": 0, "max_iter": 10**6, "max_fun": 10**6}
    with contextlib.suppress(Finished):
        model = Watched(hidden_layer_sizes=[len(net.b[0])], activation="tanh", **options)
        model.fit(x.T, t.T if len(t) > 1 else t[0])


def with_least_squares(method, net, x, t, goal):
    judge = referee(goal)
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

    with contextlib.suppress(Finished):
        least_squares(errors, getwb(net).ravel(), jacobian, method=method, max_nfev=10**6)
