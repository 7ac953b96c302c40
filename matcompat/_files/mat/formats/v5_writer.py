"""Write a v6 or v7 file."""

import functools
import struct
from collections.abc import Iterable, Mapping
from typing import BinaryIO

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.formats import compression, header
from matcompat._files.mat.formats import v5_codes as codes
from matcompat._files.mat.formats.compression import Piece
from matcompat._files.mat.formats.header import Header
from matcompat._files.mat.formats.v5_reader import V5File, Variable
from matcompat._files.mat.nodes import Cells, Chars, Node, Reference, Sparse, Structs
from matcompat._files.mat.values import Shape

_TYPE_CODES = {np.dtype(name): code for code, name in codes.NUMBER_TYPES.items()}
_TYPE_CODES[np.dtype(bool)] = _TYPE_CODES[np.dtype(np.uint8)]
_FLAGS = {np.dtype(name): code for code, name in codes.NUMBER_CLASSES.items()}
_FLAGS[np.dtype(bool)] = _FLAGS[np.dtype(np.uint8)] | codes.LOGICAL_FLAG
_FLAGS |= {np.dtype(part.upper()): _FLAGS[np.dtype(part)] | codes.COMPLEX_FLAG for part in "fd"}
_TAG = struct.Struct("=II")
_MOST_BYTES = 2**31 - 1
_SMALL_ARRAY_BYTES = 4096
# In the mappings of variables, the object store has the empty name that it has in the file.
_STORE = ""


def write(
    file: BinaryIO,
    variables: Mapping[str, Node],
    store: Node | None,
    old: V5File | None,
    *,
    keeps_store: bool,
    is_v6: bool,
    compress: bool,
) -> None:
    """Write variables, and copy the others that `old` has."""
    new = {name: _serialised(name, node, is_v6=is_v6) for name, node in variables.items()}
    elements: dict[str, Variable | list[Piece]] = {**(old.variables if old else {}), **new}
    # Another program's header stays, because it tells how that program encoded its text.
    opening = old.header if old and not old.header.is_ours else Header.of_v5(list(elements))
    if store is not None:
        elements[_STORE] = _serialised_store(store)
    elif keeps_store and old and old.store:
        elements[_STORE] = old.store
    fresh = [pieces for pieces in elements.values() if isinstance(pieces, list)]
    streams = iter(compression.deflated_streams(fresh) if compress else ())
    start = file.seek(header.SIZE)
    for element in elements.values():
        start = file.tell()
        if isinstance(element, Variable):
            assert old is not None
            old.file.copy(element.start, element.end, file)
        elif compress:
            _write_compressed(file, next(streams))
        else:
            compression.write_plain(file, element)
    file.seek(0)
    file.write(bytes(opening._replace(object_store_start=start if _STORE in elements else 0)))


def _write_compressed(file: BinaryIO, stream: Iterable[bytes]) -> None:
    start = file.tell()
    file.write(bytes(codes.TAG_SIZE))
    file.writelines(stream)
    end = file.tell()
    file.seek(start)
    file.write(_TAG.pack(codes.COMPRESSED, end - start - codes.TAG_SIZE))
    file.seek(end)


def _serialised_store(store: Node) -> list[Piece]:
    opening = bytes(Header(b""))[-4:].ljust(codes.STORE_HEADER_SIZE, b"\0")
    blocks = compression.blocks([opening, *_serialised(_STORE, store, is_v6=False)])
    content = np.frombuffer(b"".join(map(compression.bytes_of, blocks)), np.uint8)
    return _serialised(_STORE, content[None], is_v6=False)


def _serialised(name: str, node: Node, *, is_v6: bool) -> list[Piece]:
    """The bytes of one uncompressed variable. Large arrays are not copied."""
    serialiser = _Serialiser(is_v6)
    try:
        serialiser.value(node, name)
    except OverflowError:
        subject = f"'{name}'" if name else "the data of the strings, tables and other objects"
        raise ValueError(
            f"save: {subject} takes 2 GiB or more, which only v7.3 holds. Add '-v7.3'."
        ) from None
    return [np.asarray(piece) for piece in serialiser.pieces if len(piece)]


class _Serialiser:
    """Raises OverflowError at a size that the format cannot hold."""

    def __init__(self, is_v6: bool) -> None:
        self._is_v6 = is_v6
        self._bytes = bytearray()
        self._earlier_size = 0
        self.pieces: list[bytearray | Array] = [self._bytes]

    def value(self, node: Node, name: str = "") -> None:
        opening, at = self._bytes, len(self._bytes)
        opening += bytes(codes.TAG_SIZE)
        start = self._earlier_size + len(opening)
        items: Iterable[Node] = ()
        if isinstance(node, np.ndarray):
            opening += _head(_FLAGS[node.dtype], node.shape, name)
            self._numbers(node)
        elif isinstance(node, Chars):
            opening += _head(codes.CHAR, node.units.shape, name)
            self._chars(node.units)
        elif isinstance(node, Cells):
            opening += _head(codes.CELL, node.shape, name)
            items = node.items
        elif isinstance(node, Structs) and node.matlab_class == "function_handle":
            opening += _head(codes.FUNCTION_HANDLE, node.shape, name)
            items = () if 0 in node.shape else [node._replace(matlab_class="struct")]
        elif isinstance(node, Structs):
            opening += _struct_head(node.matlab_class, node.shape, name, node.names)
            items = node.items
        elif isinstance(node, Sparse):
            matrix = node.matrix
            flags = _FLAGS[matrix.dtype] & ~0xFF | codes.SPARSE
            opening += _head(flags, matrix.shape, name, max(matrix.nnz, 1))
            for indices in (matrix.indices, matrix.indptr):
                self._array(indices.astype(np.int32, copy=False), codes.INT32)
            self._numbers(matrix.data)
        elif isinstance(node, Reference):
            opening += _head(codes.OBJECT, (), name) + _name("MCOS") + _name(node.matlab_class)
            items = [node.target]
        for item in items:
            self.value(item)
        size = self._earlier_size + len(self._bytes) - start
        if size > _MOST_BYTES:
            raise OverflowError
        _TAG.pack_into(opening, at, codes.MATRIX, size)

    def _numbers(self, array: Array) -> None:
        for part in (array.real, array.imag) if array.dtype.kind == "c" else (array,):
            self._array(part, _TYPE_CODES[part.dtype])

    def _chars(self, units: Array) -> None:
        is_ascii = units.max(initial=0) <= 0x7F
        if is_ascii and not self._is_v6:
            self._array(units.astype(np.uint8), codes.UTF8)
        else:  # In UTF-8, readers disagree on whether the size counts bytes or characters.
            self._array(units.astype("=u2", copy=False), codes.UINT16 if is_ascii else codes.UTF16)

    def _array(self, array: Array, type_code: int) -> None:
        if array.nbytes <= _SMALL_ARRAY_BYTES:
            self._bytes += _element(type_code, array.tobytes("F"))
            return
        if array.nbytes > _MOST_BYTES:
            raise OverflowError
        self._bytes += _TAG.pack(type_code, array.nbytes)
        self._earlier_size += len(self._bytes) + array.nbytes
        self._bytes = bytearray(-array.nbytes % 8)
        self.pieces += [array, self._bytes]


def _element(type_code: int, data: bytes) -> bytes:
    if 0 < len(data) <= 4:
        return struct.pack("=I4s", len(data) << 16 | type_code, data)
    return _TAG.pack(type_code, len(data)) + data + bytes(-len(data) % 8)


def _name(name: str) -> bytes:
    return _element(codes.INT8, name.encode())


@functools.lru_cache(maxsize=1024)
def _head(flags: int, shape: Shape, name: str, nonzeros: int = 0) -> bytes:
    if max((nonzeros, *shape)) > _MOST_BYTES:
        raise OverflowError
    sizes = _element(codes.INT32, struct.pack(f"={len(shape)}i", *shape)) if shape else b""
    return _element(codes.UINT32, _TAG.pack(flags, nonzeros)) + sizes + _name(name)


@functools.lru_cache(maxsize=64)
def _struct_head(matlab_class: str, shape: Shape, name: str, fields: tuple[str, ...]) -> bytes:
    if matlab_class == "struct":
        head = _head(codes.STRUCT, shape, name)
    else:
        head = _head(codes.OLD_OBJECT, shape, name) + _name(matlab_class)
    encoded = [field.encode() for field in fields]
    width = max(map(len, encoded), default=0) + 1
    listing = b"".join(field.ljust(width, b"\0") for field in encoded)
    return head + _element(codes.INT32, struct.pack("=i", width)) + _element(codes.INT8, listing)
