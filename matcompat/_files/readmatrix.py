"""MATLAB's readmatrix."""

import os
from pathlib import Path
from typing import Any

from matcompat._arrays import Array
from matcompat._files.tables.delimited import text_table
from matcompat._files.tables.options import ReadOptions, path_from, read_options
from matcompat._files.tables.plain import plain_matrix
from matcompat._files.tables.sheets import sheet_table
from matcompat._files.tables.source import naming_file, read_text
from matcompat._files.tables.table import Table

_DEFAULTS = ReadOptions(is_spreadsheet=False)
_IMPLIED_SUFFIXES = (".txt", ".csv", ".dat", ".xlsx", ".xls", ".ods")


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
        'DecimalSeparator', 'ThousandsSeparator', 'Encoding', 'CommentStyle', 'TreatAsMissing',
        'TrimNonNumeric' and 'FileType'.

    Returns
    -------
    ndarray
        A 2-D array of doubles.

    Raises
    ------
    FileFormatError
        If the file holds no table or is ambiguous. The message names the option that settles it.

    Examples
    --------
    >>> file = getfixture("tmp_path") / "prices.csv"
    >>> _ = file.write_text("size;price\\n1,5;20\\n2,5;\\n")
    >>> readmatrix(file).tolist()
    [[1.5, 20.0], [2.5, nan]]
    """
    return read_table(filename, *pairs, **options).matrix


def read_table(filename: str | os.PathLike[str], *pairs: Any, **keywords: Any) -> Table:
    """Read as `readmatrix` does, and also say what was skipped or became NaN."""
    path = _existing(path_from("readmatrix", filename))
    options = read_options(path.suffix, pairs, keywords)
    if options == _DEFAULTS and (plain := plain_matrix(path, allow_names=True)):
        return Table(*plain, text_cells={})
    with naming_file("readmatrix", path):
        if options.is_spreadsheet:
            return sheet_table(path, options)
        return text_table(read_text(path, options.encoding), options)


def _existing(path: Path) -> Path:
    if path.suffix or path.is_file() or not path.name:
        return path
    return next(filter(Path.is_file, map(path.with_suffix, _IMPLIED_SUFFIXES)), path)
