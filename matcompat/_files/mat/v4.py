"""Version 4: two-dimensional double, char and sparse matrices, one after another."""

import os
import struct
from collections.abc import Mapping
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np

from matcompat._arrays import Array, class_of_dtype
from matcompat._files.mat.chars import char_value
from matcompat._files.mat.nodes import Chars, Node, Sparse
from matcompat._files.mat.problems import damaged, truncated
from matcompat._files.mat.source import ByteOrder, SequentialSource, Span
from matcompat._files.mat.values import scalar_or_array, sparse_value

_TAG_SIZE = 20
_LONGEST_NAME = 19
_MOST_ELEMENTS = 10**8
_CHAR, _SPARSE = 1, 2
_BYTE_ORDERS: dict[ByteOrder, str] = {"little": "<", "big": ">"}


def byte_order_of(tag: bytes) -> ByteOrder | None:
    """The byte order of a variable that starts with `tag`, or None if none does."""
    if len(tag) < _TAG_SIZE:
        return None
    for machine, (order, code) in enumerate(_BYTE_ORDERS.items()):
        kind, rows, columns, is_complex, name_size = struct.unpack_from(code + "5i", tag)
        precision, form = divmod(kind - 1000 * machine, 10)
        is_known_kind = 0 <= precision <= 5 and form <= _SPARSE and is_complex in (0, 1)
        if is_known_kind and min(rows, columns) >= 0 and 1 < name_size < 4096:
            return order
    return None


class V4Source(SequentialSource):
    def __init__(self, file: BinaryIO, byte_order: ByteOrder) -> None:
        from matcompat._files.mat.scipy_internals import v4_variable

        super().__init__(file, byte_order, converts=False)
        file_end = file.seek(0, os.SEEK_END)
        start = 0
        while start < file_end:
            file.seek(start)
            tag = file.read(_TAG_SIZE)
            if len(tag) == _TAG_SIZE and byte_order_of(tag) != byte_order:
                self.damage = damaged(f"no variable starts at byte {start}")
                break
            name, end = v4_variable(file, start) if len(tag) == _TAG_SIZE else ("", -1)
            if not start < end <= file_end:
                self.damage = truncated("it ends inside a variable")
                break
            self.spans[name] = Span(start, end)
            start = end
        self.names = list(self.spans)

    def decode(self, name: str) -> Any:
        from scipy.io import loadmat

        content = BytesIO()
        self.copy(self.spans[name], content)
        tag = struct.Struct(_BYTE_ORDERS[self.byte_order] + "4i")
        kind, rows, columns, is_complex = tag.unpack_from(content.getbuffer())
        form = kind % 10
        if form == _SPARSE:
            return sparse_value(loadmat(content, spmatrix=False)[name], False)
        # Ask for plain numbers: SciPy cuts characters to 8 bits, and spoils infinite complex ones.
        tag.pack_into(content.getbuffer(), 0, kind - form, rows, columns * (1 + is_complex), 0)
        stored = loadmat(content, spmatrix=False)[name]
        if form == _CHAR:
            return char_value(stored.astype(np.uint16))
        matrix = stored[:, :columns].astype(complex if is_complex else float, copy=False)
        if is_complex:
            matrix.imag = stored[:, columns:]
        return scalar_or_array(matrix)


def checked(variables: Mapping[str, Node]) -> dict[str, Any]:
    """The variables as `savemat` takes them, if v4 holds them all."""
    matrices = {}
    for name, node in variables.items():
        problem = _problem(name, node)
        if problem:
            raise ValueError(f"save: cannot save '{name}' with '-v4', {problem}. Leave out '-v4'.")
        matrices[name] = node
    return matrices


def _problem(name: str, node: Node) -> str | None:
    if len(name) > _LONGEST_NAME:
        return f"whose names have at most {_LONGEST_NAME} characters"
    if not isinstance(node, np.ndarray | Chars | Sparse):
        return "which holds only double, char and sparse matrices"
    matrix = _matrix(node)
    if not isinstance(node, Chars) and class_of_dtype(matrix.dtype) != "double":
        return f"which has no class {class_of_dtype(matrix.dtype)}"
    if matrix.ndim > 2:
        return "which holds only two dimensions"
    if matrix.size > _MOST_ELEMENTS:
        return f"which holds at most {_MOST_ELEMENTS:,} elements"
    if isinstance(node, Chars) and matrix.max(initial=0) > 0xFF:
        return "which holds no text beyond Latin-1"
    return None


def _matrix(node: Array | Chars | Sparse) -> Any:
    return node if isinstance(node, np.ndarray) else node[0]


def write(file: BinaryIO, variables: Mapping[str, Any], old: SequentialSource | None) -> None:
    """Write checked variables, and copy those that are a Span from `old`."""
    from scipy.io import savemat

    for name, node in variables.items():
        if isinstance(node, Span):
            assert old is not None
            old.copy(node, file)
        elif isinstance(node, Chars):
            savemat(file, {name: node.units.astype(np.uint8).view("S1")}, format="4")
        else:
            savemat(file, {name: _matrix(node)}, format="4")
