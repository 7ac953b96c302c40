"""The ways to divide samples into a training, a validation and a test set."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.numbers import as_numbers, brief
from matcompat._network.default_fields import empty
from matcompat._network.functions import look_up
from matcompat._network.training.parameters import parameters_of
from matcompat._random.permutations import dividerand, set_sizes
from matcompat._struct import Struct

SETS = ("train", "val", "test")

_RATIOS = {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}


class Division(NamedTuple):
    """`divide(q, *parameters)` gives three sets of sample numbers, which count from 1."""

    divide: Callable[..., Sequence[Array]]
    defaults: Mapping[str, Any]


def _divideblock(q: int, *ratios: Any) -> list[Array]:
    train, val, _ = set_sizes("train", q, ratios, math.floor)
    return np.split(np.arange(1, q + 1), [train, train + val])


def _divideind(q: int, *given: Any) -> list[Array]:
    sets = []
    for name, value in zip(SETS, given, strict=True):
        path = f"net.divideParam.{name}Ind"
        numbers = as_numbers("train", path, value).ravel()
        is_wrong = ~np.isin(numbers, np.arange(1, q + 1)) | (numbers.dtype == bool)
        if is_wrong.any():
            raise ValueError(
                f"train: {path} holds {brief(numbers[is_wrong][0])}, but must hold sample numbers "
                f"from 1 to {q}. They count from 1, as in MATLAB."
            )
        sets.append(numbers.astype(np.intp))
    return sets


def _dividetrain(q: int) -> list[Array]:
    return np.split(np.arange(1, q + 1), [q, q])


DIVISIONS = {
    "dividerand": Division(dividerand, _RATIOS),
    "divideblock": Division(_divideblock, _RATIOS),
    "divideind": Division(_divideind, {f"{name}Ind": empty() for name in SETS}),
    "dividetrain": Division(_dividetrain, {}),
    "": Division(_dividetrain, {}),
}


def read_division(net: Struct, is_usable: Array, validates: bool) -> list[Array]:
    """Divide the samples. Unless training `validates`, the validation samples train too."""
    division = look_up("train", "net.divideFcn", net.divideFcn, DIVISIONS)
    mode = net.get("divideMode", "sample")
    if mode == "none":
        division = DIVISIONS["dividetrain"]
    elif mode not in ("sample", "sampletime"):
        raise ValueError(f"train: net.divideMode {mode!r} is not supported. Set it to 'sample'.")
    given = parameters_of(net, "divideParam")
    parameters = [given.get(name, default) for name, default in division.defaults.items()]
    train, val, test = division.divide(len(is_usable), *parameters)
    if not validates:
        train, val = np.sort(np.concatenate([train, val])), val[:0]
    if not is_usable[train - 1].any():
        raise ValueError(
            f"train: {net.divideFcn or 'dividetrain'} leaves no sample to train on. "
            "Check net.divideParam, and that the samples are not NaN."
        )
    return [train, val, test]
