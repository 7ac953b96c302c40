"""The fields of MATLAB's version 8 networks, and keeping their sizes in step with each other.

Every `net` here is the plain Struct of a network's fields.
"""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._network.functions import TRANSFER_FUNCTIONS
from matcompat._struct import Struct

# For each cell of weights: the cell that describes them, and the flags that connect them.
WEIGHT_CELLS = {
    "b": ("biases", "biasConnect"),
    "IW": ("inputWeights", "inputConnect"),
    "LW": ("layerWeights", "layerConnect"),
}

_UNCHANGING = (str, float, int, np.generic)
_PLOT_PARAMETERS = {"ploterrhist": {"bins": 20}, "plotfit": {"outputIndex": 1}}


class Place(NamedTuple):
    """Where a connected bias or weight matrix is: net[cell][position], described by `about`."""

    cell: str
    position: tuple[int, int]
    about: Struct

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = (*np.ravel(self.about.size).tolist(), 1)[:2]
        return int(rows), int(columns)

    @property
    def path(self) -> str:
        layer, source = self.position
        return f"net.b[{layer}]" if self.cell == "b" else f"net.{self.cell}[{layer}, {source}]"


def places(net: Struct) -> Iterator[Place]:
    """For each layer: its bias, its input weights, then its layer weights."""
    for layer in range(len(net.layers)):
        for cell, (descriptions, _) in WEIGHT_CELLS.items():
            for source, about in enumerate(net[descriptions][layer]):
                if isinstance(about, Struct):
                    yield Place(cell, (layer, source), about)


def output_ports(net: Struct) -> list[tuple[Struct, Struct]]:
    """Return each output with its layer."""
    pairs = zip(net.outputs.flat, net.layers.flat, strict=True)
    return [(port, layer) for port, layer in pairs if isinstance(port, Struct)]


def is_complete(net: Struct) -> bool:
    """`sim` also runs networks that were written by hand, with only the fields that it reads."""
    return {"biases", "trainFcn", "IW", "LW", "b"} <= net.keys()


def require_sizes(function: str, net: Struct) -> None:
    if not all(part.size for part in [*net.inputs.flat, *net.layers.flat]):
        raise ValueError(
            f"{function}: the network is not configured, so it has no weights to set. "
            "Call net = configure(net, x, t) first."
        )


def empty() -> Array:
    return np.empty((0, 0))


def row_cell(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))[None]


def copied(value: Any) -> Any:
    """Copy a value and all that it holds, several times faster than `copy.deepcopy`."""
    if isinstance(value, np.ndarray):
        result = value.copy("K")
        if value.dtype.kind == "O":
            result.flat[:] = np.fromiter(map(copied, value.flat), object, value.size)
        return result
    if isinstance(value, Struct):
        twin = Struct.copy(value)
        fields = vars(twin)
        for name, item in fields.items():
            if not isinstance(item, _UNCHANGING):
                fields[name] = copied(item)
        return twin
    return value if isinstance(value, _UNCHANGING) else copy.deepcopy(value)


def new_fields(name: str, layers: list[Struct], plots: Sequence[str]) -> Struct:
    """Return a chain of layers with one input and one output, and no functions to train it."""
    count = len(layers)
    net = Struct(
        version="8",
        name=f"{name} Neural Network",
        efficiency=Struct(
            cacheDelayedInputs=np.True_,
            flattenTime=np.True_,
            memoryReduction=1,
            flattenedTime=np.True_,
        ),
        userdata=_userdata("network"),
        numInputs=1,
        numLayers=count,
        numOutputs=1,
        numInputDelays=0,
        numLayerDelays=0,
        numFeedbackDelays=0,
        numWeightElements=0,
        sampleTime=1,
        biasConnect=np.ones((count, 1), bool),
        inputConnect=np.eye(count, 1, dtype=bool),
        layerConnect=np.eye(count, k=-1, dtype=bool),
        outputConnect=np.eye(1, count, count - 1, dtype=bool),
        inputs=row_cell([_new_input()]),
        layers=row_cell(layers).T,
        biases=_blank_cell(count, 1),
        outputs=_blank_cell(1, count),
        inputWeights=_blank_cell(count, 1),
        layerWeights=_blank_cell(count, count),
        adaptFcn="adaptwb",
        adaptParam=Struct(),
        divideFcn="",
        divideParam=Struct(),
        divideMode="sample",
        initFcn="initlay",
        performFcn="",
        performParam=Struct(),
        plotFcns=row_cell(plots),
        plotParams=plot_parameters(plots),
        derivFcn="defaultderiv",
        trainFcn="",
        trainParam=Struct(),
        IW=_blank_cell(count, 1),
        LW=_blank_cell(count, count),
        b=_blank_cell(count, 1),
        revert=Struct(),
        gradientFcn="defaultderiv",
        gradientParam=Struct(),
    )
    resize(net)
    remember_start(net)
    return net


def new_layer(name: str, size: int, transfer_fcn: str) -> Struct:
    return Struct(
        dimensions=size,
        distanceFcn="",
        distanceParam=Struct(),
        distances=empty(),
        initFcn="initnw",
        name=name,
        netInputFcn="netsum",
        netInputParam=Struct(),
        positions=empty(),
        range=empty(),
        size=size,
        topologyFcn="",
        transferFcn=transfer_fcn,
        transferParam=Struct(),
        userdata=_userdata("layer"),
    )


def plot_parameters(plots: Sequence[str]) -> Array:
    return row_cell([Struct(_PLOT_PARAMETERS.get(name, {})) for name in plots])


def remember_start(net: Struct) -> None:
    start = Struct({cell: copied(net[cell]) for cell in ("IW", "LW", "b")})
    net["revertProps" if "revertProps" in net else "revert"] = start


def source_range(net: Struct, place: Place) -> Array:
    """Return the lowest and highest value of each row that a weight matrix takes."""
    source = place.position[1]
    if place.cell == "IW":
        return np.array(net.inputs[source, 0].processedRange, float)
    return _layer_range(net.layers[source, 0])


def resize(net: Struct) -> None:
    """Bring the fields that follow from sizes, transfer functions and connections up to date."""
    for index, layer in enumerate(net.layers.flat):
        if np.prod(layer.dimensions) != layer.size:
            layer.dimensions = layer.size
        _update(layer, range=_layer_range(layer))
        if not np.ravel(net.outputConnect)[index]:
            net.outputs[0, index] = empty()
        elif not isinstance(net.outputs[0, index], Struct):
            net.outputs[0, index] = _new_output(int(layer.size))
    for cell, (descriptions, flags) in WEIGHT_CELLS.items():
        for at, is_connected in np.ndenumerate(np.reshape(net[flags], net[cell].shape)):
            if not is_connected:
                net[descriptions][at], net[cell][at] = empty(), empty()
            elif not isinstance(net[descriptions][at], Struct):
                net[descriptions][at] = _new_bias() if cell == "b" else _new_weight()
    count = sum(_resize_weights(net, place) for place in places(net))
    _update(net, numWeightElements=count, numOutputs=len(output_ports(net)))


def _resize_weights(net: Struct, place: Place) -> int:
    before, rows = place.shape, int(net.layers[place.position[0], 0].size)
    if place.cell == "b":
        place.about.size = rows
    else:
        ranges = source_range(net, place)
        place.about.size = np.array([[rows, len(ranges) * np.size(place.about.delays)]], float)
        if place.shape != before:
            _update(place.about, initSettings=Struct(range=ranges))
    shape = place.shape
    if 0 in before + shape or (
        before != shape and np.shape(net[place.cell][place.position]) != shape
    ):
        # Zeros in place of weights that were there could never learn. Without any, the network
        # counts as not configured, and train initialises it.
        net[place.cell][place.position] = np.zeros(shape) if 0 in before + shape else empty()
    return shape[0] * shape[1]


def _update(part: Struct, **values: Any) -> None:
    """Older versions lack some fields, and must not gain them."""
    for name in values.keys() & part.keys():
        part[name] = values[name]


def _layer_range(layer: Struct) -> Array:
    transfer = TRANSFER_FUNCTIONS.get(layer.transferFcn, TRANSFER_FUNCTIONS["purelin"])
    return np.full((int(layer.size), 2), transfer.output_range, float)


def _blank_cell(rows: int, columns: int) -> Array:
    return row_cell([empty() for _ in range(rows * columns)]).reshape(rows, columns)


def _userdata(kind: str) -> Struct:
    return Struct(note=f"Free for your own notes on this {kind}.")


def _port_fields(kind: str, ranges: Array) -> Mapping[str, Any]:
    return {
        "processFcns": row_cell([]),
        "processParams": row_cell([]),
        "processSettings": row_cell([]),
        "processedRange": ranges,
        "processedSize": len(ranges),
        "range": ranges.copy(),
        "size": len(ranges),
        "userdata": _userdata(kind.lower()),
        f"example{kind}": empty(),
    }


def _new_input() -> Struct:
    return Struct(name="Input", feedbackOutput=empty(), **_port_fields("Input", np.empty((0, 2))))


def _new_output(size: int) -> Struct:
    feedback = {"feedbackInput": empty(), "feedbackDelay": 0, "feedbackMode": "none"}
    ranges = np.full((size, 2), [-np.inf, np.inf])
    return Struct(name="Output", **feedback, **_port_fields("Output", ranges))


def _new_bias() -> Struct:
    return Struct(
        initFcn="",
        learn=np.True_,
        learnFcn="learngdm",
        learnParam=Struct(lr=0.01, mc=0.9),
        size=0,
        userdata=_userdata("bias"),
    )


def _new_weight() -> Struct:
    return Struct(
        delays=0,
        initFcn="",
        initSettings=Struct(range=np.empty((0, 2))),
        learn=1,
        learnFcn="learngdm",
        learnParam=Struct(lr=0.01, mc=0.9),
        size=np.zeros((1, 2)),
        userdata=_userdata("weight"),
        weightFcn="dotprod",
        weightParam=Struct(),
    )
