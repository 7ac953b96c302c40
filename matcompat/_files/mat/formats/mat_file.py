"""What an open MAT-file of any version offers, and the rules that its readers share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.mat.formats.header import NATIVE
from matcompat._files.mat.problems import damaged
from matcompat._files.mat.values import Shape, Undecoded

_MOST_ELEMENTS = 1 << 56
# Structs without fields take no bytes, so the size of a file does not limit them.
_MOST_UNSTORED_ELEMENTS = 1 << 20
# The object store wraps each property in a few levels of its own.
STORE_DEPTH = -4


class Hooks(NamedTuple):
    """What a reader leaves to its caller.

    `notes` collects remarks for the user. `decode_object` takes an object's type system, its class
    and the reference that stands for it.
    """

    notes: list[str]
    decode_object: Callable[[str, str, Any], Any] = lambda _system, _class, reference: reference

    def undecoded(self, matlab_class: str, shape: Shape | None, reason: str) -> Undecoded:
        self.notes.append(f"a value of class {matlab_class} is left undecoded: {reason}")
        return Undecoded(matlab_class, shape, reason)


class MatFile(ABC):
    """An open MAT-file.

    Attributes
    ----------
    versions : the options of `save` that give such a file, the usual one first.
    names : the variables that could be found, in the file's order.
    damage : why some could not be found.
    has_objects : whether the file has an object store.
    store_has_checksum : whether reading that store would show any damage to it.
    """

    versions: tuple[str, ...]
    byte_order = NATIVE
    names: Sequence[str] = ()
    damage: UnreadableError | None = None
    has_objects = False
    store_has_checksum = False
    _unstored_elements = 0

    @abstractmethod
    def read(self, name: str, hooks: Hooks) -> Any: ...

    def read_object_store(self, hooks: Hooks) -> Any:
        """The cell that holds the data of all objects, or None."""
        return None

    def is_numeric(self, name: str) -> bool:
        """Tell, without reading it, that a variable holds no objects."""
        return True

    def worth_threads(self) -> list[str]:
        """The variables that are best read side by side, the slowest first."""
        return []

    def count_unstored(self, elements: int) -> None:
        self._unstored_elements += elements if elements > 1 else 0
        if self._unstored_elements > _MOST_UNSTORED_ELEMENTS:
            raise damaged(f"it has no data for over {_MOST_UNSTORED_ELEMENTS:,} elements")


def checked_shape(sizes: Sequence[int]) -> Shape:
    """The size that MATLAB would show: two dimensions at least, and no ones after those."""
    shape = (*sizes, 1, 1)[: max(len(sizes), 2)]
    if min(shape) < 0 or len(shape) > 64 or math.prod(filter(None, shape)) > _MOST_ELEMENTS:
        raise damaged("no array can have a size that it gives")
    while len(shape) > 2 and shape[-1] == 1:
        shape = shape[:-1]
    return shape


def complex_dtype(real: np.dtype[Any]) -> np.dtype[Any]:
    """NumPy has no complex integers, so they are loaded as complex doubles."""
    return np.dtype(np.complex64 if real == np.float32 else complex)


def sparse_value(data: Array, rows: Array, column_starts: Array, shape: Shape) -> Any:
    """Check the indices first, because SciPy's routines trust them and crash on damaged ones."""
    from scipy.sparse import csc_array

    if not (
        len(shape) == 2
        and {rows.dtype.kind, column_starts.dtype.kind} <= {"i", "u"}
        and len(column_starts := column_starts[: shape[1] + 1]) == shape[1] + 1
        and column_starts[0] == 0
        and (column_starts[:-1] <= column_starts[1:]).all()
        and (count := int(column_starts[-1])) <= min(len(rows), len(data))
        and (count == 0 or 0 <= rows[:count].min() <= rows[:count].max() < shape[0])
    ):
        raise damaged("the indices of a sparse matrix do not fit it")
    index = np.int32 if max(*shape, count) < 2**31 else np.int64
    indices = (part.astype(index, copy=False) for part in (rows[:count], column_starts))
    return csc_array((data[:count], *indices), shape)
