"""Views of the parts of a network, which are read and edited as in MATLAB.

A network stores plain Structs and arrays. Reading one of them as an attribute gives a view of it,
which knows its place in the network and hands assignments to `edits.assign`.
"""

import re
from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np

from matcompat._arrays import size_text
from matcompat._network.edits import Path, assign, no_such_field, path_text, spelling_among
from matcompat._network.sizes import is_complete, resize
from matcompat._network.training.parameters import parameters_of, unwrapped
from matcompat._struct import Struct, copied

_FROM_ZERO = "Python counts from 0: MATLAB's {1} is [0]."
_NEVER_FIELDS = ("keys", "items", "matlab_class")
_PARTLY_EMPTY_CELLS = ("outputs", "biases", "inputWeights", "layerWeights")
_PARAMETERS = (("trainParam",), ("divideParam",), ("performParam",))
_COUNT = re.compile("num.*|size|processedSize|dimensions")


class AnyCaseStruct(Struct):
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


class Subobject(AnyCaseStruct):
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

    def __array_finalize__(self, source: Any) -> None:
        # A row is a view too, so that flags[1][0] = 1 works as flags[1, 0] = 1 does.
        self._net = None if self.base is None else getattr(source, "_net", None)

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
        if isinstance(index, slice) and self._path is not None:
            return [*self][index]
        position = self._position(index)
        item = np.asarray(self)[position or index]
        if position is None or self._net is None or self._path is None:
            return item
        return _view(self._net, (*self._path, position), item)

    def __setitem__(self, index: Any, value: Any) -> None:
        position = self._position(index)
        if self._net is None or self._path is None:
            np.asarray(self)[position or index] = value
        elif position is None:
            text = path_text(self._path)
            raise IndexError(f"{text} is a cell. Set one item at a time, as in {text}[0] = ....")
        else:
            assign(self._net, (*self._path, position), np.asarray(self), _plain(value))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self) if self._path is None else self.size))

    def _position(self, index: Any) -> tuple[int, int] | None:
        """Return the row and column of the one item that `index` picks, if it picks one."""
        numbers = index if isinstance(index, tuple) else (index,)
        # Counts that come from a MAT-file are doubles.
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
    # Counts are saved as doubles, which range and reshape refuse.
    if isinstance(value, float) and value.is_integer() and _COUNT.fullmatch(str(path[-1])):
        return int(value)
    # The empty item of a cell such as net.outputs gets a view too, for the sake of its error.
    is_subobject = len(path) == 2 and path[0] in _PARTLY_EMPTY_CELLS
    if type(value) is np.ndarray and value.ndim == 2 and (value.dtype.kind == "O" or is_subobject):
        return Cell.of(value, net, path)
    if type(value) is np.ndarray and len(path) == 1 and path[0].endswith("Connect"):
        return Connections.of(value, net, path)
    value = parameters_of(net, path[0]) if path in _PARAMETERS else unwrapped(value)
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
