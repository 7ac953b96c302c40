"""Read structs and cells in whatever form `load`, `scipy.io.loadmat` or a caller gives them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._struct import Struct


def fields_of(value: Any) -> Mapping[str, Any] | None:
    """Return the fields of a scalar struct, or None if `value` is not one."""
    if isinstance(value, Struct):
        return vars(value)
    if isinstance(value, Mapping):
        return value
    if isinstance(value, np.ndarray | np.void):
        if value.size != 1:
            return None
        if value.dtype.names:
            return dict(zip(value.dtype.names, value.item(), strict=True))
        return fields_of(value.item()) if value.dtype.kind == "O" else None
    if hasattr(value, "_fieldnames"):  # loadmat's mat_struct, for struct_as_record=False
        return {name: getattr(value, name) for name in value._fieldnames}
    return None


def text_of(value: Any) -> str:
    """Return a char row, which loadmat may wrap in an array or split into letters."""
    return value if isinstance(value, str) else "".join(map(str, np.ravel(value)))


def fits_shape(array: Array, shape: tuple[int, int]) -> bool:
    """Tell whether `array` has `shape`, or had it before loadmat's squeeze_me dropped the ones."""
    return array.shape == shape if array.ndim > 1 else array.size == shape[0] * shape[1]
