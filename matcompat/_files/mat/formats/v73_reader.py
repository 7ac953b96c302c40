"""Read a v7.3 file: HDF5 behind the MAT header. Importing this needs h5py.

A numeric or char array is a dataset with its dimensions reversed, and an empty one holds its size.
A cell is a dataset of references. A struct is a group of its fields, and a struct array a group
with a dataset of references for each field. Attributes give the class.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import h5py
import numpy as np
from h5py import h5a, h5g, h5o

from matcompat._arrays import Array, class_of_dtype
from matcompat._errors import UnreadableError
from matcompat._files.mat import chars, values
from matcompat._files.mat.formats import hdf5
from matcompat._files.mat.formats.hdf5 import Item
from matcompat._files.mat.formats.header import Header
from matcompat._files.mat.formats.mat_file import (
    STORE_DEPTH,
    Hooks,
    MatFile,
    checked_shape,
    complex_dtype,
    sparse_value,
)
from matcompat._files.mat.formats.streams import SharedFile
from matcompat._files.mat.problems import DEEPEST_NESTING, damaged, truncated, wrong_size
from matcompat._files.mat.values import FunctionHandle

HEADER_BLOCK = 512
STORE, REFERENCED = b"#subsystem#", b"#refs#"
CLASS, EMPTY, FIELDS = b"MATLAB_class", b"MATLAB_empty", b"MATLAB_fields"
SPARSE_ROWS, OBJECT_KIND = b"MATLAB_sparse", b"MATLAB_object_decode"
FUNCTION_HANDLE, OLD_OBJECT, OBJECT = 1, 2, 3
CANONICAL_EMPTY = "canonical empty"

_DTYPES = {class_of_dtype(np.dtype(code)): np.dtype(code) for code in "?bBhHiIqQfd"}
_DTYPES |= {CANONICAL_EMPTY: np.dtype(float), "char": np.dtype(np.uint16)}
_FOREIGN_CLASSES = ("java.", "javax.", "com.", "COM.")
_LEAST_VALUE_BYTES = 128


@contextmanager
def opened(file: BinaryIO, header: Header) -> Iterator["V73File"]:
    guarded = hdf5.GuardedFile(file)
    if guarded.size <= 2 * HEADER_BLOCK:
        raise truncated("it ends inside its header")
    with errors_as_damage():
        handle = h5py.File(guarded, "r")
    with handle:
        with errors_as_damage():
            mat_file = V73File(h5o.open(handle.id, b"/"), header, file)
        yield mat_file


@contextmanager
def errors_as_damage() -> Iterator[None]:
    """h5py meets damage with errors of many kinds."""
    try:
        yield
    except (UnreadableError, MemoryError, RecursionError, ImportError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise (truncated if "truncated" in str(error) else damaged)(f"HDF5: {error}") from error


class V73File(MatFile):
    versions = ("-v7.3",)

    def __init__(self, root: Item, header: Header, file: BinaryIO) -> None:
        self.root, self.header, self.file = root, header, SharedFile(file)
        members = hdf5.members(root)
        self.members = {chars.text_of_bytes(name): name for name in members if name[:1] != b"#"}
        self.names = list(self.members)
        self.has_objects = STORE in members
        # '-append' may read a variable twice, and copy it.
        self._allowance = 4 * self.file.size

    def read(self, name: str, hooks: Hooks) -> Any:
        with errors_as_damage():
            return self._value(h5o.open(self.root, self.members[name]), hooks, 0)

    def read_object_store(self, hooks: Hooks) -> Any:
        with errors_as_damage():
            if self.has_objects and b"MCOS" in hdf5.members(store := h5o.open(self.root, STORE)):
                return self._cell(h5o.open(store, b"MCOS"), hooks, STORE_DEPTH)
        if self.header.is_ours:
            raise damaged("the data of its objects is missing")
        return None

    def is_numeric(self, name: str) -> bool:
        with errors_as_damage():
            return class_of(h5o.open(self.root, self.members[name])) in _DTYPES

    def count_visit(self, item: Item) -> None:
        """References that lead to one value again and again must not make endless work."""
        size = 0 if isinstance(item, h5g.GroupID) else item.get_storage_size()
        # MATLAB stores one empty matrix, as its two dimensions, for all cells that are not set.
        if size != 16 or hdf5.holds_references(item):
            self._allowance -= _LEAST_VALUE_BYTES + size
        if self._allowance < 0:
            raise wrong_size()

    def dataset(self, item: Item) -> Array:
        return hdf5.read_dataset(item, self.file.size).T

    def listed_fields(self, item: Item) -> list[bytes]:
        if not h5a.exists(item, FIELDS):
            return []
        listed = hdf5.read_attribute(item, FIELDS).ravel()
        if listed.size and isinstance(listed[0], h5py.Reference):  # A long list is stored apart.
            listed = self.dataset(hdf5.referenced_item(listed[0], item))
        return [name.tobytes() for name in listed]

    def _value(self, item: Item, hooks: Hooks, depth: int) -> Any:
        attributes, matlab_class = hdf5.attribute_names(item), class_of(item)
        is_empty = EMPTY in attributes and hdf5.read_attribute(item, EMPTY).item()
        kind = OBJECT_KIND in attributes and hdf5.read_attribute(item, OBJECT_KIND).item()
        self.count_visit(item)
        if SPARSE_ROWS in attributes:
            return self._sparse(item, _DTYPES[matlab_class])
        if kind == OBJECT:
            if matlab_class.startswith(_FOREIGN_CLASSES):
                return hooks.decode_object("java", matlab_class, None)
            is_enumeration = isinstance(item, h5g.GroupID)
            reference = (
                self._struct(item, "struct", hooks, depth) if is_enumeration else self.dataset(item)
            )
            return hooks.decode_object("MCOS", matlab_class, reference)
        if kind or matlab_class in ("struct", "function_handle"):
            return self._struct(item, matlab_class, hooks, depth)
        if matlab_class != "cell" and matlab_class not in _DTYPES:
            return hooks.undecoded(matlab_class or "unknown", None, "it is of no known class")
        if is_empty:
            if 0 not in (shape := checked_shape(self.dataset(item).tolist())):
                raise wrong_size()
            array = np.empty(shape, _DTYPES.get(matlab_class, object))
        elif matlab_class == "cell":
            return self._cell(item, hooks, depth)
        else:
            array = self.dataset(item)
            array = array.reshape(checked_shape(array.shape), order="F")
        if matlab_class == "char":
            return chars.char_value_of_code_points(array)
        return (
            array if is_empty else values.scalar_or_array(_as_class(array, _DTYPES[matlab_class]))
        )

    def _cell(self, item: Item, hooks: Hooks, depth: int) -> Array:
        references = self.dataset(item)
        targets = (hdf5.referenced_item(reference, item) for reference in references.ravel("F"))
        return values.cell(self._items(targets, hooks, depth), checked_shape(references.shape))

    def _items(self, items: Iterator[Item], hooks: Hooks, depth: int) -> list[Any]:
        if depth == DEEPEST_NESTING:
            raise RecursionError
        found = []
        for item in items:
            found.append(self._value(item, hooks, depth + 1))
        return found

    def _struct(self, item: Item, matlab_class: str, hooks: Hooks, depth: int) -> Any:
        listed = self.listed_fields(item)
        shape: values.Shape = (1, 1)
        if isinstance(item, h5g.GroupID):
            present = {name: h5o.open(item, name) for name in hdf5.members(item)}
        else:  # It has no elements, or no fields.
            present, shape = {}, checked_shape(self.dataset(item).tolist())
            self.count_unstored(math.prod(shape))
            if 0 in shape:
                return values.struct_value(
                    matlab_class, map(chars.text_of_bytes, listed), [], shape
                )
        fields = {}
        for name in dict.fromkeys([*listed, *present]):
            if name in present:
                fields[chars.text_of_bytes(name)] = present[name]
            else:
                hooks.notes.append(
                    f"the field '{chars.text_of_bytes(name)}' has no data, and is left out"
                )
        columns: list[Array] = []
        if fields and all(map(_is_field_of_array, fields.values())):
            for field in fields.values():
                self.count_visit(field)
                cell = self._cell(field, hooks, depth)
                if columns and cell.shape != shape:
                    raise wrong_size()
                shape = cell.shape
                columns.append(cell.ravel("F"))
            rows = list(zip(*columns, strict=True))
        else:
            rows = [tuple(self._items(iter(fields.values()), hooks, depth))] * math.prod(shape)
        elements = [dict(zip(fields, row, strict=True)) for row in rows]
        if matlab_class == "function_handle":
            return FunctionHandle.of_class(matlab_class, elements[0])
        return values.struct_value(matlab_class, list(fields), elements, shape)

    def _sparse(self, group: Item, dtype: np.dtype[Any]) -> Any:
        present = hdf5.members(group)
        data, rows, starts = (
            self.dataset(h5o.open(group, name)).ravel() if name in present else np.empty(0, int)
            for name in (b"data", b"ir", b"jc")
        )
        shape = checked_shape([hdf5.read_attribute(group, SPARSE_ROWS).item(), len(starts) - 1])
        dtype = dtype if dtype.kind == "b" else _DTYPES["double"]
        return sparse_value(_as_class(data, dtype), rows, starts, shape)


def class_of(item: Item) -> str:
    if not h5a.exists(item, CLASS):
        return ""
    name = hdf5.read_attribute(item, CLASS).item()
    return chars.text_of_bytes(name) if isinstance(name, bytes) else str(name)


def _is_field_of_array(item: Item) -> bool:
    return not h5a.exists(item, CLASS) and hdf5.holds_references(item)


def _as_class(stored: Array, dtype: np.dtype[Any]) -> Array:
    """Convert, without a copy where the bytes are already right."""
    if stored.dtype.names or stored.dtype.kind == "c":
        dtype = complex_dtype(dtype)
    if stored.dtype.names:
        pairs = stored.astype(hdf5.pair_dtype(dtype), copy=False)
        return pairs.view(dtype)
    if dtype.kind == "b" and stored.dtype == np.uint8:
        return np.minimum(stored, 1, out=stored).view(bool)
    return stored.astype(dtype, copy=False)
