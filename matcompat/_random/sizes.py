"""Read the sizes that the random functions take."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from matcompat._arrays import Array
from matcompat._calling.numbers import as_numbers, as_whole_number, brief

# One argument of a size: a length, a vector of lengths, or the name of the result's class.
Size: TypeAlias = float | Sequence[float] | Array | str


def shape_and_class(
    function: str, size: Sequence[Any], classes: Sequence[str] = ("double",)
) -> tuple[tuple[int, ...], str]:
    """Read MATLAB's size arguments, which the name of a class may follow.

    A tuple is a NumPy shape and stays as it is, so that `x + randn(x.shape)` has x's shape.

    >>> [shape_and_class("rand", size)[0] for size in ([], [3], [2, -1], [[2, 3, 1]], [(3,)])]
    [(), (3, 3), (2, 0), (2, 3), (3,)]
    """
    class_name = classes[0]
    if names := [item for item in size if isinstance(item, str)]:
        *size, class_name = size
        if len(names) > 1 or names[0] is not class_name or class_name not in classes:
            raise ValueError(
                f"{function}: {names[0]!r} is not supported here. "
                f"Give the size, and then at most one of these classes: {', '.join(classes)}."
            )
    is_numpy_shape = len(size) == 1 and isinstance(size[0], tuple)
    if is_numpy_shape:
        size = size[0]
    elif len(size) == 1:
        size = _lengths(function, size[0])
    shape = [max(as_whole_number(function, "a size", length), 0) for length in size]
    while not is_numpy_shape and len(shape) > 2 and shape[-1] == 1:
        shape.pop()
    return tuple(shape), class_name


def _lengths(function: str, size: Any) -> list[Any]:
    if type(size) is int:
        return [size, size]
    vector = as_numbers(function, "the size", size)
    if not vector.size or vector.size != max(vector.shape, default=1):
        raise ValueError(
            f"{function}: the size must be a number or a vector, got {brief(size)}. "
            "For the size of an array x, pass x.shape."
        )
    return list(vector.flat) * (2 if vector.size == 1 else 1)
