"""Read a span of a file from start to end, through a small window, and never beyond it."""

import threading
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.problems import damaged, overstated

_WINDOW_BYTES = 1 << 18
_FIRST_WINDOW_BYTES = 1 << 10
_FLUSH_MARK = b"\x00\x00\xff\xff"


class Span(NamedTuple):
    start: int
    end: int


class SharedFile:
    """A file that several threads may read at once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file: Any = file
        self._lock = threading.Lock()
        self.size = file.seek(0, 2)

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return bytes(self._file.read(size))

    def read_into(self, start: int, target: Array) -> int:
        with self._lock:
            self._file.seek(start)
            return int(self._file.readinto(target.data))

    def copy(self, span: Span, target: BinaryIO) -> None:
        for start in range(span.start, span.end, _WINDOW_BYTES):
            target.write(self.read(start, min(_WINDOW_BYTES, span.end - start)))


class Stream:
    """The bytes of a span. Those in `window` from `at` on are the next ones."""

    def __init__(self, file: SharedFile, start: int, end: int, window: bytes = b"") -> None:
        self.window = window
        self.at = 0
        self._before_window = 0
        self._file, self._next, self._end = file, start, end

    @property
    def position(self) -> int:
        """A count that grows by each byte that is taken."""
        return self._before_window + self.at

    def has_only_one_window(self) -> bool:
        return not self._before_window and len(self.window) < _FIRST_WINDOW_BYTES

    def take(self, size: int, padding: int = 0) -> int:
        """Pass `size` bytes, and return where they are in `window`, which may be a new one."""
        at = self.at
        if at + size + padding > len(self.window):
            self._before_window += at
            wanted = _WINDOW_BYTES if self.window else _FIRST_WINDOW_BYTES
            self.window, at = self.window[at:] + self._more(max(size + padding, wanted)), 0
            if size > len(self.window):
                raise overstated()
            padding = min(padding, len(self.window) - size)  # Some writers omit the last.
        self.at = at + size + padding
        return at

    def read(self, size: int, padding: int = 0) -> bytes:
        at = self.take(size, padding)
        return self.window[at : at + size]

    def peek(self, size: int) -> bytes:
        """The next `size` bytes, or fewer where they end, without passing them."""
        self.at = self.take(0, size)
        return self.window[self.at : self.at + size]

    def skip(self, size: int) -> None:
        for done in range(0, size, _WINDOW_BYTES):
            self.take(min(size - done, _WINDOW_BYTES))

    def allocate(self, count: int, dtype: Any, stored: np.dtype[Any]) -> Array:
        """Make room for `count` stored numbers. Memory is too small only if they are there."""
        try:
            return np.empty(count, dtype)
        except MemoryError:
            self.skip(count * stored.itemsize)
            raise

    def fill(self, target: Array, stored: np.dtype[Any]) -> None:
        """Convert the next numbers into the 1-D `target`, with no second copy of them all."""
        while len(target):
            ready = (len(self.window) - self.at) // stored.itemsize
            if self.at == len(self.window) and target.dtype == stored and target.flags.contiguous:
                if self._read_into(target.view(np.uint8)) < target.nbytes:
                    raise overstated()
                return
            count = min(ready or _WINDOW_BYTES // stored.itemsize, len(target))
            at = self.take(count * stored.itemsize)
            target[:count] = np.frombuffer(self.window, stored, count, at)
            target = target[count:]

    def check_end(self) -> None:
        """Test the checksum, if there is one."""

    def _read_into(self, target: Array) -> int:
        count = self._file.read_into(self._next, target[: self._end - self._next])
        self._next += count
        return count

    def _more(self, size: int) -> bytes:
        """The next `size` bytes, or fewer where they end."""
        data = self._file.read(self._next, min(size, self._end - self._next))
        self._next += len(data)
        return data


class InflatingStream(Stream):
    """The bytes that a span holds as a zlib stream."""

    def __init__(self, file: SharedFile, start: int, end: int) -> None:
        super().__init__(file, start, end)
        self._zlib = zlib.decompressobj()

    def check_end(self) -> None:
        while self._more(_WINDOW_BYTES):
            pass
        # Some writers flush their stream and never finish it.
        has_end = self._zlib.eof or self._file.read(self._end - 4, 4) == _FLUSH_MARK
        if not has_end or self._next < self._end or self._zlib.unused_data:
            raise damaged("compressed data does not end where it should")

    def _read_into(self, target: Array) -> int:
        count = 0
        for part in self._parts(len(target)):
            target[count : count + len(part)] = np.frombuffer(part, np.uint8)
            count += len(part)
        return count

    def _more(self, size: int) -> bytes:
        return b"".join(self._parts(size))

    def _parts(self, size: int) -> Iterator[bytes]:
        while size and not self._zlib.eof:
            most = min(size, _WINDOW_BYTES)
            data = self._zlib.unconsumed_tail or super()._more(most // 2 + 512)
            try:
                part = self._zlib.decompress(data, most)
            except zlib.error as error:
                raise damaged(f"zlib: {str(error).rpartition(': ')[2]}") from None
            if not part and not data:
                return
            yield part
            size -= len(part)
