"""Write arrays a block at a time, as they are or as zlib streams that threads compress."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import BinaryIO

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.threads import map_on_threads

# Bytes, or an array that stands for its bytes in Fortran order and is copied a block at a time.
Piece = bytes | Array

LEVEL = 4
_BLOCK_BYTES = 1 << 20
BLOCKS_AT_ONCE = 32
_ZLIB_HEADER = b"\x78\x5e"
_LAST_EMPTY_BLOCK = b"\x03\x00"

_WINDOW_BYTES = 1 << zlib.MAX_WBITS
# The run outlasts zlib's window, so that it shows repeated columns.
_RUN_BYTES = _WINDOW_BYTES + 8192
_SPOTS = 16
# zlib's level and strategy for each effort, the cheapest first.
_EFFORTS = ((0, 0), (1, zlib.Z_RLE), (1, 0), (LEVEL, 0))
_STORE, _CODE_BYTES, _GLANCE, _SEARCH = range(4)
_GROWTH_FOR_NO_SEARCH = 1.08


def _size_of(piece: Piece) -> int:
    return len(piece) if isinstance(piece, bytes) else piece.nbytes


def blocks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Regroup pieces into blocks of about _BLOCK_BYTES. Arrays come out ready for C order."""
    block: list[Piece] = []
    size = 0
    for piece in pieces:
        for part in (piece,) if isinstance(piece, bytes) else _slabs(piece.T):
            block.append(part)
            size += _size_of(part)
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


def write_plain(file: BinaryIO, pieces: Iterable[Piece]) -> None:
    file.writelines(map(bytes_of, blocks(pieces)))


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
    checksum, data = zlib.adler32(b""), [memoryview(b"")]

    def task(number: int) -> bytes:
        nonlocal checksum
        if number:  # A block may refer back to the end of the one before it.
            return _deflate_cheaply(data[number], data[number - 1][-_WINDOW_BYTES:])
        for block in data[1:]:
            checksum = zlib.adler32(block, checksum)
        return b""

    yield _ZLIB_HEADER
    remaining = blocks(pieces)
    while batch := list(islice(remaining, BLOCKS_AT_ONCE)):
        data = [data[-1], *map_on_threads(lambda number: bytes_of(batch[number]), len(batch))]
        yield from map_on_threads(task, len(data)) if len(batch) > 1 else (task(0), task(1))
    yield _LAST_EMPTY_BLOCK + checksum.to_bytes(4, "big")


def deflated_block(data: memoryview) -> bytes:
    """One block as a whole zlib stream."""
    checksum = zlib.adler32(data).to_bytes(4, "big")
    return b"".join([_ZLIB_HEADER, _deflate_cheaply(data), _LAST_EMPTY_BLOCK, checksum])


def deflated_streams(streams: Sequence[Sequence[Piece]]) -> list[Iterable[bytes]]:
    """Compress several streams. Those too short for two threads are shared out whole."""
    results: list[Iterable[bytes]] = list(map(deflated, streams))
    sizes = [sum(map(_size_of, pieces)) for pieces in streams]
    short = [number for number, size in enumerate(sizes) if _WINDOW_BYTES < size < _BLOCK_BYTES]
    done = map_on_threads(lambda index: list(results[short[index]]), len(short))
    for number, chunks in zip(short, done, strict=True):
        results[number] = chunks
    return results


def _deflate_cheaply(data: memoryview, window: bytes | memoryview = b"") -> bytes:
    """zlib spends the longest on noisy data, searching it for repeats. So try samples first."""
    effort = _SEARCH
    if len(data) > _WINDOW_BYTES:
        run = min(_RUN_BYTES, len(data) // 8)
        spots = range(run, len(data), len(data) // _SPOTS)
        scattered = b"".join(data[at : at + run // (4 * _SPOTS)] for at in spots)
        if (least := _effort_for(scattered)) < effort:
            effort = max(least, _effort_for(data[:run]))
    return _deflate(data, effort, window)


def _effort_for(sample: bytes | memoryview) -> int:
    allowed = _GROWTH_FOR_NO_SEARCH * len(_deflate(sample, _GLANCE))
    if len(sample) <= allowed:
        return _STORE
    if allowed > len(sample) / 2 and len(_deflate(sample, _CODE_BYTES)) <= allowed:
        return _CODE_BYTES
    return _GLANCE if allowed > len(sample) * 3 / 4 else _SEARCH


def _deflate(data: bytes | memoryview, effort: int, window: bytes | memoryview = b"") -> bytes:
    level, strategy = _EFFORTS[effort]
    compressor = zlib.compressobj(level, wbits=-zlib.MAX_WBITS, strategy=strategy, zdict=window)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)
