"""Settings structs: the ones that a fit returns, and reading anyone's."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from matcompat._arrays import DOUBLE, Array, size_text
from matcompat._calling.labels import Labels
from matcompat._calling.numbers import as_numbers, as_real_number, brief, require_real
from matcompat._calling.structs import fits_shape
from matcompat._struct import Struct


class Settings(Struct):
    """The settings that a process function returns: a Struct with MATLAB's fields.

    It takes no new field, so that a misspelt one is an error. If the data was a DataFrame, the
    settings also remember its row labels. Those are not a field, so `save` leaves them out.
    """

    __slots__ = ("_labels",)
    __module__ = "matcompat"

    @classmethod
    def fitted(cls, fields: dict[str, Any], labels: Labels) -> Self:
        settings = cls.of_class("struct", fields)
        object.__setattr__(settings, "_labels", labels)
        return settings

    def copy(self) -> Self:
        """Return a shallow copy, as `dict.copy` does."""
        return type(self).fitted(dict(vars(self)), labels_of(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # As a list, the labels open in any version of pandas, and without it.
        labels = labels_of(self)
        return type(self).fitted, ({}, None if labels is None else list(labels)), vars(self)

    def __setitem__(self, name: str, value: Any) -> None:
        if name not in vars(self):
            raise UnknownFieldError(
                f"These settings have no field '{name}' to set. The fields are: {', '.join(self)}. "
                "To add one, work on a plain copy: Struct(ps)."
            )
        super().__setitem__(name, value)


def labels_of(settings: Any) -> Labels:
    """Return the labels of the rows that settings were fitted to, if they had any."""
    return getattr(settings, "_labels", None) if type(settings) is Settings else None


class UnknownFieldError(ValueError, AttributeError):
    """Raised by `ps.name = value` and `ps["name"] = value` alike."""


def index_row(positions: Array) -> Array:
    """Write 0-based positions as MATLAB's row of 1-based indices."""
    return positions[None] + 1.0


class Fields:
    """Reads the fields of one function's settings, whatever shape or class they are stored in."""

    __slots__ = ("fields", "function", "labels")

    def __init__(self, function: str, fields: Mapping[str, Any], labels: Labels) -> None:
        self.function = function
        self.fields = fields
        self.labels = labels

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def number(self, name: str) -> float:
        return as_real_number(self.function, f"ps.{name}", self._get(name))

    def count(self, name: str) -> int:
        number = self.number(name)
        if number < 0 or not number.is_integer():
            raise self.invalid(f"ps.{name} is {number:g}, not a count of rows")
        return int(number)

    def is_set(self, name: str) -> bool:
        flag = self.fields.get(name, False)
        return bool(flag if isinstance(flag, np.bool_ | int | float) else self._array(name).any())

    def column(self, name: str, rows: int | None = None) -> Array:
        array = self._array(name)
        if rows is not None and array.size != rows:
            raise self.invalid(f"ps.{name} has {array.size} values where {rows} are needed")
        if array.ndim == 2 and array.shape[1] == 1:
            return array
        if array.size and array.size != max(array.shape, default=1):
            raise self.invalid(f"ps.{name} is {size_text(array.shape)}, not a column")
        return array.reshape(-1, 1)

    def matrix(self, name: str, shape: tuple[int, int]) -> Array:
        array = self._array(name)
        if not fits_shape(array, shape):
            raise self.invalid(f"ps.{name} is {size_text(array.shape)}, not {size_text(shape)}")
        return array.reshape(shape)

    def positions(self, name: str, rows: int) -> Array:
        """Return 1-based row indices as 0-based positions."""
        indices = self._array(name).ravel()
        if not are_row_indices(indices, rows):
            raise self.invalid(f"ps.{name} must hold row indices from 1 to {rows}")
        return indices.astype(np.intp) - 1

    def invalid(self, cause: str) -> ValueError:
        return ValueError(
            f"{self.function}: {cause}. Pass the settings as {self.function} returned them: "
            f"y, ps = {self.function}(x)."
        )

    def _get(self, name: str) -> Any:
        if name not in self.fields:
            raise self.invalid(f"the settings have no field '{name}', only {brief([*self.fields])}")
        return self.fields[name]

    def _array(self, name: str) -> Array:
        value = self._get(name)
        if type(value) is np.ndarray and value.dtype is DOUBLE:
            return value
        array = as_numbers(self.function, f"ps.{name}", value)
        require_real(self.function, f"ps.{name}", array)
        return array.astype(DOUBLE, copy=False)


def are_row_indices(indices: Array, rows: int) -> bool:
    return bool(np.all((indices >= 1) & (indices <= rows) & (indices == np.floor(indices))))
