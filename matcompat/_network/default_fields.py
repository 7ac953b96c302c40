"""The fields of MATLAB's version 8 networks, with the values that a new network has."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._struct import Struct

_PLOT_PARAMETERS = {"ploterrhist": {"bins": 20}, "plotfit": {"outputIndex": 1}}


def empty() -> Array:
    return np.empty((0, 0))


def row_cell(items: Sequence[Any]) -> Array:
    return np.fromiter(items, object, len(items))[None]


def new_fields(name: str, layers: list[Struct], plots: Sequence[str]) -> Struct:
    """Return a chain of layers with one input and one output, for `resize` to complete."""
    count = len(layers)
    return Struct(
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


def new_output(size: int) -> Struct:
    feedback = {"feedbackInput": empty(), "feedbackDelay": 0, "feedbackMode": "none"}
    ranges = np.full((size, 2), [-np.inf, np.inf])
    return Struct(name="Output", **feedback, **_port_fields("Output", ranges))


def new_bias() -> Struct:
    return Struct(
        initFcn="",
        learn=np.True_,
        learnFcn="learngdm",
        learnParam=Struct(lr=0.01, mc=0.9),
        size=0,
        userdata=_userdata("bias"),
    )


def new_weight() -> Struct:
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
