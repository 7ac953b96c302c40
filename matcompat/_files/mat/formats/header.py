"""The first bytes of a MAT-file: a header of 128 from v6 on, and in v4 the tag of a variable."""

import re
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

SIZE = 128
V4_TAG_SIZE = 20
NATIVE = "<" if np.little_endian else ">"
_ORDERS = {b"IM": "<", b"MI": ">"}
_LAYOUT = "116sQHH"
_V5, _HDF5 = 0x0100, 0x0200
_BYTE_ORDER_MARK = int.from_bytes(b"MI", "big")
_BLANKS = int.from_bytes(b" " * 8, "big")
_SIGNATURE = "written by matcompat"
_NOTED_LETTERS = 40


class Header(NamedTuple):
    text: bytes
    object_store_start: int = 0
    is_hdf5: bool = False
    byte_order: str = NATIVE

    @classmethod
    def parse(cls, head: bytes) -> "Header | None":
        if (order := _ORDERS.get(head[SIZE - 2 : SIZE])) is None:
            return None
        text, store_start, version, _ = struct.unpack_from(order + _LAYOUT, head)
        return cls(text, store_start, version == _HDF5, order) if version in (_V5, _HDF5) else None

    @classmethod
    def of_v5(cls, names: Sequence[str]) -> "Header":
        # The format has no end mark, so only this note shows a cut between two variables.
        last = f", last: {names[-1][:_NOTED_LETTERS]}" if names else ""
        text = f"MATLAB 5.0 MAT-file, {_SIGNATURE}, variables: {len(names)}{last}"
        return cls(text.encode("ascii", "replace"))

    @classmethod
    def of_hdf5(cls) -> "Header":
        return cls(f"MATLAB 7.3 MAT-file, {_SIGNATURE}, HDF5 schema 1.00 .".encode(), is_hdf5=True)

    @property
    def is_ours(self) -> bool:
        # When libmatio writes a file again, it keeps the text and puts blanks after it.
        return _SIGNATURE.encode() in self.text and self.object_store_start != _BLANKS

    def lacks_the_end_of(self, names: Sequence[str]) -> bool:
        """Tell whether `names` is a cut list, and not one that another program has changed."""
        note = self.is_ours and re.search(rb"variables: (\d+)(?:, last: (\w+))?", self.text)
        if not note or len(names) >= int(note[1]):
            return False
        return not note[2] or note[2].decode() not in (name[:_NOTED_LETTERS] for name in names)

    @property
    def may_pack_utf8(self) -> bool:
        return b"Platform: GLNX" in self.text or b"Platform: MAC" in self.text

    def __bytes__(self) -> bytes:
        version = _HDF5 if self.is_hdf5 else _V5
        fields = self.text.ljust(SIZE), self.object_store_start, version, _BYTE_ORDER_MARK
        return struct.pack(NATIVE + _LAYOUT, *fields)


def v4_byte_order(tag: bytes) -> str | None:
    """The byte order of a v4 variable that starts with `tag`, or None if none does."""
    if len(tag) < V4_TAG_SIZE:
        return None
    for machine, order in enumerate("<>"):
        kind, rows, columns, is_complex, name_size = struct.unpack_from(order + "5i", tag)
        precision, form = divmod(kind - 1000 * machine, 10)
        is_known_kind = 0 <= precision <= 5 and form <= 2 and is_complex in (0, 1)
        if is_known_kind and min(rows, columns) >= 0 and 1 < name_size < 4096:
            return order
    return None


def starts_as_mat_file(path: Path) -> bool:
    if not path.is_file():  # A pipe can be read only once.
        return False
    with path.open("rb") as file:
        head = file.read(SIZE)
    return bool(Header.parse(head) or v4_byte_order(head))
