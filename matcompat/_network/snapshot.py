"""Record what was read from a saved network, to tell quickly whether any of it was edited.

Reading a network costs many times what one sample does, so `sim` reads it again only then.
"""

import operator
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._struct import Struct


class Snapshot:
    def __init__(self) -> None:
        self._owners: list[dict[str, Any]] = []
        self._names: list[str] = []
        self._values: list[Any] = []
        self._arrays: list[Array] = []
        self._contents: list[bytes] = []
        self._kept_alive: list[Any] = []
        self.sees_every_edit = True

    def is_current(self) -> bool:
        return (
            self.sees_every_edit
            and all(map(operator.is_, map(dict.get, self._owners, self._names), self._values))
            and list(map(np.ndarray.tobytes, self._arrays)) == self._contents
        )

    def watch(self, value: Any) -> None:
        if isinstance(value, np.ndarray):
            # A cell's bytes are the addresses of its items, which must not be reused.
            self._kept_alive.append(value.copy() if value.dtype.hasobject else None)
            self._arrays.append(value)
            self._contents.append(np.ndarray.tobytes(value))
        elif not isinstance(value, Struct | np.generic | str | float | int | None):
            self.sees_every_edit = False

    def record(self, owner: Any, name: str) -> None:
        value = owner.get(name)
        self._owners.append(owner)
        self._names.append(name)
        self._values.append(value)
        self.watch(value)
