"""Struct: MATLAB's scalar struct."""

import copy
import importlib
from collections.abc import Callable, ItemsView, Iterator, KeysView, MutableMapping
from typing import Any, Self

import numpy as np

from matcompat._display.layout import struct_text

_LARGEST_EXACT_INTEGER = 2**53
_UNCHANGING = (str, float, int, np.generic)


class Struct(MutableMapping[str, Any]):
    """An ordered mapping whose fields are also attributes. It takes the arguments of `dict`.

    MATLAB: s = struct('n', 4); s.name = 'wine'    Python: s = Struct(n=4); s.name = "wine"

    A Python int is stored as a double, as MATLAB stores it. A field hides a mapping method of
    the same name, except `keys` and `items`: reach those fields as `s["keys"]`.

    Attributes
    ----------
    matlab_class : str
        "struct", or the class of the old-style MATLAB object that these fields came from.

    Examples
    --------
    >>> s = Struct(n=4)
    >>> s.name = "wine"
    >>> list(s), float(s["n"])
    (['n', 'name'], 4.0)
    """

    # The fields are the instance's __dict__, which is what lets them hide methods.
    # _cache holds what a function derived from the fields, and is never copied or pickled.
    __slots__ = ("__dict__", "_cache", "matlab_class")
    __module__ = "matcompat"

    matlab_class: str

    def __init__(self, fields: Any = (), /, **more_fields: Any) -> None:
        object.__setattr__(self, "matlab_class", "struct")
        for name, value in dict(fields, **more_fields).items():
            Struct.__setitem__(self, name, value)

    @classmethod
    def of_class(cls, matlab_class: str, fields: dict[str, Any]) -> Self:
        """Wrap `fields`, neither copied nor converted, as a value of the given MATLAB class."""
        if matlab_class == "network":
            # Networks run and train, so their type lives above the loaders that call this.
            cls = importlib.import_module("matcompat._network.network").NETWORK_TYPES.get(cls, cls)
        struct = object.__new__(cls)
        object.__setattr__(struct, "matlab_class", matlab_class)
        object.__setattr__(struct, "__dict__", fields)
        return struct

    # Properties, unlike methods, win over fields of the same name.
    @property
    def keys(self) -> Callable[[], KeysView[str]]:
        return self.__dict__.keys

    @property
    def items(self) -> Callable[[], ItemsView[str, Any]]:
        return self.__dict__.items

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if not isinstance(name, str):
            raise TypeError(f"Struct: a field name is text, got {name!r}. Use a str.")
        is_exact_double = type(value) is int and abs(value) <= _LARGEST_EXACT_INTEGER
        self.__dict__[name] = np.float64(value) if is_exact_double else value

    def __delitem__(self, name: str) -> None:
        del self.__dict__[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def __repr__(self) -> str:
        return struct_text(self)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"There is no field '{name}'. The fields are: {', '.join(self) or '(none)'}."
        )

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __reduce__(self) -> tuple[Any, ...]:
        # Fields travel as state, so that a struct that holds itself can still be copied.
        return type(self).of_class, (self.matlab_class, {}), self.__dict__

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__.update(fields)

    def copy(self) -> Self:
        """Return a shallow copy, as `dict.copy` does."""
        return type(self).of_class(self.matlab_class, dict(self.__dict__))


def copied(value: Any) -> Any:
    """Copy a value and all that it holds, several times faster than `copy.deepcopy`."""
    if isinstance(value, np.ndarray):
        result = value.copy("K")
        if value.dtype.kind == "O":
            result.flat[:] = np.fromiter(map(copied, value.flat), object, value.size)
        return result
    if isinstance(value, Struct):
        twin = Struct.copy(value)
        fields = vars(twin)
        for name, item in fields.items():
            if not isinstance(item, _UNCHANGING):
                fields[name] = copied(item)
        return twin
    return value if isinstance(value, _UNCHANGING) else copy.deepcopy(value)
