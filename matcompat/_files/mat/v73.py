"""Version 7.3: an HDF5 file behind the MAT header. Importing this needs the 'mat' extra."""

import io
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.mat.header import Header
from matcompat._files.mat.matio_internals import Hdf5Reader, Hdf5Writer, hdf5_class
from matcompat._files.mat.nodes import Node
from matcompat._files.mat.problems import damaged, truncated
from matcompat._files.mat.source import Source, bare_reference
from matcompat._files.mat.values import Shape

_STORE = "#subsystem#"
_HEADER_BLOCK = 512


class V73Source(Source):
    def __init__(self, file: Any, *, converts: bool) -> None:
        super().__init__(sys.byteorder, converts=converts)
        self._file = file
        self.names = [name for name in file if not name.startswith("#")]
        self.has_objects = _STORE in file

    def decode(self, name: str) -> Any:
        return Hdf5Reader(self._file, self.decode_object).read(self._file[name])

    def class_and_shape(self, name: str) -> tuple[str, Shape | None]:
        return hdf5_class(self._file[name]) or "unknown class", None

    def read_object_store(self) -> Array:
        cells: Array = Hdf5Reader(self._file, bare_reference).read(self._file[_STORE]["MCOS"])
        return cells


@contextmanager
def opened(path: Path, *, converts: bool) -> Iterator[V73Source]:
    try:
        file = h5py.File(path, "r")
    except BlockingIOError:  # Another program holds HDF5's lock.
        raise
    except OSError as error:
        raise _unreadable(error, path) from error
    with file:
        try:
            source = V73Source(file, converts=converts)
        except Exception as error:
            raise _unreadable(error, path) from error
        yield source


def _unreadable(error: Exception, path: Path) -> UnreadableError:
    is_cut = "truncated" in str(error) or path.stat().st_size <= 2 * _HEADER_BLOCK
    return (truncated if is_cut else damaged)(f"HDF5: {error}")


def write(
    path: Path,
    variables: Mapping[str, Node],
    store: Node | None,
    *,
    compress: bool,
    original: Path | None,
) -> None:
    """Write variables to `path`, beside those of `original` if there is one."""
    if original is not None:
        shutil.copyfile(original, path)
    opening = {"mode": "w", "userblock_size": _HEADER_BLOCK} if original is None else {"mode": "r+"}
    with _DeferringFile(path, "r+") as raw:
        with h5py.File(raw, **opening) as file:
            writer = Hdf5Writer(file, compress=compress)
            for name, node in {**variables, **({} if store is None else {_STORE: store})}.items():
                if name in file:
                    del file[name]
                writer.write(name, node)
        if original is None:
            raw.seek(0)
            raw.write(bytes(Header.of_hdf5()))


class _DeferringFile(io.FileIO):
    """Holds back a write error until the end. HDF5 crashes the process once it has seen one."""

    _error: OSError | None = None

    def write(self, data: Any) -> int:
        whole = remaining = memoryview(data).cast("B")
        with self._deferred():
            while remaining and self._error is None:
                remaining = remaining[super().write(remaining) :]
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        with self._deferred():
            return super().truncate(size)
        return 0

    def __exit__(self, *raised: Any) -> None:
        self.close()
        if self._error is not None:
            raise self._error

    @contextmanager
    def _deferred(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._error = self._error or error
