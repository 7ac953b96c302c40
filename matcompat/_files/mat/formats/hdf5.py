"""HDF5's attributes and datasets, with the checks that HDF5 itself leaves out.

This uses h5py's documented low-level interface, which is several times faster on small values.
"""

import functools
import math
import re
import zlib
from collections.abc import Callable
from itertools import islice, product
from typing import Any, BinaryIO

import numpy as np
from h5py import h5a, h5d, h5l, h5p, h5r, h5s, h5t, h5z

from matcompat._arrays import Array
from matcompat._engine.threads import map_on_threads
from matcompat._files.mat.formats import compression
from matcompat._files.mat.problems import damaged, wrong_size

# An open dataset or group.
Item = Any

_HEAP_SIGNATURE = b"GCOL\x01"
_HEAP_ENTRY_SIZE = 16
# The attribute with a struct's fields: its name, its type, and how many names it has, each of
# which then takes 16 bytes that start with its length.
_FIELD_LIST = re.compile(rb"(?s)MATLAB_fields\0\0\0\x19.{15}\x01\x01\x01\0{5}(.{8}).{8}")
_MOST_HEADER_BYTES = 1 << 14
_MOST_DEFLATE_RATIO = 1032
_MOST_COMPACT_BYTES = 10_000
_CHUNK_BYTES = 1 << 19


class GuardedFile:
    """A file for HDF5 to read, which holds back damage to the names of fields.

    HDF5 spins for ever in a damaged heap of them, and fills gigabytes for a damaged length.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file: Any = file
        self.read, self.seek, self.tell = file.read, file.seek, file.tell
        self.size = file.seek(0, 2)

    def readinto(self, buffer: Any) -> int:
        count: int = self._file.readinto(buffer)
        view = memoryview(buffer)
        if count < len(view):
            raise wrong_size()
        if view[: len(_HEAP_SIGNATURE)] == _HEAP_SIGNATURE:
            self._check_heap(self.seek(-count, 1), int.from_bytes(view[8:16], "little"))
        elif count <= _MOST_HEADER_BYTES:
            for match in _FIELD_LIST.finditer(view):
                names = view[match.end() :][: 16 * int.from_bytes(match[1], "little")]
                if any(names[2::16]) or any(names[3::16]):
                    raise wrong_size()
        return count

    def _check_heap(self, start: int, size: int) -> None:
        if size > self.size - start:
            raise wrong_size()
        heap, at = self.read(size), _HEAP_ENTRY_SIZE
        while at + _HEAP_ENTRY_SIZE <= size:
            step = int.from_bytes(heap[at + 8 : at + 16], "little")
            if any(heap[at : at + 2]):  # Entry 0 is the free space, whose size counts its header.
                step += _HEAP_ENTRY_SIZE + -step % 8
            if not _HEAP_ENTRY_SIZE <= step <= size - at:
                raise damaged("in HDF5's heap of field names")
            at += step


def members(group: Item) -> list[bytes]:
    links: dict[bytes, int] = {}
    group.links.iterate(lambda name, link: links.update({name: link.type}), info=True)
    if set(links.values()) - {h5l.TYPE_HARD}:
        raise damaged("it has a link, which may lead out of the file")
    return list(links)


def referenced_item(reference: Any, file: Item) -> Item:
    if (item := h5r.dereference(reference, file)) is None:
        raise damaged("a reference leads nowhere")
    return item


def holds_references(item: Item) -> bool:
    return isinstance(item, h5d.DatasetID) and item.get_type().get_class() == h5t.REFERENCE


def pair_dtype(complex_dtype: np.dtype[Any]) -> np.dtype[Any]:
    part = np.finfo(complex_dtype).dtype
    return np.dtype([("real", part), ("imag", part)])


def attribute_names(item: Item) -> list[bytes]:
    names: list[bytes] = []
    h5a.iterate(item, names.append)
    return names


def read_attribute(item: Item, name: bytes) -> Array:
    attribute = h5a.open(item, name)
    values = np.empty(attribute.shape, _checked_dtype(attribute.get_type()))
    attribute.read(values, h5t.py_create(values.dtype))
    return values


def read_dataset(dataset: Item, file_size: int) -> Array:
    """HDF5 would give zeros for data that is missing, and follow a name to another file."""
    stored_type, plan = dataset.get_type(), dataset.get_create_plist()
    shape, dtype = dataset.shape, _checked_dtype(stored_type)
    if plan.get_external_count():
        raise damaged("an array names another file")
    size = math.prod(shape) * stored_type.get_size()
    if plan.get_layout() != h5d.CHUNKED:
        if not size == dataset.get_storage_size() <= file_size:
            raise wrong_size()
        return _read_by_hdf5(dataset, np.empty(shape, dtype), stored_type)
    chunks = _checked_chunks(dataset, plan.get_chunk(), file_size)
    try:
        array = np.zeros(shape, dtype)
    except MemoryError:
        if size > _MOST_DEFLATE_RATIO * sum(chunk.size for chunk in chunks):
            raise wrong_size() from None
        raise
    filters = [plan.get_filter(number)[0] for number in range(plan.get_nfilters())]
    if filters not in ([], [h5z.FILTER_DEFLATE]):
        return _read_by_hdf5(dataset, array, stored_type)
    chunk_shape = plan.get_chunk()
    chunk_size = math.prod(chunk_shape) * dtype.itemsize

    def read_chunk(number: int) -> None:
        corner = chunks[number].chunk_offset
        is_unfiltered, data = dataset.read_direct_chunk(corner)
        if filters and not is_unfiltered:
            data = zlib.decompress(data, bufsize=min(chunk_size, _MOST_DEFLATE_RATIO * len(data)))
        if len(data) != chunk_size:
            raise wrong_size()
        if not dtype.hasobject:
            part = array[_region(corner, chunk_shape)]
            part[...] = np.ndarray(chunk_shape, dtype, data)[tuple(map(slice, part.shape))]

    map_on_threads(read_chunk, len(chunks))
    return _read_by_hdf5(dataset, array, stored_type) if dtype.hasobject else array


def _checked_dtype(stored_type: Any) -> np.dtype[Any]:
    dtype: np.dtype[Any] = stored_type.dtype
    if stored_type.get_class() == h5t.VLEN:
        # HDF5 crashes on a list of an unknown kind, which shows only in this byte of its type.
        is_sound = stored_type.encode()[3] == 0 and stored_type.get_super().get_size() == 1
    else:
        is_sound = dtype.itemsize == stored_type.get_size() and not (
            dtype.names and dtype.hasobject
        )
    if not is_sound:
        raise damaged("data is of no known type")
    return dtype


def _read_by_hdf5(dataset: Item, array: Array, stored_type: Any) -> Array:
    dataset.read(h5s.ALL, h5s.ALL, array, None if array.dtype.hasobject else stored_type)
    return array


def _checked_chunks(dataset: Item, chunk_shape: tuple[int, ...], file_size: int) -> list[Any]:
    chunks: list[Any] = []
    shape, bytes_left = dataset.shape, file_size

    def add(chunk: Any) -> bool | None:
        nonlocal bytes_left
        bytes_left -= chunk.size
        if not chunk.size or bytes_left < 0 or any(map(int.__ge__, chunk.chunk_offset, shape)):
            return True
        chunks.append(chunk)
        return None

    is_sound = not dataset.chunk_iter(add) and len({c.chunk_offset for c in chunks}) == len(chunks)
    needed = math.prod(-(-size // step) for size, step in zip(shape, chunk_shape, strict=True))
    # An array that can grow, as those of MATLAB's matfile can, stores only what was assigned.
    can_grow = h5s.UNLIMITED in dataset.get_space().get_simple_extent_dims(True)
    if not is_sound or (len(chunks) != needed and not can_grow):
        raise damaged("parts of an array are missing")
    return chunks


def _region(corner: tuple[int, ...], shape: tuple[int, ...]) -> tuple[slice, ...]:
    return tuple(slice(start, start + size) for start, size in zip(corner, shape, strict=True))


def write_attribute(item: Item, name: bytes, value: Array) -> None:
    stored_type = _stored_type(value.dtype)
    attribute = h5a.create(item, name, stored_type, _space(value.shape))
    attribute.write(value, h5t.py_create(value.dtype) if value.dtype.hasobject else stored_type)


def write_dataset(
    parent: Item, name: bytes, array: Array, *, compress: bool, check: Callable[[], object] = bool
) -> Item:
    """`check` is called now and then, and raises to stop the work."""
    check()
    dtype = array.dtype
    stored_type = _stored_type(dtype)
    is_small = array.nbytes <= _MOST_COMPACT_BYTES
    if is_small or dtype.hasobject:
        plan = _plan(h5d.COMPACT if is_small and not dtype.hasobject else h5d.CONTIGUOUS)
        dataset = h5d.create(parent, name, stored_type, _space(array.shape), plan)
        memory_type = None if dtype.hasobject else stored_type
        dataset.write(h5s.ALL, h5s.ALL, np.ascontiguousarray(array), memory_type)
        return dataset
    chunk_shape = _chunk_shape(array)
    plan = _plan(h5d.CHUNKED).copy()
    plan.set_chunk(chunk_shape)
    if compress:
        plan.set_deflate(compression.LEVEL)
    dataset = h5d.create(parent, name, stored_type, _space(array.shape), plan)
    corners = product(*map(range, [0] * array.ndim, array.shape, chunk_shape))

    def encoded(number: int) -> Any:
        part = array[_region(batch[number], chunk_shape)]
        if part.shape != chunk_shape:
            whole = np.zeros(chunk_shape, dtype)
            whole[tuple(map(slice, part.shape))] = part
            part = whole
        data = compression.bytes_of([part])
        return compression.deflated_block(data) if compress else data

    while batch := list(islice(corners, compression.BLOCKS_AT_ONCE)):
        check()
        for corner, chunk in zip(batch, map_on_threads(encoded, len(batch)), strict=True):
            dataset.write_direct_chunk(corner, chunk)
    return dataset


def copy_dataset(dataset: Item, parent: Item, name: bytes, file_size: int) -> Item:
    """Copy numbers without inflating them. HDF5's own copying crashes on a damaged file."""
    plan = dataset.get_create_plist()
    if plan.get_layout() != h5d.CHUNKED:
        return write_dataset(parent, name, read_dataset(dataset, file_size), compress=False)
    chunks = _checked_chunks(dataset, plan.get_chunk(), file_size)
    copy = h5d.create(parent, name, dataset.get_type(), dataset.get_space(), plan)
    for chunk in chunks:
        skipped_filters, data = dataset.read_direct_chunk(chunk.chunk_offset)
        copy.write_direct_chunk(chunk.chunk_offset, data, skipped_filters)
    return copy


def _chunk_shape(array: Array) -> tuple[int, ...]:
    """Whole columns where they fit, in chunks so even that the last is nearly full."""
    room = _CHUNK_BYTES // array.itemsize
    sizes = []
    for size in reversed(array.shape):
        sizes.append(math.ceil(size / math.ceil(size / room)))
        room //= sizes[-1]
    return tuple(reversed(sizes))


def _stored_type(dtype: np.dtype[Any]) -> Any:
    # NumPy does not tell references from lists, so they cannot be keys of a cache.
    return h5t.py_create(dtype, logical=True) if dtype.hasobject else _plain_type(dtype)


@functools.lru_cache(maxsize=128)
def _plain_type(dtype: np.dtype[Any]) -> Any:
    stored_type = h5t.py_create(dtype).copy()
    if dtype.kind == "S":  # MATLAB's strings are marked so, and libmatio reads no others.
        stored_type.set_strpad(h5t.STR_NULLTERM)
    return stored_type


@functools.lru_cache(maxsize=128)
def _space(shape: tuple[int, ...]) -> Any:
    return h5s.create_simple(shape) if shape else h5s.create(h5s.SCALAR)


@functools.cache
def _plan(layout: int) -> Any:
    plan = h5p.create(h5p.DATASET_CREATE)
    plan.set_layout(layout)
    plan.set_obj_track_times(False)
    return plan
