"""The 128 bytes that open a MAT-file from v6 on."""

import re
import sys
from pathlib import Path
from typing import Literal, NamedTuple

SIZE = 128
_TEXT_SIZE = 116
_ORDERS: dict[bytes, Literal["little", "big"]] = {b"IM": "little", b"MI": "big"}
_V5, _HDF5 = 0x0100, 0x0200
_HDF5_TEXT = "MATLAB 7.3 MAT-file, written by matcompat, HDF5 schema 1.00 ."


class Header(NamedTuple):
    text: bytes
    object_store_start: int
    is_hdf5: bool
    byte_order: Literal["little", "big"] = sys.byteorder

    @classmethod
    def parse(cls, head: bytes) -> "Header | None":
        order = _ORDERS.get(head[126:SIZE])
        version = int.from_bytes(head[124:126], order or "little")
        if order is None or version not in (_V5, _HDF5):
            return None
        start = head[_TEXT_SIZE:124]
        store_start = int.from_bytes(start, order) if start.strip() else 0
        return cls(head[:_TEXT_SIZE], store_start, version == _HDF5, order)

    @classmethod
    def of_v5(cls, variable_count: int, object_store_start: int) -> "Header":
        # The format has no end mark, so only this count shows a cut between two variables.
        text = f"MATLAB 5.0 MAT-file, written by matcompat, variables: {variable_count}"
        return cls(text.encode(), object_store_start, False)

    @classmethod
    def of_hdf5(cls) -> "Header":
        return cls(_HDF5_TEXT.encode(), 0, True)

    def least_variable_count(self) -> int:
        """Other programs may have appended more."""
        match = re.search(rb"by matcompat, variables: (\d+)", self.text)
        return int(match[1]) if match else 0

    def may_pack_utf8(self) -> bool:
        return b"Platform: GLNX" in self.text or b"Platform: MAC" in self.text

    def __bytes__(self) -> bytes:
        return (
            self.text.ljust(_TEXT_SIZE)
            + self.object_store_start.to_bytes(8, self.byte_order)
            + (_HDF5 if self.is_hdf5 else _V5).to_bytes(2, self.byte_order)
            + int.from_bytes(b"MI", "big").to_bytes(2, self.byte_order)
        )


def starts_as_mat_file(path: Path) -> bool:
    if not path.is_file():  # A pipe can be read only once.
        return False
    with path.open("rb") as file:
        return Header.parse(file.read(SIZE)) is not None
