"""Every use of a name that mat-io does not export. tests/files/mat/test_internals.py watches them.

mat-io parses and serialises v7.3 files, and the object store: the part of any file from v7 on that
holds strings, tables and every other classdef object. Its own entry points lose classes, text and
objects, so its readers and writers are used here through subclasses.
"""

# ruff: noqa: E402

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from matcompat._arrays import Array, class_of_dtype
from matcompat._files.mat import nodes, values
from matcompat._files.mat.chars import char_value
from matcompat._files.mat.extra import REFERENCE_MARK, require_matio
from matcompat._files.mat.nodes import Cells, Instance, Members, Node, Objects, Reference, Structs
from matcompat._files.mat.problems import UnknownClassError
from matcompat._files.mat.values import (
    DeletedHandle,
    Enumeration,
    FunctionHandle,
    InlineInteger,
    InlineName,
    Object,
    ObjectArray,
)
from matcompat._struct import Struct

require_matio("Decoding MATLAB objects")

import h5py
from matio.subsystem import MatSubsystem
from matio.utils import matclass
from matio.utils.converters import matstring, mattables, mattimes
from matio.utils.matclass import (
    MatlabOpaque,
    MatlabOpaqueProperty,
    ObjectDecodingHint,
    PropertyType,
)
from matio.utils.matconvert import guess_type_system
from matio.v7.matreader7 import MatRead7
from matio.v7.matwriter7 import MatWrite7

STORE_CLASS = "FileWrapper__"
_ENUMERATION_MARK = "EnumerationInstanceTag"
# Where a class saves one value in place of its properties, this property holds it.
_SAVEOBJ_PROPERTY = "any"
_FIELDS_ATTRIBUTE = "MATLAB_fields"


def strings_of(packed: Array) -> Array:
    strings: Array = matstring.mat_to_string({"any": packed.astype("<u8")}, "<")
    return strings


def packed_strings(strings: Array) -> Array:
    if strings.size == 0:
        return np.array([[matstring.MAT_STRING_VERSION, strings.ndim, *strings.shape]], np.uint64)
    packed: Array = matstring.string_to_mat(strings)["any"]
    return packed


def calendar_duration_of(components: Struct) -> Array:
    duration: Array = mattimes.mat_caldur_to_numpy(values.cell([components], (1, 1)))
    return duration


def default_table_properties() -> dict[str, Any]:
    return _plain_fields(mattables.make_table_props())


def default_timetable_properties() -> dict[str, Any]:
    return {name: _plain(value) for name, value in mattables.make_timetable_props().items()}


def _plain(value: Any) -> Any:
    if isinstance(value, matclass.EmptyMatStruct):
        return {}
    if value.dtype.names:
        return _plain_fields(value)
    return "" if value.dtype.kind == "U" else value


def _plain_fields(record: Array) -> dict[str, Any]:
    return {name: _plain(record[name][0, 0]) for name in record.dtype.names or ()}


class StoreReader(MatSubsystem):  # type: ignore[misc]
    """Decodes objects. mat-io reads the tables that tie properties to objects and classes."""

    def __init__(self, cells: Array, byte_order: str, convert: Callable[[Object], Any]) -> None:
        super().__init__(byte_order)
        self._convert = convert
        self._objects: dict[int, Any] = {}
        self.load_mcos_data(cells)

    def decode(self, reference: Any) -> Any:
        if isinstance(reference, Struct):
            return self._enumeration(reference)
        words = reference.ravel().tolist()
        shape = tuple(words[2 : 2 + words[1]])
        matlab_class = self.get_classname(words[-1])
        objects = [self._object(number, matlab_class) for number in words[2 + words[1] : -1]]
        if shape == (1, 1):
            return objects[0]
        return ObjectArray.of_class(matlab_class, values.cell(objects, shape))

    def _object(self, number: int, matlab_class: str) -> Any:
        if number == 0:
            return DeletedHandle.of_class(matlab_class, {})
        if number not in self._objects:
            # It is registered while still empty, because a property may lead back to it.
            instance = self._objects[number] = Object.of_class(matlab_class, {})
            try:
                vars(instance).update(self._properties(number))
            except BaseException:
                del self._objects[number]
                raise
            self._objects[number] = self._convert(instance)
        return self._objects[number]

    def _properties(self, number: int) -> dict[str, Any]:
        return {name: _property(value) for name, value in self.get_properties(number).items()}

    def _enumeration(self, reference: Struct) -> Enumeration:
        names = [self.mcos_names[number - 1] for number in np.ravel(reference["ValueNames"])]
        builtin = reference["BuiltinClassName"]
        fields = {
            "ValueNames": values.cell(names, (len(names), 1)),
            "Values": self.check_prop_for_opaque(reference["Values"]),
            "ValueIndices": reference["ValueIndices"],
            "BuiltinClassName": self.get_classname(builtin) if builtin else "",
        }
        return Enumeration.of_class(self.get_classname(reference["ClassName"]), fields)

    def check_prop_for_opaque(self, value: Any) -> Any:
        """Copy a stored value, with an object in place of each reference to one."""
        if isinstance(value, Struct):
            if _ENUMERATION_MARK in value:
                return self._enumeration(value)
            fields = {name: self.check_prop_for_opaque(item) for name, item in value.items()}
            return type(value).of_class(value.matlab_class, fields)
        if not isinstance(value, np.ndarray):
            return value
        if self.is_valid_mcos_object(value):
            return self.decode(value)
        # Objects share their class's defaults, and may share other values.
        copy = value.copy(order="K")
        if value.dtype == object:
            for index, item in np.ndenumerate(value):
                copy[index] = self.check_prop_for_opaque(item)
        return copy

    def get_default_properties(self, class_id: int) -> dict[str, Any]:
        defaults = self.mcos_props_defaults[class_id, 0]
        return vars(self.check_prop_for_opaque(defaults)) if isinstance(defaults, Struct) else {}

    def check_unknowns(self, _cell: Any) -> None:
        """mat-io would ask our users to report parts of the store that it does not need."""


def _property(value: Any) -> Any:
    if isinstance(value, MatlabOpaqueProperty):
        is_name = value.ptype == PropertyType.MATLAB_ENUMERATION
        return (InlineName if is_name else InlineInteger)(value.item())
    if isinstance(value, MatlabOpaque):  # A dynamic property.
        fields = {name: _property(item) for name, item in value.properties.items()}
        return Object.of_class(value.classname, fields)
    return value


def with_object_store(variables: Mapping[str, Node]) -> tuple[dict[str, Node], Node]:
    """Move the objects in `variables` to a store, and leave references in their place."""
    store = _StoreWriter()
    referring = {
        name: nodes.with_objects_replaced(node, store.reference) for name, node in variables.items()
    }
    return referring, store.finish()


class _StoreWriter(MatSubsystem):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("<" if np.little_endian else ">")
        self.init_save()
        self._opaques: dict[Instance, MatlabOpaque] = {}
        self._defaults: dict[str, dict[str, Any]] = {}

    def reference(self, node: Objects | Members) -> Reference:
        return Reference(self._target(node), node.matlab_class)

    def serialize_nested_props(self, value: Any) -> Any:
        if isinstance(value, InlineName):
            return MatlabOpaqueProperty(str(value), PropertyType.MATLAB_ENUMERATION)
        if isinstance(value, InlineInteger):
            return MatlabOpaqueProperty(int(value), PropertyType.INTEGER_VALUE)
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
            # The other properties of such an object came from its class's defaults.
            self._defaults.setdefault(matlab_class, properties)
            return {_SAVEOBJ_PROPERTY: properties.pop(_SAVEOBJ_PROPERTY)}
        for name, value in properties.items():
            if name.startswith(matclass.DYNAMIC_PROPERTY_PREFIX):
                properties[name] = self._opaque(value.instances[0])
        return properties

    def _members(self, node: Members) -> Structs:
        numbers = {
            _ENUMERATION_MARK: [REFERENCE_MARK],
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
        while self._defaults:  # A default may be an object of one more class.
            matlab_class, properties = self._defaults.popitem()
            if properties and (number := self.set_class_id(matlab_class)) not in defaults:
                defaults[number] = self.serialize_nested_props(_scalar_struct(properties))
        tables, _, *saved, _, aliases, _ = self.set_fwrap_data().properties[:, 0]
        nothing: list[Node] = [Structs((1, 0), [], ())] * len(aliases)
        by_class = [defaults.get(number, empty) for number, empty in enumerate(nothing)]
        items = [tables, nodes.Unset(), *saved, _column(nothing), aliases, _column(by_class)]
        return _scalar_struct({"MCOS": Reference(_column(items), STORE_CLASS)})


def _scalar_struct(fields: Mapping[str, Node]) -> Structs:
    return Structs((1, 1), list(fields.values()), tuple(fields))


def _column(items: list[Node]) -> Cells:
    return Cells((len(items), 1), items)


class Hdf5Reader(MatRead7):  # type: ignore[misc]
    """Reads v7.3 variables."""

    def __init__(self, file: Any, decode_object: Callable[[str, str, Any], Any]) -> None:
        super().__init__(file)
        self._decode_object = decode_object

    def read(self, item: Any) -> Any:
        return self.read_h5_data(item)

    def read_h5_data(self, item: Any) -> Any:
        """mat-io calls this for every value, at any depth."""
        attributes = item.attrs
        matlab_class = hdf5_class(item)
        is_empty = attributes.get("MATLAB_empty", 0)
        hint = attributes.get("MATLAB_object_decode", 0)
        if "MATLAB_sparse" in attributes:
            matrix = self.read_sparse(item, int(attributes["MATLAB_sparse"]))
            return values.sparse_value(matrix, matlab_class == "logical")
        if matlab_class in ("cell", STORE_CLASS):
            return self.read_cell(item, is_empty)
        if hint == ObjectDecodingHint.OPAQUE_HINT:
            is_enumeration = isinstance(item, h5py.Group)
            reference = self._struct(item, "struct", 0) if is_enumeration else item[()].T
            return self._decode_object(guess_type_system(matlab_class), matlab_class, reference)
        if hint or matlab_class in ("struct", "function_handle"):
            return self._struct(item, matlab_class, is_empty)
        if matlab_class == "char":
            return char_value(np.empty(item[()], np.uint16) if is_empty else item[()].T)
        if matlab_class == "canonical empty":
            return np.empty((0, 0))
        if matlab_class not in _NUMERIC_CLASSES:
            raise UnknownClassError(f"it holds a value of unknown class '{matlab_class}'")
        array = self.read_numeric(item, is_empty)
        if array.dtype.kind == "c":
            dtype = np.dtype(np.complex64 if matlab_class == "single" else complex)
        else:
            dtype = _NUMERIC_CLASSES[matlab_class]
        array = array.astype(dtype, copy=False)
        return values.scalar_or_array(array.reshape(array.shape + (1,) * (2 - array.ndim)))

    def _struct(self, item: Any, matlab_class: str, is_empty: int) -> Any:
        if is_empty or not len(item):
            shape = tuple(map(int, item[()])) if is_empty else (1, 1)
            listed = item.attrs.get(_FIELDS_ATTRIBUTE, ())
            listed = self.h5stream[listed] if isinstance(listed, h5py.Reference) else listed
            names = [name.tobytes().decode() for name in listed]
            return values.struct_value(matlab_class, names, [{} for _ in np.ndindex(shape)], shape)
        records = self.read_struct(item)
        names = records.dtype.names
        elements = [dict(zip(names, row, strict=True)) for row in records.ravel("F").tolist()]
        if matlab_class == "function_handle":
            return FunctionHandle.of_class(matlab_class, elements[0])
        return values.struct_value(matlab_class, names, elements, records.shape)


_NUMERIC_CLASSES = {class_of_dtype(np.dtype(code)): np.dtype(code) for code in "?bBhHiIqQfd"}


def hdf5_class(item: Any) -> str:
    matlab_class = item.attrs.get("MATLAB_class", "")
    return matlab_class.decode() if isinstance(matlab_class, bytes) else str(matlab_class)


class Hdf5Writer(MatWrite7):  # type: ignore[misc]
    """Writes v7.3 variables, also into a file that has some."""

    def __init__(self, file: Any, *, compress: bool) -> None:
        super().__init__(file)
        self._compress = compress
        taken = set(file.get(self.refs_group, ()))
        self._name_gen: Any = (name for name in self._name_gen if name not in taken)

    def write(self, name: str, node: Node) -> None:
        self.write_variable(name, node)

    def write_variable(self, name: str, node: Node, group: str | None = None) -> Any:
        """mat-io calls this for every value, at any depth."""
        parent = self.h5file if group is None else self.h5file.require_group(group)
        item = self._item(parent, name, node)
        if group is not None:
            item.attrs.create("H5PATH", np.bytes_(item.name))
        return item

    def get_compression_kwargs(self, data: Array) -> Any:
        return super().get_compression_kwargs(data) if self._compress else {}

    def _item(self, parent: Any, name: str, node: Node) -> Any:
        if isinstance(node, np.ndarray):
            if node.dtype != np.complex64 or not node.size:
                item = self.write_numeric_dset(parent, name, node if node.size else node.real)
            else:  # mat-io would write double.
                data = np.ascontiguousarray(node.T).view([("real", "f4"), ("imag", "f4")])
                item = parent.create_dataset(name, data=data, **self.get_compression_kwargs(data))
            self.add_classname_attr(item, class_of_dtype(node.dtype))
        elif isinstance(node, nodes.Chars):
            item = self.write_numeric_dset(parent, name, node.units)
            self.add_classname_attr(item, "char")
            self.add_int_decode_attr(item, matclass.IntegerDecodingHint.UTF16_HINT)
        elif isinstance(node, nodes.Sparse):
            item = self.write_sparse_array(parent, name, node.matrix)
            item.attrs.create("MATLAB_sparse", np.uint64(node.matrix.shape[0]))
        elif isinstance(node, Cells):
            item = self.write_cell_array(parent, name, values.cell(node.items, node.shape))
        elif isinstance(node, Structs):
            item = self._structs(parent, name, node)
        elif isinstance(node, Reference):
            item = self._item(parent, name, node.target)
            self._mark(item, node.matlab_class, ObjectDecodingHint.OPAQUE_HINT)
        else:
            item = self.write_canonical_empty(parent, name, node)
        return item

    def _structs(self, parent: Any, name: str, node: Structs) -> Any:
        records = np.empty(node.shape, [(field, object) for field in node.names])
        for number, field in enumerate(node.names):
            records[field] = values.cell(node.items[number :: len(node.names)], node.shape)
        write = self.write_struct_array if node.names else self.write_empty_struct
        item = write(parent, name, records)
        if node.names and _FIELDS_ATTRIBUTE not in item.attrs:
            # mat-io stores a long list of names apart, last of all, and forgets to point to it.
            item.attrs.create(_FIELDS_ATTRIBUTE, self.h5file[self.refs_group][self._last_name].ref)
        if node.matlab_class == "function_handle":
            self._mark(item, node.matlab_class, ObjectDecodingHint.FUNCTION_HINT)
        elif node.matlab_class != "struct":
            self._mark(item, node.matlab_class, ObjectDecodingHint.OBJECT_HINT)
        return item

    def _next_refname(self) -> str:
        name: str = super()._next_refname()
        self._last_name = name
        return name

    def _mark(self, item: Any, matlab_class: str, hint: int) -> None:
        self.add_classname_attr(item, matlab_class)
        self.add_object_decode_attr(item, hint)
