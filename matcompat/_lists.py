"""The one rule for what a Python list or tuple is in MATLAB, which `display` and `save` share.

Lists of equal length that hold only numbers make a matrix. Any other list is a cell array, or a
struct array if it holds only structs with the same fields. A named tuple is a struct.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, Array, is_masked, is_sparse, nan_filled

MOST_DIMENSIONS = 32  # SciPy reads no more.
_LIST_TYPES = {list, tuple, range}
_EXACT_INTEGERS = 2**53


def is_named_tuple(value: Any) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_asdict")


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) and not is_named_tuple(value)


def is_number(value: Any) -> bool:
    scalars = (float, int, complex, np.number, np.bool_)
    return isinstance(value, scalars) and not isinstance(value, np.timedelta64)


def is_struct(value: Any) -> bool:
    # One of SciPy's sparse formats is a dict.
    return isinstance(value, Mapping) and not is_sparse(value)


def struct_class(value: Any) -> str:
    name = getattr(value, "matlab_class", None)
    return name if isinstance(name, str) else "struct"


def matrix_of(items: Any, check: Callable[[Any], None] = lambda _: None) -> Array | None:
    """Return the matrix that a list makes, or None.

    `check` is shown each int or array that may lose digits in becoming double.
    """
    shape: list[int] = []
    first = items
    while is_list(first):
        if len(shape) == MOST_DIMENSIONS:
            return None
        shape.append(len(first))
        first = first[0] if first else None
    leaves = items
    for length in shape[1:]:
        if not set(map(type, leaves)) <= _LIST_TYPES or set(map(len, leaves)) != {length}:
            return None
        leaves = list(chain.from_iterable(leaves))
    if not leaves:
        return np.empty(shape if items else (0, 0))
    array = _stacked(leaves, check)
    return None if array is None else array.reshape(*shape, *array.shape[1:])


def grid_of(items: Any) -> tuple[Sequence[Any], tuple[int, int]]:
    """Return the elements of a list that is no matrix, column by column, and its size.

    Lists of equal length are its rows. Any other list is one row.
    """
    if all(type(row) in _LIST_TYPES and len(row) == len(items[0]) for row in items):
        elements = [element for column in zip(*items, strict=True) for element in column]
        if len(elements) > 1:
            return elements, (len(items), len(items[0]))
    return items, (1, len(items))


def are_alike_structs(elements: Sequence[Any]) -> bool:
    """Tell whether these can be the elements of one struct array."""
    first, first_class = elements[0], struct_class(elements[0])
    return all(
        is_struct(element)
        and not hasattr(type(element), "_is_classdef")
        and struct_class(element) == first_class
        and (element is first or element.keys() == first.keys())
        for element in elements
    ) and (len(elements) == 1 or first_class != "function_handle")


def double_of(number: int) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _stacked(leaves: Sequence[Any], check: Callable[[Any], None]) -> Array | None:
    types = set(map(type, leaves))
    if types <= {int, float}:
        array = np.array(leaves)
        if array.dtype != object:
            array = array.astype(float, copy=False)
            if int not in types or not (abs(array) >= _EXACT_INTEGERS).any():
                return array
    if len(types) == 1 and is_number(leaves[0]) and not _is_int(leaves[0]):
        return np.array(leaves)
    if types == {np.ndarray} and len({(leaf.dtype, leaf.shape) for leaf in leaves}) == 1:
        return np.array(leaves) if _is_numeric_array(leaves[0]) else None
    if not all(is_number(leaf) or _is_numeric_array(leaf) for leaf in leaves):
        return None
    if len({getattr(leaf, "shape", ()) for leaf in leaves}) > 1:
        return None
    array = np.array([_plain_numbers(leaf) for leaf in leaves])
    if array.dtype.kind in "fc":
        for leaf in leaves:
            check(leaf)
    return array


def _is_int(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def _is_numeric_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in NUMERIC_KINDS


def _plain_numbers(leaf: Any) -> Any:
    if _is_int(leaf):
        return double_of(leaf)
    return nan_filled(leaf) if is_masked(leaf) and np.ma.is_masked(leaf) else np.asarray(leaf)
