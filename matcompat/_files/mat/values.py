"""What `load` returns for the MATLAB values that neither NumPy nor Struct can stand for."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._struct import Struct

Shape = tuple[int, ...]


class Object(Struct):
    """An instance of a classdef class. Its fields are the properties that the file holds."""

    __slots__ = ()


class DeletedHandle(Object):
    """A handle whose object was deleted before the file was written."""

    __slots__ = ()


class Enumeration(Object):
    """Members of an enumeration: `ValueIndices` counts from 0 into `ValueNames` and `Values`."""

    __slots__ = ()


class FunctionHandle(Struct):
    """A function handle, as the fields that describe it. It cannot be called."""

    __slots__ = ()


class StructArray(np.ndarray[Any, np.dtype[Any]]):
    """A struct or old-style object that is not 1×1: an array whose elements are Structs.

    Attributes
    ----------
    matlab_class : str
    empty_fields : tuple of str
        The field names of an array that has no element to hold them.
    """

    matlab_class: str
    empty_fields: tuple[str, ...]

    @classmethod
    def of_class(cls, matlab_class: str, elements: Array, empty_fields: Iterable[str] = ()) -> Self:
        array = elements.view(cls)
        array.matlab_class = matlab_class
        array.empty_fields = tuple(empty_fields)
        return array

    def __array_finalize__(self, source: Any) -> None:
        self.matlab_class = getattr(source, "matlab_class", "struct")
        self.empty_fields = getattr(source, "empty_fields", ())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).of_class, (self.matlab_class, np.asarray(self), self.empty_fields)


class ObjectArray(StructArray):
    """An array of classdef instances that is not 1×1."""


class ContainerMap(dict[Any, Any]):
    """A containers.Map, with MATLAB's names for the classes of its keys and values."""

    matlab_class = "containers.Map"
    key_type = "char"
    value_type = "any"


class EmptyRow(str):
    """A 1×0 char, which MATLAB tells from the 0×0 ''."""

    __slots__ = ()
    shape = (1, 0)


class InlineName(str):
    """A property that a file holds in its table of names, as graphics objects do."""

    __slots__ = ()


class InlineInteger(int):
    """A property that a file holds in its table of objects, as graphics objects do."""

    __slots__ = ()


class Undecoded:
    """Stands for a value that `load` found but could not decode."""

    def __init__(self, matlab_class: str, shape: Shape | None, reason: str) -> None:
        self.matlab_class = matlab_class
        self.shape = shape
        self.reason = reason

    def __repr__(self) -> str:
        size = "" if self.shape is None else f"{size_text(self.shape)} "
        return f"<undecoded {size}{self.matlab_class}: {self.reason}>"


def cell(items: Sequence[Any], shape: Sequence[int]) -> Array:
    """Arrange items, given column by column, in an object array without looking into them."""
    return np.fromiter(items, object, len(items)).reshape(shape, order="F")


def scalar_or_array(array: Array) -> Any:
    return array[0, 0] if array.shape == (1, 1) else array


def struct_value(
    matlab_class: str, names: Iterable[str], elements: Sequence[dict[str, Any]], shape: Shape
) -> Struct | StructArray:
    """Build a struct or old-style object from its elements, given column by column."""
    if shape == (1, 1):
        return Struct.of_class(matlab_class, elements[0])
    structs = [Struct.of_class(matlab_class, fields) for fields in elements]
    return StructArray.of_class(matlab_class, cell(structs, shape), () if structs else names)


def sparse_value(matrix: Any, is_logical: bool) -> Any:
    """A parsed sparse matrix in CSC form, with MATLAB's class."""
    from scipy.sparse import csc_array

    matrix = matrix.tocsc()
    # SciPy's routines trust the indices, and crash on damaged ones.
    matrix.check_format(full_check=True)
    dtype = bool if is_logical else complex if matrix.dtype.kind == "c" else float
    return csc_array(matrix, dtype=dtype)
