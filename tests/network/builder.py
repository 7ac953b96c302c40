"""Build networks in the layout that MATLAB saves."""

import numpy as np

from matcompat import Struct

EMPTY = np.empty((0, 0))


def cell(rows):
    result = np.empty((len(rows), len(rows[0]) if rows else 0), object)
    for position in np.ndindex(result.shape):
        result[position] = rows[position[0]][position[1]]
    return result


def port(size, steps=()):
    return Struct(
        size=size,
        processFcns=cell([[name for name, _ in steps]]),
        processSettings=cell([[settings for _, settings in steps]]),
    )


def network(inputs, iw, lw, biases, transfers, outputs):
    """`iw` and `lw` map (layer, source) to weights, and `outputs` maps layers to ports."""
    count = len(transfers)
    sizes = {layer: len(weights) for (layer, _), weights in [*iw.items(), *lw.items()]}

    def table(weights, sources, item, otherwise):
        return [
            [item(weights[i, j]) if (i, j) in weights else otherwise for j in range(sources)]
            for i in range(count)
        ]

    net = Struct.of_class("network", {"version": "8"})
    for kind, name, weights, sources in [
        ("input", "IW", iw, len(inputs)),
        ("layer", "LW", lw, count),
    ]:
        net[f"{kind}Connect"] = np.array(table(weights, sources, lambda _: True, False))
        net[name] = cell(table(weights, sources, lambda w: np.array(w, float), EMPTY))
        net[f"{kind}Weights"] = cell(
            table(weights, sources, lambda _: Struct(weightFcn="dotprod", delays=0), EMPTY)
        )
    net.inputs = cell([[each] for each in inputs])
    net.layers = cell(
        [
            [Struct(size=sizes[layer], netInputFcn="netsum", transferFcn=name)]
            for layer, name in enumerate(transfers)
        ]
    )
    net.biasConnect = np.array([[layer in biases] for layer in range(count)])
    net.b = cell([[np.reshape(biases.get(layer, []), (-1, 1)) * 1.0] for layer in range(count)])
    net.outputConnect = np.array([[layer in outputs for layer in range(count)]])
    net.outputs = cell([[outputs.get(layer, EMPTY) for layer in range(count)]])
    return net


def one_layer(weights, transfer="purelin"):
    rows, columns = np.shape(weights)
    return network([port(columns)], {(0, 0): weights}, {}, {}, [transfer], {0: port(rows)})


def wave(samples=40):
    """Two inputs and one target that a small network can learn."""
    x = np.random.default_rng(0).uniform(-3, 5, (2, samples))
    return x, 10 * np.sin(x[:1]) + x[1:] + 50


def outline(value, path="net"):
    """Every part of a value by its path, as (class, size, contents)."""
    if isinstance(value, Struct):
        found = {path: (value.matlab_class, (1, 1), list(value))}
        for name, item in value.items():
            found |= outline(item, f"{path}.{name}")
        return found
    if isinstance(value, str):
        return {path: ("char", (1, len(value)), value)}
    array = np.atleast_2d(np.asarray(value))
    if array.dtype != object:
        return {path: (array.dtype.name, array.shape, array.tobytes())}
    found = {path: ("cell", array.shape, None)}
    for position, item in np.ndenumerate(array):
        found |= outline(item, f"{path}{list(position)}")
    return found
