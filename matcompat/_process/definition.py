"""What each process function defines, and how its settings are recognised."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from matcompat._arrays import Array
from matcompat._calling.labels import Labels
from matcompat._calling.numbers import brief
from matcompat._calling.structs import fields_of, text_of
from matcompat._process.settings import Fields, labels_of

ALONG_ROWS = (1,)

# Takes a real matrix with the right number of rows, and returns a new array.
Map: TypeAlias = Callable[[Array], Array]


class Process(NamedTuple):
    """Settings that are read and checked, ready to apply."""

    ps: Fields
    xrows: int
    yrows: int
    no_change: bool
    apply: Map
    reverse: Map
    # The derivatives at the first sample of x. They depend only on its NaN in `unknown_rows`.
    dy_dx: Map
    dx_dy: Map
    unknown_rows: Array | None = None
    # For each row of y, the row of x that it carries, if every one carries one.
    sources: Array | None = None

    @property
    def name(self) -> str:
        return self.ps.function

    @property
    def labels(self) -> Labels:
        return self.ps.labels


class Definition(NamedTuple):
    """One process function."""

    name: str
    # fit(x, **parameters) checks them, and returns the fields of the settings in MATLAB's order.
    fit: Callable[..., dict[str, Any]]
    read: Callable[[Fields], Process]
    # Most settings carry no name, so a field that only this function has identifies them.
    identifying_field: str
    # A function that maps each row to itself broadcasts, runs on Dask, and fits into `out=`.
    is_rowwise: bool = False
    needs_several_samples: bool = False

    def from_settings(self, settings: Any) -> Process:
        fields = fields_of(settings)
        if fields is None:
            raise TypeError(
                f"{self.name}: the settings must be a struct, got {brief(settings)}. "
                f"Pass the second output of the fit: y, ps = {self.name}(x)."
            )
        self.refuse_foreign(fields)
        return self.read(Fields(self.name, fields, labels_of(settings)))

    def refuse_foreign(self, fields: Mapping[str, Any]) -> None:
        owner = owner_of(fields)
        if owner not in (None, self.name):
            raise ValueError(
                f"{self.name}: these settings belong to {owner}. "
                f"Pass them to {owner}, or fit new ones with {self.name}(x)."
            )


# Each function's file adds its own entry.
PROCESSES: dict[str, Definition] = {}


def owner_of(fields: Mapping[str, Any]) -> str | None:
    """Name the process function that made a struct, if any did."""
    if "name" in fields and (name := text_of(fields["name"])) in PROCESSES:
        return name
    for name, definition in PROCESSES.items():
        if definition.identifying_field in fields and ("xrows" in fields or "gain" in fields):
            return name
    return None
