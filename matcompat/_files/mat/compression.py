"""zlib streams: written in blocks on threads, and read piece by piece with the checksum tested."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np

from matcompat._classes import Array
from matcompat._engine.threads import map_on_threads
from matcompat._files.mat.problems import damaged

# Bytes, or an array that stands for its bytes in Fortran order and is copied a block at a time.
Piece = bytes | Array

_BLOCK_BYTES = 1 << 20
_BLOCKS_AT_ONCE = 32
_LEVEL = 4
_ZLIB_HEADER = b"\x78\x5e"
_LAST_EMPTY_BLOCK = b"\x03\x00"
_FLUSH_MARK = b"\x00\x00\xff\xff"
_SAMPLES, _SAMPLE_BYTES = 4, 8192
_WORTH_COMPRESSING = 0.93
_READ_BYTES = 1 << 17


def blocks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Regroup pieces into blocks of about _BLOCK_BYTES. Arrays come out ready for C order."""
    block: list[Piece] = []
    size = 0
    for piece in pieces:
        for part in (piece,) if isinstance(piece, bytes) else _slabs(piece.T):
            block.append(part)
            size += len(part) if isinstance(part, bytes) else part.nbytes
            if size > _BLOCK_BYTES // 2:
                yield block
                block, size = [], 0
    if block:
        yield block


def bytes_of(block: list[Piece]) -> memoryview:
    parts = [
        part
        if isinstance(part, bytes)
        else np.ascontiguousarray(part).reshape(-1).view(np.uint8).data
        for part in block
    ]
    return memoryview(parts[0] if len(parts) == 1 else b"".join(parts))


def _slabs(array: Array) -> Iterator[Array]:
    step = _BLOCK_BYTES * len(array) // array.nbytes
    if step == 0:
        for part in array:
            yield from _slabs(part)
    else:
        for start in range(0, len(array), step):
            yield array[start : start + step]


def deflated(pieces: Iterable[Piece]) -> Iterator[bytes]:
    """Yield one zlib stream. Its blocks are compressed apart, so threads can share them."""
    yield _ZLIB_HEADER
    checksum = zlib.adler32(b"")
    remaining = blocks(pieces)
    while batch := list(islice(remaining, _BLOCKS_AT_ONCE)):
        for data, compressed in _deflate_all(batch):
            checksum = zlib.adler32(data, checksum)
            yield compressed
    yield _LAST_EMPTY_BLOCK + checksum.to_bytes(4, "big")


def _deflate_all(batch: list[list[Piece]]) -> list[tuple[memoryview, bytes]]:
    def deflate_one(number: int) -> tuple[memoryview, bytes]:
        data = bytes_of(batch[number])
        return data, _deflate(data, *_cheapest_settings(data))

    return [deflate_one(0)] if len(batch) == 1 else map_on_threads(deflate_one, len(batch))


def _cheapest_settings(data: memoryview) -> tuple[int, int]:
    """Try samples first: noise takes zlib the longest, and shrinks by only a few percent."""
    if len(data) < 4 * _SAMPLES * _SAMPLE_BYTES:
        return _LEVEL, zlib.Z_DEFAULT_STRATEGY
    step = len(data) // _SAMPLES
    sample = b"".join(data[n * step : n * step + _SAMPLE_BYTES] for n in range(_SAMPLES))
    size = len(_deflate(sample, _LEVEL, zlib.Z_DEFAULT_STRATEGY))
    if size > _WORTH_COMPRESSING * len(sample):
        return 0, zlib.Z_DEFAULT_STRATEGY
    return _LEVEL, zlib.Z_DEFAULT_STRATEGY


def _deflate(data: bytes | memoryview, level: int, strategy: int) -> bytes:
    compressor = zlib.compressobj(level, wbits=-zlib.MAX_WBITS, strategy=strategy)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)


class Inflating:
    """The content of `size` compressed bytes at the position of `file`, as a file to read."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file = file
        self._unread = size
        self._zlib = zlib.decompressobj()
        self._input = b""
        self._last_bytes = b""

    def read(self, count: int) -> bytes:
        """Return `count` bytes, or fewer where the content ends."""
        parts = []
        while count and not self._zlib.eof:
            if not self._input and self._unread:
                self._input = self._file.read(min(self._unread, _READ_BYTES, max(count, 512)))
                self._unread -= len(self._input)
                self._last_bytes = (self._last_bytes + self._input[-4:])[-4:]
            had_input = bool(self._input)
            try:
                part = self._zlib.decompress(self._input, count)
            except zlib.error as error:
                raise damaged(f"zlib: {str(error).rpartition(': ')[2]}") from None
            self._input = self._zlib.unconsumed_tail
            if not part and not had_input:
                break
            parts.append(part)
            count -= len(part)
        return b"".join(parts)

    def seek(self, offset: int, whence: int) -> None:
        """Skip forward, which is all that SciPy asks for."""
        self.read(offset)

    def check_end(self) -> None:
        """Read on to the checksum, which zlib tests."""
        is_spent = not self.read(1) and not self._unread and not self._zlib.unused_data
        # Some writers flush their stream and never finish it.
        if not (is_spent and (self._zlib.eof or self._last_bytes == _FLUSH_MARK)):
            raise damaged("compressed data does not end where it should")
