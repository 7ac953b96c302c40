"""Reach the parts of a saved network by name, whichever release or loader they come from."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from matcompat._arrays import DOUBLE, Array, is_sparse, size_text
from matcompat._calling.numbers import as_numbers, brief
from matcompat._calling.structs import fields_of, fits_shape, text_of
from matcompat._network.functions import look_up
from matcompat._network.snapshot import Snapshot
from matcompat._struct import Struct

T = TypeVar("T")

_SAVE_A_STRUCT = "In MATLAB, save it as a struct: net = struct(net); save('model.mat', 'net')."


class Item(NamedTuple):
    """An item of a cell, with MATLAB's path to it."""

    value: Any
    path: str


class Part(Mapping[str, Any]):
    """One struct of a network, whose reads the snapshot records. Errors name `function`."""

    def __init__(self, function: str, item: Item, snapshot: Snapshot) -> None:
        fields = fields_of(item.value)
        if fields is None:
            raise ValueError(
                f"{function}: {item.path} is not a struct, so the network is incomplete."
            )
        snapshot.sees_every_edit &= isinstance(item.value, Struct)
        self._fields, self._unread = fields, set(fields)
        self.function, self.path, self._snapshot = function, item.path, snapshot

    def __getitem__(self, name: str) -> Any:
        if name in self._unread or name not in self._fields:
            self._unread.discard(name)
            self._snapshot.record(self._fields, name)
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def field(self, name: str) -> Any:
        if name not in self._fields:
            raise ValueError(
                f"{self.function}: {self.path} has no field '{name}'. "
                "Pass the network as MATLAB saved it."
            )
        return self[name]

    def count(self, name: str) -> int:
        return int(self.numbers(name).item())

    def numbers(self, name: str) -> Array:
        return as_numbers(self.function, f"{self.path}.{name}", self.field(name))

    def function_in(self, name: str, table: Mapping[str, T]) -> T:
        return look_up(self.function, f"{self.path}.{name}", text_of(self.field(name)), table)

    def cell(self, name: str, count: int | None = None) -> list[Any]:
        """Return the items of a cell, row by row."""
        value = self.field(name)
        if isinstance(value, np.ndarray) and (value.dtype.kind == "O" or not value.size):
            items = list(value.flat)
        else:
            # loadmat's squeezing options unwrap a cell of one item.
            items = value if isinstance(value, list) else [value]
        if count is not None and len(items) != count:
            raise self.unconfigured(f"{self.path}.{name} has {len(items)} items, not {count}")
        return items

    def structs(self, name: str, count: int | None = None) -> "list[Part]":
        items = enumerate(self.cell(name, count))
        return [self.struct(self._item(value, name, (number,))) for number, value in items]

    def connected(self, name: str, flags: str, *shape: int) -> dict[tuple[int, ...], Item]:
        """Return the items of the cell `name` for which the field `flags` is set."""
        is_set, positions = self.numbers(flags), [*itertools.product(*map(range, shape))]
        if is_set.size != len(positions):
            raise self.unconfigured(f"net.{flags} does not match the number of inputs and layers")
        if not np.count_nonzero(is_set):
            return {}
        items = zip(positions, self.cell(name, is_set.size), is_set.flat, strict=True)
        return {at: self._item(value, name, at) for at, value, flag in items if flag}

    def _item(self, value: Any, name: str, position: tuple[int, ...]) -> Item:
        return Item(value, f"{self.path}.{name}{{{','.join([str(at + 1) for at in position])}}}")

    def struct(self, item: Item) -> "Part":
        return Part(self.function, item, self._snapshot)

    def matrix(self, item: Item, shape: tuple[int, int]) -> Array:
        value, path = item
        dense = value.toarray() if is_sparse(value) else value
        array = as_numbers(self.function, path, dense).astype(DOUBLE, copy=False)
        if not fits_shape(array, shape):
            raise self.unconfigured(f"{path} is {size_text(array.shape)}, not {size_text(shape)}")
        if array is not value or array.ndim != 2:
            # The original is used as it is, edits included. A converted copy can go stale.
            self._snapshot.watch(value)
        return array.reshape(shape)

    def unconfigured(self, cause: str) -> ValueError:
        return ValueError(
            f"{self.function}: the network is not configured: {cause}. Configure or train it first."
        )


def open_network(function: str, net: Any, snapshot: Snapshot | None = None) -> Part:
    """Return the struct that holds the network, or say what `net` is instead."""
    matlab_class = getattr(net, "matlab_class", "struct")
    if matlab_class not in ("struct", "network"):
        raise TypeError(
            f"{function}: net is a {matlab_class}, not a shallow network of class network. "
            "Export a deep-learning network with MATLAB's exportONNXNetwork."
        )
    fields = fields_of(net)
    if (fields is None and matlab_class == "network") or type(net).__name__ == "MatlabOpaque":
        raise TypeError(
            f"{function}: this network is an opaque object that was not decoded. Install mat-io "
            f"(the 'mat' extra) and read the file with matcompat's load. {_SAVE_A_STRUCT}"
        )
    if fields is None:
        raise TypeError(
            f"{function}: net must be a network, got {brief(net)}. "
            "Pass one from a constructor such as fitnet(10), or from load('model.mat').net."
        )
    saved = Part(function, Item(net, "net"), snapshot or Snapshot())
    # Version 9 keeps the real network in `any`, behind properties that are empty defaults.
    if fields_of(saved.get("any")):
        return saved.struct(Item(saved["any"], "net"))
    if "layerConnect" not in fields:
        raise TypeError(
            f"{function}: net must be a network, but it is a struct with the fields "
            f"{brief([*fields])}. Pass the one that holds the network: load('model.mat').net."
        )
    return saved
