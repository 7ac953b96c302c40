"""Version 4: two-dimensional double, char and sparse matrices, one after another."""

import struct
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from matcompat._arrays import Array, class_of_dtype
from matcompat._files.mat.chars import char_value, text_of_bytes
from matcompat._files.mat.formats.compression import write_plain
from matcompat._files.mat.formats.header import NATIVE, V4_TAG_SIZE, v4_byte_order
from matcompat._files.mat.formats.mat_file import Hooks, MatFile
from matcompat._files.mat.formats.streams import SharedFile, Stream
from matcompat._files.mat.nodes import Chars, Node, Sparse
from matcompat._files.mat.problems import damaged, truncated
from matcompat._files.mat.values import scalar_or_array

_LONGEST_NAME = 19
_MOST_ELEMENTS = 10**8
# A variable's kind has four digits: the byte order, 0, an index into _PRECISIONS, and the form.
_PRECISIONS = ("f8", "f4", "i4", "i2", "u2", "u1")
_FULL, _CHAR, _SPARSE = range(3)


class V4File(MatFile):
    versions = ("-v4",)

    def __init__(self, file: BinaryIO, byte_order: str) -> None:
        self.file, self.byte_order = SharedFile(file), byte_order
        self.spans: dict[str, tuple[int, int]] = {}
        start = 0
        while start < self.file.size:
            tag = self.file.read(start, V4_TAG_SIZE)
            if v4_byte_order(tag) != byte_order:
                is_cut = len(tag) < V4_TAG_SIZE
                self.damage = (truncated if is_cut else damaged)(f"no variable at byte {start}")
                break
            stored, _, rows, columns, is_complex, name_size = self._parse(tag)
            name = self.file.read(start + V4_TAG_SIZE, name_size).partition(b"\0")[0]
            size = V4_TAG_SIZE + name_size + rows * columns * stored.itemsize * (1 + is_complex)
            if start + size > self.file.size:
                self.damage = truncated("it ends inside a variable")
                break
            self.spans[text_of_bytes(name)] = start, start + size
            start += size
        self.names = list(self.spans)

    def _parse(self, tag: bytes) -> tuple[np.dtype[Any], int, int, int, int, int]:
        kind, rows, columns, is_complex, name_size = struct.unpack(self.byte_order + "5i", tag)
        precision, form = divmod(kind % 1000, 10)
        stored = np.dtype(self.byte_order + _PRECISIONS[precision])
        # A complex sparse matrix has a fourth column instead of a second part.
        return stored, form, rows, columns, is_complex and form != _SPARSE, name_size

    def read(self, name: str, hooks: Hooks) -> Any:
        stream = Stream(self.file, *self.spans[name])
        stored, form, rows, columns, is_complex, name_size = self._parse(stream.read(V4_TAG_SIZE))
        stream.skip(name_size)
        dtype = np.uint16 if form == _CHAR else complex if is_complex else float
        numbers = np.empty(rows * columns, dtype)
        for part in (numbers.real, numbers.imag) if dtype is complex else (numbers,):
            stream.fill(part, stored)
        matrix = numbers.reshape((rows, columns), order="F")
        return {_FULL: scalar_or_array, _CHAR: char_value, _SPARSE: _sparse_of_table}[form](matrix)


def _sparse_of_table(table: Array) -> Any:
    """Each row gives an element's row, column and value, and the last gives the matrix's size."""
    from scipy.sparse import csc_array

    places, size = table[:-1, :2], table[-1:, :2]
    if not (
        len(table)
        and table.shape[1] in (3, 4)
        and ((size >= 0) & (size <= (2**31 - 1, _MOST_ELEMENTS))).all()
        and ((places >= 1) & (places <= size)).all()
    ):
        raise damaged("the indices of a sparse matrix do not fit it")
    data = np.array(table[:-1, 2:], order="C").view(complex if table.shape[1] == 4 else float)
    return csc_array((data[:, 0], tuple(places.T.astype(np.int32) - 1)), tuple(map(int, size[0])))


def _table_of_sparse(matrix: Any) -> Array:
    entries = matrix.tocoo()
    parts = entries.data[:, None].view(float)
    table = np.zeros((len(parts) + 1, 2 + parts.shape[1]), order="F")
    table[:-1] = np.column_stack([entries.row + 1, entries.col + 1, parts])
    table[-1, :2] = matrix.shape
    return table


def write(file: BinaryIO, variables: Mapping[str, Node], old: V4File | None) -> None:
    """Write variables, and copy the others that `old` has."""
    for name in dict.fromkeys([*(old.names if old else ()), *variables]):
        if old and name not in variables:
            old.file.copy(*old.spans[name], file)
            continue
        form, matrix = _checked(name, variables[name])
        kind = 1000 * "<>".index(NATIVE) + 10 * _PRECISIONS.index(matrix.real.dtype.str[1:]) + form
        parts = [matrix.real, matrix.imag] if matrix.dtype.kind == "c" else [matrix]
        tag = struct.pack("=5i", kind, *matrix.shape, len(parts) - 1, len(name) + 1)
        write_plain(file, [tag + name.encode() + b"\0", *(part for part in parts if part.size)])


def _checked(name: str, node: object) -> tuple[int, Array]:
    """The form of a variable and the matrix that stands for it, if v4 can hold it."""
    matrix: Any = node[0] if isinstance(node, Chars | Sparse) else node
    if len(name) > _LONGEST_NAME:
        problem = f"whose names have at most {_LONGEST_NAME} characters"
    elif not isinstance(node, np.ndarray | Chars | Sparse):
        problem = "which holds only double, char and sparse matrices"
    elif not isinstance(node, Chars) and class_of_dtype(matrix.dtype) != "double":
        problem = f"which has no class {class_of_dtype(matrix.dtype)}"
    elif matrix.ndim > 2:
        problem = "which holds only two dimensions"
    elif max(matrix.size, matrix.shape[1]) > _MOST_ELEMENTS or matrix.shape[0] >= 2**31:
        problem = f"which holds at most {_MOST_ELEMENTS:,} elements"
    elif isinstance(node, Sparse):
        return _SPARSE, _table_of_sparse(matrix)
    elif not isinstance(node, Chars):
        return _FULL, matrix
    elif matrix.max(initial=0) > 0xFF:
        problem = "which holds no text beyond Latin-1"
    else:
        return _CHAR, matrix.astype(np.uint8)
    raise ValueError(f"save: cannot save '{name}' with '-v4', {problem}. Leave out '-v4'.")
