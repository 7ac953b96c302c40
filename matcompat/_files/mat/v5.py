"""Versions 6 and 7, which share one format: a header, then one tagged element per variable."""

import os
import struct
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.mat import compression, header
from matcompat._files.mat.compression import Inflating, Piece
from matcompat._files.mat.header import Header
from matcompat._files.mat.nodes import Node
from matcompat._files.mat.problems import TooLargeError, damaged, too_large, truncated
from matcompat._files.mat.source import SequentialSource, Span, bare_reference
from matcompat._files.mat.values import Shape

_MATRIX, _COMPRESSED = 14, 15
_FLAGS_TAG = (6, 8)
_TAG_SIZE = 8
# Enough for the longest name with the most dimensions, and the tag after them.
_HEAD_SIZE = 2304
_STORE_HEADER_SIZE = 8
_READ_SIZE = 1 << 17


class _Element(NamedTuple):
    """`size` counts the bytes of content, of which `head` holds the first or all."""

    span: Span
    is_compressed: bool
    size: int
    head: bytes


class V5Source(SequentialSource):
    def __init__(self, file: BinaryIO, file_header: Header, *, converts: bool) -> None:
        super().__init__(file, file_header.byte_order, converts=converts)
        self._header = file_header
        self._order = "<" if file_header.byte_order == "little" else ">"
        self._tag = struct.Struct(self._order + "II")
        self._reader = self._new_reader()
        self._elements: dict[str, _Element] = {}
        self._store: _Element | None = None
        try:
            self._find_elements()
        except UnreadableError as error:
            self.damage = self.damage or error
        self.spans = {name: element.span for name, element in self._elements.items()}
        self.names = list(self._elements)
        self.has_objects = self._store is not None

    @property
    def is_uncompressed(self) -> bool:
        elements = self._elements.values()
        return bool(elements) and not any(element.is_compressed for element in elements)

    @property
    def store_span(self) -> Span | None:
        return self._store.span if self._store else None

    def _new_reader(self) -> Any:
        from matcompat._files.mat.scipy_internals import Reader

        return Reader.create(self.file, self._order, packs_utf8=self._header.may_pack_utf8())

    def _find_elements(self) -> None:
        end = self.file.seek(0, os.SEEK_END)
        start = header.SIZE
        while start < end:
            span, is_compressed = self._span_at(start, end)
            try:
                self._add(self._element_in(span, is_compressed))
            except UnreadableError as error:  # The variables after it are still in reach.
                self.damage = self.damage or error
            start = span.end
        if len(self._elements) < (count := self._header.least_variable_count()):
            raise truncated(f"it had {count} variables, and {len(self._elements)} are left")
        if self._store is None and self._header.object_store_start == end:
            raise truncated("the data of its objects is missing")

    def _add(self, element: _Element) -> None:
        if name := self._describe(element).name:
            self._elements[name] = element
            return
        if element.span.start != self._header.object_store_start:
            self._content(element)  # The checksum shows whether damage took its name.
        self._store = element

    def _span_at(self, start: int, file_end: int) -> tuple[Span, bool]:
        self.file.seek(start)
        tag = self.file.read(_TAG_SIZE)
        if len(tag) < _TAG_SIZE:
            raise truncated("it ends inside a variable")
        kind, size = self._tag.unpack(tag)
        if kind not in (_MATRIX, _COMPRESSED):
            raise damaged(f"no variable starts at byte {start}")
        end = start + _TAG_SIZE + size
        if end > file_end:
            raise truncated(f"it has {file_end} bytes, and a variable reaches to {end}")
        return Span(start, end), kind == _COMPRESSED

    def _element_in(self, span: Span, is_compressed: bool) -> _Element:
        size = span.end - self.file.seek(span.start + _TAG_SIZE)
        if not is_compressed:
            return _Element(span, False, size, self.file.read(min(size, _HEAD_SIZE)))
        stream = Inflating(self.file, size)
        head = stream.read(_TAG_SIZE + _HEAD_SIZE)
        if len(head) < _TAG_SIZE or self._tag.unpack_from(head)[0] != _MATRIX:
            raise damaged(f"no variable starts at byte {span.start}")
        size = self._tag.unpack_from(head)[1]
        if size <= _HEAD_SIZE:
            stream.check_end()
        return _Element(span, True, size, head[_TAG_SIZE:])

    def _describe(self, element: _Element) -> Any:
        try:
            if self._tag.unpack_from(element.head) == _FLAGS_TAG:
                return self._reader.describe(BytesIO(element.head))
        except Exception as error:
            raise damaged(f"the variable at byte {element.span.start}: {error}") from None
        raise damaged(f"no variable starts at byte {element.span.start}")

    def class_and_shape(self, name: str) -> tuple[str, Shape | None]:
        description = self._describe(self._elements[name])
        return description.matlab_class, description.shape

    def decode(self, name: str) -> Any:
        element, reader = self._elements[name], self._reader
        # SciPy can crash on a damaged tag, so it sees none before the checksum has passed.
        if element.size <= _HEAD_SIZE or not reader.is_one_block_of_numbers(
            BytesIO(element.head), element.size
        ):
            return reader.read(self._content(element), element.size, self.decode_object)
        stream = self._open(element)
        value = reader.read(stream, element.size, self.decode_object)
        if isinstance(stream, Inflating):
            stream.check_end()
        return value

    def _open(self, element: _Element) -> BinaryIO | Inflating:
        start = self.file.seek(element.span.start + _TAG_SIZE)
        if not element.is_compressed:
            return self.file
        stream = Inflating(self.file, element.span.end - start)
        stream.read(_TAG_SIZE)
        return stream

    def _content(self, element: _Element) -> BytesIO:
        if element.size <= _HEAD_SIZE:
            return BytesIO(element.head)
        stream = self._open(element)
        content = BytesIO()
        while part := stream.read(min(element.size - content.tell(), _READ_SIZE)):
            content.write(part)
        if isinstance(stream, Inflating):
            stream.check_end()
        content.seek(0)
        return content

    def read_object_store(self) -> Array:
        assert self._store is not None
        reader = self._new_reader()  # The other one is in the middle of a variable.
        size = self._store.size
        stream = BytesIO(reader.read(self._content(self._store), size, bare_reference))
        stream.seek(_STORE_HEADER_SIZE + _TAG_SIZE)
        cells: Array = reader.read(stream, size, bare_reference)["MCOS"]
        return cells


def serialised(variables: Mapping[str, Node], *, unicode: bool) -> dict[str, list[Piece]]:
    from matcompat._files.mat import scipy_internals

    elements = {}
    for name, node in variables.items():
        try:
            elements[name] = scipy_internals.serialised(name, node, unicode=unicode)
        except TooLargeError:
            raise too_large(f"'{name}'") from None
    return elements


def serialised_store(store: Node) -> list[Piece]:
    """The object store is a small MAT-file of its own, held in a variable without a name."""
    from matcompat._files.mat import scipy_internals

    opening = bytes(Header.of_v5(0, 0))[-4:].ljust(_STORE_HEADER_SIZE, b"\0")
    try:
        pieces = scipy_internals.serialised("", store, unicode=True)
        content = b"".join([opening, *map(compression.bytes_of, compression.blocks(pieces))])
        return scipy_internals.serialised("", np.frombuffer(content, np.uint8)[None], unicode=True)
    except TooLargeError:
        raise too_large("the data of the strings, tables and other objects") from None


def write(
    file: BinaryIO,
    variables: Sequence[list[Piece] | Span],
    store: list[Piece] | Span | None,
    *,
    compress: bool,
    old: SequentialSource | None,
) -> None:
    """Write serialised variables, and copy those that are a Span from `old`."""
    elements = [*variables] if store is None else [*variables, store]
    new = [element for element in elements if not isinstance(element, Span)]
    streams = iter(compression.deflated_streams(new) if compress else ())
    start = file.seek(header.SIZE)
    for element in elements:
        start = file.tell()
        if isinstance(element, Span):
            assert old is not None
            old.copy(element, file)
        elif compress:
            _write_compressed(file, next(streams))
        else:
            file.writelines(map(compression.bytes_of, compression.blocks(element)))
    file.seek(0)
    file.write(bytes(Header.of_v5(len(variables), 0 if store is None else start)))


def _write_compressed(file: BinaryIO, stream: Iterable[bytes]) -> None:
    start = file.tell()
    file.write(bytes(_TAG_SIZE))
    file.writelines(stream)
    end = file.tell()
    file.seek(start)
    file.write(struct.pack("=II", _COMPRESSED, end - start - _TAG_SIZE))
    file.seek(end)
