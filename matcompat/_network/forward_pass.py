"""The forward pass of a static network, which `sim` and `train` share."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from matcompat._arrays import Array
from matcompat._network.functions import Transfer
from matcompat._process.definition import Process

# Matrices by the number of their input or layer. Inputs are numbered first, then layers.
Signals: TypeAlias = dict[int, Array]


class Port(NamedTuple):
    """An input or an output: its rows in the caller's matrix, and its process functions."""

    rows: slice
    steps: list[Process]


class Connection(NamedTuple):
    source: int
    weigh: Callable[[Array, Array], Array]
    weights: Array


class Layer(NamedTuple):
    signal: int
    size: int
    connections: list[Connection]
    bias: Array | None
    combine: np.ufunc
    transfer: Transfer


class ForwardPass(NamedTuple):
    inputs: list[Port]
    layers: list[Layer]  # Each comes after those that feed it.
    outputs: dict[int, Port]  # By the signal that each one reads.
    input_rows: int
    output_rows: int

    def run(self, x: Array) -> Array:
        """Run a block of double samples through the network."""
        signals = self.preprocess(x)
        self.propagate(signals)
        return self.postprocess(signals)

    def preprocess(self, x: Array) -> Signals:
        signals = {}
        for number, (rows, steps) in enumerate(self.inputs):
            p = x[rows]
            for step in steps:
                p = step.apply(p)
            signals[number] = p
        return signals

    def propagate(self, signals: Signals) -> Signals:
        """Add each layer's output to `signals`, and return the layers' net inputs."""
        net_inputs = {}
        for signal, size, connections, bias, combine, transfer in self.layers:
            n = None
            for source, weigh, weights in connections:
                term = weigh(weights, signals[source])
                n = term if n is None else combine(n, term, n)
            if n is None:
                n = np.full((size, signals[0].shape[1]), float(combine.identity))
            if bias is not None:
                combine(n, bias, n)
            net_inputs[signal] = n
            signals[signal] = transfer.apply(n)
        return net_inputs

    def postprocess(self, signals: Signals) -> Array:
        results = []
        for signal, (_, steps) in self.outputs.items():
            y = signals[signal]
            for step in reversed(steps):
                y = step.reverse(y)
            results.append(y)
        return results[0] if len(results) == 1 else np.concatenate(results)
