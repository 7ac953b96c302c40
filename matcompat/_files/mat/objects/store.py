"""The object store: the part of a file that holds strings, tables and other classdef objects.

It is a cell of property values, whose first item holds tables that tie those to objects, and
objects to classes. Elsewhere, a column of uint32 stands for an array of objects: a mark, the number
of dimensions, the size, the number of each object, and the number of the array's class.

mat-io reads and writes those tables. No other module imports it, and tests/files/mat/test_store.py
watches the names that are used here.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matio.subsystem import MatSubsystem
from matio.utils.matclass import (
    DYNAMIC_PROPERTY_PREFIX,
    MatlabOpaque,
    MatlabOpaqueProperty,
    PropertyType,
)

from matcompat._arrays import Array
from matcompat._files.mat import nodes, values
from matcompat._files.mat.formats.header import NATIVE
from matcompat._files.mat.nodes import Cells, Instance, Members, Node, Objects, Reference, Structs
from matcompat._files.mat.objects.references import (
    ENUMERATION_MARK,
    REFERENCE_MARK,
    parsed_reference,
)
from matcompat._files.mat.problems import DEEPEST_NESTING
from matcompat._files.mat.values import (
    DeletedHandle,
    Enumeration,
    InlineInteger,
    InlineName,
    Object,
    ObjectArray,
)
from matcompat._struct import Struct

_STORE_CLASS = "FileWrapper__"
_NAMES_START = 40
# Where a class saves one value in place of its properties, this property holds it.
_SAVEOBJ_PROPERTY = "any"
_NO_DEFAULTS = Structs((1, 0), [], ())


class _Tables(MatSubsystem):  # type: ignore[misc]
    def check_unknowns(self, _cell: Any) -> None:
        """mat-io would ask our users to report parts of the store that we do not need."""


class StoreReader:
    """Decodes objects. Tables that do not fit together give errors of many kinds."""

    def __init__(self, cells: Array, byte_order: str, convert: Callable[[Object], Any]) -> None:
        self._tables = _Tables(byte_order)
        self._tables.load_mcos_data(cells)
        # mat-io's own list leaves out an empty name, which shifts the others.
        names = cells[0, 0].tobytes()[_NAMES_START:].split(b"\0", self._tables.num_names)[:-1]
        self._names = ["", *(name.decode() for name in names)]
        self._classes = [
            f"{self._names[package]}.{self._names[name]}".lstrip(".")
            for package, name, _, _ in self._tables.class_id_metadata.reshape(-1, 4).tolist()
        ]
        self._rows = self._tables.object_id_metadata.reshape(-1, 6)
        if self._rows.max(initial=0) > cells[0, 0].size:  # mat-io would count up to it.
            raise ValueError("the table of objects points beyond the others")
        self._convert = convert
        self._objects: dict[int, Any] = {}

    def resolved(self, value: Any, depth: int = 0) -> Any:
        """Copy a stored value, with objects in place of each reference."""
        if isinstance(value, Struct):
            if ENUMERATION_MARK in value:
                return self._enumeration(value, depth)
            fields = {name: self.resolved(item, depth) for name, item in value.items()}
            return type(value).of_class(value.matlab_class, fields)
        if not isinstance(value, np.ndarray):
            return value
        if reference := parsed_reference(value):
            shape, numbers, class_number = reference
            matlab_class, objects = self._classes[class_number], []
            for number in numbers:
                objects.append(self._object(number, matlab_class, depth))
            if shape == (1, 1):
                return objects[0]
            return ObjectArray.of_class(matlab_class, values.cell(objects, shape))
        # Objects share their class's defaults, and may share other values.
        copy = value.copy(order="K")
        if value.dtype == object:
            for index, item in np.ndenumerate(value):
                copy[index] = self.resolved(item, depth)
        return copy

    def _object(self, number: int, class_of_array: str, depth: int) -> Any:
        if number == 0:
            return DeletedHandle.of_class(class_of_array, {})
        if number in self._objects:
            return self._objects[number]
        if depth == DEEPEST_NESTING:
            raise RecursionError
        class_number, _, _, saveobj_record, record, dynamic_record = self._rows[number].tolist()
        # It is registered while still empty, because a property may lead back to it.
        instance = self._objects[number] = Object.of_class(self._classes[class_number], {})
        try:
            properties = vars(instance)
            for name, value in self._stored_properties(
                class_number, saveobj_record, record
            ).items():
                properties[name] = self.resolved(value, depth + 1)
            for count, other in enumerate(self._dynamic_properties(dynamic_record), 1):
                properties[f"{DYNAMIC_PROPERTY_PREFIX}{count}"] = self._object(other, "", depth + 1)
            self._objects[number] = self._convert(instance)
        except BaseException:
            del self._objects[number]
            raise
        return self._objects[number]

    def _stored_properties(self, class_number: int, *records: int) -> dict[str, Any]:
        defaults = self._tables.mcos_props_defaults[class_number, 0]
        properties = dict(vars(defaults)) if isinstance(defaults, Struct) else {}
        for name, kind, value in self._tables.get_object_property_idxs(*records).tolist():
            if kind == PropertyType.PROPERTY_VALUE:
                properties[self._names[name]] = self._tables.mcos_props_saved[value]
            elif kind == PropertyType.MATLAB_ENUMERATION:
                properties[self._names[name]] = InlineName(self._names[value])
            else:
                properties[self._names[name]] = InlineInteger(value)
        return properties

    def _dynamic_properties(self, record: int) -> list[int]:
        table = self._tables.dynprop_metadata
        if not table.size:
            return []
        at = self._tables.get_record_offset("dynprop", table, record, 1, 0)
        return list(table[at + 1 : at + 1 + table[at]].tolist())

    def _enumeration(self, reference: Struct, depth: int) -> Enumeration:
        names = [self._names[number] for number in np.ravel(reference["ValueNames"])]
        fields = {
            "ValueNames": values.cell(names, (len(names), 1)),
            "Values": self.resolved(reference["Values"], depth),
            "ValueIndices": reference["ValueIndices"],
            "BuiltinClassName": self._classes[reference["BuiltinClassName"]],
        }
        return Enumeration.of_class(self._classes[reference["ClassName"]], fields)


def with_object_store(variables: Mapping[str, Node]) -> tuple[dict[str, Node], Node]:
    """Move the objects in `variables` to a store, and leave references in their place."""
    store = _StoreWriter()
    referring = {
        name: nodes.with_objects_replaced(node, store.reference) for name, node in variables.items()
    }
    return referring, store.finish()


class _StoreWriter(MatSubsystem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(NATIVE)
        self.init_save()
        self._opaques: dict[Instance, MatlabOpaque] = {}
        self._defaults: dict[str, dict[str, Any]] = {}

    def reference(self, node: Objects | Members) -> Reference:
        return Reference(self._target(node), node.matlab_class)

    def serialize_nested_props(self, value: Any) -> Any:
        if isinstance(value, InlineName):
            return MatlabOpaqueProperty(str(value), PropertyType.MATLAB_ENUMERATION)
        if isinstance(value, InlineInteger):
            return MatlabOpaqueProperty(value % 2**32, PropertyType.INTEGER_VALUE)
        if isinstance(value, Objects):  # A call less for each link in a chain of objects.
            return self._target(value)
        return nodes.with_objects_replaced(value, self._target)

    def _target(self, node: Objects | Members) -> Node:
        if isinstance(node, Members):
            return self._members(node)
        numbers = []
        for instance in node.instances:
            is_saveobj = _SAVEOBJ_PROPERTY in (instance.properties or ())
            numbers.append(self.set_object_id(self._opaque(instance), is_saveobj)[0])
        class_number = self.set_class_id(node.matlab_class)
        target: Array = self.create_mcos_metadata(node.shape, numbers, class_number)
        return target

    def _opaque(self, instance: Instance) -> MatlabOpaque:
        if instance not in self._opaques:
            opaque = self._opaques[instance] = MatlabOpaque(None, instance.matlab_class)
            if instance.properties is not None:
                opaque.properties = self._saved_properties(
                    instance.matlab_class, instance.properties
                )
        return self._opaques[instance]

    def _saved_properties(self, matlab_class: str, properties: dict[str, Any]) -> dict[str, Any]:
        properties = dict(properties)
        if _SAVEOBJ_PROPERTY in properties:
            # A file holds the other properties of such objects once, as their class's defaults.
            saved = {_SAVEOBJ_PROPERTY: properties.pop(_SAVEOBJ_PROPERTY)}
            defaults = self._defaults.setdefault(matlab_class, {})
            for name, value in properties.items():
                if not nodes.are_equal(defaults.setdefault(name, value), value):
                    raise ValueError(
                        f"save: two objects of class {matlab_class} differ in '{name}', but a file "
                        "holds only their property 'any' for each, and MATLAB restores them from "
                        "that. Make the change inside 'any', or save them to separate files."
                    )
            return saved
        for name, value in properties.items():
            if name.startswith(DYNAMIC_PROPERTY_PREFIX):
                properties[name] = self._opaque(value.instances[0])
        return properties

    def _members(self, node: Members) -> Structs:
        numbers = {
            ENUMERATION_MARK: [REFERENCE_MARK],
            "ClassName": [self.set_class_id(node.matlab_class)],
            "ValueNames": [self.set_mcos_name(name) for name in node.names],
        }
        builtin = self.set_class_id(node.builtin_class) if node.builtin_class else 0
        fields: dict[str, Node] = {
            **{name: np.array(column, np.uint32)[:, None] for name, column in numbers.items()},
            "Values": self.serialize_nested_props(node.values),
            "ValueIndices": node.indices,
            "BuiltinClassName": np.array([[builtin]], np.uint32),
        }
        return _scalar_struct(fields)

    def finish(self) -> Structs:
        defaults: dict[int, Node] = {}
        while len(defaults) < len(self._defaults):  # A default may be an object of one more class.
            matlab_class, properties = list(self._defaults.items())[len(defaults)]
            fields = _scalar_struct(properties) if properties else _NO_DEFAULTS
            defaults[self.set_class_id(matlab_class)] = self.serialize_nested_props(fields)
        tables, _, *saved, _, aliases, _ = self.set_fwrap_data().properties[:, 0]
        unused = _column([_NO_DEFAULTS] * len(aliases))
        by_class = _column([defaults.get(number, _NO_DEFAULTS) for number in range(len(aliases))])
        items = [tables, nodes.Unset(), *saved, unused, aliases, by_class]
        return _scalar_struct({"MCOS": Reference(_column(items), _STORE_CLASS)})


def _scalar_struct(fields: Mapping[str, Node]) -> Structs:
    return Structs((1, 1), list(fields.values()), tuple(fields))


def _column(items: list[Node]) -> Cells:
    return Cells((len(items), 1), items)
