"""MATLAB's readmatrix."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from matcompat._arrays import Array, nearest_integers
from matcompat._files.tables.cells import text_of
from matcompat._files.tables.options import ReadOptions, choice, given_options, read_options
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.reader import find_table, source_from, table_of_numbers
from matcompat._files.tables.source import Source

_DEFAULTS = ReadOptions(is_spreadsheet=False)
_INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
_OUTPUT_TYPES = ("double", "single", *_INTEGERS, "char", "string")


def readmatrix(filename: str | os.PathLike[str], *pairs: Any, **options: Any) -> Array:
    """Read the numbers of a text file or a spreadsheet.

    ::

        MATLAB: A = readmatrix('wine.csv')
        Python: a = readmatrix("wine.csv")

        MATLAB: A = readmatrix('wine.xlsx', 'Sheet', 2, 'Range', 'B2:D9')
        Python: a = readmatrix("wine.xlsx", "Sheet", 2, "Range", "B2:D9")

    Titles and headers are skipped, and the delimiter and the decimal separator are detected.
    Empty cells and text become NaN. A file with two readings is refused.

    Parameters
    ----------
    filename : str or path
        A spreadsheet (.xlsx, .xlsm, .xlsb, .xls, .ods; needs the 'excel' extra) or any text file.
    *pairs, **options
        Name-value pairs or keywords: 'Sheet', 'Range', 'NumHeaderLines', 'Delimiter',
        'ConsecutiveDelimitersRule', 'DecimalSeparator', 'ThousandsSeparator', 'Encoding',
        'CommentStyle', 'TreatAsMissing', 'TrimNonNumeric', 'OutputType' and 'FileType'.

    Returns
    -------
    ndarray
        A 2-D array of doubles, unless 'OutputType' names another class.

    Raises
    ------
    FileFormatError
        If the file holds no table or is ambiguous. The message names the option that settles it.

    See Also
    --------
    readtable : Keeps the names of the columns, text and dates.
    xlsread : Leaves out the outer rows and columns that hold no number.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "prices.csv"
    >>> _ = file.write_text("size;price\\n1,5;20\\n2,5;\\n")
    >>> readmatrix(file).tolist()
    [[1.5, 20.0], [2.5, nan]]
    """
    source = source_from("readmatrix", filename)
    given = given_options("readmatrix", pairs, options, ["OutputType"])
    reading = read_options("readmatrix", source.path.suffix, given)
    output_type = choice("readmatrix", given, "OutputType", _OUTPUT_TYPES)
    if output_type in ("char", "string"):
        return _texts(source, reading, object if output_type == "char" else "T")
    if reading == _DEFAULTS and (plain := plain_matrix(source.path, allow_names=True)):
        return _converted(plain.matrix, output_type)
    table = table_of_numbers(source, reading, with_pandas=True)
    if table.doubt:
        source.warn(table.doubt)
    return _converted(table.matrix, output_type)


def _converted(matrix: Array, output_type: str) -> Array:
    """Convert as MATLAB does: integers are rounded half away from zero and saturate. NaN is 0."""
    if output_type == "double":
        return matrix
    if output_type != "single":
        return nearest_integers(matrix, np.dtype(output_type))
    with np.errstate(over="ignore"):
        return matrix.astype(np.float32)


def _texts(source: Source, options: ReadOptions, dtype: Any) -> Array:
    with source:
        table = find_table(source, options._replace(decimal=options.decimal or "."))
        rows = [[text_of(cell).strip() for cell in cells] for _, cells in table.rows()]
    width = max([table.least_width, *map(len, rows)])
    table.check_decoded(map("".join, rows))
    return np.array([row + [""] * (width - len(row)) for row in rows], dtype).reshape(
        len(rows), width
    )
