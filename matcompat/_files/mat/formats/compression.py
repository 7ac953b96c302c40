"""Write arrays a block at a time, as they are or as zlib streams that threads compress."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import BinaryIO, TypeVar

import numpy as np

from matcompat._arrays import Array
from matcompat._engine.threads import map_on_threads

T = TypeVar("T")

# Bytes, or an array that stands for its bytes in Fortran order and is copied a block at a time.
Piece = bytes | Array

LEVEL = 4
_BLOCK_BYTES = 1 << 20
_BLOCKS_AT_ONCE = 32
_ZLIB_HEADER = b"\x78\x5e"
_LAST_EMPTY_BLOCK = b"\x03\x00"

# Files stay within 10% of the size that zlib's default gives.
# Level 1 gets less room, because it costs the most where the sample is not typical.
_GROWTH_BY_LEVEL = {1: 1.03, 4: 1.09, 5: 1.09}
_GROWTH_FOR_NO_SEARCH = 1.08
_BLOCKS_WORTH_A_TRIAL = 2
_LEVEL_SAMPLE_BYTES = 1 << 17
_WINDOW_BYTES = 1 << zlib.MAX_WBITS
# The run outlasts zlib's window, so that it shows repeated columns.
_RUN_BYTES = _WINDOW_BYTES + 8192
_SPOTS = 16
_STORE, _CODE_BYTES, _SEARCH = range(3)


def size_of(piece: Piece) -> int:
    return len(piece) if isinstance(piece, bytes) else piece.nbytes


def blocks(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Regroup pieces into blocks of about _BLOCK_BYTES. Arrays come out ready for C order."""
    block: list[Piece] = []
    size = 0
    for piece in pieces:
        for part in (piece,) if isinstance(piece, bytes) else _slabs(piece.T):
            block.append(part)
            size += size_of(part)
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
    yield _ZLIB_HEADER
    compressor = _BatchCompressor()
    remaining = blocks(pieces)
    while batch := list(islice(remaining, _BLOCKS_AT_ONCE)):
        yield from compressor.compress(batch)
    yield _LAST_EMPTY_BLOCK + compressor.checksum.to_bytes(4, "big")


def deflated_block(data: memoryview) -> bytes:
    """One block as a whole zlib stream."""
    checksum = zlib.adler32(data).to_bytes(4, "big")
    return b"".join([_ZLIB_HEADER, _deflate_cheaply(data, LEVEL, b""), _LAST_EMPTY_BLOCK, checksum])


def deflated_streams(streams: Sequence[Sequence[Piece]]) -> list[Iterable[bytes]]:
    """Compress several streams. Those too short for two threads are shared out whole."""
    results: list[Iterable[bytes]] = list(map(deflated, streams))
    sizes = [sum(map(size_of, pieces)) for pieces in streams]
    short = [number for number, size in enumerate(sizes) if _WINDOW_BYTES < size < _BLOCK_BYTES]
    done = map_on_threads(lambda index: list(results[short[index]]), len(short))
    for number, chunks in zip(short, done, strict=True):
        results[number] = chunks
    return results


class _BatchCompressor:
    def __init__(self) -> None:
        self.checksum = zlib.adler32(b"")
        self._level = 0
        self._window = b""

    def compress(self, batch: list[list[Piece]]) -> list[bytes]:
        run = map_on_threads if len(batch) > 1 else _map_here
        data = run(lambda number: bytes_of(batch[number]), len(batch))
        self._level = self._level or _lowest_good_level(data)
        # A block may refer back to the end of the one before it.
        *windows, self._window = self._window, *(bytes(block[-_WINDOW_BYTES:]) for block in data)

        def task(number: int) -> bytes:
            if number < len(data):
                return _deflate_cheaply(data[number], self._level, windows[number])
            for block in data:
                self.checksum = zlib.adler32(block, self.checksum)
            return b""

        return run(task, len(data) + 1)


def _map_here(task: Callable[[int], T], count: int) -> list[T]:
    return [task(number) for number in range(count)]


def _lowest_good_level(data: list[memoryview]) -> int:
    """Low levels are several times faster than zlib's default, and often nearly as good."""
    if len(data) < _BLOCKS_WORTH_A_TRIAL:
        return 4
    sample = b"".join(data[len(data) * third // 3][:_LEVEL_SAMPLE_BYTES] for third in (1, 2))
    levels = [6, *_GROWTH_BY_LEVEL]
    default, *sizes = map_on_threads(lambda k: len(_deflate(sample, levels[k])), len(levels))
    trials = zip(_GROWTH_BY_LEVEL.items(), sizes, strict=True)
    return next((level for (level, growth), size in trials if size <= growth * default), 6)


def _deflate_cheaply(data: memoryview, level: int, window: bytes) -> bytes:
    """zlib spends the longest on noisy data, searching it for repeats. So try samples first."""
    if len(data) > _WINDOW_BYTES:
        run = min(_RUN_BYTES, len(data) // 8)
        spots = range(run, len(data), len(data) // _SPOTS)
        scattered = b"".join(data[at : at + run // (4 * _SPOTS)] for at in spots)
        effort = _effort_for(scattered)
        if effort != _SEARCH:
            effort = max(effort, _effort_for(data[:run]))
        if effort != _SEARCH:
            return _deflate(data, 0) if effort == _STORE else _deflate(data, 1, zlib.Z_RLE)
    return _deflate(data, level, window=window)


def _effort_for(sample: bytes | memoryview) -> int:
    allowed = _GROWTH_FOR_NO_SEARCH * len(_deflate(sample, 1))
    if len(sample) <= allowed:
        return _STORE
    is_noisy = allowed > len(sample) / 2
    return _CODE_BYTES if is_noisy and len(_deflate(sample, 1, zlib.Z_RLE)) <= allowed else _SEARCH


def _deflate(data: bytes | memoryview, level: int, strategy: int = 0, window: bytes = b"") -> bytes:
    compressor = zlib.compressobj(level, wbits=-zlib.MAX_WBITS, strategy=strategy, zdict=window)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)
