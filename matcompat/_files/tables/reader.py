"""The one reader under readmatrix, readtable, importdata and the command."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from matcompat._arrays import Array
from matcompat._calling.arguments import quoted
from matcompat._errors import UnreadableError
from matcompat._files.tables.delimited import TextTable
from matcompat._files.tables.options import ReadOptions, given_options, path_from, read_options
from matcompat._files.tables.source import Source, existing
from matcompat._files.tables.table import Table

_IMPLIED_SUFFIXES = (".txt", ".csv", ".dat", ".xlsx", ".xls", ".ods")
# On smaller files, and on short, wide ones, NumPy is not far enough behind to repay the import.
_LARGE_FILE = 5_000_000
_LEAST_PER_COLUMN = 1 << 16
_LEAST_FOR_SURE_TOTALS = 6


def source_from(function: str, filename: object) -> Source:
    return Source(function, existing(path_from(function, filename), _IMPLIED_SUFFIXES))


def find_table(source: Source, options: ReadOptions) -> Table:
    """Find a file's layout. Call this, and use the table, inside `with source:`."""
    if not options.is_spreadsheet:
        return TextTable(source, options)
    from matcompat._files.tables.sheets import SheetTable

    return SheetTable(source, options)


def read_table(
    function: str, filename: object, pairs: Sequence[Any], keywords: Mapping[str, Any]
) -> Table:
    """Read a table of numbers, with the options that every reader takes."""
    source = source_from(function, filename)
    given = given_options(function, pairs, keywords)
    return table_of_numbers(source, read_options(function, source.path.suffix, given))


def table_of_numbers(source: Source, options: ReadOptions, *, with_pandas: bool = False) -> Table:
    """The command starts afresh for each file, so it never pays for importing pandas."""
    with source:
        table = find_table(source, options)
        matrix = table.matrix = _matrix_of(table) if with_pandas else table.matrix
        has_numbers = table.layout.columns.has_numbers or not np.isnan(matrix).all()
        if not matrix.size or not has_numbers:
            raise UnreadableError(_no_numbers(table))
        if totals := table.totals(matrix.T):
            # So few numbers may add up by chance, as 1, 2, 3 and 6 do.
            if np.count_nonzero(~np.isnan(matrix)) >= _LEAST_FOR_SURE_TOTALS:
                raise UnreadableError(totals)
            source.warn(totals)
    return table


def _matrix_of(table: Table) -> Array:
    """Hand a large text file to pandas' parser, if it is installed. The numbers are the same."""
    least = max(_LARGE_FILE, _LEAST_PER_COLUMN * table.least_width)
    if isinstance(table, TextTable) and table.stop - table.start >= least:
        with suppress(ImportError):
            from matcompat._files.tables.pandas_parser import parsed_matrix

            if (matrix := parsed_matrix(table)) is not None:
                return matrix
    return table.matrix


def _no_numbers(table: Table) -> str:
    if table.sheet_names:
        sheets = quoted(table.sheet_names)
        return f"The sheet or range holds no numbers. Choose a 'Sheet' among {sheets}."
    is_whole = not any(table.options.area)
    return "It holds no numbers." if is_whole else "It holds no numbers in the part asked for."
