"""A table's columns as doubles or as text, for readtable. This needs pandas."""

import io
from typing import Any

import numpy as np
import pandas as pd

from matcompat._arrays import Array
from matcompat._files.tables.bulk import markers_in
from matcompat._files.tables.cells import is_number, kind_of, text_of
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.options import BLANKS
from matcompat._files.tables.table import Table

# Below this, pandas takes longer to start than NumPy takes to finish.
LEAST_FOR_PANDAS = 1 << 16

_USUAL_MARKERS = ("", "NaN", "nan", "NA", "N/A", "#N/A", "NULL", "null")
_CELLS_CHECKED = 100
# Older parsers may miss the last bit, unless they are asked not to.
_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
_PRECISION = {} if _IS_EXACT else {"float_precision": "round_trip"}


def variables_of(table: Table) -> list[Array]:
    """Return each column as doubles, as logicals, or as an object array of str."""
    if isinstance(table, TextTable) and (columns := _parsed_by_pandas(table)):
        return columns
    matrix = table.matrix
    columns = list(matrix.T)
    wanted = [index for index, is_numeric in enumerate(table.is_numeric) if not is_numeric]
    for index, cells in zip(wanted, table.cells(wanted), strict=True):
        columns[index] = _stripped(cells if table.sheet is None else map(text_of, cells))
    for row in table.sample[:1]:
        logical = [
            i for i, cell in enumerate(row[table.options.area.columns]) if type(cell) is bool
        ]
        for index, cells in zip(logical, table.cells(logical), strict=True):
            if set(map(type, cells)) == {bool}:
                columns[index] = np.array(cells)
    return columns


def _parsed_by_pandas(table: TextTable) -> list[Array] | None:
    """Hand a large file to pandas. Return None unless the reader's rules would give the same."""
    options, columns = table.options, table.layout.columns
    if table.stop - table.start < LEAST_FOR_PANDAS or not table.is_regular:
        return None
    body = table.text[table.start : table.stop]
    if (
        options.missing
        or options.trim
        or (table.decimal == "," and not _has_only_commas(table, body))
    ):
        return None
    count = len(table.sample[0])
    if count < columns.width or (count == 1 and '"' in body):
        return None
    numeric = [index for index in range(count) if _has_numbers(table, index)]
    markers = [*_USUAL_MARKERS, *markers_in(table.sample, columns)]
    try:
        frame = pd.read_csv(
            io.BytesIO(body.encode()),
            sep=r"\s+" if table.separator == BLANKS else table.separator,
            decimal=table.decimal,
            header=None,
            dtype=dict.fromkeys(range(count), object) | dict.fromkeys(numeric, float),
            na_values=dict.fromkeys(numeric, markers),
            keep_default_na=False,
            skipinitialspace=True,
            **_PRECISION,
        )
    except ValueError:
        return None
    found = [column.to_numpy() for _, column in frame.items()]
    found = [_stripped(column) if column.dtype == object else column for column in found]
    return _as_the_rules_read(table, found, markers)


def _as_the_rules_read(
    table: TextTable, found: list[Array], markers: list[str]
) -> list[Array] | None:
    has_words = any(kind_of(marker) == "word" for marker in markers)
    is_empty_row = np.ones(len(found[0]), bool)
    for index, column in enumerate(found):
        is_text = column.dtype == object
        if is_text and any(map(is_number, column[:: len(column) // _CELLS_CHECKED + 1])):
            return None
        if is_text and index not in table.layout.columns.labels:
            if set(column) - {""}:
                return None
            column = found[index] = np.full(len(column), np.nan)
        if not is_text and has_words and 2 * np.isnan(column).sum() > len(column):
            return None
        if is_empty_row.any():
            is_empty_row &= _gaps(column)
    if is_empty_row.any() or (table.separator == BLANKS and _gaps(found[-1]).any()):
        return None
    chosen = found[table.options.area.columns]
    return chosen[: table.least_width] if len(chosen) >= table.least_width else None


def _has_numbers(table: TextTable, index: int) -> bool:
    cells = (cells[index] for cells in table.sample if index < len(cells))
    return table.layout.columns.holds_numbers(index) and any(map(is_number, cells))


def _has_only_commas(table: TextTable, body: str) -> bool:
    """Older parsers also take a point for the decimal separator, where it groups thousands."""
    return table.separator != "," and (_IS_EXACT or "." not in body)


def _gaps(column: Array) -> Array:
    gaps: Array = column == "" if column.dtype == object else np.isnan(column)
    return gaps


def _stripped(texts: Any) -> Array:
    return np.array(list(map(str.strip, texts)), object)
