"""Network: the Struct that is read and edited with MATLAB's dots and braces.

A network stores plain Structs and object arrays. Reading one of them as an attribute gives a view
of it, which knows its place in the network and hands assignments to `edits.assign`.
"""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import size_text
from matcompat._files.mat.values import Object
from matcompat._network.edits import Path, assign, no_such_field, path_text, spelling_among
from matcompat._network.layout import SUBOBJECT_CELLS, copied, is_complete, output_ports, resize
from matcompat._network.saved import open_network
from matcompat._network.sim import NO_LABELS, RowLabels, sim
from matcompat._network.snapshot import Snapshot
from matcompat._network.training.parameters import unwrapped
from matcompat._struct import Struct

_FROM_ZERO = "Python counts from 0: MATLAB's {1} is [0]."
_NEVER_FIELDS = ("keys", "items", "matlab_class")


class _Dotted(Struct):
    """A struct whose field names work in any letter case."""

    __slots__ = ()

    def _place(self) -> tuple[Struct, Path, dict[str, Any]]:
        """Return the network's fields, the path from there to here, and the fields here."""
        raise NotImplementedError

    def __getattribute__(self, name: str) -> Any:
        if name[:1] != "_" and name not in _NEVER_FIELDS:
            net, path, fields = self._place()
            if (key := _key(fields, name)) in fields:
                return _view(net, (*path, key), fields[key])
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name[:1] == "_":
            raise AttributeError(name)
        _, path, fields = self._place()
        raise AttributeError(no_such_field(path, name, fields))

    def __getitem__(self, name: str) -> Any:
        fields = self._place()[2]
        key = _key(fields, name)
        return fields[key] if key in fields else vars(self)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        net, path, fields = self._place()
        assign(net, (*path, _key(fields, name)), Struct.of_class("struct", fields), _plain(value))


class Network(_Dotted):
    """A shallow network: what `newff`, `fitnet` and `train` return, and `load` for a saved one.

    MATLAB: net.trainParam.epochs = 500    Python: net.trainParam.epochs = 500
    MATLAB: net.IW{1,1} = w; net.b{2} = b  Python: net.IW[0, 0] = w; net.b[1] = b
    MATLAB: y = net(x)                     Python: y = net(x)

    Field names work in any letter case. A cell counts from 0, and takes one index or two. No
    function changes the network that it is given, but `other = net` is a second name for the same
    network, as always in Python: write `other = net.copy()`. `Network(s)` makes a network of a
    struct that MATLAB saved as ``struct(net)``.

    See Also
    --------
    newff, fitnet, train, sim

    Examples
    --------
    >>> from matcompat import fitnet
    >>> net = fitnet(3)
    >>> net.trainfcn = "traingd"
    >>> net.layers[0].transferFcn, net.trainParam.lr
    ('tansig', 0.01)
    """

    # The pandas labels of the rows that it was configured on. They are no field, and not saved.
    __slots__ = ("_labels",)
    __module__ = "matcompat"

    def __init__(self, fields: Any = (), /, **more_fields: Any) -> None:
        vars(self).update(copied(Struct(fields, **more_fields)))
        object.__setattr__(self, "matlab_class", "network")

    def _place(self) -> tuple[Struct, Path, dict[str, Any]]:
        net = _fields_of(self)
        return net, (), vars(net)

    def __repr__(self) -> str:
        return Struct.__repr__(network_of(_fields_of(self)))

    def __call__(self, x: ArrayLike) -> Any:
        """Return `sim(net, x)`."""
        return sim(self, x)

    def __getattr__(self, name: str) -> Any:
        # These two are MATLAB's short names in a network with one input and one output.
        if name.lower() == "input" and self.inputs.size == 1:
            return self.inputs[0]
        if name.lower() == "output" and len(output_ports(_fields_of(self))) == 1:
            return self.outputs[np.argmax(self.outputConnect)]
        return vars(self)[name] if name in vars(self) else super().__getattr__(name)

    def __reduce__(self) -> tuple[Any, ...]:
        base = Object if isinstance(self, Object) else Network
        return base.of_class, ("network", {}), (vars(self), *getattr(self, "_labels", NO_LABELS))

    def __setstate__(self, state: Any) -> None:
        # A network that was pickled as a plain Struct has only its fields.
        fields, *labels = state if isinstance(state, tuple) else (state, *NO_LABELS)
        vars(self).update(fields)
        set_labels(self, RowLabels(*labels))

    def copy(self) -> Self:
        """Return a network that shares nothing with this one, as MATLAB's `other = net` does."""
        twin: Self = copied(self)
        set_labels(twin, getattr(self, "_labels", NO_LABELS))
        return twin

    __copy__ = copy


class NetworkObject(Network, Object):
    """A version 9 network, which MATLAB saves as an instance of a classdef class."""

    __slots__ = ()


# What `of_class` builds for the class "network", by the type that it was called on.
NETWORK_TYPES: dict[type, type] = {Struct: Network, Object: NetworkObject}


class Subobject(_Dotted):
    """A view of a struct inside a network, such as a layer or the training parameters."""

    __slots__ = ("_net", "_path")
    _net: Struct
    _path: Path

    def _place(self) -> tuple[Struct, Path, dict[str, Any]]:
        return self._net, self._path, vars(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _plain(self).__reduce__()  # type: ignore[no-any-return]

    def copy(self) -> Any:
        """Return a plain Struct that is no longer part of the network."""
        return copied(_plain(self))


class _ArrayView(np.ndarray[Any, np.dtype[Any]]):
    """Arrays that NumPy derives from a view have no path, and behave as any array does."""

    _net: Struct | None = None
    _path: Path | None = None

    @classmethod
    def of(cls, items: Any, net: Struct | None = None, path: Path = ()) -> Self:
        view: Self = items.view(cls)
        vars(view).update(_net=net, _path=path)
        return view

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> Any:
        return np.asarray(self).__reduce__()


class Connections(_ArrayView):
    """A view of flags such as `layerConnect`. Setting one adds or removes its weights."""

    def __setitem__(self, index: Any, value: Any) -> None:
        np.asarray(self)[index] = value
        if self._net is not None and is_complete(self._net):
            resize(self._net)


class Cell(_ArrayView):
    """A view of a cell, in which one index picks an item, as MATLAB's c{k} does."""

    def __getattr__(self, name: str) -> Any:
        text = path_text(self._path) if self._path else "This"
        if self.dtype.kind != "O":
            raise AttributeError(f"{text} is not connected, so it has no '{name}'. {_FROM_ZERO}")
        raise AttributeError(f"{text} is a cell. Pick an item, as in {text}[0].{name}.")

    def __setattr__(self, name: str, value: Any) -> None:
        getattr(self, name)
        super().__setattr__(name, value)

    def __getitem__(self, index: Any) -> Any:
        position = self._position(index)
        item = np.asarray(self)[position or index]
        if position is None or self._net is None or self._path is None:
            return item
        return _view(self._net, (*self._path, position), item)

    def __setitem__(self, index: Any, value: Any) -> None:
        position = self._position(index)
        if position is None or self._net is None or self._path is None:
            np.asarray(self)[position or index] = value
        else:
            assign(self._net, (*self._path, position), np.asarray(self), _plain(value))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self) if self._path is None else self.size))

    def _position(self, index: Any) -> tuple[int, int] | None:
        """Return the row and column of the one item that `index` picks, if it picks one."""
        numbers = index if isinstance(index, tuple) else (index,)
        # Counts such as net.numLayers are doubles.
        if self._path is None or not all(isinstance(at, Real) and at % 1 == 0 for at in numbers):
            return None
        numbers = tuple(map(int, numbers))
        try:
            if len(numbers) == 1:
                column, row = divmod(range(self.size)[numbers[0]], len(self))
                return row, column
            row, column = (range(size)[at] for size, at in zip(self.shape, numbers, strict=True))
        except (IndexError, ValueError):
            name = path_text(self._path) if self._path else "This"
            raise IndexError(
                f"{name} is a {size_text(self.shape)} cell, and has no item "
                f"{[*numbers]}. {_FROM_ZERO}"
            ) from None
        return row, column


def _key(fields: dict[str, Any], name: str) -> str:
    return name if name in fields else spelling_among(fields, str(name)) or name


def _view(net: Struct, path: Path, value: Any) -> Any:
    if path[-1] == "userdata":
        return value
    is_subobject = len(path) == 2 and path[0] in SUBOBJECT_CELLS
    if type(value) is np.ndarray and value.ndim == 2 and (value.dtype.kind == "O" or is_subobject):
        return Cell.of(value, net, path)
    if type(value) is np.ndarray and len(path) == 1 and path[0].endswith("Connect"):
        return Connections.of(value, net, path)
    value = unwrapped(value)
    if not isinstance(value, Struct) or value.matlab_class != "struct":
        return value
    view = Subobject.of_class("struct", vars(value))
    object.__setattr__(view, "_net", net)
    object.__setattr__(view, "_path", path)
    return view


def _plain(value: Any) -> Any:
    if isinstance(value, Subobject):
        return Struct.of_class("struct", vars(value))
    return np.asarray(value) if isinstance(value, _ArrayView) else value


def _fields_of(net: Struct) -> Struct:
    # Version 9 keeps the real network in `any`, behind properties that are empty defaults.
    inner = vars(net).get("any")
    return Struct.of_class("struct", vars(inner if isinstance(inner, Struct) and inner else net))


def complete_fields(function: str, net: Any) -> Struct:
    """Return the fields of a network that has all of MATLAB's, as a plain Struct."""
    open_network(function, net, Snapshot())
    if not isinstance(net, Struct) or not is_complete(fields := _fields_of(net)):
        raise TypeError(
            f"{function}: net lacks some of a network's fields, or did not come from matcompat's "
            "load, so only sim can use it. Read its file with load, or call a constructor."
        )
    return fields


def editable_copy(function: str, net: Any) -> tuple[Network, Struct]:
    """Return a copy of the network, and its fields to change."""
    fields = complete_fields(function, net)
    twin = net.copy() if isinstance(net, Network) else Network(fields)
    return twin, _fields_of(twin)


def network_of(fields: Struct, labels: RowLabels = NO_LABELS) -> Network:
    """Wrap new fields without copying them."""
    net = Network.of_class("network", vars(fields))
    set_labels(net, labels)
    return net


def set_labels(net: Network, labels: RowLabels) -> None:
    object.__setattr__(net, "_labels", labels)
