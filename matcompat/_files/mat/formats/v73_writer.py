"""Write a v7.3 file, laid out as `v73_reader` describes. Importing this needs h5py."""

import contextvars
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_letters
from typing import Any, BinaryIO

import h5py
import numpy as np
from h5py import h5a, h5g, h5o, h5r

from matcompat._arrays import Array, class_of_dtype
from matcompat._files.mat.formats import hdf5
from matcompat._files.mat.formats import v73_reader as layout
from matcompat._files.mat.formats.hdf5 import Item
from matcompat._files.mat.formats.header import Header
from matcompat._files.mat.formats.v73_reader import V73Source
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
    old: V73Source | None,
    *,
    keeps_store: bool,
    compress: bool,
) -> None:
    """Write variables, and copy the others that `old` has, so that no replaced data stays."""
    shielded = _ShieldedFile(file)

    def work() -> None:
        with h5py.File(shielded, "w", userblock_size=layout.HEADER_BLOCK) as handle:
            writer = _Writer(handle.id, shielded.check, compress=compress)
            new = {name.encode(): node for name, node in variables.items()}
            if old is not None:
                with layout.errors_as_damage():
                    kept = [*old.members.values(), *[layout.STORE] * keeps_store]
                    writer.copy(old, [name for name in kept if name not in new])
            for name, node in new.items():
                writer.value(handle.id, name, node)
            if store is not None:
                writer.store(store)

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
        self._referenced_group: Item = None

    def value(self, parent: Item, name: bytes, node: Node) -> Item:
        item, matlab_class = self._content(parent, name, node)
        hdf5.write_attribute(item, layout.CLASS, np.array(matlab_class.encode()))
        return item

    def store(self, node: Node) -> None:
        assert isinstance(node, Structs)
        self.value(h5g.create(self._root, layout.STORE), b"MCOS", node.items[0])

    def _content(self, parent: Item, name: bytes, node: Node) -> tuple[Item, str]:
        if isinstance(node, np.ndarray):
            return self._array(parent, name, node, class_of_dtype(node.dtype))
        if isinstance(node, Chars):
            return self._array(parent, name, node.units, "char")
        if isinstance(node, Cells):
            return self._references(parent, name, node.items, node.shape), "cell"
        if isinstance(node, Structs):
            return self._structs(parent, name, node), node.matlab_class
        if isinstance(node, Sparse):
            return self._sparse(parent, name, node.matrix), class_of_dtype(node.matrix.dtype)
        if isinstance(node, Reference):
            item, _ = self._content(parent, name, node.target)
            hdf5.write_attribute(item, layout.OBJECT_KIND, np.array(layout.OBJECT, np.int32))
            return item, node.matlab_class
        return self._empty(parent, name, (0, 0)), layout.CANONICAL_EMPTY

    def _dataset(self, parent: Item, name: bytes, array: Array) -> Item:
        if array.dtype.kind in "bc":
            array = array.view(np.uint8 if array.dtype == bool else hdf5.pair_dtype(array.dtype))
        return hdf5.write_dataset(parent, name, array.T, self._check, compress=self._compress)

    def _empty(self, parent: Item, name: bytes, shape: Shape) -> Item:
        item = self._dataset(parent, name, np.array(shape, np.uint64))
        hdf5.write_attribute(item, layout.EMPTY, np.array(1, np.uint8))
        return item

    def _array(
        self, parent: Item, name: bytes, array: Array, matlab_class: str
    ) -> tuple[Item, str]:
        item = (
            self._dataset(parent, name, array)
            if array.size
            else self._empty(parent, name, array.shape)
        )
        _mark_integers(item, matlab_class)
        return item, matlab_class

    def _sparse(self, parent: Item, name: bytes, matrix: Any) -> Item:
        group = h5g.create(parent, name)
        self._dataset(group, b"jc", matrix.indptr.astype(np.uint64))
        if matrix.nnz:
            self._dataset(group, b"ir", matrix.indices.astype(np.uint64))
            self._dataset(group, b"data", matrix.data)
        hdf5.write_attribute(group, layout.SPARSE_ROWS, np.array(matrix.shape[0], np.uint64))
        _mark_integers(group, class_of_dtype(matrix.dtype))
        return group

    def _references(self, parent: Item, name: bytes, items: Sequence[Node], shape: Shape) -> Item:
        if not items:
            return self._empty(parent, name, shape)
        group, references = self._referenced(), []
        for node in items:
            item = (
                h5o.open(group, b"a")
                if isinstance(node, Unset)
                else self.value(group, next(self._free_names), node)
            )
            references.append(_reference_to(item))
        return self._dataset(parent, name, cell(references, shape).view(h5py.ref_dtype))

    def _referenced(self) -> Item:
        """The group of the values in cells and struct arrays. As in MATLAB, the first is []."""
        if self._referenced_group is None:
            self._referenced_group = h5g.create(self._root, layout.REFERENCED)
            self.value(self._referenced_group, next(self._free_names), Unset())
        return self._referenced_group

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
            apart = self._dataset(self._referenced(), next(self._free_names), listing)
            listing = np.array(_reference_to(apart), h5py.ref_dtype)
        if fields:
            hdf5.write_attribute(item, layout.FIELDS, listing)

    def copy(self, old: V73Source, names: list[bytes]) -> None:
        for name in names:
            h5o.copy(old.root, name, self._root, name)
            self._copy_targets(old, h5o.open(old.root, name), h5o.open(self._root, name))

    def _copy_targets(self, old: V73Source, original: Item, copy: Item) -> None:
        """HDF5 has copied a value, but not the values that its references lead to."""
        self._check()
        if not h5a.exists(original, layout.EMPTY):
            old.visit(original)
        if h5a.exists(original, layout.FIELDS):
            h5a.delete(copy, layout.FIELDS)
            self._list_fields(copy, layout.listed_fields(original))
        if isinstance(original, h5g.GroupID):
            for name in hdf5.members(original):
                self._copy_targets(old, h5o.open(original, name), h5o.open(copy, name))
        elif hdf5.holds_references(original):
            group, references = self._referenced(), old.dataset(original).T
            for index, reference in np.ndenumerate(references):
                target, name = hdf5.target(reference, original), b"a"
                if layout.class_of(target) != layout.CANONICAL_EMPTY:
                    h5o.copy(target, b".", group, name := next(self._free_names))
                    self._copy_targets(old, target, h5o.open(group, name))
                references[index] = h5r.create(group, name, h5r.OBJECT)
            h5py.Dataset(copy)[...] = references


def _mark_integers(item: Item, matlab_class: str) -> None:
    if kind := _INTEGER_KINDS.get(matlab_class):
        hdf5.write_attribute(item, _INTEGER_KIND, np.array(kind, np.int32))


def _reference_to(item: Item) -> Any:
    return h5r.create(item, b".", h5r.OBJECT)


def _short_names() -> Iterator[bytes]:
    for length in count(1):
        for letters in product(ascii_letters, repeat=length):
            yield "".join(letters).encode()
