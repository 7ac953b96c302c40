"""Check Python values and turn them into nodes, before anything is written."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from matcompat import _lists
from matcompat._arrays import NUMERIC_KINDS, Array, is_sparse
from matcompat._calling.outputs import NOT_AN_ARRAY, Pair
from matcompat._files.mat import nodes, numbers, values
from matcompat._files.mat.chars import padded_rows, units_of_text
from matcompat._files.mat.names import check_name, check_variable_name
from matcompat._files.mat.nodes import Cells, Chars, Instance, Members, Node, Objects, Structs
from matcompat._files.mat.objects.to_objects import object_of
from matcompat._files.mat.problems import DEEPEST_NESTING, UnsavableError
from matcompat._files.mat.values import Object, Shape, StructArray
from matcompat._struct import Struct

_LONGEST_PLACE = 120
# MATLAB's own names inside objects hold dots too.
_INTERNAL_NAME = re.compile(r"(__dynamic_property__|[A-Za-z])[\w.]*", re.ASCII)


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
        self._open_objects = 0
        self._checked_names: set[tuple[str, ...]] = set()
        # Each entry keeps its Object alive, so that the id stays its own.
        self._instances: dict[int, tuple[Object, Instance]] = {}

    def node(self, value: Any) -> Node:
        if _lists.is_number(value):
            return numbers.of_scalar(value)
        if isinstance(value, str):
            shape = (1, -1) if value or isinstance(value, values.EmptyRow) else (0, 0)
            return Chars(units_of_text(value).reshape(shape))
        if isinstance(value, np.ndarray):
            return self._array(value)
        if isinstance(value, values.Enumeration):
            indices = np.atleast_2d(value["ValueIndices"]).astype(np.uint32)
            names, stored = value["ValueNames"].ravel("F").tolist(), self.node(value["Values"])
            return Members(indices, names, stored, value.matlab_class, value["BuiltinClassName"])
        if isinstance(value, Object):
            return Objects((1, 1), [self._instance(value)], value.matlab_class)
        if _lists.is_struct(value) and not isinstance(value, values.ContainerMap):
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
        if isinstance(array, values.ObjectArray):
            return Objects(shape, [*map(self._instance, array.ravel("F"))], array.matlab_class)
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
        length = array.itemsize // (4 if array.dtype.kind == "U" else 1)
        try:
            text = np.asarray(array).astype(f"=U{length or 1}")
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
        return Cells(shape, self._nodes(owner, elements, lambda k: _subscript(k, shape)))

    def _structs(self, owner: object, elements: Sequence[Any], shape: Shape) -> Structs:
        if elements and not _lists.are_alike_structs(elements):
            raise UnsavableError(
                "The elements of a struct array must be structs with the same fields. "
                "Give each the same fields, or pass np.asarray(...) to save a cell."
            )
        first = elements[0] if elements else owner
        names = tuple(first.empty_fields if isinstance(first, StructArray) else first)  # type: ignore[arg-type]
        is_internal = self._open_objects and isinstance(first, Struct)
        if names not in self._checked_names and not (
            is_internal and all(map(_INTERNAL_NAME.fullmatch, names))
        ):
            for name in names:
                check_name(name, "a field")
            self._checked_names.add(names)

        def step(number: int) -> str:
            element, field = divmod(number, len(names))
            return f"{'' if shape == (1, 1) else _subscript(element, shape)}.{names[field]}"

        fields = [element[name] for element in elements for name in names]
        return Structs(shape, self._nodes(owner, fields, step), names, _lists.struct_class(first))

    def _instance(self, value: Object) -> Instance:
        """Handle objects may refer to each other in a circle, so each is prepared once."""
        if not isinstance(value, Object):
            self.node(value)  # A placeholder has a better message.
            raise UnsavableError("An array of objects can hold only objects.")
        if id(value) in self._instances:
            return self._instances[id(value)][1]
        instance = Instance(value.matlab_class)
        self._instances[id(value)] = value, instance
        if not isinstance(value, values.DeletedHandle):
            names, stored = list(vars(value)), list(vars(value).values())
            for name in names:
                if not _INTERNAL_NAME.fullmatch(name):
                    check_name(name, "a property")
            self._open_objects += 1
            items = self._nodes(value, stored, lambda number: f".{names[number]}")
            self._open_objects -= 1
            instance.properties = dict(zip(names, map(_inline_or, stored, items), strict=True))
        return instance

    def _nodes(self, owner: object, items: Sequence[Any], step: Callable[[int], str]) -> list[Node]:
        """Prepare what a container holds. `step` says how to reach an item, for an error."""
        if id(owner) in self._open_containers:
            raise UnsavableError("It holds itself, and a MAT-file cannot. Remove the cycle.")
        if len(self._open_containers) == DEEPEST_NESTING:
            raise UnsavableError(f"Nesting stops at {DEEPEST_NESTING} levels. Flatten it.")
        self._open_containers.add(id(owner))
        prepared = []
        try:
            for item in items:
                prepared.append(self.node(item))
        except UnsavableError as error:
            error.steps.append(step(len(prepared)))
            raise
        self._open_containers.remove(id(owner))
        return prepared


def _inline_or(value: Any, node: Node) -> Any:
    fits = isinstance(value, values.InlineInteger) and -(2**31) <= value < 2**32
    return value if fits or isinstance(value, values.InlineName) else node


def _plain(value: Any) -> Any:
    """The nearest value of a type that has a node."""
    if value is None:
        return np.empty((0, 0))
    if isinstance(value, values.Undecoded):
        raise UnsavableError(
            f"It was never decoded: {value!r}. Leave it out, or change its file with '-append'."
        )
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
