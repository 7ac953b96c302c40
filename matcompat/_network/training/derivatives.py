"""Backpropagation: the derivatives of a network's outputs by its weights."""

from typing import NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._network.assemble import assemble
from matcompat._network.forward_pass import ForwardPass, Port, Signals
from matcompat._network.places import share_vector, weight_vector
from matcompat._struct import Struct


class Activations(NamedTuple):
    """What the forward pass computed for one block of samples.

    To save memory, it may hold only the inputs' signals and no net inputs. See `completed`.
    """

    signals: Signals
    net_inputs: Signals
    y: Array


class Span(NamedTuple):
    """The part of the weight vector that leads from the signal `source` to the signal `layer`."""

    rows: slice
    layer: int
    source: int | None  # A bias has none.


class Derivatives:
    """Makes the network's weights views of the one vector `weights`, which training overwrites."""

    def __init__(self, net: Struct) -> None:
        self.weights = weight_vector("train", net)
        places = share_vector(net, self.weights)
        self.model = model = assemble("train", net)
        _check_differentiable(model)
        inputs = len(model.inputs)
        first_source = {"IW": 0, "LW": inputs}
        self.spans = [
            Span(rows, inputs + layer, None if cell == "b" else first_source[cell] + source)
            for (cell, (layer, source), _), rows in places
        ]
        self.reversals = {signal: _reversal(port) for signal, port in model.outputs.items()}

    def forward(self, processed: Signals) -> Activations:
        signals = processed.copy()
        net_inputs = self.model.propagate(signals)
        return Activations(signals, net_inputs, self.model.postprocess(signals))

    def completed(self, forward: Activations) -> Activations:
        return forward if forward.net_inputs else self.forward(forward.signals)

    def backward(self, forward: Activations, by_output: Signals) -> Signals:
        """Turn derivatives by layers' outputs into those by the net inputs that lead to them."""
        deltas = {}
        for signal, _, connections, _, _, transfer in reversed(self.model.layers):
            if signal not in by_output or transfer.backward is None:
                continue
            n, a = forward.net_inputs[signal], forward.signals[signal]
            deltas[signal] = delta = transfer.backward(by_output[signal], n, a)
            for source, _, weights in connections:
                if source in forward.net_inputs:
                    term = np.dot(weights.T, delta)
                    by_output[source] = by_output[source] + term if source in by_output else term
        return deltas

    def add_gradient(self, forward: Activations, slopes: Array, gradient: Array) -> None:
        """Add the derivative of a sum whose derivatives by the outputs are `slopes`."""
        outputs = self.model.outputs.items()
        seeds = {at: np.dot(self.reversals[at].T, slopes[port.rows]) for at, port in outputs}
        forward = self.completed(forward)
        deltas = self.backward(forward, seeds)
        for rows, layer, source in self.spans:
            if layer not in deltas:
                continue
            if source is None:
                gradient[rows] += np.add.reduce(deltas[layer], axis=1)
            else:
                gradient[rows] += np.dot(forward.signals[source], deltas[layer].T).ravel()


def _reversal(port: Port) -> Array:
    """Return the derivative of an output by its layer. The process functions are linear."""
    matrix = np.eye(port.rows.stop - port.rows.start)
    for step in port.steps:
        matrix = matrix @ step.dx_dy(np.zeros((step.xrows, 1))).reshape(step.xrows, step.yrows)
    return matrix


def _check_differentiable(model: ForwardPass) -> None:
    for layer in model.layers:
        path = f"net.layers[{layer.signal - len(model.inputs)}]"
        if layer.transfer.backward is None:
            raise ValueError(
                f"train: the transfer function of {path} is a step, which has no slope to follow. "
                "Use a smooth one, such as 'logsig' or 'softmax'."
            )
        if layer.combine is not np.add or any(to.weigh is not np.dot for to in layer.connections):
            raise ValueError(
                f"train: {path} does not add up weighted inputs. Only the net input function "
                "'netsum' and the weight function 'dotprod' can be trained."
            )
