"""Find the variables of a v6 or v7 file: after the header, each is one element."""

from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from matcompat._errors import UnreadableError
from matcompat._files.mat.formats import header
from matcompat._files.mat.formats import v5_codes as codes
from matcompat._files.mat.formats.header import Header
from matcompat._files.mat.formats.mat_file import STORE_DEPTH, Hooks, MatFile
from matcompat._files.mat.formats.streams import InflatingStream, SharedFile, Stream
from matcompat._files.mat.formats.v5_parser import FileContext, Parser
from matcompat._files.mat.problems import damaged, truncated
from matcompat._struct import Struct

_BYTES_WORTH_A_THREAD = 1 << 16
_NO_HOOKS = Hooks([])


class Variable(NamedTuple):
    """`value` is that of a small array, which costs less to read than to come back to."""

    start: int
    end: int
    is_compressed: bool
    is_numeric: bool
    value: Any


class V5File(MatFile):
    versions = ("-v7", "-v6")

    def __init__(self, file: BinaryIO, file_header: Header) -> None:
        self.file, self.header = SharedFile(file), file_header
        self.byte_order = file_header.byte_order
        self._context = FileContext(self, packs_utf8=file_header.may_pack_utf8)
        self.variables: dict[str, Variable] = {}
        try:
            self._find_variables()
        except UnreadableError as error:
            self.damage = self.damage or error
        self.store = self.variables.pop("", None)
        self.names = list(self.variables)
        self.has_objects = self.store is not None
        self.store_has_checksum = self.store is not None and self.store.is_compressed
        if file_header.lacks_the_end_of(self.names):
            self.damage = self.damage or truncated("its last variable is missing")
        if self.store is None and file_header.object_store_start == self.file.size:
            self.damage = self.damage or truncated("the data of its objects is missing")

    def _find_variables(self) -> None:
        start = header.SIZE
        while start < self.file.size:
            tag = self.file.read(start, codes.TAG_SIZE)
            if len(tag) < codes.TAG_SIZE:
                raise truncated("it ends inside a variable")
            element_type, size = self._context.unpack_tag(tag)
            if element_type not in (codes.MATRIX, codes.COMPRESSED):
                raise damaged(f"no variable starts at byte {start}")
            end = start + codes.TAG_SIZE + size
            if end > self.file.size:
                raise truncated(f"it has {self.file.size} bytes, and a variable reaches to {end}")
            try:
                self._add(start, end, element_type == codes.COMPRESSED)
            except UnreadableError as error:  # The variables after it are still in reach.
                self.damage = self.damage or error
            start = end

    def _add(self, start: int, end: int, is_compressed: bool) -> None:
        stream = self._stream(start, end, is_compressed)
        parser = Parser(stream, self._context, _NO_HOOKS)
        name, head = parser.name_and_head()
        # Only the object store has no name, unless damage took it.
        if not name and self.header.is_ours and head.dtype != np.uint8:
            raise damaged(f"the variable at byte {start} has no name")
        value = parser.array(head) if stream.is_short and head.is_array else None
        if stream.is_short or (not name and start != self.header.object_store_start):
            stream.check_end()
        self.variables[name] = Variable(start, end, is_compressed, head.dtype is not None, value)

    def _stream(self, start: int, end: int, is_compressed: bool) -> Stream:
        if is_compressed:
            return InflatingStream(self.file, start + codes.TAG_SIZE, end)
        return Stream(self.file, start, end)

    def _read(self, variable: Variable, hooks: Hooks) -> Any:
        if variable.value is not None:
            return variable.value
        stream = self._stream(*variable[:3])
        value = Parser(stream, self._context, hooks).value(0)
        stream.check_end()
        return value

    def read(self, name: str, hooks: Hooks) -> Any:
        return self._read(self.variables[name], hooks)

    def read_object_store(self, hooks: Hooks) -> Any:
        """The store is a small MAT-file of its own, held as the bytes of a variable."""
        if self.store is None:
            return None
        content = SharedFile(BytesIO(np.asarray(self._read(self.store, hooks)).tobytes()))
        stream = Stream(content, min(codes.STORE_HEADER_SIZE, content.size), content.size)
        stores = Parser(stream, self._context, hooks).value(STORE_DEPTH)
        return vars(stores).get("MCOS") if isinstance(stores, Struct) else None

    def is_numeric(self, name: str) -> bool:
        return self.variables[name].is_numeric

    def worth_threads(self) -> list[str]:
        sizes = {
            name: variable.end - variable.start
            for name, variable in self.variables.items()
            if variable.is_compressed and variable.end - variable.start > _BYTES_WORTH_A_THREAD
        }
        # Objects are shared among variables, so one thread decodes them all.
        plain = [name for name in sizes if not self.has_objects or self.is_numeric(name)]
        return sorted(plain, key=sizes.__getitem__, reverse=True)
