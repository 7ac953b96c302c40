"""sim."""

from __future__ import annotations

from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, float_dtype, size_text
from matcompat._calling.hints import FrameOrDask
from matcompat._engine.blocks import BLOCK, Index, cut, map_tasks
from matcompat._network.assemble import assemble
from matcompat._network.forward_pass import ForwardPass
from matcompat._network.snapshot import Snapshot
from matcompat._process.samples import is_cell, read_samples, with_rows
from matcompat._struct import Struct

# Fewer samples than this make a matrix product inefficient, however wide the layers are.
_LEAST_SAMPLES = 64


class RowLabels(NamedTuple):
    """The pandas labels of the inputs and targets that a network was configured on, if any."""

    x: list[Any] | None
    t: list[Any] | None


NO_LABELS = RowLabels(None, None)


@overload
def sim(net: Any, x: FrameOrDask) -> Any: ...
@overload
def sim(net: Any, x: ArrayLike) -> Array: ...
def sim(net: Any, x: Any) -> Any:
    """Run a shallow network, with the scaling that is stored inside it.

    MATLAB: y = sim(net, x)  or  y = net(x)    Python: y = sim(net, x)  or  y = net(x)

    Parameters
    ----------
    net : Network or Struct
        A static network from `train` or `load`, where it may have been saved as ``struct(net)``.
    x : array_like, DataFrame or cell
        Columns are samples. A 1-D array is one sample, or a row of samples if the network takes
        one value. Several inputs are stacked in one matrix, or are the rows of a cell. If the
        network was configured on a DataFrame, the rows of another are matched by their labels.

    Returns
    -------
    y : ndarray, DataFrame or cell
        The outputs, with a column for each sample, in the kind of container that x came in.

    See Also
    --------
    train, perform

    Notes
    -----
    Outputs agree with MATLAB's to rounding, not bit for bit: matrix products and exp differ
    between libraries.

    Examples
    --------
    >>> from matcompat import newff, setwb
    >>> sim(setwb(newff([[0, 1]], 1, "purelin"), [5, 2]), [0, 10]).tolist()
    [5.0, 25.0]
    """
    model, labels = _model_of(net)
    if is_cell(x):
        return _sim_cell(model, x, labels)
    data = read_samples("sim", "x", x)
    values, is_sample = with_rows(
        "sim", "x", data, model.input_rows, "the network takes", labels=labels.x
    )
    y = _run(model, values)
    return data.restore(y.T if is_sample else y, (int(is_sample), labels.t))


def labels_of(net: Any) -> RowLabels:
    return getattr(net, "_labels", NO_LABELS)


def _model_of(net: Any) -> tuple[ForwardPass, RowLabels]:
    cached: tuple[ForwardPass, RowLabels, Snapshot] | None = getattr(net, "_cache", None)
    if isinstance(net, Struct) and cached and cached[2].is_current():
        return cached[:2]
    snapshot = Snapshot()
    model, labels = assemble("sim", net, snapshot), labels_of(net)
    if isinstance(net, Struct):
        object.__setattr__(net, "_cache", (model, labels, snapshot))
    return model, labels


def _run(model: ForwardPass, x: Array) -> Array:
    dtype = float_dtype(x.dtype)
    with np.errstate(all="ignore"):
        if x.shape[1] <= _LEAST_SAMPLES:
            return model.run(x.astype(DOUBLE, copy=False)).astype(dtype, copy=False)
        y = np.empty((model.output_rows, x.shape[1]), dtype)

        def task(blocks: list[Index]) -> None:
            for index in blocks:
                y[index] = model.run(x[index].astype(DOUBLE, order="C"))

        widest = max(len(x), *(layer.size for layer in model.layers))
        blocks = cut((1, x.shape[1]), (0, 1), max(BLOCK // widest, _LEAST_SAMPLES))
        map_tasks(task, blocks, widest * x.shape[1])
    return y


def _sim_cell(model: ForwardPass, cell: Any, labels: RowLabels) -> Array:
    """Rows of the cell are the network's inputs or outputs, and columns are time steps."""
    count = len(model.inputs)
    if getattr(cell, "ndim", 1) == 1:
        cell = np.fromiter(cell, object).reshape((1, -1) if count == 1 else (-1, 1))
    if cell.ndim != 2 or len(cell) != count:
        raise ValueError(
            f"sim: x is a {size_text(cell.shape)} cell, but the network has {count} input(s). "
            "Pass a cell with one row for each input."
        )
    results = np.empty((len(model.outputs), cell.shape[1]), object)
    for step, items in enumerate(cell.T):
        matrices = []
        for item, (rows, _) in zip(items, model.inputs, strict=True):
            data = read_samples("sim", "x", item)
            size, names = rows.stop - rows.start, labels.x and labels.x[rows]
            matrices.append(with_rows("sim", "x", data, size, "its input takes", labels=names)[0])
        if len({matrix.shape[1] for matrix in matrices}) > 1:
            raise ValueError("sim: the inputs differ in their number of samples (columns).")
        y = _run(model, np.concatenate(matrices))
        for number, (rows, _) in enumerate(model.outputs.values()):
            results[number, step] = y[rows]
    return results
