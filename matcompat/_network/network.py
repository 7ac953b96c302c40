"""Network: the Struct that holds a shallow network, whether it was loaded or constructed."""

from __future__ import annotations

from typing import Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from matcompat._arrays import Array
from matcompat._calling.hints import FrameOrDask
from matcompat._files.mat.values import Object
from matcompat._network.edits import Path
from matcompat._network.parts import open_network
from matcompat._network.sim import NO_LABELS, RowLabels, labels_of, sim
from matcompat._network.sizes import is_complete, output_ports
from matcompat._network.views import AnyCaseStruct
from matcompat._struct import Struct, copied


class Network(AnyCaseStruct):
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

    @overload
    def __call__(self, x: FrameOrDask) -> Any: ...
    @overload
    def __call__(self, x: ArrayLike) -> Array: ...
    def __call__(self, x: Any) -> Any:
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
        return base.of_class, ("network", {}), (vars(self), *labels_of(self))

    def __setstate__(self, state: Any) -> None:
        # A network that was pickled as a plain Struct has only its fields.
        fields, *labels = state if isinstance(state, tuple) else (state, *NO_LABELS)
        vars(self).update(fields)
        set_labels(self, RowLabels(*labels))

    def copy(self) -> Self:
        """Return a network that shares nothing with this one, as MATLAB's `other = net` does."""
        twin: Self = copied(self)
        set_labels(twin, labels_of(self))
        return twin

    __copy__ = copy


class NetworkObject(Network, Object):
    """A version 9 network, which MATLAB saves as an instance of a classdef class."""

    __slots__ = ()


# What `of_class` builds for the class "network", by the type that it was called on.
NETWORK_TYPES: dict[type, type] = {Struct: Network, Object: NetworkObject}


def _fields_of(net: Struct) -> Struct:
    # Version 9 keeps the real network in `any`, behind properties that are empty defaults.
    inner = vars(net).get("any")
    return Struct.of_class("struct", vars(inner if isinstance(inner, Struct) and inner else net))


def complete_fields(function: str, net: Any) -> Struct:
    """Return the fields of a network that has all of MATLAB's, as a plain Struct."""
    if not isinstance(net, Struct) or not is_complete(fields := _fields_of(net)):
        open_network(function, net)  # It has the better message for what is no network at all.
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
