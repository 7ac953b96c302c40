"""Block: the rectangle of cells that a writer puts into a text file or a sheet."""

import datetime
from collections.abc import Iterator, Sized
from numbers import Number
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from matcompat._arrays import Array, size_text
from matcompat._calling.arguments import quoted
from matcompat._files.tables.ranges import Area

Time: TypeAlias = datetime.date | datetime.time | datetime.timedelta
# None is an empty cell.
Cell: TypeAlias = str | bool | int | float | complex | Time | None

_CELLS_PER_BAND = 1 << 13


class UnwritableError(Exception):
    """Why a block cannot go into a file. The caller adds the function's name and the file's."""


class Block(NamedTuple):
    """2-D arrays side by side, perhaps below a row of names.

    Each array holds numbers, datetime64 values, or objects that `as_cell` returned. `shows_names`
    is None where the names are to be written unless the block is appended to other rows.
    `is_vector` marks a row that was a 1-D array, and so may stand for a column.
    """

    parts: list[Array]
    names: list[str] | None = None
    shows_names: bool | None = None
    is_vector: bool = False

    @property
    def header(self) -> list[list[str]]:
        return [] if self.names is None or self.shows_names is False else [self.names]

    @property
    def height(self) -> int:
        return len(self.header) + (len(self.parts[0]) if self.parts else 0)

    @property
    def width(self) -> int:
        return sum(part.shape[1] for part in self.parts)

    @property
    def columns(self) -> list[Array]:
        return [column for part in self.parts for column in part.T]

    def bands(self) -> Iterator[list[Array]]:
        """Yield the parts a few rows at a time, the names first, so that memory stays small."""
        parts = [part for part in self.parts if part.shape[1]]
        if not parts:
            return
        if self.header:
            yield [np.array(self.header, object)]
        # Many narrow parts would otherwise be visited once for every few cells.
        step = max(_CELLS_PER_BAND // self.width, min(len(parts), 64))
        for start in range(0, len(parts[0]), step):
            yield [part[start : start + step] for part in parts]

    def below(self, first_row: list[str]) -> Self:
        """Return what to append to a file that starts with this row, if the columns agree."""
        names = self.names or []
        # Names such as 0 and 1 could be a row of data.
        shared = {name for name in {*first_row} & {*names} if name and not name.isdecimal()}
        if any(first_row.index(name) != names.index(name) for name in shared):
            raise UnwritableError(
                f"Its columns are {quoted(first_row)}, but the table's are {quoted(names)}. "
                "Put the table's columns in the file's order."
            )
        return self._replace(shows_names=bool(self.shows_names))

    def cut(self, height: int, width: int) -> Self:
        """Return the top left corner."""
        parts, left = [], width
        for part in self.parts:
            parts.append(part[: height - len(self.header), :left])
            left -= parts[-1].shape[1]
        return self._replace(parts=parts, names=self.names and self.names[:width])


class Placement(NamedTuple):
    """Where in a workbook a block goes. `fills_range` puts #N/A in the range's spare cells."""

    sheet: str | int | None = None
    area: Area = Area()
    mode: str = "inplace"
    fills_range: bool = False


def as_cells(values: Array, subject: str) -> Array:
    """Return an array of anything as an object array of cells."""
    if values.dtype.kind == "O" and set(map(type, values.flat)) <= {str, float, type(None)}:
        return values
    cells = (as_cell(value, subject) for value in values.flat)
    return np.fromiter(cells, object, values.size).reshape(values.shape)


def as_cell(value: object, subject: str) -> Cell:
    """Return a plain Python value. MATLAB's 1×1 array is its element, and [] an empty cell."""
    if isinstance(value, np.ndarray | list | tuple):
        array = np.asarray(value, None if isinstance(value, np.ndarray) else object)
        if array.size > 1:
            raise TypeError(
                f"{subject} holds a {size_text(array.shape)} array where one value belongs. "
                "Give each value a cell of its own, and each row the same length."
            )
        is_empty = array.size == 0 or np.ma.is_masked(value)
        return None if is_empty else as_cell(array.flat[0], subject)
    if isinstance(value, np.datetime64 | np.timedelta64):
        # Python's times end at microseconds, and its years at 9999.
        is_fine = np.datetime_data(value.dtype)[0] in ("ns", "ps", "fs", "as")
        item = (value.astype(f"{value.dtype.kind}8[us]") if is_fine else value).item()
        return str(value) if isinstance(item, int) else item
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.timedelta):
        # pandas' subclass would print in another way.
        return datetime.timedelta(value.days, value.seconds, value.microseconds)
    if isinstance(value, str | int | float | complex | Time):
        return value
    if isinstance(value, Number | np.floating):
        return float(value)  # type: ignore[arg-type]
    if not isinstance(value, Sized) and type(value).__str__ is not object.__str__:
        return str(value)  # Such as a path, or one of pandas' periods and intervals.
    raise TypeError(
        f"{subject} holds a {type(value).__name__}, but a cell takes a number, a text or a time. "
        "Convert it, or save it in a MAT-file."
    )
