"""sim."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import DOUBLE, Array, float_dtype, size_text
from matcompat._engine.blocks import BLOCK, Index, cut, map_tasks
from matcompat._network.network import Network
from matcompat._network.reading import read_network
from matcompat._network.snapshot import Snapshot
from matcompat._process.samples import is_cell, read_samples, with_rows
from matcompat._struct import Struct

# Fewer samples than this make a matrix product inefficient, however wide the layers are.
_LEAST_SAMPLES = 64


def sim(net: Any, x: ArrayLike) -> Any:
    """Run a shallow network that MATLAB saved, with the scaling that is stored inside it.

    MATLAB: y = sim(net, x)  or  y = net(x)    Python: y = sim(net, x)

    Parameters
    ----------
    net : Struct
        A static network from `load`, saved as an object or as ``struct(net)``.
    x : array_like, DataFrame or cell
        Columns are samples. A 1-D array is one sample, or a row of samples if the network takes
        one value. Several inputs are stacked in one matrix, or are the rows of a cell.

    Notes
    -----
    Outputs agree with MATLAB's to rounding, not bit for bit: matrix products and exp differ
    between libraries.
    """
    network = _network_of(net)
    if is_cell(x):
        return _sim_cell(network, x)
    data = read_samples("sim", "x", x)
    values, is_sample = with_rows("sim", "x", data, network.input_rows, "the network takes")
    y = _run(network, values)
    return data.restore(y.T if is_sample else y, (int(is_sample), None))


def _network_of(net: Any) -> Network:
    cached: tuple[Network, Snapshot] | None = getattr(net, "_cache", None)
    if isinstance(net, Struct) and cached and cached[1].is_current():
        return cached[0]
    snapshot = Snapshot()
    network = read_network(net, snapshot)
    if isinstance(net, Struct):
        object.__setattr__(net, "_cache", (network, snapshot))
    return network


def _run(network: Network, x: Array) -> Array:
    dtype = float_dtype(x.dtype)
    with np.errstate(all="ignore"):
        if x.shape[1] <= _LEAST_SAMPLES:
            return network.forward(x.astype(DOUBLE, copy=False)).astype(dtype, copy=False)
        y = np.empty((network.output_rows, x.shape[1]), dtype)

        def task(blocks: list[Index]) -> None:
            for index in blocks:
                y[index] = network.forward(x[index].astype(DOUBLE, order="C"))

        widest = max(len(x), *(layer.size for layer in network.layers))
        blocks = cut((1, x.shape[1]), (0, 1), max(BLOCK // widest, _LEAST_SAMPLES))
        map_tasks(task, blocks, widest * x.shape[1])
    return y


def _sim_cell(network: Network, cell: Any) -> Array:
    """Rows of the cell are the network's inputs or outputs, and columns are time steps."""
    count = len(network.inputs)
    if getattr(cell, "ndim", 1) == 1:
        cell = np.fromiter(cell, object).reshape((1, -1) if count == 1 else (-1, 1))
    if cell.ndim != 2 or len(cell) != count:
        raise ValueError(
            f"sim: x is a {size_text(cell.shape)} cell, but the network has {count} input(s). "
            "Pass a cell with one row for each input."
        )
    results = np.empty((len(network.outputs), cell.shape[1]), object)
    for step, items in enumerate(cell.T):
        matrices = []
        for item, (rows, _) in zip(items, network.inputs, strict=True):
            data = read_samples("sim", "x", item)
            matrices.append(
                with_rows("sim", "x", data, rows.stop - rows.start, "its input takes")[0]
            )
        if len({matrix.shape[1] for matrix in matrices}) > 1:
            raise ValueError("sim: the inputs differ in their number of samples (columns).")
        y = _run(network, np.concatenate(matrices))
        for number, (rows, _) in enumerate(network.outputs.values()):
            results[number, step] = y[rows]
    return results
