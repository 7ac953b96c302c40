"""Parse one variable of a v6 or v7 file. No size or type in it is trusted."""

import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat import chars, values
from matcompat._files.mat.formats import v5_codes as codes
from matcompat._files.mat.formats.source import Hooks, Source, checked_shape, sparse_value
from matcompat._files.mat.formats.streams import Stream
from matcompat._files.mat.problems import DEEPEST_NESTING, damaged, overstated
from matcompat._files.mat.values import FunctionHandle, Shape
from matcompat._struct import Struct

_STORED_DTYPES = {
    order: {
        code: np.dtype(order + name)
        for code, name in (codes.NUMBER_TYPES | codes.TEXT_TYPES).items()
    }
    for order in "<>"
}
_TAGS = {order: struct.Struct(order + "II") for order in "<>"}
_DTYPES = {
    code: np.dtype(name) for code, name in {**codes.NUMBER_CLASSES, codes.SPARSE: "f8"}.items()
}
_BOOL = np.dtype(bool)
# The flags, two dimensions and no name: how nearly every value inside a cell or struct opens.
_USUAL_HEAD_SIZE = 40
# A value's tag, that head, and the type of its data.
_OPENING_SIZE = 52
_MOST_SMALL_BYTES = 1 << 14


class Head(NamedTuple):
    """What opens a value. `dtype` is that of the result, if it consists of numbers."""

    name: str
    class_code: int
    shape: Shape
    elements: int
    dtype: np.dtype[Any] | None
    size: int


class Parser:
    def __init__(self, stream: Stream, source: Source, hooks: Hooks, *, packs_utf8: bool) -> None:
        self._stream, self._source, self._hooks = stream, source, hooks
        self._packs_utf8 = packs_utf8
        self._order = source.byte_order
        self._unpack_tag = _TAGS[self._order].unpack_from
        self._stored_dtypes = _STORED_DTYPES[self._order]
        self._heads: dict[bytes, Head] = {}
        self._layouts: dict[bytes, tuple[int, int, Callable[[bytes, int], Any]]] = {}
        self._field_lists: dict[tuple[int, bytes], list[str]] = {}

    def variable_head(self) -> Head:
        self._value_size()
        return self._head()

    def value(self, depth: int) -> Any:
        """Parse the next value, which lies inside `depth` cells and structs."""
        stream = self._stream
        window, at = stream.window, stream.at
        opening = window[at : at + _OPENING_SIZE]
        # The items of a cell or struct array mostly open alike, so what was learned is kept.
        if (known := self._layouts.get(opening)) and at + known[0] <= len(window):
            size, offset, numbers_at = known
            stream.at += size
            return numbers_at(window, at + offset)
        if not (size := self._value_size()):
            return np.empty((0, 0))
        if (head := self._heads.get(opening[8:48])) and stream.window is window:
            stream.at += _USUAL_HEAD_SIZE
        elif (head := self._head()).size == _USUAL_HEAD_SIZE and stream.window is window:
            self._heads[opening[8:48]] = head
        _, code, shape, count, dtype, _ = head
        if code == codes.SPARSE:
            return self._sparse(head)
        if dtype is not None:
            return self._numbers(head, dtype, opening)
        if code == codes.CHAR:
            return self._char(shape, count)
        if code == codes.STRUCT:
            return self._struct("struct", shape, count, depth)
        if code == codes.CELL:
            return values.cell(self._items(count, depth), shape)
        if code == codes.OLD_OBJECT:
            return self._struct(self._name(), shape, count, depth)
        if code == codes.FUNCTION_HANDLE:
            return self._function_handle(head, depth)
        if code == codes.OBJECT:
            return self._hooks.decode_object(self._name(), self._name(), self.value(depth))
        if size < head.size:
            raise overstated()
        stream.skip(size - head.size)
        return self._hooks.undecoded("unknown", shape, f"it has the unknown class number {code}")

    def _items(self, count: int, depth: int) -> list[Any]:
        if depth == DEEPEST_NESTING:
            raise RecursionError
        items = []
        for _ in range(count):  # A comprehension would take one more frame at each level.
            items.append(self.value(depth + 1))
        return items

    def _value_size(self) -> int:
        at = self._stream.take(codes.TAG_SIZE)
        element_type, size = self._unpack_tag(self._stream.window, at)
        if element_type != codes.MATRIX:
            raise damaged("a value is missing")
        return int(size)

    def _tag(self) -> tuple[int, np.dtype[Any], int, int]:
        """The type of the element that starts here, its dtype, its size and its padding."""
        stream = self._stream
        at = stream.take(codes.TAG_SIZE)
        code, size = self._unpack_tag(stream.window, at)
        padding = -size % 8
        if code > 0xFFFF:  # Up to 4 bytes of data may lie in the second half of the tag.
            size, code = divmod(code, 0x10000)
            padding = 4 - size
            stream.at -= 4
        stored = self._stored_dtypes.get(code)
        if stored is None or padding < 0:
            raise damaged("an element is of no known type")
        return code, stored, size, padding

    def _element(self, itemsize: int) -> bytes:
        _, stored, size, padding = self._tag()
        if stored.itemsize != itemsize or size % itemsize:
            raise damaged("an element is of the wrong type")
        return self._stream.read(size, padding)

    def _name(self) -> str:
        return chars.decoded(self._element(1).rstrip(b"\0"))

    def _head(self) -> Head:
        start = self._stream.position
        flag_bytes = self._element(4)
        if len(flag_bytes) != 8:
            raise damaged("a value has no class")
        flags = self._unpack_tag(flag_bytes)[0]
        code = flags & 0xFF
        sizes = b"" if code == codes.OBJECT else self._element(4)
        shape = checked_shape(struct.unpack(f"{self._order}{len(sizes) // 4}i", sizes))
        name = self._name()
        dtype = _DTYPES.get(code)
        if dtype is not None and flags & codes.COMPLEX_FLAG:
            dtype = np.dtype(np.complex64 if dtype == np.float32 else complex)
        elif dtype is not None and flags & codes.LOGICAL_FLAG:
            dtype = _BOOL
        return Head(name, code, shape, math.prod(shape), dtype, self._stream.position - start)

    def _numbers(self, head: Head, dtype: np.dtype[Any], opening: bytes) -> Any:
        """MATLAB stores whole numbers in the narrowest type that holds them."""
        _, stored, size, padding = self._tag()
        if size // stored.itemsize != head.elements:
            raise overstated()
        if size > _MOST_SMALL_BYTES or dtype.kind == "c":
            vector = self._vector(stored, size, padding, dtype)
            return values.scalar_or_array(vector.reshape(head.shape, order="F"))
        numbers_at = _reader_of_numbers(head.shape, stored, dtype)
        if head.size == _USUAL_HEAD_SIZE and len(opening) == _OPENING_SIZE:
            offset = _OPENING_SIZE + (0 if size + padding == 4 else 4)
            self._layouts[opening] = offset + size + padding, offset, numbers_at
        at = self._stream.take(size, padding)
        return numbers_at(self._stream.window, at)

    def _vector(
        self, stored: np.dtype[Any], size: int, padding: int, dtype: np.dtype[Any]
    ) -> Array:
        """The data of the element whose tag was just read, and then any imaginary part."""
        vector = self._stream.allocate(size // stored.itemsize, dtype, stored)
        self._stream.fill(vector.real, stored)
        self._stream.take(size % stored.itemsize, padding)
        if dtype.kind == "c":
            _, stored, size, padding = self._tag()
            if size != len(vector) * stored.itemsize:
                raise overstated()
            self._stream.fill(vector.imag, stored)
            self._stream.take(0, padding)
        return vector

    def _indices(self) -> Array:
        _, stored, size, padding = self._tag()
        return self._vector(stored, size, padding, stored.newbyteorder("="))

    def _sparse(self, head: Head) -> Any:
        assert head.dtype is not None
        next_tag = self._stream.peek(codes.TAG_SIZE).ljust(codes.TAG_SIZE, b"\0")
        if not head.elements and self._unpack_tag(next_tag)[0] in (0, codes.MATRIX):
            # MATLAB has written a matrix without rows as nothing but its head.
            self._source.count_unstored(columns := head.shape[1])
            no_rows, starts = np.empty(0, int), np.zeros(columns + 1, int)
            return sparse_value(np.empty(0, head.dtype), no_rows, starts, head.shape)
        rows, column_starts = self._indices(), self._indices()
        _, stored, size, padding = self._tag()
        if (
            head.dtype == _BOOL
            and len(column_starts)
            and size < int(column_starts[-1]) * stored.itemsize
        ):
            stored = np.dtype(np.uint8)  # MATLAB calls these bytes doubles.
        data = self._vector(stored, size, padding, head.dtype)
        return sparse_value(data, rows, column_starts, head.shape)

    def _char(self, shape: Shape, count: int) -> str | Array:
        code, stored, size, padding = self._tag()
        data = self._stream.read(size, padding)
        if not data:  # Some writers store no bytes for blanks.
            self._source.count_unstored(count - 1 if count else 0)
            return chars.char_value(np.full(shape, ord(" "), np.uint16))
        # Some writers store one byte for each character, and call it two.
        if stored.itemsize == 1 or size == count:
            return chars.char_value_of_utf8(data, shape)
        if size != count * stored.itemsize:
            raise overstated()
        units = np.ndarray(shape, stored, data, order="F")
        if self._packs_utf8 and code == codes.UINT16 and units.max() > 0x7F:
            units = chars.unpacked_utf8(units)
        return chars.char_value_of_code_points(units)

    def _struct(self, matlab_class: str, shape: Shape, count: int, depth: int) -> Any:
        names = self._field_names()
        if not names and count > 1:
            self._source.count_unstored(count)
        items = iter(self._items(count * len(names), depth))
        # Each zip stops at the last name, and leaves the other items to the next.
        elements = [dict(zip(names, items, strict=False)) for _ in range(count)]
        return values.struct_value(matlab_class, names, elements, shape)

    def _field_names(self) -> list[str]:
        width = int.from_bytes(self._element(4), "little" if self._order == "<" else "big")
        listing = self._element(1)
        if (width, listing) not in self._field_lists:
            starts = range(0, len(listing) - width + 1, width) if width else ()
            slots = (listing[at : at + width] for at in starts)
            names = [chars.decoded(slot.partition(b"\0")[0]) for slot in slots]
            self._field_lists[width, listing] = self._distinct(names)
        return self._field_lists[width, listing]

    def _distinct(self, names: list[str]) -> list[str]:
        taken, last_numbers = set(names), {}
        for index, name in enumerate(names):
            if name not in last_numbers:
                last_numbers[name] = 0
                continue
            while names[index] in taken:
                last_numbers[name] += 1
                names[index] = f"{name}_{last_numbers[name]}"
            taken.add(names[index])
            self._hooks.notes.append(f"a repeated field '{name}' is loaded as '{names[index]}'")
        return names

    def _function_handle(self, head: Head, depth: int) -> Any:
        if not head.elements:
            return values.struct_value("function_handle", (), [], head.shape)
        fields = self.value(depth)
        if not isinstance(fields, Struct):
            raise damaged("a function handle has no description")
        return FunctionHandle.of_class("function_handle", vars(fields))


def _reader_of_numbers(
    shape: Shape, stored: np.dtype[Any], dtype: np.dtype[Any]
) -> Callable[[bytes, int], Any]:
    if shape != (1, 1):
        return lambda data, at: np.ndarray(shape, stored, data, at, None, "F").astype(dtype)
    if dtype != np.float64 or stored.char not in "dBbHh":
        return lambda data, at: np.frombuffer(data, stored, 1, at).astype(dtype)[0]
    unpack = struct.Struct(stored.str[0].replace("|", "=") + stored.char).unpack_from
    return lambda data, at: np.float64(unpack(data, at)[0])
