"""Process: what a process function writes. The call forms around it are shared."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.numbers import brief
from matcompat._calling.structs import fields_of, text_of
from matcompat._process.settings import Fields

ALONG_ROWS = (1,)

# Every subclass that has a name, by that name.
PROCESSES: dict[str, type["Process"]] = {}


class Process(ABC):
    """One process function. An instance holds settings, read and checked, ready to apply.

    Methods take a real matrix with the right number of rows, and return a new array.
    """

    name: ClassVar[str]
    defaults: ClassVar[Mapping[str, Any]] = {}
    # Most settings carry no name, so a field that only this function has identifies them.
    telltale: ClassVar[str]
    # Whether the function maps each row to itself. Such settings broadcast, and run on Dask.
    is_rowwise: ClassVar[bool] = False
    needs_several_samples: ClassVar[bool] = False

    xrows: int
    yrows: int
    no_change: bool
    # For each row of y, the row of x that it carries, if every one carries one.
    sources: Array | None = None

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            PROCESSES[cls.name] = cls

    @classmethod
    @abstractmethod
    def fit(cls, x: Array, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """Check the parameters, and return MATLAB's settings fields in MATLAB's order."""

    @abstractmethod
    def __init__(self, ps: Fields) -> None: ...

    @abstractmethod
    def apply(self, x: Array) -> Array: ...

    @abstractmethod
    def reverse(self, y: Array) -> Array: ...

    @abstractmethod
    def dy_dx(self, x: Array) -> Array:
        """Return the yrows×xrows derivative of apply, or one for each sample along axis 0."""

    def dx_dy(self, x: Array) -> Array:
        return np.swapaxes(self.dy_dx(x), -1, -2)

    @classmethod
    def fit_and_apply(
        cls, x: Array, parameters: Mapping[str, Any], overwrite: bool = False
    ) -> tuple[Array, dict[str, Any]]:
        fields = cls.fit(x, parameters)
        return cls(Fields(cls.name, fields)).apply(x), fields

    @classmethod
    def from_settings(cls, settings: Any) -> Self:
        return cls(cls.own_fields(settings))

    @classmethod
    def own_fields(cls, settings: Any) -> Fields:
        fields = fields_of(settings)
        if fields is None:
            raise TypeError(
                f"{cls.name}: the settings must be a struct, got {brief(settings)}. "
                f"Pass the second output of the fit: y, ps = {cls.name}(x)."
            )
        cls.refuse_foreign(fields)
        return Fields(cls.name, fields)

    @classmethod
    def refuse_foreign(cls, fields: Mapping[str, Any]) -> None:
        owner = owner_of(fields)
        if owner not in (None, cls.name):
            raise ValueError(
                f"{cls.name}: these settings belong to {owner}. "
                f"Pass them to {owner}, or fit new ones with {cls.name}(x)."
            )


def owner_of(fields: Mapping[str, Any]) -> str | None:
    """Name the process function that made a struct, if any did."""
    if "name" in fields and (name := text_of(fields["name"])) in PROCESSES:
        return name
    for name, process in PROCESSES.items():
        if process.telltale in fields and ("xrows" in fields or "gain" in fields):
            return name
    return None
