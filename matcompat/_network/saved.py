"""Reach the parts of a saved network by name, whichever release or loader they come from."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from matcompat._arrays import DOUBLE, Array, is_sparse, size_text
from matcompat._calling.numbers import as_numbers, brief
from matcompat._calling.structs import fits_shape, text_of
from matcompat._network.snapshot import Snapshot

_SAVE_A_STRUCT = "In MATLAB, save it as a struct: net = struct(net); save('model.mat', 'net')."


class Part:
    """One struct of a network. Errors name the caller's `function`, and MATLAB's `path` to it."""

    def __init__(self, function: str, value: Any, path: str, snapshot: Snapshot) -> None:
        fields = snapshot.fields(value)
        if fields is None:
            raise ValueError(f"{function}: {path} is not a struct, so the network is incomplete.")
        self.fields: Mapping[str, Any] = fields
        self.function = function
        self.path = path
        self.snapshot = snapshot

    def get(self, name: str) -> Any:
        if name not in self.fields:
            raise ValueError(
                f"{self.function}: {self.path} has no field '{name}'. "
                "Pass the network as MATLAB saved it."
            )
        return self.fields[name]

    def count(self, name: str) -> int:
        return int(self.numbers(name).item())

    def numbers(self, name: str) -> Array:
        return as_numbers(self.function, f"{self.path}.{name}", self.get(name))

    def text(self, name: str) -> str:
        return text_of(self.get(name))

    def cell(self, name: str, count: int | None = None) -> list[Any]:
        """Return the items of a cell, row by row."""
        value = self.get(name)
        if isinstance(value, np.ndarray) and (value.dtype.kind == "O" or not value.size):
            items = list(value.flat)
        else:
            # loadmat's squeezing options unwrap a cell of one item.
            items = value if isinstance(value, list) else [value]
        if count is not None and len(items) != count:
            raise self.unconfigured(f"{self.path}.{name} has {len(items)} items, not {count}")
        return items

    def child(self, value: Any, name: str, *position: int) -> "Part":
        return Part(self.function, value, self.item_path(name, *position), self.snapshot)

    def item_path(self, name: str, *position: int) -> str:
        return f"{self.path}.{name}{{{','.join(str(index + 1) for index in position)}}}"

    def matrix(self, value: Any, path: str, shape: tuple[int, int]) -> Array:
        dense = value.toarray() if is_sparse(value) else value
        array = as_numbers(self.function, path, dense).astype(DOUBLE, copy=False)
        if not fits_shape(array, shape):
            raise self.unconfigured(f"{path} is {size_text(array.shape)}, not {size_text(shape)}")
        if array is not value or array.ndim != 2:
            # The original is used as it is, edits included. A converted copy can go stale.
            self.snapshot.watch(value)
        return array.reshape(shape)

    def unconfigured(self, cause: str) -> ValueError:
        return ValueError(
            f"{self.function}: the network is not configured: {cause}. Configure or train it first."
        )


def open_network(function: str, net: Any, snapshot: Snapshot) -> Part:
    """Return the struct that holds the network, or say what `net` is instead."""
    matlab_class = getattr(net, "matlab_class", "struct")
    if matlab_class not in ("struct", "network"):
        raise TypeError(
            f"{function}: net is a {matlab_class}, not a shallow network of class network. "
            "Export a deep-learning network with MATLAB's exportONNXNetwork."
        )
    fields = snapshot.fields(net)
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
    # Version 9 keeps the real network in `any`, behind properties that are empty defaults.
    if "any" in fields and snapshot.fields(fields["any"]):
        return Part(function, fields["any"], "net", snapshot)
    if "layerConnect" not in fields:
        raise TypeError(
            f"{function}: net must be a network, but it is a struct with the fields "
            f"{brief([*fields])}. Pass the one that holds the network: load('model.mat').net."
        )
    return Part(function, net, "net", snapshot)
