"""Check Python values and turn them into nodes, before anything is written."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from matcompat import _lists
from matcompat._arrays import NUMERIC_KINDS, Array, is_sparse
from matcompat._calling.outputs import NOT_AN_ARRAY, Pair
from matcompat._files.mat import nodes, numbers
from matcompat._files.mat.chars import padded_rows, units_of_text
from matcompat._files.mat.names import check_name, check_variable_name
from matcompat._files.mat.nodes import Cells, Chars, Instance, Members, Node, Objects, Structs
from matcompat._files.mat.objects.to_objects import object_of
from matcompat._files.mat.problems import DEEPEST_NESTING, UnsavableError
from matcompat._files.mat.values import (
    ContainerMap,
    DeletedHandle,
    EmptyRow,
    Enumeration,
    InlineInteger,
    InlineName,
    Object,
    ObjectArray,
    Shape,
    StructArray,
    Undecoded,
)
from matcompat._struct import Struct

_LONGEST_PLACE = 120


def prepare(variables: Mapping[str, Any]) -> dict[str, Node]:
    preparer = _Preparer()
    prepared = {}
    for name, value in variables.items():
        check_variable_name(name)
        try:
            prepared[name] = preparer.node(value)
        except UnsavableError as error:
            place = name + "".join(reversed(error.steps))
            if len(place) > _LONGEST_PLACE:
                place = place[:_LONGEST_PLACE] + "..."
            raise error.kind(f"save: cannot save '{place}'. {error}") from None
    return prepared


class _Preparer:
    def __init__(self) -> None:
        self._open_containers: set[int] = set()
        self._checked_names: set[tuple[str, ...]] = set()
        # Each entry keeps its Object alive, so that the id stays its own.
        self._instances: dict[int, tuple[Object, Instance]] = {}

    def node(self, value: Any) -> Node:
        if _lists.is_number(value):
            return numbers.of_scalar(value)
        if isinstance(value, str):
            shape = (1, -1) if value or isinstance(value, EmptyRow) else (0, 0)
            return Chars(units_of_text(value).reshape(shape))
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, Enumeration):
            return self._members(value)
        if isinstance(value, Object):
            return Objects((1, 1), [self._instance(value)], value.matlab_class)
        if _lists.is_struct(value) and not isinstance(value, ContainerMap):
            return self._structs(value, [value], (1, 1))
        if isinstance(value, Pair):
            raise UnsavableError(NOT_AN_ARRAY, TypeError)
        if _lists.is_list(value):
            return self._list(value)
        if is_sparse(value):
            return nodes.Sparse(numbers.of_sparse(value))
        return self.node(_plain(value))

    def _array(self, array: Array) -> Node:
        shape = numbers.matlab_shape(array.shape)
        kind = array.dtype.kind
        if kind in NUMERIC_KINDS:
            return numbers.of_array(array)
        if np.ma.is_masked(array) and kind not in "Mm":
            raise UnsavableError("Only numbers and times can be masked. Pass its .filled(...).")
        if kind in "US":
            return self._text(array)
        if isinstance(array, ObjectArray):
            instances = [self._instance(element) for element in array.ravel("F")]
            return Objects(shape, instances, array.matlab_class)
        if isinstance(array, StructArray):
            return self._structs(array, array.ravel("F").tolist(), shape)
        if kind == "O":
            return self._cells(array, np.asarray(array).ravel("F").tolist(), shape)
        if (converted := object_of(array)) is not None:
            return self.node(converted)
        if array.dtype.names:
            return self.node(_structs_of_records(array))
        raise UnsavableError(f"MATLAB has no class for dtype {array.dtype}. Convert it.", TypeError)

    def _text(self, array: Array) -> Node:
        try:
            text = np.asarray(array).astype(
                f"=U{array.itemsize // (4 if array.dtype.kind == 'U' else 1) or 1}"
            )
        except UnicodeDecodeError:
            raise UnsavableError("Its bytes are not ASCII. Decode them to str first.") from None
        if text.ndim == 0 or text.shape == (1,):
            return self.node(text.item())
        if text.ndim == 1:
            return Chars(padded_rows(text.tolist()))
        shape = numbers.matlab_shape(text.shape)
        if text.itemsize == 4 and text.view(np.uint32).max(initial=0) <= 0xFFFF:
            return Chars(text.view(np.uint32).astype(np.uint16).reshape(shape))
        return self._cells(array, text.ravel("F").tolist(), shape)

    def _list(self, items: Sequence[Any]) -> Node:
        array = _lists.matrix_of(items, numbers.check_double_holds)
        if array is not None:
            return numbers.of_array(array)
        elements, shape = _lists.grid_of(items)
        if _lists.are_alike_structs(elements):
            return self._structs(items, elements, shape)
        return self._cells(items, elements, shape)

    def _cells(self, owner: object, elements: Sequence[Any], shape: Shape) -> Cells:
        self._enter(owner)
        items = []
        try:
            for element in elements:
                items.append(self.node(element))
        except UnsavableError as error:
            error.steps.append(_subscript(len(items), shape))
            raise
        self._open_containers.remove(id(owner))
        return Cells(shape, items)

    def _structs(self, owner: object, elements: Sequence[Any], shape: Shape) -> Structs:
        if elements and not _lists.are_alike_structs(elements):
            raise UnsavableError(
                "The elements of a struct array must be structs with the same fields. "
                "Give each the same fields, or pass np.asarray(...) to save a cell."
            )
        first = elements[0] if elements else owner
        names = tuple(first.empty_fields if isinstance(first, StructArray) else first)  # type: ignore[arg-type]
        if names not in self._checked_names:
            for name in names:
                check_name(name, "a field")
            self._checked_names.add(names)
        self._enter(owner)
        items = []
        try:
            for element in elements:
                for name in names:
                    items.append(self.node(element[name]))
        except UnsavableError as error:
            element_number, field_number = divmod(len(items), len(names))
            subscript = "" if shape == (1, 1) else _subscript(element_number, shape)
            error.steps.append(f"{subscript}.{names[field_number]}")
            raise
        self._open_containers.remove(id(owner))
        return Structs(shape, items, names, _lists.struct_class(first))

    def _instance(self, value: Object) -> Instance:
        """Handle objects may refer to each other in a circle, so each is prepared once."""
        if not isinstance(value, Object):
            _refuse_undecoded(value)
            raise UnsavableError("An array of objects can hold only objects.")
        if id(value) in self._instances:
            return self._instances[id(value)][1]
        instance = Instance(value.matlab_class)
        self._instances[id(value)] = value, instance
        if isinstance(value, DeletedHandle):
            return instance
        self._enter(value)
        instance.properties = {}
        for name, item in value.items():
            try:
                # MATLAB's own names for properties hold dots and leading underscores too.
                if not name or "\0" in name:
                    raise UnsavableError("A property's name is not empty, and holds no NUL.")
                if isinstance(item, InlineInteger) and not -(2**31) <= item < 2**32:
                    raise UnsavableError("An InlineInteger has 32 bits. Pass a plain number.")
                is_inline = isinstance(item, InlineName | InlineInteger)
                instance.properties[name] = item if is_inline else self.node(item)
            except UnsavableError as error:
                error.steps.append(f".{name}")
                raise
        self._open_containers.remove(id(value))
        return instance

    def _members(self, value: Enumeration) -> Members:
        return Members(
            np.atleast_2d(value["ValueIndices"]).astype(np.uint32),
            value["ValueNames"].ravel("F").tolist(),
            self.node(value["Values"]),
            value.matlab_class,
            value["BuiltinClassName"],
        )

    def _enter(self, container: object) -> None:
        if id(container) in self._open_containers:
            raise UnsavableError("It holds itself, and a MAT-file cannot. Remove the cycle.")
        if len(self._open_containers) == DEEPEST_NESTING:
            raise UnsavableError(f"Nesting stops at {DEEPEST_NESTING} levels. Flatten it.")
        self._open_containers.add(id(container))


def _plain(value: Any) -> Any:
    """The nearest value of a type that has a node."""
    if value is None:
        return np.empty((0, 0))
    _refuse_undecoded(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if _lists.is_named_tuple(value):
        return value._asdict()
    if type(value).__name__ == "mat_struct":  # What loadmat gives with struct_as_record=False.
        return {name: item for name, item in vars(value).items() if name != "_fieldnames"}
    if hasattr(type(value), "__dask_graph__") and hasattr(value, "compute"):
        return value.compute()
    if (converted := object_of(value)) is not None:
        return converted
    if hasattr(type(value), "__array__"):
        return np.asanyarray(value)
    if isinstance(value, bytes | bytearray):
        fix = "Pass .decode() for text, or np.frombuffer(..., np.uint8) for bytes."
    else:
        fix = "Convert it to a number, str, array, list or dict."
    raise UnsavableError(f"MATLAB has no class for type {type(value).__name__}. {fix}", TypeError)


def _refuse_undecoded(value: Any) -> None:
    if isinstance(value, Undecoded):
        raise UnsavableError(
            f"It was never decoded: {value!r}. Leave it out, or change its file with '-append'."
        )


def _structs_of_records(records: Array) -> StructArray:
    """Convert a structured array, such as `scipy.io.loadmat` gives for structs and objects."""
    kind = type(records).__name__
    if kind == "MatlabOpaque":
        raise UnsavableError("loadmat left it undecoded. Read its file with matcompat's load.")
    matlab_class = records.classname if kind == "MatlabObject" else "struct"  # type: ignore[attr-defined]
    if kind == "MatlabFunction":
        matlab_class = "function_handle"
    names = records.dtype.names or ()
    structs = np.empty(records.shape, object)
    for index, record in np.ndenumerate(np.asarray(records)):
        structs[index] = Struct.of_class(matlab_class, {name: record[name] for name in names})
    return StructArray.of_class(matlab_class, structs, names)


def _subscript(number: int, shape: Shape) -> str:
    return str([int(index) for index in np.unravel_index(number, shape, order="F")])
