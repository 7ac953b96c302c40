"""Every use of a private name of SciPy's. tests/files/mat/test_internals.py watches them.

`loadmat` and `savemat` lose classes, digits and text in ways that cannot be undone afterwards.
So their parser and serialiser are used here through subclasses, which see each value's header.
"""

import math
from collections.abc import Callable
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from scipy.io.matlab import _mio5_params as codes
from scipy.io.matlab._mio4 import MatFile4Reader
from scipy.io.matlab._mio5 import MatFile5Reader, MatFile5Writer, VarWriter5
from scipy.io.matlab._mio5_utils import VarReader5

from matcompat._arrays import Array
from matcompat._files.mat import chars, values
from matcompat._files.mat.compression import Piece, size_of
from matcompat._files.mat.nodes import Cells, Chars, Node, Reference, Sparse, Structs, Unset
from matcompat._files.mat.problems import TooLargeError, UnknownClassError
from matcompat._files.mat.values import FunctionHandle, Shape

_DTYPES = {code: np.dtype(name) for code, name in codes.mclass_dtypes_template.items()}
_NUMBER_TYPES = {codes.NP_TO_MTYPES[dtype.str[1:]]: dtype for dtype in _DTYPES.values()}
_BOOL, _DOUBLE = np.dtype(bool), np.dtype(float)
_TAG_BYTES = 8
_MOST_BYTES = 2**31 - 1
_SMALL_ARRAY_BYTES = 4096

# Decodes an object, given its type system, its class and the reference that stands for it.
ObjectDecoder = Callable[[str, str, Any], Any]


class Description(NamedTuple):
    name: str
    matlab_class: str
    shape: Shape | None


def v4_variable(file: BinaryIO, start: int) -> tuple[str, int]:
    """The name of the v4 variable at `start`, and where it ends."""
    reader = MatFile4Reader(file)
    reader.initialize_read()
    file.seek(start)
    header, end = reader.read_var_header()
    return header.name.decode("latin-1"), int(end)


class Reader(VarReader5):  # type: ignore[misc]
    """Reads v6 and v7 variables. Streams start after a variable's tag."""

    @classmethod
    def create(cls, file: BinaryIO, byte_order: str, *, packs_utf8: bool) -> "Reader":
        # With squeeze_me, an element of no bytes is the only thing to arrive as a 1-D array.
        options = MatFile5Reader(file, byte_order, squeeze_me=True, struct_as_record=False)
        reader = cls(options)
        reader._packs_utf8 = packs_utf8
        return reader

    def describe(self, stream: Any) -> Description:
        self.set_stream(stream)
        header = self.read_header(False)
        if header.mclass == codes.mxOPAQUE_CLASS:
            name = self._read_name() if header.name is None else header.name.decode("latin-1")
            return Description(name, "object", None)
        matlab_class = codes.mclass_info.get(header.mclass, "unknown class")
        return Description(header.name.decode("latin-1"), matlab_class, tuple(header.dims))

    def is_one_block_of_numbers(self, stream: Any, size: int) -> bool:
        """Tell from its first bytes whether a variable has no tags beyond them."""
        self.set_stream(stream)
        if self.read_header(False).mclass not in _DTYPES:
            return False
        number_type, count, _ = self.read_tag()
        return number_type in _NUMBER_TYPES and 0 <= size - stream.tell() - count < _TAG_BYTES

    def read(self, stream: Any, size: int, decode_object: ObjectDecoder) -> Any:
        self._stream, self._size, self._decode_object = stream, size, decode_object
        self.set_stream(stream)
        return self.array_from_header(self.read_header(False))

    def array_from_header(self, header: Any, process: int = 1) -> Any:
        """SciPy calls this for every value, at any depth."""
        code = header.mclass
        dtype = _DTYPES.get(code)
        if dtype is not None:
            self._dtype = _BOOL if header.is_logical else dtype
            array = self.read_real_complex(header)
            return array[0, 0] if array.shape == (1, 1) else array
        if code == codes.mxCHAR_CLASS:
            return self._char(header)
        if code == codes.mxSTRUCT_CLASS:
            return self._struct(header, "struct")
        if code == codes.mxCELL_CLASS:
            return self._cell(header)
        if code == codes.mxOBJECT_CLASS:
            return self._struct(header, self._read_name())
        if code == codes.mxSPARSE_CLASS:
            return self._sparse(header)
        if code == codes.mxFUNCTION_CLASS:
            return self._function(header)
        if code == codes.mxOPAQUE_CLASS:
            *_, type_system, matlab_class, reference = self.read_opaque(header).item()
            return self._decode_object(_text(type_system), _text(matlab_class), reference)
        raise UnknownClassError(f"it holds a value of unknown class number {code}")

    def read_numeric(self, copy: int = True, nnz: int = -1) -> Array:
        """Undo the narrow type that MATLAB stores whole numbers in, before SciPy computes."""
        array: Array = _read_stored(self, copy, nnz)
        if self._dtype is None:
            self._sparse_parts.append(array.astype(array.dtype.newbyteorder("="), copy=False))
            return self._sparse_parts[-1]
        # SciPy asks for no copy of the two parts of a complex array alone.
        dtype = self._dtype if copy or self._dtype.kind == "f" else _DOUBLE
        return array.astype(dtype, copy=False)

    def _read_name(self) -> str:
        return _text(_read_stored(self).tobytes())

    def _char(self, header: Any) -> str | Array:
        shape = tuple(header.dims)
        start = self._stream.tell()
        stored = _read_stored(self)
        if stored.size == 0:  # Some writers store no bytes for a blank.
            self._check_fits(math.prod(shape))
            return chars.char_value(np.full(shape, ord(" "), np.uint16))
        if stored.itemsize == 1:
            return chars.char_value_of_utf8(stored, shape)
        if stored.itemsize == 4:
            return chars.char_value_of_code_points(stored.reshape(shape, order="F"))
        if self._packs_utf8 and stored.max() > 0x7F and self._type_at(start) == codes.miUINT16:
            stored = chars.unpacked_utf8(stored)
        return chars.char_value(stored.reshape(shape, order="F"))

    def _type_at(self, position: int) -> int:
        end = self._stream.tell()
        self._stream.seek(position)
        stored_type: int = self.read_tag()[0]
        self._stream.seek(end)
        return stored_type

    def _cell(self, header: Any) -> Array:
        self._check_fits(math.prod(header.dims) * _TAG_BYTES)
        cell: Array = self.read_cells(header)
        items = cell.T.reshape(-1)
        for index, item in enumerate(items.tolist()):
            if type(item) is np.ndarray and item.ndim == 1:
                items[index] = np.empty((0, 0))
        return cell

    def _struct(self, header: Any, matlab_class: str) -> Any:
        shape = tuple(header.dims)
        if 0 in shape:
            return values.struct_value(matlab_class, self.read_fieldnames(), [], shape)
        self._check_fits(math.prod(shape) // 1024)  # Elements without fields take no bytes.
        elements = [element.__dict__ for element in self.read_struct(header).ravel("F").tolist()]
        for fields in elements:
            del fields["_fieldnames"]
            for name, item in fields.items():
                if type(item) is np.ndarray and item.ndim == 1:
                    fields[name] = np.empty((0, 0))
        return values.struct_value(matlab_class, (), elements, shape)

    def _sparse(self, header: Any) -> Any:
        self._dtype = None
        self._sparse_parts: list[Array] = []
        with np.errstate(invalid="ignore"):
            matrix = super().array_from_header(header, False)
        _rows, _columns, real, *imaginary = self._sparse_parts
        if imaginary:  # SciPy multiplies by 1j, so an infinite part spoils the real one.
            matrix.data.real = real[: len(matrix.data)]
        return values.sparse_value(matrix, header.is_logical)

    def _function(self, header: Any) -> Any:
        if 0 in header.dims:
            return values.struct_value("function_handle", (), [], tuple(header.dims))
        return FunctionHandle.of_class("function_handle", dict(self._cell(header).item().items()))

    def _check_fits(self, least_bytes: int) -> None:
        """A damaged size must not make us fill the memory."""
        if not 0 <= least_bytes <= self._size:
            raise ValueError("a size does not match its data")


_read_stored = VarReader5.read_numeric


def _text(name: bytes | str) -> str:
    return name if isinstance(name, str) else name.decode("latin-1")


def serialised(name: str, node: Node, *, unicode: bool) -> list[Piece]:
    """The bytes of one uncompressed v6 or v7 variable. Large arrays are not copied."""
    pieces = _Pieces()
    writer = _Writer(MatFile5Writer(pieces, unicode_strings=unicode))
    writer.write_top(node, name.encode("ascii") or "", False)
    return list(pieces.by_position.values())


class _Pieces:
    """A file to write to, in which a later write can only replace a whole earlier one."""

    def __init__(self) -> None:
        self.by_position: dict[int, Piece] = {}
        self._position = 0

    def write(self, piece: Piece) -> None:
        self.by_position[self._position] = piece
        self._position += size_of(piece)

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        self._position = position


class _Writer(VarWriter5):  # type: ignore[misc]
    def __init__(self, options: Any) -> None:
        super().__init__(options)
        self.mat_tag = VarWriter5.mat_tag.copy()  # SciPy shares it among threads.
        self.file_stream: Any
        self._headers: dict[tuple[Any, ...], bytes] = {}
        self._skips_an_element = False

    def write_header(self, shape: Shape, mclass: int, **flags: Any) -> None:
        """Most of SciPy's time goes into headers, and inside a container they repeat."""
        if max((*shape, self.file_stream.tell())) > _MOST_BYTES:
            raise TooLargeError
        key = (shape, mclass, self._var_name, *flags.values())
        if key not in self._headers:
            pieces, self.file_stream = self.file_stream, BytesIO()
            # The header of an object has no size, where SciPy always writes one.
            self._skips_an_element = mclass == codes.mxOPAQUE_CLASS
            super().write_header(shape, mclass, **flags)
            self._headers[key] = self.file_stream.getvalue()[_TAG_BYTES:]
            self.file_stream = pieces
        self.file_stream.write(bytes(_TAG_BYTES))
        self.file_stream.write(self._headers[key])

    def write_element(self, array: Array, mdtype: int | None = None) -> None:
        if not self._skips_an_element:
            super().write_element(array, mdtype)
        self._skips_an_element = False

    def write(self, node: Node) -> None:
        start = self.file_stream.tell()
        if isinstance(node, np.ndarray):
            self.write_numeric(node)
        elif isinstance(node, Chars):
            self._chars(node.units)
        elif isinstance(node, Cells):
            self.write_header(node.shape, codes.mxCELL_CLASS)
            for item in node.items:
                self.write(item)
        elif isinstance(node, Structs):
            self._structs(node)
        elif isinstance(node, Sparse):
            self.write_sparse(node.matrix)
        elif isinstance(node, Reference):
            self._reference(node)
        else:
            assert isinstance(node, Unset)
            self.write_bytes(self.mat_tag)
        self.update_matrix_tag(start)

    def write_regular_element(self, array: Array, stored_type: int, count: int) -> None:
        if self.file_stream.tell() + count > _MOST_BYTES:
            raise TooLargeError
        super().write_regular_element(array, stored_type, count)

    def write_bytes(self, array: Array) -> None:
        is_small = array.nbytes <= _SMALL_ARRAY_BYTES
        self.file_stream.write(array.tobytes("F") if is_small else array)

    def _chars(self, units: Array) -> None:
        self.write_header(units.shape, codes.mxCHAR_CLASS)
        if units.max(initial=0) > 0x7F:
            # In UTF-8, readers disagree on whether the size counts bytes or characters.
            self.write_element(units, codes.miUTF16)
        elif self.unicode_strings:
            self.write_element(units.astype(np.uint8), codes.miUTF8)
        else:
            self.write_element(units, codes.miUINT16)

    def _structs(self, node: Structs) -> None:
        shape = node.shape
        if node.matlab_class == "function_handle":
            self.write_header(shape, codes.mxFUNCTION_CLASS)
            if 0 not in shape:
                self.write(node._replace(matlab_class="struct"))
            return
        if node.matlab_class == "struct":
            self.write_header(shape, codes.mxSTRUCT_CLASS)
        else:
            self.write_header(shape, codes.mxOBJECT_CLASS)
            self._name(node.matlab_class)
        width = max(map(len, node.names), default=0) + 1
        self.write_element(np.array([width], np.int32))
        self.write_element(np.array(node.names, f"S{width}"), codes.miINT8)
        for item in node.items:
            self.write(item)

    def _reference(self, node: Reference) -> None:
        self.write_header((), codes.mxOPAQUE_CLASS)
        self._name("MCOS")
        self._name(node.matlab_class)
        self.write(node.target)

    def _name(self, name: str) -> None:
        self.write_element(np.array(name, "S"), codes.miINT8)
