"""A table's columns as doubles, logicals, dates or text, for readtable. This needs pandas."""

import io
import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.tables.bulk import markers_in
from matcompat._files.tables.cells import is_number, kind_of, text_of
from matcompat._files.tables.dates import iso_format, with_format
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.options import BLANKS
from matcompat._files.tables.table import Table

# Below this, pandas takes longer to start than NumPy takes to finish.
LEAST_FOR_PANDAS = 1 << 15

_USUAL_MARKERS = ("", "NaN", "nan", "NA", "N/A", "#N/A", "NULL", "null")
_CELLS_CHECKED = 50
# Older parsers may miss the last bit unless they are asked not to, and always take a decimal point.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}


def variables_of(table: Table, *, with_dates: bool) -> list[Array]:
    """Text is an object array of str. Dates are text too, unless it was quick to convert them."""
    if isinstance(table, TextTable) and _suits_pandas(table):
        columns = _parsed_by_pandas(table, with_dates)
        if columns:
            return columns
    columns = list(table.matrix.T)
    wanted = [index for index, is_numeric in enumerate(table.is_numeric) if not is_numeric]
    for index, cells in zip(wanted, table.cells(wanted), strict=True):
        columns[index] = _stripped(cells if table.sheet is None else map(text_of, cells))
    first = table.sample[0][table.options.area.columns] if table.sample else []
    logical = [index for index, cell in enumerate(first) if type(cell) is bool]
    for index, cells in zip(logical, table.cells(logical), strict=True):
        if set(map(type, cells)) == {bool}:
            columns[index] = np.array(cells)
    return columns


def _suits_pandas(table: TextTable) -> bool:
    if table.stop - table.start < LEAST_FOR_PANDAS or not table.is_regular or not table.sample:
        return False
    if table.options.missing or table.options.trim or table.decimal == table.separator:
        return False
    count = len(table.sample[0])
    has_foreign_points = table.decimal == "," and not _IS_EXACT and "." in table.text
    # To pandas, a lone "" is an empty line.
    has_lone_quotes = count == 1 and '"' in table.text
    return count >= table.layout.columns.width and not has_foreign_points and not has_lone_quotes


def _parsed_by_pandas(table: TextTable, with_dates: bool) -> list[Array] | None:
    """Return None unless the result is what the reader's rules give."""
    count = len(table.sample[0])
    sample = [[cells[i] for cells in table.sample if i < len(cells)] for i in range(count)]
    columns = table.layout.columns
    numeric = [
        i for i in range(count) if columns.holds_numbers(i) and any(map(is_number, sample[i]))
    ]
    formats = {i: iso_format(sample[i]) for i in columns.labels if with_dates}
    dates = [index for index, format in formats.items() if format]
    markers = [*_USUAL_MARKERS, *markers_in(table.sample, columns)]
    try:
        frame = pd.read_csv(
            **_input_for_pandas(table),
            sep=r"\s+" if table.separator == BLANKS else table.separator,
            decimal=table.decimal,
            names=range(count),
            dtype={i: float if i in numeric else object for i in range(count) if i not in dates},
            na_values=dict.fromkeys([*numeric, *dates], markers),
            keep_default_na=False,
            skipinitialspace=table.has_blank_before_quote,
            **({"parse_dates": dates, "date_format": "ISO8601"} if dates else {}),
            **_PRECISION,
        )
    except ValueError:
        return None
    found = []
    for index, series in frame.items():
        column = with_format(series, formats[index]) if index in dates else series.to_numpy()
        if column is None or (column := _checked(table, index, column, markers)) is None:
            return None
        found.append(column)
    chosen = found[table.options.area.columns][: table.least_width]
    return chosen if len(chosen) == table.least_width and _has_whole_rows(table, found) else None


def _input_for_pandas(table: TextTable) -> dict[str, Any]:
    """Name the file itself where that is the same, since pandas may then use several threads."""
    is_same = table.is_as_written and table.encoding == "utf-8" and not table.has_undecoded
    above = [len(cells) for _, cells in table.layout.above]
    has_plain_top = table.header_lines == len(above) and above in ([], [len(table.sample[0])])
    if is_same and has_plain_top and os.path.isfile(path := table.source.path):
        return {"filepath_or_buffer": path, "header": 0 if above else None, "compression": None}
    body = table.text[table.start : table.stop].encode()
    return {"filepath_or_buffer": io.BytesIO(body), "header": None}


def _checked(table: TextTable, index: int, column: Array, markers: list[str]) -> Array | None:
    """Return a column if all its cells bear out what the sample said of it."""
    if column.dtype == float and any(
        kind_of(text) == "word" for text in markers[len(_USUAL_MARKERS) :]
    ):
        return column if 2 * np.isnan(column).sum() <= len(column) else None
    if column.dtype != object:
        return column
    column = _stripped(column.tolist())
    if index not in table.layout.columns.labels:
        return None if column.any() else np.full(len(column), np.nan)
    some = column[:: len(column) // _CELLS_CHECKED + 1]
    return None if 4 * sum(map(is_number, some)) > len(some) or "\x1a" in column[-1] else column


def _has_whole_rows(table: TextTable, columns: list[Array]) -> bool:
    """Tell whether no row is empty and, between blanks, none is short."""
    empty_rows = np.arange(len(columns[0]))
    for column in sorted(columns, key=lambda column: column.dtype == object):
        empty_rows = empty_rows[_gaps(column[empty_rows])]
    return not empty_rows.size and not (table.separator == BLANKS and _gaps(columns[-1]).any())


def _gaps(column: Array) -> Array:
    gaps: Array = column == "" if column.dtype == object else np.isnan(column)
    return gaps


def _stripped(texts: Iterable[str]) -> Array:
    return np.fromiter(map(str.strip, texts), object)
