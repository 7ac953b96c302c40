"""Read the inputs and targets that a network is configured or trained on."""

from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._network.sim import NO_LABELS, RowLabels
from matcompat._process.samples import read_samples, with_rows

# With this many times more rows than columns, x and t of equal height are taken to be transposed.
_TALL = 4


class TrainingData(NamedTuple):
    """Double matrices with a sample in each column, and the pandas labels of their rows."""

    x: Array
    t: Array
    labels: RowLabels


def read_training_data(
    function: str,
    x: Any,
    t: Any,
    rows: tuple[int, int] = (0, 0),
    labels: RowLabels = NO_LABELS,
    accepts_ranges: bool = False,
) -> TrainingData:
    """`rows` and `labels` are those that the network expects. 0 rows stands for any number."""
    inputs, targets = read_samples(function, "x", x), read_samples(function, "t", t)
    is_paired = not (accepts_ranges and _are_ranges_beside_samples(inputs.values, targets.values))
    if is_paired and (inputs.ndim > 1 or rows[0] <= 1):
        _check_sample_counts(function, inputs.values, targets.values)
        targets = targets.ordered_as(function, "t", 1, inputs.labels[1], "the samples of x")
    matrices, found = [], []
    for name, data, count, known in zip("xt", (inputs, targets), rows, labels, strict=True):
        verb = "takes" if name == "x" else "gives"
        values, is_sample = with_rows(
            function, name, data, count or len(data.values), f"the network {verb}", labels=known
        )
        if not values.size or np.isinf(values).any():
            cause = "holds Inf" if values.size else "is empty"
            raise ValueError(f"{function}: {name} {cause}. Pass samples of finite numbers.")
        own = data.labels[is_sample]
        matrices.append(values.astype(DOUBLE, copy=False))
        found.append(known or (None if own is None else list(own)))
    if is_paired:
        _check_sample_counts(function, *matrices)
    return TrainingData(matrices[0], matrices[1], RowLabels(*found))


def refuse_samples_in_rows(function: str, data: TrainingData) -> None:
    """A network that takes its sizes from the data would accept a transposed pair."""
    x, t, _ = data
    if len(x) == len(t) > _TALL * x.shape[1] and not np.array_equal(x, t, equal_nan=True):
        raise ValueError(
            f"{function}: x and t are {size_text(x.shape)} and {size_text(t.shape)}, which is "
            f"{x.shape[1]} sample(s) of {len(x)} variables, because samples are columns. Pass x.T "
            "and t.T, or if that is meant, call configure(net, x, t) on a feedforwardnet first."
        )


def _are_ranges_beside_samples(x: Array, t: Array) -> bool:
    return x.shape[1] == 2 < t.shape[1] and bool((x[:, 0] <= x[:, 1]).all())


def _check_sample_counts(function: str, x: Array, t: Array) -> None:
    if x.shape[1] == t.shape[1]:
        return
    transposes = {
        "x.T and t.T": len(x) == len(t) > 1,
        "t.T": x.shape[1] == len(t),
        "x.T": len(x) == t.shape[1],
    }
    fix = next((fix for fix, helps in transposes.items() if helps), "one target for each input")
    raise ValueError(
        f"{function}: x is {size_text(x.shape)} and t is {size_text(t.shape)}, but they need the "
        f"same number of samples, and samples are columns. Pass {fix}."
    )
