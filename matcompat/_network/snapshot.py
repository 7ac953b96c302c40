"""Record what was read from a saved network, to tell quickly whether any of it was edited.

Reading a network costs many times what one sample does, so `sim` reads it again only then.
"""

import operator
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.structs import fields_of
from matcompat._struct import Struct


class Snapshot:
    def __init__(self) -> None:
        self._owners: list[dict[str, Any]] = []
        self._names: list[str] = []
        self._values: list[Any] = []
        self._arrays: list[Array] = []
        self._contents: list[bytes] = []
        self._kept_alive: list[Any] = []
        self._sees_every_edit = True

    def is_current(self) -> bool:
        return (
            self._sees_every_edit
            and all(map(operator.is_, map(dict.get, self._owners, self._names), self._values))
            and list(map(np.ndarray.tobytes, self._arrays)) == self._contents
        )

    def fields(self, value: Any) -> Mapping[str, Any] | None:
        """Return a struct's fields, as a mapping that records each read."""
        if isinstance(value, Struct):
            return _Recording(vars(value), self)
        self._sees_every_edit = False
        return fields_of(value)

    def watch(self, value: Any) -> None:
        if isinstance(value, np.ndarray):
            # A cell's bytes are the addresses of its items, which must not be reused.
            self._kept_alive.append(value.copy() if value.dtype.hasobject else None)
            self._arrays.append(value)
            self._contents.append(np.ndarray.tobytes(value))
        elif not isinstance(value, Struct | np.generic | str | float | int | None):
            self._sees_every_edit = False

    def record(self, owner: dict[str, Any], name: str) -> None:
        value = owner.get(name)
        self._owners.append(owner)
        self._names.append(name)
        self._values.append(value)
        self.watch(value)


class _Recording(Mapping[str, Any]):
    def __init__(self, fields: dict[str, Any], snapshot: Snapshot) -> None:
        self._fields = fields
        self._snapshot = snapshot
        self._recorded: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        if name not in self._recorded:
            self._recorded.add(name)
            self._snapshot.record(self._fields, name)
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)
