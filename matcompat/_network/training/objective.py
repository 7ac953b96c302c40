"""What training minimises: the performance on the training set, as a function of the weights."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.blocks import BLOCK
from matcompat._network.model import Signals
from matcompat._network.training.derivatives import Derivatives, Pass
from matcompat._network.training.performance import Performance, regularized

# Fewer samples than this make a matrix product inefficient, however many weights there are.
_LEAST_SAMPLES = 512


class Block(NamedTuple):
    """Samples go in blocks, so that only one block of the Jacobian exists at a time."""

    processed: Signals
    t: Array


class Objective:
    """The model's weights are views of `weights`. `sets` index the columns of x and t."""

    def __init__(
        self,
        derivatives: Derivatives,
        weights: Array,
        performance: Performance,
        regularization: float,
        x: Array,
        t: Array,
        sets: list[Array],
    ) -> None:
        self.derivatives = derivatives
        self.weights = weights
        self.performance = performance
        self.regularization = regularization
        self.elements = len(t) * len(sets[0])
        size = max(BLOCK // len(weights), _LEAST_SAMPLES)
        self.training, self.validation, self.test = (
            [
                Block(derivatives.model.preprocess(x.take(part, 1)), t.take(part, 1))
                for part in np.array_split(columns, -(-len(columns) // size) or 1)
                if len(part)
            ]
            for columns in sets
        )

    def passes(self, w: Array, blocks: list[Block]) -> Iterator[Pass]:
        self.weights[:] = w
        return (self.derivatives.forward(block.processed) for block in blocks)

    def measure(self, w: Array, blocks: list[Block], passes: Iterable[Pass] | None = None) -> float:
        """Return the performance of the weights w on one set, or NaN if it is empty."""
        total, count = 0.0, 0
        for (_, t), forward in zip(blocks, passes or self.passes(w, blocks), strict=True):
            total += np.add.reduce(self.performance.losses(t, forward.y), axis=None)
            count += t.size
        return regularized(total / count, w, self.regularization) if count else np.nan


class Point:
    """The weights w with their performance. Derivatives are computed when they are asked for."""

    def __init__(self, objective: Objective, w: Array) -> None:
        self.objective = objective
        self.w = w
        self._passes = list(objective.passes(w, objective.training))
        self.perf = objective.measure(w, objective.training, self._passes)
        self._gradient: Array | None = None

    def moved(self, step: Array) -> "Point":
        return Point(self.objective, self.w + step)

    @property
    def gradient(self) -> Array:
        if self._gradient is None:
            objective, share = self.objective, self.objective.regularization
            objective.weights[:] = self.w
            total = np.zeros(len(self.w))
            for (_, t), forward in zip(objective.training, self._passes, strict=True):
                slopes = objective.performance.slopes(t, forward.y)
                objective.derivatives.add_gradient(forward, slopes, total)
            total *= (1 - share) / objective.elements
            self._gradient = total + (2 * share / len(total)) * self.w if share else total
        return self._gradient

    def jacobian_square(self) -> Array:
        """Return J'J, where J is the derivative of the errors by the weights."""
        self.objective.weights[:] = self.w
        square = np.zeros((len(self.w), len(self.w)))
        for forward in self._passes:
            self.objective.derivatives.add_jacobian_square(forward, square)
        return square


# What a rule yields without end: for each epoch from 0, its weights and the rule's own states.
Epochs: TypeAlias = Iterator[tuple[Point, dict[str, float]]]
