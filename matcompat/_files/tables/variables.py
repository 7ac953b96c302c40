"""A file's columns as the variables of a table, in a DataFrame. This needs pandas."""

import os
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from matcompat._arrays import Array
from matcompat._errors import UnreadableError
from matcompat._files.mat.objects.tables import RESERVED_NAMES, frame_of_variables
from matcompat._files.tables.cells import UNDECODED, shown, text_of
from matcompat._files.tables.dates import times_in
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.headings import distinct_names, valid_names
from matcompat._files.tables.options import ReadOptions
from matcompat._files.tables.pandas_parser import LEAST_FOR_PANDAS, parsed_columns, stripped
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.reader import find_table
from matcompat._files.tables.source import Source
from matcompat._files.tables.table import Table, doubt_of_sheet

_DEFAULTS = ReadOptions(is_spreadsheet=False, wants_names=True)


class FrameOptions(NamedTuple):
    preserves_names: bool
    has_row_names: bool
    is_day_first: bool | None


def read_frame(source: Source, reading: ReadOptions, options: FrameOptions) -> Any:
    plain = _plain_columns(source) if reading == _DEFAULTS else None
    # Row names stay as they are written, even if they are dates.
    headings, columns = plain or _columns(find_table(source, reading), not options.has_row_names)
    headings = [heading.strip() for heading in headings or [""] * len(columns)]
    repaired = distinct_names if options.preserves_names else valid_names
    rows = len(columns[0])
    more: dict[str, Any] = {}
    if options.has_row_names:
        more["dimensions"] = [*repaired([headings.pop(0) or "Row"]), "Variables"]
        more["row_names"] = _row_names(columns.pop(0))
    names = repaired(headings, RESERVED_NAMES)
    if any(heading not in ("", name) for heading, name in zip(headings, names, strict=True)):
        more["descriptions"] = headings
    variables = [_typed(source, *named, options) for named in zip(names, columns, strict=True)]
    return frame_of_variables(names, variables, rows, **more)


def _plain_columns(source: Source) -> tuple[list[str] | None, list[Array]] | None:
    is_small = os.path.getsize(source.path) < LEAST_FOR_PANDAS
    plain = plain_matrix(source.path, allow_names=True) if is_small else None
    if plain is None or UNDECODED in "".join(plain.names):
        return None
    return [name.strip().strip('"') for name in plain.names], list(plain.matrix.T)


def _columns(table: Table, with_dates: bool) -> tuple[list[str] | None, list[Array]]:
    """Return the headings and the columns. Dates are still text, unless pandas converted them."""
    columns = parsed_columns(table, with_dates=with_dates) if isinstance(table, TextTable) else None
    columns = columns or _cell_by_cell(table)
    if not columns:
        raise UnreadableError("It holds no table in the part that was asked for.")
    headings = None if table.options.has_names is False else table.headings_for(len(columns))
    for texts in (headings or (), *(column for column in columns if column.dtype == object)):
        table.check_decoded(texts)
    _warn_of_doubts(table, columns)
    return headings, columns


def _cell_by_cell(table: Table) -> list[Array]:
    columns = list(table.matrix.T)
    first = table.sample[0][table.options.area.columns] if table.sample else []
    logical = {index for index, cell in enumerate(first) if type(cell) is bool}
    wanted = [i for i, is_numeric in enumerate(table.is_numeric) if not is_numeric or i in logical]
    for index, cells in zip(wanted, table.cells(wanted), strict=True):
        if not table.is_numeric[index]:
            columns[index] = stripped(cells if table.sheet is None else map(text_of, cells))
        elif set(map(type, cells)) == {bool}:
            columns[index] = np.array(cells)
    return columns


def _warn_of_doubts(table: Table, columns: list[Array]) -> None:
    is_numeric = [column.dtype == float for column in columns]
    doubts = [
        table.converter.doubt_among(is_numeric),
        table.totals(column for column in columns if column.dtype == float),
        doubt_of_sheet(table.options.sheet, table.sheet_names) if is_numeric == [False] else None,
    ]
    for doubt in filter(None, doubts):
        table.source.warn(doubt)


def _typed(source: Source, name: str, column: Array, options: FrameOptions) -> Array:
    """Make a column of text dates or durations."""
    if column.dtype != object:
        return column
    times = times_in(column, day_first=bool(options.is_day_first))
    if times is None:
        return column
    if times.is_ambiguous and options.is_day_first is None:
        source.warn(
            f"the dates in '{name}' were read with the month first, but the day may be first. "
            "Pass 'DateLocale', 'en_US' for the month first, or 'en_GB' for the day."
        )
    return times.values


def _row_names(column: Array) -> list[str]:
    names = list(map(text_of, column.tolist()))
    for name, count in Counter(names).items():
        if count > 1 or not name:
            raise UnreadableError(
                f"The row name {shown(name)} is {'repeated' if name else 'empty'}. "
                "Give each row a name of its own, or leave out 'ReadRowNames'."
            )
    return names
