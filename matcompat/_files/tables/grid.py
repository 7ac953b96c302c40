"""A rectangle of a sheet's cells, and the numbers and the text in it, as xlsread gives them."""

import datetime
from itertools import chain
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.tables.cells import UNDECODED, is_error, kind_of, number_in, shown, text_of
from matcompat._files.tables.conversion import refuse_mostly_empty
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.lines import lines_of
from matcompat._files.tables.options import ReadOptions, names_spreadsheet
from matcompat._files.tables.ranges import Area
from matcompat._files.tables.separators import split_rows
from matcompat._files.tables.source import Source
from matcompat._files.tables.table import doubt_of_sheet, ends_in_sums

_DAY = datetime.timedelta(days=1)
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_SCALARS = {float: np.float64, int: np.float64, bool: np.bool_}
_LOGICALS = {"TRUE": True, "FALSE": False}


class Grid:
    """A cell is a float, a bool or a str, and '' if it is empty."""

    def __init__(
        self, rows: list[list[Any]], area: Area, doubt_of_sheet: str | None = None
    ) -> None:
        rows = rows[area.rows]
        if area.left:
            rows = [row[area.columns] for row in rows]
        width = max(map(len, rows), default=0)
        refuse_mostly_empty(len(rows), width, sum(map(len, rows)))
        cells = list(chain.from_iterable(row + [""] * (width - len(row)) for row in rows))
        self._area = area
        self._doubt_of_sheet = doubt_of_sheet
        self._cells = np.fromiter(cells, object, len(cells)).reshape(len(rows), width)
        is_text = map(str.__instancecheck__, cells)
        self._is_number = ~np.fromiter(is_text, bool, len(cells)).reshape(len(rows), width)

    def numbers(self) -> Array:
        part = _around(self._is_number)
        numbers: Array = np.where(self._is_number[part], self._cells[part], np.nan).astype(float)
        return numbers

    def texts(self) -> Array:
        is_text = self._is_text()
        part = _around(is_text)
        return np.where(is_text[part], self._cells[part], "")

    def raw(self) -> Array:
        """Return the cells up to the edges that the range names, and else those in use."""
        is_filled = self._is_number | self._is_text()
        rows, columns = _around(is_filled)
        area = self._area
        rows = slice(0, area.bottom - area.rows.start) if area.bottom else rows
        columns = slice(0, area.right - area.columns.start) if area.right else columns
        cells = np.where(is_filled, self._cells, np.nan)[rows, columns]
        shape = (rows.stop - rows.start, columns.stop - columns.start)
        refuse_mostly_empty(*shape, cells.size)
        raw = np.full(shape, np.nan, object)
        raw[: cells.shape[0], : cells.shape[1]] = cells
        # A double is np.float64 and a logical np.bool_, as in the cells that `load` gives.
        scalars = [cell if type(cell) is str else _SCALARS[type(cell)](cell) for cell in raw.flat]
        return np.fromiter(scalars, object, raw.size).reshape(shape)

    def offset_of_numbers(self) -> tuple[int, int]:
        """Count the rows of text above the numbers, and the columns of text to their left."""
        (rows, columns), (text_rows, text_columns) = map(
            _around, (self._is_number, self._is_text())
        )
        return max(0, rows.start - text_rows.start), max(0, columns.start - text_columns.start)

    def doubt(self) -> str | None:
        """Tell of what `numbers` leaves out or takes in, which a person might not expect."""
        rows, _ = _around(self._is_number)
        texts = np.where(self._is_number, "", self._cells)[rows.start :]
        like_numbers = {text for text in set(texts.flat) if kind_of(text) in ("number", "quantity")}
        if like_numbers:
            text = next(text for text in texts.flat if text in like_numbers)
            return (
                f"{shown(text)} is text, so it is not among the numbers, as in MATLAB. "
                "readmatrix reads such cells."
            )
        if not rows.stop:
            return self._doubt_of_sheet
        has_label = any(texts[rows.stop - rows.start - 1]) and not self._area.bottom
        if has_label and ends_in_sums(self.numbers().T):
            return "the last row holds the totals of the rows above it. A range can leave it out."
        return None

    def _is_text(self) -> Array:
        is_text: Array = ~self._is_number
        texts = self._cells[is_text].tolist()
        undecoded = next((text for text in texts if UNDECODED in text), None)
        if undecoded:
            raise UnreadableError(
                f"{shown(undecoded)} is not UTF-8 text. Save the file as UTF-8, or use readtable "
                "with its 'Encoding' option."
            )
        is_text[is_text.copy()] = [bool(text) and not is_error(text) for text in texts]
        return is_text


def grid_of(source: Source, sheet: str | int | None, area: Area, *, serial_dates: bool) -> Grid:
    if not names_spreadsheet(source.function, source.path.suffix, {}):
        if isinstance(sheet, int) and sheet > 1:
            raise UnreadableError(f"It is a text file, which has one sheet and no sheet {sheet}.")
        return Grid(_rows_of_text(source, area), area)
    from matcompat._files.tables.workbook import read_sheet

    _, rows, names = read_sheet(source, sheet, area)
    plain = (float, str, int, bool)
    if not set(plain).issuperset(map(type, chain.from_iterable(rows))):
        rows = [
            [cell if type(cell) in plain else _time(cell, serial_dates) for cell in row]
            for row in rows
        ]
    return Grid(rows, area, doubt_of_sheet(sheet, names))


def _rows_of_text(source: Source, area: Area) -> list[list[Any]]:
    """Read a text file as a spreadsheet program opens it: what reads as a number is one."""
    table = TextTable(source, ReadOptions(False, area=area, has_names=False))

    def value(cell: str) -> Any:
        if cell.removeprefix("-").replace(table.decimal, "", 1).isdecimal():
            return float(cell.replace(",", "."))
        number = number_in(cell, table.decimal)
        if number is None:
            return _LOGICALS.get(cell.strip().upper(), cell if cell.strip() else "")
        return number

    rows = split_rows(lines_of(table.text), 1, table.separator)
    return [list(map(value, cells)) for _, cells in rows]


def _time(cell: Any, serial_dates: bool) -> float | str:
    """Return a time of day or a duration in days, and a date as text or as Excel counts it."""
    if isinstance(cell, datetime.time):
        cell = datetime.datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO
    if isinstance(cell, datetime.timedelta):
        return cell / _DAY
    if not serial_dates:
        return text_of(cell)
    if not isinstance(cell, datetime.datetime):
        cell = datetime.datetime.combine(cell, datetime.time())
    since: datetime.timedelta = cell - _DAY_ZERO
    # Excel counts a 29 February in 1900.
    return (since - _DAY * (since.days < 61)) / _DAY


def _around(mask: Array) -> tuple[slice, slice]:
    """Return the smallest rectangle that holds every True."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not rows.size:
        return slice(0, 0), slice(0, 0)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)
