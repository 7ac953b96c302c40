"""What training minimises: the performance on the training set, as a function of the weights."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from matcompat._arrays import Array
from matcompat._network.forward_pass import Signals
from matcompat._network.training.derivatives import Activations, Derivatives
from matcompat._network.training.helper_threads import share_out
from matcompat._network.training.jacobian import jacobian_square
from matcompat._network.training.performance import read_performance, regularized
from matcompat._struct import Struct

_BLOCK = 2**16  # The elements of the widest layer's output, for one block of samples.
_LEAST_SAMPLES = 512  # Fewer make a matrix product inefficient.
_MOST_KEPT = 2**21  # With more samples × neurons, the layers' outputs are computed again, not kept.


class Block(NamedTuple):
    processed: Signals
    t: Array


class Measured(NamedTuple):
    t: Array
    forward: Activations
    loss: float


class Objective:
    """`sets` index the columns of x and t for training, validation and testing."""

    def __init__(self, net: Struct, x: Array, t: Array, sets: list[Array]) -> None:
        self.derivatives = Derivatives(net)
        self.weights, model = self.derivatives.weights, self.derivatives.model
        self.performance, self.regularization = read_performance("train", net)
        self.elements = len(t) * len(sets[0])
        self._keeps_layers = x.shape[1] * sum(layer.size for layer in model.layers) <= _MOST_KEPT
        width = max(_BLOCK // max(layer.size for layer in model.layers), _LEAST_SAMPLES)
        self.training, self.validation, self.test = (
            [
                Block(model.preprocess(_columns(x, part)), _columns(t, part))
                for part in np.array_split(columns, -(-len(columns) // width) or 1)
                if len(part)
            ]
            for columns in sets
        )

    def measure(self, w: Array, blocks: list[Block]) -> tuple[float, list[Measured]]:
        """Return the performance of the weights w on one set, which is NaN if the set is empty."""
        if not blocks:
            return np.nan, []
        self.weights[:] = w
        runs = share_out(self._measure_each, blocks, len(blocks) // 2)
        measured = [each for run in runs for each in run]
        mean = sum(each.loss for each in measured) / sum(each.t.size for each in measured)
        return regularized(mean, w, self.regularization), measured

    def gradient(self, w: Array, measured: list[Measured]) -> Array:
        self.weights[:] = w
        share = self.regularization
        total: Array = functools.reduce(
            np.add, share_out(self._sum_gradients, measured, len(measured) // 2)
        )
        total *= (1 - share) / self.elements
        return total + (2 * share / len(w)) * w if share else total

    def _measure_each(self, blocks: Sequence[Block]) -> list[Measured]:
        measured = []
        for processed, t in blocks:
            forward = self.derivatives.forward(processed)
            loss = np.add.reduce(self.performance.losses(t, forward.y), axis=None)
            kept = forward if self._keeps_layers else Activations(processed, {}, forward.y)
            measured.append(Measured(t, kept, loss))
        return measured

    def _sum_gradients(self, measured: Sequence[Measured]) -> Array:
        total = np.zeros(len(self.weights))
        for t, forward, _ in measured:
            self.derivatives.add_gradient(forward, self.performance.slopes(t, forward.y), total)
        return total


def _columns(matrix: Array, part: Array) -> Array:
    # `take` would copy the whole of a transposed matrix for each block.
    return np.ascontiguousarray(matrix[:, part])


class Point:
    """The weights w with their performance. Derivatives are computed when they are asked for."""

    def __init__(self, objective: Objective, w: Array) -> None:
        self.objective = objective
        self.w = w
        self.perf, self._measured = objective.measure(w, objective.training)
        self._gradient: Array | None = None

    def moved(self, step: Array) -> "Point":
        return Point(self.objective, self.w + step)

    @property
    def gradient(self) -> Array:
        if self._gradient is None:
            self._gradient = self.objective.gradient(self.w, self._measured)
        return self._gradient

    def jacobian_square(self) -> Array:
        """Return J'J, where J is the derivative of the errors by the weights."""
        self.objective.weights[:] = self.w
        passes = [each.forward for each in self._measured]
        return jacobian_square(self.objective.derivatives, passes)


# What a rule yields without end: for each epoch from 0, its weights and the rule's own states.
Epochs: TypeAlias = Iterator[tuple[Point, dict[str, float]]]
