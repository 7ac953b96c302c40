"""train."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.arguments import is_default
from matcompat._calling.numbers import brief
from matcompat._calling.outputs import output_count
from matcompat._network.assemble import refuse_delays
from matcompat._network.configure import fit_to_data
from matcompat._network.default_fields import row_cell
from matcompat._network.network import Network, editable_copy, set_labels
from matcompat._network.places import places
from matcompat._network.sim import labels_of
from matcompat._network.sizes import expected_rows, resize
from matcompat._network.starting_weights import initialise
from matcompat._network.training.division import SETS, read_division
from matcompat._network.training.loop import Run, run_epochs
from matcompat._network.training.objective import Objective
from matcompat._network.training.parameters import parameters_of
from matcompat._network.training.performance import read_performance
from matcompat._network.training.rules import check_weight_count, read_rule
from matcompat._network.training_data import (
    TrainingData,
    read_training_data,
    refuse_samples_in_rows,
)
from matcompat._network.views import Cell
from matcompat._random.stream import rewound_on_error
from matcompat._struct import Struct, copied


@overload
def train(
    net: Struct, x: ArrayLike, t: ArrayLike, *unused: Any, nargout: Literal[1] | None = ...
) -> Network: ...
@overload
def train(
    net: Struct, x: ArrayLike, t: ArrayLike, *unused: Any, nargout: Literal[2]
) -> tuple[Network, Struct]: ...
def train(
    net: Struct, x: ArrayLike, t: ArrayLike, *unused: Any, nargout: int | None = None
) -> Network | tuple[Network, Struct]:
    """Train a shallow network by the steps that MATLAB takes.

    MATLAB: net = train(net, x, t)          Python: net = train(net, x, t)
    MATLAB: [net, tr] = train(net, x, t)    Python: net, tr = train(net, x, t, nargout=2)

    `net.trainFcn` is "trainlm", "trainbr", "trainscg", "traingd", "traingdm", "traingda" or
    "traingdx", and `net.trainParam` holds its parameters. A network that is not configured is first
    configured on x and t. Any other goes on from its present weights.

    Parameters
    ----------
    net : Network
        A static network, from a constructor or from `load`. It is not changed.
    x, t : array_like or DataFrame
        Inputs and targets, with a sample in each column. A 1-D array is a row.
    *unused
        MATLAB's delay states and error weights, which must be [].
    nargout : {1, 2}, default 1

    Returns
    -------
    net : Network
        A new network with the weights of the best epoch: that with the lowest validation error, or
        the lowest training error if there is no validation set.
    tr : Struct
        The training record. `tr.epoch`, `tr.perf` and the other states are 1-D arrays, and
        `tr.trainInd`, `tr.valInd` and `tr.testInd` are 1-D integer arrays that count from 1.

    See Also
    --------
    newff, fitnet, patternnet, sim, perform, rng

    Notes
    -----
    Rounding differences grow from step to step, so a long run can end away from MATLAB's.

    Examples
    --------
    >>> from matcompat import newff
    >>> net = newff([[0, 10]], 1, "purelin")
    >>> net, tr = train(net, [0, 5, 10], [1, 11, 21], nargout=2)
    >>> net([2, 3]).round(6).tolist(), tr.stop
    ([5.0, 7.0], 'Minimum gradient reached.')
    """
    count = output_count("train", nargout, 1, 2)
    if given := [value for value in unused if not is_default(value)]:
        raise TypeError(
            f"train: delay states, error weights and options are not supported, got "
            f"{brief(given[0])}. Call train(net, x, t)."
        )
    result, fields = editable_copy("train", net)
    resize(fields)
    for place in places(fields):
        refuse_delays("train", place.path, place.about.get("delays", 0))
    performance, regularization = read_performance("train", fields)
    rule, parameters = read_rule(fields, regularization)
    data = read_training_data("train", x, t, expected_rows(fields), labels_of(net))
    is_usable = _usable_samples(data)
    performance.check_targets("train", data.t)

    # A refusal, or Ctrl-C, leaves the random stream as it leaves the network.
    with rewound_on_error():
        _prepare(fields, data)
        sets = read_division(fields, is_usable, validates=parameters["max_fail"] > 0)
        columns = [indices[is_usable[indices - 1]] - 1 for indices in sets]
        objective = Objective(fields, data.x, data.t, columns)
        check_weight_count(fields, len(objective.weights))
        run = run_epochs(fields.trainFcn, rule, parameters, objective)
    objective.weights[:] = run.best_weights
    set_labels(result, data.labels)
    return result if count == 1 else (result, _record(fields, sets, data.t.shape, run))


def _usable_samples(data: TrainingData) -> Array:
    gaps = np.isnan(data.x).sum(axis=0) + np.isnan(data.t).sum(axis=0)
    is_partial = (gaps > 0) & (gaps < len(data.x) + len(data.t))
    if is_partial.any():
        raise ValueError(
            f"train: {is_partial.sum()} sample(s) are partly NaN, first sample "
            f"{is_partial.argmax() + 1}. Remove those columns from x and t, or fill the gaps, as "
            "fixunknowns(x) does."
        )
    is_usable: Array = gaps == 0
    return is_usable


def _prepare(net: Struct, data: TrainingData) -> None:
    """Configure what is not configured, and initialise a network that lacks weights."""
    inputs, outputs = expected_rows(net)
    if not inputs:
        refuse_samples_in_rows("train", data)
    if not (inputs and outputs):
        fit_to_data("train", net, data, not inputs, not outputs)
    elif any(not np.size(net[place.cell][place.position]) for place in places(net)):
        initialise("train", net)


def _record(net: Struct, sets: list[Array], shape: tuple[int, ...], run: Run) -> Struct:
    masks = [np.full(shape, np.nan) for _ in sets]
    for mask, indices in zip(masks, sets, strict=True):
        mask[:, indices - 1] = 1
    # Epoch numbers stay Python ints, so that they index the states. They are saved as doubles.
    fields = {
        "trainFcn": net.trainFcn,
        "trainParam": copied(parameters_of(net, "trainParam")),
        "performFcn": net.performFcn,
        "performParam": copied(parameters_of(net, "performParam")),
        "derivFcn": net.get("derivFcn", "defaultderiv"),
        "divideFcn": net.divideFcn or "dividetrain",
        "divideMode": net.get("divideMode", "sample"),
        "divideParam": copied(parameters_of(net, "divideParam")),
        **{f"{name}Ind": indices for name, indices in zip(SETS, sets, strict=True)},
        "stop": run.stop,
        "num_epochs": len(run.states["epoch"]) - 1,
        **{
            f"{name}Mask": Cell.of(row_cell([mask])) for name, mask in zip(SETS, masks, strict=True)
        },
        "best_epoch": run.best_epoch,
        "goal": np.float64(run.goal),
        "states": Cell.of(row_cell([*run.states])),
        **run.states,
        **{f"best_{name}": run.states[name][run.best_epoch] for name in ("perf", "vperf", "tperf")},
    }
    return Struct.of_class("struct", fields)
