"""Write a v7.3 file, laid out as `v73_reader` describes. Importing this needs h5py."""

import contextvars
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import count, filterfalse, product
from string import ascii_letters
from typing import Any, BinaryIO

import h5py
import numpy as np
from h5py import h5g, h5o, h5r

from matcompat._arrays import Array, class_of_dtype
from matcompat._files.mat.formats import hdf5
from matcompat._files.mat.formats import v73_reader as layout
from matcompat._files.mat.formats.hdf5 import Item
from matcompat._files.mat.formats.header import Header
from matcompat._files.mat.formats.v73_reader import V73File
from matcompat._files.mat.nodes import Cells, Chars, Node, Reference, Sparse, Structs, Unset
from matcompat._files.mat.values import Shape, cell

_INTEGER_KIND = b"MATLAB_int_decode"
_INTEGER_KINDS = {"logical": 1, "char": 2}
# From this many letters on, MATLAB stores the list of a struct's fields apart.
_MOST_LISTED_LETTERS = 4096


def write(
    file: BinaryIO,
    variables: Mapping[str, Node],
    store: Node | None,
    old: V73File | None,
    *,
    keeps_store: bool,
    compress: bool,
) -> None:
    """Write variables beside the others that `old` has.

    HDF5 leaves deleted data in a file. So if anything is replaced, the rest moves to a new one.
    """
    new = {name.encode(): node for name, node in variables.items()}
    kept = [name for name in (old.members.values() if old else ()) if name not in new]
    only_adds = old and len(kept) == len(old.members) and keeps_store == old.has_objects
    if old and only_adds:
        old.file.copy(0, old.file.size, file)
    shielded = _ShieldedFile(file)

    def work() -> None:
        mode, header_block = ("r+", None) if only_adds else ("w", layout.HEADER_BLOCK)
        with (
            layout.errors_as_damage() if old else nullcontext(),
            h5py.File(shielded, mode, userblock_size=header_block) as handle,
        ):
            writer = _Writer(h5o.open(handle.id, b"/"), shielded.check, compress=compress)
            if old and not only_adds:
                for name in [*kept, layout.STORE] if keeps_store else kept:
                    writer.copy(old, handle.id, name, h5o.open(old.root, name))
            for name, node in new.items():
                writer.value(handle.id, name, node)
            if isinstance(store, Structs):
                writer.value(h5g.create(handle.id, layout.STORE), b"MCOS", store.items[0])

    shielded.run(work)
    file.seek(0)
    file.write(bytes(Header.of_hdf5() if old is None else old.header))


class _ShieldedFile:
    """A file for HDF5 to write to, which never raises.

    HDF5 crashes the process once it has seen a write error, and h5py can swallow an exception
    such as KeyboardInterrupt and go on with a hole in the file.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._errors: list[BaseException] = []
        for name in ("read", "readinto", "write", "seek", "tell", "truncate", "flush"):
            setattr(self, name, self._shielded(getattr(file, name)))

    def check(self) -> None:
        if self._errors:
            raise self._errors[0]

    def run(self, work: Callable[[], None]) -> None:
        """Python raises the exceptions of signals only on the main thread, so use another."""
        done = threading.Event()

        def task() -> None:
            self._shielded(work)()
            done.set()

        try:
            try:
                threading.Thread(target=contextvars.copy_context().run, args=(task,)).start()
            except RuntimeError:  # Python refuses new threads at exit.
                task()
            while not done.wait(0.1):  # On Windows, Ctrl-C does not end a wait.
                pass
        except BaseException as error:
            self._errors.insert(0, error)
            done.wait(10)
        self.check()

    def _shielded(self, call: Callable[..., Any]) -> Callable[..., Any]:
        def shielded(*arguments: Any) -> Any:
            try:
                return call(*arguments)
            except BaseException as error:
                self._errors.append(error)
                return 0

        return shielded


class _Writer:
    def __init__(self, root: Item, check: Callable[[], None], *, compress: bool) -> None:
        self._root, self._check, self._compress = root, check, compress
        self._free_names = _short_names()
        self._referenced: Item = None

    def value(self, parent: Item, name: bytes, node: Node) -> Item:
        item, matlab_class = self._content(parent, name, node)
        hdf5.write_attribute(item, layout.CLASS, np.array(matlab_class.encode()))
        return item

    def _content(self, parent: Item, name: bytes, node: Node) -> tuple[Item, str]:
        if isinstance(node, np.ndarray | Chars):
            array = node.units if isinstance(node, Chars) else node
            matlab_class = "char" if isinstance(node, Chars) else class_of_dtype(array.dtype)
            return _with_integer_kind(self._dataset(parent, name, array), matlab_class)
        if isinstance(node, Cells):
            return self._references(parent, name, node.items, node.shape), "cell"
        if isinstance(node, Structs):
            return self._structs(parent, name, node), node.matlab_class
        if isinstance(node, Sparse):
            group = self._sparse(parent, name, node.matrix)
            return _with_integer_kind(group, class_of_dtype(node.matrix.dtype))
        if isinstance(node, Reference):
            item, _ = self._content(parent, name, node.target)
            hdf5.write_attribute(item, layout.OBJECT_KIND, np.array(layout.OBJECT, np.int32))
            return item, node.matlab_class
        return self._empty(parent, name, (0, 0)), layout.CANONICAL_EMPTY

    def _dataset(self, parent: Item, name: bytes, array: Array) -> Item:
        if not array.size:
            return self._empty(parent, name, array.shape)
        if array.dtype.kind in "bc":
            array = array.view(np.uint8 if array.dtype == bool else hdf5.pair_dtype(array.dtype))
        return hdf5.write_dataset(parent, name, array.T, compress=self._compress, check=self._check)

    def _empty(self, parent: Item, name: bytes, shape: Shape) -> Item:
        item = self._dataset(parent, name, np.array(shape, np.uint64))
        hdf5.write_attribute(item, layout.EMPTY, np.array(1, np.uint8))
        return item

    def _sparse(self, parent: Item, name: bytes, matrix: Any) -> Item:
        group = h5g.create(parent, name)
        self._dataset(group, b"jc", matrix.indptr.astype(np.uint64))
        if matrix.nnz:
            self._dataset(group, b"ir", matrix.indices.astype(np.uint64))
            self._dataset(group, b"data", matrix.data)
        hdf5.write_attribute(group, layout.SPARSE_ROWS, np.array(matrix.shape[0], np.uint64))
        return group

    def _references(self, parent: Item, name: bytes, items: Sequence[Node], shape: Shape) -> Item:
        references = []
        for node in items:
            references.append(_reference_to(self.value(*self._free_place(), node)))
        return self._dataset(parent, name, cell(references, shape).view(h5py.ref_dtype))

    def _free_place(self) -> tuple[Item, bytes]:
        """A group and a name for a value that a reference leads to."""
        if self._referenced is None and self._root.links.exists(layout.REFERENCED):
            self._referenced = h5o.open(self._root, layout.REFERENCED)
            taken = set(hdf5.members(self._referenced))
            self._free_names = filterfalse(taken.__contains__, self._free_names)
        elif self._referenced is None:
            self._referenced = h5g.create(self._root, layout.REFERENCED)
            self.value(self._referenced, next(self._free_names), Unset())  # As MATLAB starts it.
        return self._referenced, next(self._free_names)

    def _structs(self, parent: Item, name: bytes, node: Structs) -> Item:
        item = h5g.create(parent, name) if node.items else self._empty(parent, name, node.shape)
        fields = [field.encode() for field in node.names]
        for number, field in enumerate(fields if node.items else ()):
            if node.shape == (1, 1):
                self.value(item, field, node.items[number])
            else:
                self._references(item, field, node.items[number :: len(fields)], node.shape)
        self._list_fields(item, fields)
        if node.matlab_class != "struct":
            is_handle = node.matlab_class == "function_handle"
            kind = layout.FUNCTION_HANDLE if is_handle else layout.OLD_OBJECT
            hdf5.write_attribute(item, layout.OBJECT_KIND, np.array(kind, np.int32))
        return item

    def _list_fields(self, item: Item, fields: list[bytes]) -> None:
        letters = cell([np.frombuffer(field, "S1") for field in fields], [len(fields)])
        listing = letters.view(h5py.vlen_dtype("S1"))
        if sum(map(len, fields)) >= _MOST_LISTED_LETTERS:
            apart = self._dataset(*self._free_place(), listing)
            listing = np.array(_reference_to(apart), h5py.ref_dtype)
        if fields:
            hdf5.write_attribute(item, layout.FIELDS, listing)

    def copy(self, old: V73File, parent: Item, name: bytes, original: Item) -> Item:
        """Copy a value of any class, with the values that its references lead to."""
        self._check()
        attributes = hdf5.attribute_names(original)
        old.count_visit(original)
        if isinstance(original, h5g.GroupID):
            item = h5g.create(parent, name)
            for member in hdf5.members(original):
                self.copy(old, item, member, h5o.open(original, member))
        elif hdf5.holds_references(original):
            references = old.dataset(original)
            for index, reference in np.ndenumerate(references):
                (group, free), target = (
                    self._free_place(),
                    hdf5.referenced_item(reference, original),
                )
                is_unset = layout.class_of(target) == layout.CANONICAL_EMPTY
                copy = h5o.open(group, b"a") if is_unset else self.copy(old, group, free, target)
                references[index] = _reference_to(copy)
            item = self._dataset(parent, name, references)
        else:
            item = hdf5.copy_dataset(original, parent, name, old.file.size)
        for attribute in attributes:
            if attribute == layout.FIELDS:
                self._list_fields(item, old.listed_fields(original))
            elif attribute != b"H5PATH":
                hdf5.write_attribute(item, attribute, hdf5.read_attribute(original, attribute))
        return item


def _with_integer_kind(item: Item, matlab_class: str) -> tuple[Item, str]:
    if kind := _INTEGER_KINDS.get(matlab_class):
        hdf5.write_attribute(item, _INTEGER_KIND, np.array(kind, np.int32))
    return item, matlab_class


def _reference_to(item: Item) -> Any:
    return h5r.create(item, b".", h5r.OBJECT)


def _short_names() -> Iterator[bytes]:
    for length in count(1):
        for letters in product(ascii_letters, repeat=length):
            yield "".join(letters).encode()
