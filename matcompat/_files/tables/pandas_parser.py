"""A large text file through pandas' parser, which is faster than NumPy's.

This is a shortcut only. It declines unless the result is what the reader's rules give.
"""

import io
import os
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.tables.bulk import markers_in
from matcompat._files.tables.cells import is_number, kind_of
from matcompat._files.tables.dates import iso_format, with_format
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.options import BLANKS

# Below this, pandas takes longer to start than NumPy takes to finish.
LEAST_FOR_PANDAS = 1 << 15
_ROWS_AT_A_TIME = 4096

_USUAL_MARKERS = ("", "NaN", "nan", "NA", "N/A", "#N/A", "NULL", "null")
_LABELS_CHECKED = 50
# Older parsers may miss the last bit unless they are asked not to, and always take a decimal point.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}


class _DeclinedError(ValueError):
    pass


def parsed_columns(table: TextTable, *, with_dates: bool) -> list[Array] | None:
    if table.stop - table.start < LEAST_FOR_PANDAS or not _is_simple(table):
        return None
    try:
        columns = _Parser(table, with_dates).columns()
    except ValueError:
        return None
    chosen = columns[table.options.area.columns][: table.least_width]
    return chosen if len(chosen) == table.least_width and _has_whole_rows(table, columns) else None


def parsed_matrix(table: TextTable) -> Array | None:
    """Older parsers are slower than NumPy's when they are exact."""
    columns = parsed_columns(table, with_dates=False) if _IS_EXACT else None
    if not columns:
        return None
    matrix = np.empty((len(columns[0]), len(columns)))
    for index, column in enumerate(columns):
        if column.dtype == object:
            columns[index] = np.broadcast_to(
                table.converter.column_of_labels(column.tolist()), len(column)
            )
    # A few rows at a time stay in the cache while their columns are written.
    for start in range(0, len(matrix), _ROWS_AT_A_TIME):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        np.stack([column[rows] for column in columns], axis=1, out=matrix[rows])
    return matrix


def stripped(texts: Iterable[str]) -> Array:
    return np.fromiter(map(str.strip, texts), object)


class _Parser:
    """Tells pandas what the sample says of each column, and checks that the rest bears it out."""

    def __init__(self, table: TextTable, with_dates: bool) -> None:
        self._table = table
        self._labels = table.layout.columns.labels
        self._count = len(table.sample[0])
        self._markers = markers_in(table.sample, table.layout.columns)
        self._dtypes: dict[int, type] = {}
        self._formats: dict[int, str] = {}
        for index, cells in zip(
            range(self._count), zip_longest(*table.sample, fillvalue=""), strict=False
        ):
            if with_dates and index in self._labels and (format := iso_format(cells)):
                self._formats[index] = format
            else:
                has_numbers = index not in self._labels and any(map(is_number, cells))
                self._dtypes[index] = float if has_numbers else object

    def columns(self) -> list[Array]:
        table = self._table
        numeric = [index for index, dtype in self._dtypes.items() if dtype is float]
        markers = dict.fromkeys(numeric, (*_USUAL_MARKERS, *self._markers))
        dates = {"parse_dates": list(self._formats), "date_format": "ISO8601"}
        frame = pd.read_csv(
            **self._input(),
            sep=r"\s+" if table.separator == BLANKS else table.separator,
            decimal=table.decimal,
            names=range(self._count),
            dtype=self._dtypes,
            na_values=markers | dict.fromkeys(self._formats, _USUAL_MARKERS),
            keep_default_na=False,
            skipinitialspace=table.has_blank_before_quote,
            **(dates if self._formats else {}),
            **_PRECISION,
        )
        # Of a first line that is longer than the others, pandas makes an index.
        if not isinstance(frame.index, pd.RangeIndex):
            raise _DeclinedError
        return [self._checked(index, series) for index, series in frame.items()]

    def _input(self) -> dict[str, Any]:
        """Name the file itself where that is the same: pandas may then use several threads."""
        table, path = self._table, self._table.source.path
        above = [len(cells) for _, cells in table.layout.above]
        has_plain_top = table.header_lines == len(above) and above in ([], [self._count])
        if table.is_as_written and has_plain_top and os.path.isfile(path):
            return {"filepath_or_buffer": path, "header": 0 if above else None, "compression": None}
        body = table.text[table.start : table.stop].encode()
        return {"filepath_or_buffer": io.BytesIO(body), "header": None}

    def _checked(self, index: int, series: Any) -> Array:
        if index in self._formats:
            column = with_format(series, self._formats[index])
            is_right = column is not None
        elif self._dtypes[index] is float:
            column = series.to_numpy()
            has_words = "word" in map(kind_of, self._markers)
            is_right = not has_words or 2 * np.isnan(column).sum() <= len(column)
        elif index in self._labels:
            column = stripped(series.tolist())
            some = column[:: len(column) // _LABELS_CHECKED + 1]
            # DOS programs end a file with Ctrl-Z, which pandas takes for a last label.
            is_right = 4 * sum(map(is_number, some)) <= len(some) and column[-1] != "\x1a"
        else:
            column = np.full(len(series), np.nan)
            is_right = not stripped(series.tolist()).any()
        if column is None or not is_right:
            raise _DeclinedError
        return column


def _is_simple(table: TextTable) -> bool:
    columns, options = table.layout.columns, table.options
    if not table.is_regular or not table.sample or columns.lists or options.missing or options.trim:
        return False
    takes_commas = table.separator != "," and (_IS_EXACT or "." not in table.text)
    # To pandas, a lone "" is an empty line.
    return (table.decimal == "." or takes_commas) and (columns.width > 1 or '"' not in table.text)


def _has_whole_rows(table: TextTable, columns: list[Array]) -> bool:
    """Tell whether no row is empty and, between blanks, none is short."""
    empty_rows = np.arange(len(columns[0]))
    for column in sorted(columns, key=lambda column: column.dtype == object):
        empty_rows = empty_rows[_gaps(column[empty_rows])]
    return not empty_rows.size and not (table.separator == BLANKS and _gaps(columns[-1]).any())


def _gaps(column: Array) -> Array:
    gaps: Array = column == "" if column.dtype == object else np.isnan(column)
    return gaps
