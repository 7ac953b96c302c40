"""Parse one variable of a v6 or v7 file. No size or type in it is trusted."""

import functools
import math
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat import chars, values
from matcompat._files.mat.formats import v5_codes as codes
from matcompat._files.mat.formats.mat_file import (
    Hooks,
    MatFile,
    checked_shape,
    complex_dtype,
    sparse_value,
)
from matcompat._files.mat.formats.streams import Stream
from matcompat._files.mat.problems import DEEPEST_NESTING, damaged, wrong_size
from matcompat._files.mat.values import FunctionHandle, Shape
from matcompat._struct import Struct

_STORED_DTYPES = {
    order: {code: np.dtype(order + name) for code, name in codes.STORED_TYPES.items()}
    for order in "<>"
}
_DTYPES = {code: np.dtype(name) for code, name in codes.NUMBER_CLASSES.items()}
_DTYPES[codes.SPARSE] = np.dtype(float)
_HEAD_SIZE = 32
# A value's tag, the usual head, an empty name and the tag of its data, half of which may be data.
_OPENING_SIZE = 56
_MOST_SMALL_BYTES = 1 << 14


class Head(NamedTuple):
    """`dtype` is that of a result of numbers. An array is of numbers or text, and not sparse."""

    class_code: int
    shape: Shape
    elements: int
    dtype: np.dtype[Any] | None
    is_array: bool


class FileContext:
    """What the parsers of one file share. Its values mostly open alike, so each way is kept."""

    def __init__(self, mat_file: MatFile, *, packs_utf8: bool) -> None:
        self.mat_file, self.packs_utf8 = mat_file, packs_utf8
        self.unpack_tag = struct.Struct(mat_file.byte_order + "II").unpack_from
        self.stored_dtypes = _STORED_DTYPES[mat_file.byte_order]
        # For small arrays: the size of the whole value, the offset of its data, and their reader.
        self.layouts: dict[bytes, tuple[int, int, Callable[[bytes, int], Any]]] = {}

    def text(self, head: Head, code: int, size: int, window: bytes, at: int) -> str | Array:
        data, stored = window[at : at + size], self.stored_dtypes[code]
        if not data:  # Some writers store no bytes for blanks.
            self.mat_file.count_unstored(head.elements)
            return chars.char_value(np.full(head.shape, ord(" "), np.uint16))
        # Some writers store one byte for each character, and call it two.
        if stored.itemsize == 1 or size == head.elements:
            return chars.char_value_of_utf8(data, head.shape)
        if size != head.elements * stored.itemsize:
            raise wrong_size()
        units = np.ndarray(head.shape, stored, data, order="F")
        if self.packs_utf8 and code == codes.UINT16 and units.max() > 0x7F:
            units = chars.unpacked_utf8(units)
        return chars.char_value_of_code_points(units)


class Parser:
    def __init__(self, stream: Stream, context: FileContext, hooks: Hooks) -> None:
        self._stream, self._context, self._hooks = stream, context, hooks

    def name_and_head(self) -> tuple[str, Head]:
        self._value_size()
        head = self._head()
        return self._name(), head

    def value(self, depth: int) -> Any:
        """Parse the next value, which lies inside `depth` cells and structs."""
        stream = self._stream
        window, at = stream.window, stream.at
        opening = window[at : at + _OPENING_SIZE]
        layout = self._context.layouts.get(opening) or self._context.layouts.get(opening[:-4])
        if layout and at + layout[0] <= len(window):
            stream.at += layout[0]
            return layout[2](window, at + layout[1])
        if not (size := self._value_size()):
            return np.empty((0, 0))
        start = stream.position
        code, shape, count, _, is_array = head = self._head()
        self._element(1)  # Its name.
        if code == codes.SPARSE:
            return self._sparse(head)
        if is_array:
            is_usual = (
                stream.window is window
                and stream.at + codes.TAG_SIZE == at + _OPENING_SIZE <= len(window)
            )
            return self.array(head, opening if is_usual else b"")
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
        stream.skip(start + size - stream.position)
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
        element_type, size = self._context.unpack_tag(self._stream.window, at)
        if element_type != codes.MATRIX:
            raise damaged("a value is missing")
        return int(size)

    def _tag(self) -> tuple[int, np.dtype[Any], int, int]:
        """The type of the element that starts here, its dtype, its size and its padding."""
        stream = self._stream
        at = stream.take(codes.TAG_SIZE)
        code, size = self._context.unpack_tag(stream.window, at)
        padding = -size % 8
        if code > 0xFFFF:  # Up to 4 bytes of data may lie in the second half of the tag.
            size, code = divmod(code, 0x10000)
            padding = 4 - size
            stream.at -= 4
        stored = self._context.stored_dtypes.get(code)
        if stored is None or padding < 0:
            raise damaged("an element is of no known type")
        return code, stored, size, padding

    def _element(self, itemsize: int) -> bytes:
        _, stored, size, padding = self._tag()
        if stored.itemsize != itemsize or size % itemsize:
            raise damaged("an element is of the wrong type")
        return self._stream.read(size, padding)

    def _name(self) -> str:
        return chars.text_of_bytes(self._element(1).rstrip(b"\0"))

    def _head(self) -> Head:
        stream = self._stream
        if head := _usual_head(stream.window[stream.at : stream.at + _HEAD_SIZE]):
            stream.at += _HEAD_SIZE
            return head
        if len(flag_bytes := self._element(4)) != 8:
            raise damaged("a value has no class")
        flags = self._context.unpack_tag(flag_bytes)[0]
        return _head_of(flags, () if flags & 0xFF == codes.OBJECT else self._integers())

    def _integers(self) -> tuple[int, ...]:
        data = self._element(4)
        return struct.unpack(f"{self._context.mat_file.byte_order}{len(data) // 4}i", data)

    def array(self, head: Head, opening: bytes = b"") -> Any:
        """Numbers or text. MATLAB stores whole numbers in the narrowest type that holds them."""
        code, stored, size, padding = self._tag()
        read: Callable[[bytes, int], Any]
        if head.dtype is None:
            read = functools.partial(self._context.text, head, code, size)
        elif size // stored.itemsize != head.elements:
            raise wrong_size()
        elif size <= _MOST_SMALL_BYTES and head.dtype.kind != "c":
            read = _reader_of_numbers(head.shape, stored, head.dtype)
        else:
            vector = self._vector(stored, size, padding, head.dtype)
            return values.scalar_or_array(vector.reshape(head.shape, order="F"))
        if opening:
            key = opening[:-4] if size + padding == 4 else opening
            self._context.layouts[key] = len(key) + size + padding, len(key), read
        at = self._stream.take(size, padding)
        return read(self._stream.window, at)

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
                raise wrong_size()
            self._stream.fill(vector.imag, stored)
            self._stream.take(0, padding)
        return vector

    def _indices(self) -> Array:
        _, stored, size, padding = self._tag()
        return self._vector(stored, size, padding, stored.newbyteorder("="))

    def _sparse(self, head: Head) -> Any:
        assert head.dtype is not None
        next_tag = self._stream.peek(codes.TAG_SIZE).ljust(codes.TAG_SIZE, b"\0")
        if not head.elements and self._context.unpack_tag(next_tag)[0] in (0, codes.MATRIX):
            # MATLAB has written a matrix without rows as nothing but its head.
            self._context.mat_file.count_unstored(columns := head.shape[1])
            no_rows, starts = np.empty(0, int), np.zeros(columns + 1, int)
            return sparse_value(np.empty(0, head.dtype), no_rows, starts, head.shape)
        rows, column_starts = self._indices(), self._indices()
        _, stored, size, padding = self._tag()
        if (
            head.dtype == bool
            and len(column_starts)
            and size < int(column_starts[-1]) * stored.itemsize
        ):
            stored = np.dtype(np.uint8)  # MATLAB calls these bytes doubles.
        data = self._vector(stored, size, padding, head.dtype)
        return sparse_value(data, rows, column_starts, head.shape)

    def _struct(self, matlab_class: str, shape: Shape, count: int, depth: int) -> Any:
        names = self._field_names()
        if not names:
            self._context.mat_file.count_unstored(count)
        items = iter(self._items(count * len(names), depth))
        # Each zip stops at the last name, and leaves the other items to the next.
        elements = [dict(zip(names, items, strict=False)) for _ in range(count)]
        return values.struct_value(matlab_class, names, elements, shape)

    def _field_names(self) -> tuple[str, ...]:
        names, renamed = _parsed_fields(max(self._integers(), default=0), self._element(1))
        self._hooks.notes.extend(renamed)
        return names

    def _function_handle(self, head: Head, depth: int) -> Any:
        if not head.elements:
            return values.struct_value("function_handle", (), [], head.shape)
        fields = self.value(depth)
        if not isinstance(fields, Struct):
            raise damaged("a function handle has no description")
        return FunctionHandle.of_class("function_handle", vars(fields))


def _head_of(flags: int, sizes: Shape) -> Head:
    code, shape = flags & 0xFF, checked_shape(sizes)
    dtype = _DTYPES.get(code)
    if dtype is not None and flags & codes.COMPLEX_FLAG:
        dtype = complex_dtype(dtype)
    elif dtype is not None and flags & codes.LOGICAL_FLAG:
        dtype = np.dtype(bool)
    is_array = code == codes.CHAR or code in codes.NUMBER_CLASSES
    return Head(code, shape, math.prod(shape), dtype, is_array)


@functools.lru_cache(maxsize=1024)
def _usual_head(data: bytes) -> Head | None:
    """Nearly every head is flags and two dimensions, in little-endian order."""
    words = struct.unpack("<8i", data) if len(data) == _HEAD_SIZE else ()
    is_usual = words[:2] + words[4:6] == (codes.UINT32, 8, codes.INT32, 8)
    return _head_of(words[2], words[6:]) if is_usual else None


@functools.lru_cache(maxsize=256)
def _reader_of_numbers(
    shape: Shape, stored: np.dtype[Any], dtype: np.dtype[Any]
) -> Callable[[bytes, int], Any]:
    if shape != (1, 1):
        return lambda data, at: np.ndarray(shape, stored, data, at, None, "F").astype(dtype)
    if dtype != np.float64 or stored.char not in "dBbHh":
        return lambda data, at: np.frombuffer(data, stored, 1, at).astype(dtype)[0]
    unpack = struct.Struct(stored.str[0].replace("|", "=") + stored.char).unpack_from
    return lambda data, at: np.float64(unpack(data, at)[0])


@functools.lru_cache(maxsize=64)
def _parsed_fields(width: int, listing: bytes) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names, which are made distinct, and a note on each that this changes."""
    starts = range(0, len(listing) - width + 1, width) if width > 0 else ()
    names = [chars.text_of_bytes(listing[at : at + width].partition(b"\0")[0]) for at in starts]
    if listing.strip(b"\0") and not names:
        raise wrong_size()
    taken, notes = set(names), []
    numbers: dict[str, int] = {}
    for index, name in enumerate(names):
        while name in numbers and names[index] in taken:
            numbers[name] += 1
            names[index] = f"{name}_{numbers[name]}"
        if numbers.setdefault(name, 0):
            taken.add(names[index])
            notes.append(f"a repeated field '{name}' is loaded as '{names[index]}'")
    return tuple(names), tuple(notes)
