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
    """One struct of a saved network. `path` is how MATLAB names it, for errors."""

    def __init__(self, value: Any, path: str, snapshot: Snapshot) -> None:
        fields = snapshot.fields(value)
        if fields is None:
            raise ValueError(f"sim: {path} is not a struct, so the network is incomplete.")
        self.fields: Mapping[str, Any] = fields
        self.path = path
        self.snapshot = snapshot

    def get(self, name: str) -> Any:
        if name not in self.fields:
            raise ValueError(
                f"sim: {self.path} has no field '{name}'. Pass the network as MATLAB saved it."
            )
        return self.fields[name]

    def count(self, name: str) -> int:
        return int(self.numbers(name).item())

    def numbers(self, name: str) -> Array:
        return as_numbers("sim", f"{self.path}.{name}", self.get(name))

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
            raise unconfigured(f"{self.path}.{name} has {len(items)} items, not {count}")
        return items

    def child(self, value: Any, name: str, *position: int) -> "Part":
        return Part(value, self.item_path(name, *position), self.snapshot)

    def item_path(self, name: str, *position: int) -> str:
        return f"{self.path}.{name}{{{','.join(str(index + 1) for index in position)}}}"

    def matrix(self, value: Any, path: str, shape: tuple[int, int]) -> Array:
        dense = value.toarray() if is_sparse(value) else value
        array = as_numbers("sim", path, dense).astype(DOUBLE, copy=False)
        if not fits_shape(array, shape):
            raise unconfigured(f"{path} is {size_text(array.shape)}, not {size_text(shape)}")
        if array is not value or array.ndim != 2:
            # The original is used as it is, edits included. A converted copy can go stale.
            self.snapshot.watch(value)
        return array.reshape(shape)


def open_network(net: Any, snapshot: Snapshot) -> Part:
    """Return the struct that holds the network, or say what `net` is instead."""
    matlab_class = getattr(net, "matlab_class", "struct")
    if matlab_class not in ("struct", "network"):
        raise TypeError(
            f"sim: net is a {matlab_class}, and sim runs only shallow networks of class network. "
            "Export a deep-learning network with MATLAB's exportONNXNetwork."
        )
    fields = snapshot.fields(net)
    if (fields is None and matlab_class == "network") or type(net).__name__ == "MatlabOpaque":
        raise TypeError(
            "sim: this network is an opaque object that was not decoded. Install mat-io "
            f"(the 'mat' extra) and read the file with matcompat's load. {_SAVE_A_STRUCT}"
        )
    if fields is None:
        raise TypeError(
            f"sim: net must be a network, got {brief(net)}. Call sim(load('model.mat').net, x)."
        )
    # Version 9 keeps the real network in `any`, behind properties that are empty defaults.
    if "any" in fields and snapshot.fields(fields["any"]):
        return Part(fields["any"], "net", snapshot)
    if "layerConnect" not in fields:
        raise TypeError(
            f"sim: net must be a network, but it is a struct with the fields {brief([*fields])}. "
            "Pass the one that holds the network, as in sim(load('model.mat').net, x)."
        )
    return Part(net, "net", snapshot)


def unconfigured(cause: str) -> ValueError:
    return ValueError(
        f"sim: the network is not configured: {cause}. Configure or train it before saving it."
    )
