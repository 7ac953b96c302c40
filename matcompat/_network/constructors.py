"""newff, feedforwardnet, fitnet and patternnet."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, size_text
from matcompat._calling.arguments import is_default, is_left_out
from matcompat._calling.numbers import as_numbers, brief
from matcompat._network.configure import fit_to_data
from matcompat._network.default_fields import empty, new_fields, new_layer
from matcompat._network.edits import (
    choose,
    function_name,
    items_of,
    layer_size,
    set_steps,
    transfer_name,
)
from matcompat._network.functions import look_up
from matcompat._network.network import Network, network_of
from matcompat._network.places import places
from matcompat._network.ports import fit_port
from matcompat._network.sim import RowLabels
from matcompat._network.sizes import resize
from matcompat._network.starting_weights import initialise, remember_start
from matcompat._network.training_data import read_training_data, refuse_samples_in_rows
from matcompat._process.samples import read_samples
from matcompat._random.uniform import rand
from matcompat._struct import Struct

_STEPS = ("removeconstantrows", "mapminmax")
_LEARNING_PARAMETERS = {"learngdm": {"lr": 0.01, "mc": 0.9}, "learngd": {"lr": 0.01}}
_DRAWS_OF_PATTERNNET = 21
_MOST_LAYERS = 100


def feedforwardnet(hidden_sizes: ArrayLike | None = 10, train_fcn: str = "trainlm") -> Network:
    """Create a network of tansig hidden layers and a linear output layer.

    MATLAB: net = feedforwardnet([10 5], 'trainbr')
    Python: net = feedforwardnet([10, 5], "trainbr")

    Parameters
    ----------
    hidden_sizes : int or sequence of int, default 10
        The neurons of each hidden layer. As in MATLAB, [] gives no hidden layer.
    train_fcn : str, default "trainlm"
        See `train` for the training functions.

    Returns
    -------
    net : Network
        It has no weights until `train` or `configure` has seen the data.

    See Also
    --------
    fitnet, patternnet, newff, train

    Examples
    --------
    >>> [layer.name for layer in feedforwardnet([10, 5]).layers]
    ['Hidden 1', 'Hidden 2', 'Output']
    """
    plots = ("ploterrhist", "plotregression")
    return network_of(
        _unconfigured("feedforwardnet", "Feed-Forward", plots, hidden_sizes, train_fcn)
    )


def fitnet(hidden_sizes: ArrayLike | None = 10, train_fcn: str = "trainlm") -> Network:
    """Create a network that fits a function. It trains exactly as a `feedforwardnet` does.

    MATLAB: net = fitnet(10)    Python: net = fitnet(10)

    Parameters
    ----------
    hidden_sizes, train_fcn
        As for `feedforwardnet`.

    Returns
    -------
    net : Network

    See Also
    --------
    feedforwardnet, patternnet, train

    Examples
    --------
    >>> fitnet(10).name
    'Function Fitting Neural Network'
    """
    plots = ("ploterrhist", "plotregression", "plotfit")
    return network_of(_unconfigured("fitnet", "Function Fitting", plots, hidden_sizes, train_fcn))


def patternnet(
    hidden_sizes: ArrayLike | None = 10,
    train_fcn: str = "trainscg",
    perform_fcn: str = "crossentropy",
) -> Network:
    """Create a network that classifies, with tansig hidden layers and a softmax output layer.

    MATLAB: net = patternnet(10)    Python: net = patternnet(10)

    Its targets have one row for each class, with 1 in the row of the sample's class and 0 in the
    others. For two classes, one row of 0 and 1 works too, and gets a logsig output.

    Parameters
    ----------
    hidden_sizes : int or sequence of int, default 10
        The neurons of each hidden layer. As in MATLAB, [] gives no hidden layer.
    train_fcn : str, default "trainscg"
        See `train` for the training functions.
    perform_fcn : {"crossentropy", "mse"}

    Returns
    -------
    net : Network
        It has no weights until `train` or `configure` has seen the data.

    See Also
    --------
    fitnet, train

    Notes
    -----
    As in MATLAB, each call takes 21 numbers from the random stream.

    Examples
    --------
    >>> patternnet(10).layers[1].transferFcn
    'softmax'
    """
    plots = ("ploterrhist", "plotconfusion", "plotroc")
    functions = _or(train_fcn, "trainscg"), _or(perform_fcn, "crossentropy")
    net = _unconfigured("patternnet", "Pattern Recognition", plots, hidden_sizes, *functions)
    net.layers[-1, 0].transferFcn = "softmax"
    net.outputs[0, -1].processParams[0, -1].ymin = 0
    rand(1, _DRAWS_OF_PATTERNNET)
    return network_of(net)


def newff(p: ArrayLike, *args: Any) -> Network:
    """Create a feed-forward network and draw its starting weights, in either of MATLAB's forms.

    MATLAB: net = newff(p, t, 10)
    Python: net = newff(p, t, 10)
    MATLAB: net = newff(minmax(p), [10 1], {'tansig', 'purelin'}, 'traingdx')
    Python: net = newff(minmax(p), [10, 1], ["tansig", "purelin"], "traingdx")

    The first form is ``newff(p, t, hidden, TF, BTF, BLF, PF, IPF, OPF, DDF)``. It scales inputs and
    targets to [-1, 1], and sets 30% of the samples aside for validation and testing. The second
    form is ``newff(ranges, sizes, TF, BTF, BLF, PF)``. It scales nothing, and all samples train.

    Parameters
    ----------
    p, t : array_like or DataFrame
        Inputs and targets, with a sample in each column. minmax(p) may stand for p.
    hidden : int or sequence of int
        The neurons of each hidden layer. Without it, there is none.
    ranges : array_like
        The minimum and maximum of each input, as an R×2 matrix.
    sizes : int or sequence of int
        The neurons of every layer, the output layer included.
    TF : sequence of str, optional
        The layers' transfer functions: "tansig", but "purelin" for the first form's output layer.
    BTF, BLF, PF : str, optional
        The training, learning and performance functions: "trainlm", "learngdm" and "mse".
    IPF, OPF : sequence of str, optional
        The process functions of the input and of the output. Here [] means none.
    DDF : str, default "dividerand"
        The function that divides the samples.

    Returns
    -------
    net : Network

    See Also
    --------
    feedforwardnet, train, minmax

    Examples
    --------
    >>> net = newff([[1, 2, 3], [4, 6, 9]], [1, 4, 9], 5)
    >>> net.IW[0, 0].shape, net.trainFcn, net.divideFcn
    ((5, 2), 'trainlm', 'dividerand')
    """
    is_old_form = bool(args) and _is_old_form(p, *args[:2])
    most = 5 if is_old_form else 9
    if not 1 <= len(args) <= most:
        raise TypeError(
            "newff: call it as newff(p, t, hidden, TF, BTF, BLF, PF, IPF, OPF, DDF) or as "
            f"newff(minmax(p), sizes, TF, BTF, BLF, PF), got {len(args) + 1} arguments."
        )
    padded = [*args, *[None] * (most - len(args))]
    return _newff_of_ranges(p, *padded) if is_old_form else _newff_of_data(p, *padded)


def _is_old_form(p: Any, second: Any, third: Any = None) -> bool:
    if items := items_of(third):
        return all(isinstance(name, str) for name in items)
    rows, columns = read_samples("newff", "the second argument", second).values.shape
    samples = read_samples("newff", "p", p).values.shape[1]
    return bool(rows == 1 and (samples == 2 or samples != columns))


def _newff_of_ranges(p: Any, sizes: Any, *functions: Any) -> Network:
    data = read_samples("newff", "the input ranges", p)
    ranges = data.values.astype(DOUBLE)
    is_matrix = ranges.shape[1] == 2 and ranges.size and np.isfinite(ranges).all()
    if not is_matrix or (ranges[:, 0] > ranges[:, 1]).any():
        raise ValueError(
            f"newff: the first argument is {size_text(ranges.shape)}, but before the layer sizes "
            "it must hold a row [min, max] for each input. Pass minmax(p), or call "
            "newff(p, t, hidden, ...)."
        )
    layers = [new_layer("Layer", size, "tansig") for size in _sizes("newff", sizes)]
    if not layers:
        raise ValueError("newff: there are no layer sizes. Pass one for each layer, as in [10, 1].")
    net = _newff_fields(layers, *functions)
    net.inputs[0, 0].exampleInput = ranges
    fit_port("newff", net.inputs[0, 0], ranges)
    resize(net)
    initialise("newff", net)
    return network_of(net, RowLabels(None if data.labels[0] is None else [*data.labels[0]], None))


def _newff_of_data(p: Any, t: Any, hidden: Any, *functions: Any) -> Network:
    data = read_training_data("newff", p, t, accepts_ranges=True)
    refuse_samples_in_rows("newff", data)
    *common, input_steps, output_steps, divide_fcn = functions
    net = _newff_fields(_layers(_sizes("newff", hidden), " Layer"), *common)
    choose("newff", net, "divide", "dividerand" if divide_fcn is None else divide_fcn)
    first, last = net.inputs[0, 0], net.outputs[0, -1]
    set_steps(
        "newff", "IPF", first, ("fixunknowns", *_STEPS) if input_steps is None else input_steps
    )
    set_steps("newff", "OPF", last, _STEPS if output_steps is None else output_steps)
    fit_to_data("newff", net, data)
    first.exampleInput, last.exampleOutput = data.x.copy(), data.t.copy()
    return network_of(net, data.labels)


def _newff_fields(
    layers: list[Struct], transfer_fcns: Any, train_fcn: Any, learn_fcn: Any, perform_fcn: Any
) -> Struct:
    names = items_of(transfer_fcns)
    if len(names) > len(layers):
        raise ValueError(
            f"newff: the network has {len(layers)} layer(s), but TF is {brief(transfer_fcns)}. "
            "Pass one transfer function for each layer."
        )
    for layer, name in zip(layers, names, strict=False):
        layer.transferFcn = transfer_name("newff", "an item of TF", name)
    net = _chain("newff", "Custom", layers, ["plotregression"], train_fcn, perform_fcn)
    learn_fcn = function_name("newff", "BLF", _or(learn_fcn, "learngdm"))
    parameters = look_up("newff", "BLF", learn_fcn, _LEARNING_PARAMETERS)
    for place in places(net):
        place.about.learnFcn, place.about.learnParam = learn_fcn, Struct(parameters)
    return net


def _unconfigured(
    function: str,
    name: str,
    plots: Sequence[str],
    hidden_sizes: Any,
    train_fcn: str,
    perform_fcn: str = "mse",
) -> Struct:
    sizes = _sizes(function, 10 if hidden_sizes is None else hidden_sizes)
    net = _chain(function, name, _layers(sizes, ""), plots, train_fcn, perform_fcn)
    choose(function, net, "divide", "dividerand")
    for port in (net.inputs[0, 0], net.outputs[0, -1]):
        set_steps(function, "processFcns", port, _STEPS)
        fit_port(function, port, empty())
    remember_start(net)
    return net


def _chain(
    function: str,
    name: str,
    layers: list[Struct],
    plots: Sequence[str],
    train_fcn: Any,
    perform_fcn: Any,
) -> Struct:
    net = new_fields(name, layers, ["plotperform", "plottrainstate", *plots])
    resize(net)
    choose(function, net, "train", _or(train_fcn, "trainlm"))
    choose(function, net, "perform", _or(perform_fcn, "mse"))
    return net


def _or(name: Any, default: str) -> Any:
    return default if is_left_out(name) else name


def _sizes(function: str, value: Any) -> list[int]:
    sizes = np.empty(0) if is_default(value) else as_numbers(function, "the layer sizes", value)
    if sizes.size != max(sizes.shape, default=1) or sizes.size > _MOST_LAYERS:
        raise ValueError(
            f"{function}: the layer sizes are {size_text(sizes.shape)}. "
            f"Pass a number, or a list of at most {_MOST_LAYERS}."
        )
    return [layer_size(function, "a layer's size", size) for size in sizes.flat]


def _layers(hidden_sizes: list[int], suffix: str) -> list[Struct]:
    numbers = [f" {number + 1}" * (len(hidden_sizes) > 1) for number in range(len(hidden_sizes))]
    pairs = zip(numbers, hidden_sizes, strict=True)
    hidden = [new_layer(f"Hidden{suffix}{number}", size, "tansig") for number, size in pairs]
    return [*hidden, new_layer(f"Output{suffix}", 0, "purelin")]
