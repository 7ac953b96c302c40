"""What `load` returns for the MATLAB values that neither NumPy nor Struct can stand for."""

import pickle
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._display.layout import disp_text, joined
from matcompat._struct import Struct

Shape = tuple[int, ...]


class Object(Struct):
    """An object of a classdef class: `obj.name` is a stored property, `obj.matlab_class` its class.

    Its methods are MATLAB code, which the file does not hold.
    """

    __slots__ = ()
    __module__ = "matcompat"
    _is_classdef = True


class DeletedHandle(Object):
    """A handle whose object was deleted before the file was written. It has no properties."""

    __slots__ = ()
    __module__ = "matcompat"


class Enumeration(Object):
    """Members of an enumeration: `ValueIndices` counts from 0 into `ValueNames` and `Values`."""

    __slots__ = ()
    __module__ = "matcompat"


class FunctionHandle(Struct):
    """A function handle, as the fields that describe it. It can be saved, but not called."""

    __slots__ = ()
    __module__ = "matcompat"


class StructArray(np.ndarray[Any, np.dtype[Any]]):
    """A struct or old-style object that is not 1×1: an array whose elements are Structs.

    MATLAB: s(1, 2).name    Python: s[0, 1].name

    Attributes
    ----------
    matlab_class : str
        "struct", or the class of the objects.
    empty_fields : tuple of str
        The field names of an array that has no element to hold them.
    """

    __module__ = "matcompat"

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

    def __repr__(self) -> str:
        # A comparison gives an array of this type that holds no structs.
        return disp_text(self) if self.dtype == object else repr(np.asarray(self))

    __str__ = __repr__


class ObjectArray(StructArray):
    """An array of classdef objects that is not 1×1. Each member has its own `matlab_class`."""

    __module__ = "matcompat"


class ContainerMap(dict[Any, Any]):
    """A containers.Map: a dict, with MATLAB's KeyType and ValueType as `key_type`, `value_type`."""

    __module__ = "matcompat"
    _is_classdef = True
    matlab_class = "containers.Map"
    key_type = "char"
    value_type = "any"


class TableProperties(dict[str, Any]):
    """A table's custom properties or a timetable's events, in the `attrs` of its DataFrame."""

    __module__ = "matcompat"

    def __eq__(self, other: object) -> bool:
        # pandas compares attrs when it joins frames, and a dict of arrays cannot be compared.
        return isinstance(other, dict) and pickle.dumps({**self}) == pickle.dumps({**other})


class EmptyRow(str):
    """A 1×0 char. It equals '', which is 0×0 in MATLAB, but is saved with its own size."""

    __slots__ = ()
    __module__ = "matcompat"
    shape = (1, 0)


class InlineName(str):
    """A property's text that the file holds in its table of names, where `save` puts it back."""

    __slots__ = ()
    __module__ = "matcompat"


class InlineInteger(int):
    """A property's number that the file holds in its table of objects, and `save` puts back."""

    __slots__ = ()
    __module__ = "matcompat"


class Undecoded:
    """A placeholder for a value that `load` found but could not decode. `save` refuses it.

    It has the value's `matlab_class`, its `shape` (None if unknown) and the `reason`.
    """

    __module__ = "matcompat"

    def __init__(self, matlab_class: str, shape: Shape | None, reason: str) -> None:
        self.matlab_class, self.shape, self.reason = matlab_class, shape, reason

    def __repr__(self) -> str:
        size = "" if self.shape is None else f"{size_text(self.shape)} "
        return joined([f"<undecoded {size}{self.matlab_class}: {self.reason}>"])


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
