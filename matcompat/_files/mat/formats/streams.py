"""Read a span of a file from start to end, through a small window, and never beyond it."""

import threading
import zlib
from typing import Any, BinaryIO

import numpy as np

from matcompat._arrays import Array
from matcompat._files.mat.problems import damaged, wrong_size

_WINDOW_BYTES = 1 << 18
_FIRST_WINDOW_BYTES = 1 << 10
_FLUSH_MARK = b"\x00\x00\xff\xff"


class SharedFile:
    """A file that several threads may read at once."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._lock = threading.Lock()
        self.size = file.seek(0, 2)

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def read_into(self, start: int, target: Array) -> int:
        with self._lock:
            self._file.seek(start)
            return int(self._file.readinto(target.data))  # type: ignore[attr-defined]

    def copy(self, start: int, end: int, target: BinaryIO) -> None:
        for at in range(start, end, _WINDOW_BYTES):
            target.write(self.read(at, min(_WINDOW_BYTES, end - at)))


class Stream:
    """The bytes of a span. Those in `window` from `at` on are the next ones."""

    def __init__(self, file: SharedFile, start: int, end: int) -> None:
        self._file, self._next, self._end = file, start, end
        self._before_window = self.at = 0
        self.window = self._more(_FIRST_WINDOW_BYTES)
        self.is_short = len(self.window) < _FIRST_WINDOW_BYTES

    @property
    def position(self) -> int:
        """A count that grows by each byte that is taken."""
        return self._before_window + self.at

    def take(self, size: int, padding: int = 0) -> int:
        """Pass `size` bytes, and return where they are in `window`, which may be a new one."""
        at = self.at
        if at + size + padding > len(self.window):
            self._before_window += at
            self.window, at = self.window[at:] + self._more(max(size + padding, _WINDOW_BYTES)), 0
            if size > len(self.window):
                raise wrong_size()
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
                    raise wrong_size()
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
        self._zlib = zlib.decompressobj()
        Stream.__init__(self, file, start, end)

    def check_end(self) -> None:
        while self._part(_WINDOW_BYTES):
            pass
        # Some writers flush their stream and never finish it.
        has_end = self._zlib.eof or self._file.read(self._end - 4, 4) == _FLUSH_MARK
        if not has_end or self._next < self._end or self._zlib.unused_data:
            raise damaged("compressed data does not end where it should")

    def _read_into(self, target: Array) -> int:
        count = 0
        while part := self._part(len(target) - count):
            target[count : count + len(part)] = np.frombuffer(part, np.uint8)
            count += len(part)
        return count

    def _more(self, size: int) -> bytes:
        parts = []
        while part := self._part(size):
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def _part(self, most: int) -> bytes:
        """Some of the next `most` bytes, or none where they end."""
        while most and not self._zlib.eof:
            most = min(most, _WINDOW_BYTES)
            data = self._zlib.unconsumed_tail or Stream._more(self, most // 2 + 512)
            try:
                part = self._zlib.decompress(data, most)
            except zlib.error as error:
                raise damaged(f"zlib: {str(error).rpartition(': ')[2]}") from None
            if part or not data:
                return part
        return b""
