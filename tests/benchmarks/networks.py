"""sim beside a hand-written NumPy forward pass."""

from functools import partial

import numpy as np

from matcompat import mapminmax, sim
from tests.benchmarks.arrays import close, data
from tests.benchmarks.timing import Case
from tests.network.builder import network, port


def cases():
    for inputs, hidden, outputs in [(4, 10, 1), (13, 20, 3), (60, 200, 10)]:
        net, by_hand = _fitnet(inputs, hidden, outputs)
        for samples in (1, 178, 1_000_000):
            x = data((inputs, samples))
            label = f"{inputs}-{hidden}-{outputs} network"
            peers = {"NumPy": partial(by_hand, x)}
            yield Case(f"sim, {samples:,} sample(s)", label, partial(sim, net, x), peers, close)


def _fitnet(inputs, hidden, outputs):
    random = np.random.default_rng(0)
    shapes = [(hidden, inputs), (hidden, 1), (outputs, hidden), (outputs, 1)]
    w1, b1, w2, b2 = (random.normal(size=shape) for shape in shapes)
    before, after = (mapminmax(data((rows, 50)))[1] for rows in (inputs, outputs))
    net = network(
        [port(inputs, [("mapminmax", before)])],
        {(0, 0): w1},
        {(1, 0): w2},
        {0: b1, 1: b2},
        ["tansig", "purelin"],
        {1: port(outputs, [("mapminmax", after)])},
    )
    offset, gain, output_offset, output_gain = (
        before.xoffset,
        before.gain,
        after.xoffset,
        after.gain,
    )

    def by_hand(x):
        hidden = np.tanh(w1 @ ((x - offset) * gain - 1.0) + b1)
        return (w2 @ hidden + b2 + 1.0) / output_gain + output_offset

    return net, by_hand
