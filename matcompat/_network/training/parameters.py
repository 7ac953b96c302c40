"""Read trainParam, divideParam and performParam, and check the numbers in them."""

import math
from collections.abc import Callable
from typing import Any

from matcompat._calling.numbers import as_numbers, brief
from matcompat._struct import Struct

_LIMITS: dict[str, tuple[Callable[[float], bool], str]] = {
    "0 or more": (lambda value: value >= 0, "epochs time goal min_grad max_fail"),
    "finite and above 0": (lambda value: 0 < value < math.inf, "mu mu_max sigma lr"),
    "finite and 0 or more": (lambda value: 0 <= value < math.inf, "lambda"),
    "finite and above 1": (lambda value: 1 < value < math.inf, "mu_inc"),
    "1 or more": (lambda value: value >= 1, "lr_inc max_perf_inc"),
    "from 0 to 1": (lambda value: 0 <= value <= 1, "mu_dec lr_dec mc regularization"),
}


def unwrapped(value: Any) -> Any:
    """Some saved networks wrap their parameters in an object that also describes them."""
    is_wrapped = isinstance(value, Struct) and value.matlab_class == "nnetParam"
    return value["values"] if is_wrapped else value


def parameters_of(net: Struct, field: str) -> Struct:
    stored = unwrapped(net[field])
    return stored if isinstance(stored, Struct) else Struct()


def checked_number(function: str, field: str, name: str, value: Any) -> float:
    array = as_numbers(function, f"net.{field}.{name}", value)
    if array.size != 1 or array.dtype.kind == "c":
        raise ValueError(f"{function}: net.{field}.{name} must be one number, got {brief(value)}.")
    number = float(array.item())
    for words, (is_allowed, names) in _LIMITS.items():
        if name in names.split() and not is_allowed(number):
            raise ValueError(f"{function}: net.{field}.{name} must be {words}, got {number:g}.")
    return number
