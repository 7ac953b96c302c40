"""configure and init."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._network.network import Network, editable_copy, set_labels
from matcompat._network.ports import drop_steps, example_field, fit_port
from matcompat._network.sizes import output_ports, resize
from matcompat._network.starting_weights import initialise
from matcompat._network.training_data import TrainingData, read_training_data
from matcompat._random.stream import rewound_on_error
from matcompat._struct import Struct


def configure(net: Struct, x: ArrayLike, t: ArrayLike) -> Network:
    """Fit a network's sizes and process functions to data, and draw its starting weights.

    MATLAB: net = configure(net, x, t)    Python: net = configure(net, x, t)

    `train` does this for a network that is not configured yet. Call it yourself to set weights
    before training.

    Parameters
    ----------
    net : Network
    x, t : array_like or DataFrame
        Inputs and targets, with a sample in each column.

    Returns
    -------
    net : Network
        A new network. The one that was passed is unchanged.

    See Also
    --------
    init, train, setwb

    Examples
    --------
    >>> from matcompat import fitnet
    >>> net = configure(fitnet(3), [[1, 2, 3], [4, 6, 9]], [1, 4, 9])
    >>> net.IW[0, 0].shape, net.LW[1, 0].shape
    ((3, 2), (1, 3))
    """
    if isinstance(x, str):
        raise TypeError(
            f"configure: the form with {x!r} is not supported. Call configure(net, x, t)."
        )
    result, fields = editable_copy("configure", net)
    resize(fields)
    data = read_training_data("configure", x, t)
    with rewound_on_error():
        fit_to_data("configure", fields, data)
    set_labels(result, data.labels)
    return result


def init(net: Struct) -> Network:
    """Draw new starting weights and biases from the random stream.

    MATLAB: net = init(net)    Python: net = init(net)

    Parameters
    ----------
    net : Network

    Returns
    -------
    net : Network
        A new network. Its field `revert` keeps a copy of the weights that were drawn.

    See Also
    --------
    configure, rng

    Examples
    --------
    >>> from matcompat import getwb, newff
    >>> net = newff([[0, 1]], [3, 1])
    >>> bool((getwb(init(net)) == getwb(net)).all())
    False
    """
    result, fields = editable_copy("init", net)
    resize(fields)
    with rewound_on_error():
        initialise("init", fields)
    return result


def fit_to_data(
    function: str, net: Struct, data: TrainingData, inputs: bool = True, outputs: bool = True
) -> None:
    """Configure the network's inputs, its outputs or both, and initialise it."""
    if inputs:
        _fit_ports(function, "x", [*net.inputs.flat], data.x)
    if outputs:
        _fit_ports(function, "t", [port for port, _ in output_ports(net)], data.t)
        for port, layer in output_ports(net):
            layer.size = port.processedSize
            if layer.transferFcn == "softmax":
                drop_steps(port, _maps_0_and_1_to_themselves)
                # The softmax of one neuron is always 1.
                layer.transferFcn = "softmax" if layer.size > 1 else "logsig"
    resize(net)
    initialise(function, net)


def _maps_0_and_1_to_themselves(settings: Struct) -> bool:
    ends = {"xmin": 0, "xmax": 1, "ymin": 0, "ymax": 1}
    return all(name in settings and np.all(settings[name] == end) for name, end in ends.items())


def _fit_ports(function: str, name: str, ports: list[Struct], values: Array) -> None:
    sizes = [int(port.size) for port in ports] if len(ports) != 1 else [len(values)]
    if sum(sizes) != len(values):
        raise ValueError(
            f"{function}: {name} has {len(values)} rows, but the network divides it into parts of "
            f"{sizes} rows. Pass data with {sum(sizes)} rows."
        )
    for port, rows in zip(ports, np.vsplit(values, np.cumsum(sizes)[:-1]), strict=True):
        fit_port(function, port, rows)
        if not port.processedSize:
            raise ValueError(
                f"{function}: every row of {name} is constant, so there is nothing to learn. "
                "Pass several different samples, one in each column."
            )
        drop_steps(port, lambda settings: settings.no_change)
        if np.size(port[example_field(port)]):
            port[example_field(port)] = rows.copy()
