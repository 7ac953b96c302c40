"""J'J, where J has a row for each element of the outputs and a column for each weight.

J is as large as the samples times the weights, so only small pieces of it ever exist.
"""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from matcompat._arrays import Array
from matcompat._network.forward_pass import ForwardPass, Signals
from matcompat._network.functions import TRANSFER_FUNCTIONS
from matcompat._network.training.derivatives import Activations, Derivatives, Span
from matcompat._network.training.helper_threads import FEW_WEIGHTS, MOST_TASKS, share_out

_PIECE = 2**18  # In elements. Smaller pieces make the threads wait for Python's lock more often.
_LEAST_SAMPLES = 256  # Fewer make the matrix product inefficient.
_TASK = 2**23  # The least samples × weights² that repay the start of a thread.

_COUPLED = (TRANSFER_FUNCTIONS["softmax"], TRANSFER_FUNCTIONS["radbasn"])


def jacobian_square(derivatives: Derivatives, passes: list[Activations]) -> Array:
    if _has_one_hidden_level(derivatives.model):
        return _square_of_shared_columns(derivatives, passes)
    seeds = [(at, row[:, None]) for at, matrix in derivatives.reversals.items() for row in matrix]

    def deltas_of_each_output(forward: Activations) -> Iterable[Signals]:
        return (derivatives.backward(forward, {at: seed}) for at, seed in seeds)

    return _square(derivatives, derivatives.spans, passes, deltas_of_each_output, len(seeds))


def _has_one_hidden_level(model: ForwardPass) -> bool:
    """Tell whether several linear outputs are fed by neurons that each see only the inputs."""
    *hidden, last = model.layers
    sources = {connection.source for layer in hidden for connection in layer.connections}
    return (
        last.size > 1
        and [*model.outputs] == [last.signal]
        and last.transfer is TRANSFER_FUNCTIONS["purelin"]
        and all(source < len(model.inputs) for source in sources)
        and not any(layer.transfer in _COUPLED for layer in hidden)
    )


def _square_of_shared_columns(derivatives: Derivatives, passes: list[Activations]) -> Array:
    """Square the J of one output in place of all of them.

    Here a weight's column of J is the same for every output, but for a factor: the derivative of
    that output by the weight's neuron. The neurons of the output layer also share their columns.
    """
    *hidden, last = derivatives.model.layers
    reversal = derivatives.reversals[last.signal]
    by_neuron = {layer.signal: np.zeros((len(reversal), layer.size)) for layer in hidden}
    by_neuron |= {source: reversal @ weights for source, _, weights in last.connections}
    by_neuron[last.signal] = reversal

    spans, columns, factors, start = [], [], [], 0
    for rows, layer, source in derivatives.spans:
        count, sharers = rows.stop - rows.start, last.size if layer == last.signal else 1
        columns.append(start + np.arange(count) // sharers)
        factors.append(np.tile(by_neuron[layer], count // by_neuron[layer].shape[1]))
        spans.append(Span(slice(start, start := start + count // sharers), layer, source))

    def deltas_of_one_output(forward: Activations) -> Iterable[Signals]:
        seeds = {layer.signal: np.ones((layer.size, 1)) for layer in hidden}
        return [derivatives.backward(forward, seeds) | {last.signal: np.ones((1, 1))}]

    shared, factor = np.concatenate(columns), np.hstack(factors)
    square = _square(derivatives, spans, passes, deltas_of_one_output, 1)
    square = square.take(shared, 0).take(shared, 1)
    square *= np.dot(factor.T, factor)
    return square


def _square(
    derivatives: Derivatives,
    spans: list[Span],
    passes: list[Activations],
    deltas_of: Callable[[Activations], Iterable[Signals]],
    outputs: int,
) -> Array:
    weights, samples = spans[-1].rows.stop, sum(forward.y.shape[1] for forward in passes)
    worth = outputs * samples * weights**2 // _TASK if weights <= FEW_WEIGHTS else 1
    tasks = 1 << max(worth.bit_length() - 1, 0)  # A power of two shares out evenly.
    width = max(min(_PIECE // weights, -(-samples // min(tasks, MOST_TASKS))), _LEAST_SAMPLES)

    def square_of(pieces: Sequence[Activations]) -> Array:
        square, scratch = np.zeros((weights, weights)), np.empty(weights * min(width, samples))
        for piece in map(derivatives.completed, pieces):
            transposed = scratch[: weights * piece.y.shape[1]].reshape(weights, -1)
            for deltas in deltas_of(piece):
                _fill(transposed, spans, piece.signals, deltas)
                square += np.dot(transposed, transposed.T)
        return square

    pieces = [piece for forward in passes for piece in _cut(forward, width)]
    return functools.reduce(np.add, share_out(square_of, pieces, tasks))


def _cut(forward: Activations, width: int) -> Iterable[Activations]:
    signals, net_inputs, y = forward
    count = -(-y.shape[1] // width)
    for number in range(count):
        part = np.s_[:, y.shape[1] * number // count : y.shape[1] * (number + 1) // count]
        a, n = ({at: x[at][part] for at in x} for x in (signals, net_inputs))
        yield Activations(a, n, y[part])


def _fill(transposed: Array, spans: list[Span], signals: Signals, deltas: Signals) -> None:
    for rows, layer, source in spans:
        if layer not in deltas or source is None:
            transposed[rows] = deltas.get(layer, 0)
        else:
            p = signals[source]
            np.multiply(p[:, None], deltas[layer], transposed[rows].reshape(len(p), -1, p.shape[1]))
