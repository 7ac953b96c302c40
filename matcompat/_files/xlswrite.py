"""MATLAB's xlswrite."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from matcompat._arrays import NUMERIC_KINDS, is_pandas, is_sparse, size_text
from matcompat._files.tables.options import path_from, sheet_and_range
from matcompat._files.tables.writers.block import Block, as_cells
from matcompat._files.tables.writers.destination import (
    placement,
    require_xlsx,
    with_extension,
    write_sheet,
)
from matcompat._files.tables.writers.digits import numeric_array


def xlswrite(
    filename: str | os.PathLike[str],
    a: Any,
    sheet: str | int | None = None,
    range: str | None = None,
) -> None:
    """Write a matrix or a cell array into a sheet of an .xlsx workbook.

    ::

        MATLAB: xlswrite('a.xlsx', A)
        Python: xlswrite("a.xlsx", a)

        MATLAB: xlswrite('a.xlsx', {'id', 'x'; 'A', 1}, 'Results', 'B2')
        Python: xlswrite("a.xlsx", [["id", "x"], ["A", 1]], "Results", "B2")

    The workbook's other cells and sheets stay, and a failed write leaves the old file whole.
    This needs the 'excel' extra.

    Parameters
    ----------
    filename : str or path
        An .xlsx file. A name without an extension gains .xlsx, where MATLAB adds .xls.
    a : array_like
        Numbers, logicals, texts or times, which lists and object arrays may mix. A 1-D array is a
        row, unless the range is one column. A str is one cell. NaN and None leave a cell empty.
    sheet : str or int, optional
        A name, or a number from 1. A missing sheet is added last. The default is the first sheet.
        Without `range`, a text with a colon is taken for the range.
    range : str, optional
        The first cell, such as 'B2', or two corners, such as 'B2:D9'. Then only what fits is
        written, and cells that are left over get #N/A.

    Returns
    -------
    None

    See Also
    --------
    writetable : Write a DataFrame with its names.
    xlsread : Read the sheet back.

    Notes
    -----
    Doubles keep every bit. Text stays text, even if it starts with = or looks like a number.

    Examples
    --------
    >>> from matcompat import readmatrix
    >>> file = getfixture("tmp_path") / "a.xlsx"
    >>> xlswrite(file, ["x", "y"])
    >>> xlswrite(file, [[1, 0.1 + 0.2], [2, 4]], 1, "A2")
    >>> readmatrix(file).tolist()
    [[1.0, 0.30000000000000004], [2.0, 4.0]]
    """
    named = path_from("xlswrite", filename)
    path = with_extension(named, ".xlsx")
    # MATLAB would change this file, and xlsread would go on reading it.
    if path != named and (older := path.with_suffix(".xls")).exists():
        path = older
    require_xlsx("xlswrite", path)
    sheet, range = sheet_and_range(sheet, range)
    place = placement("xlswrite", {"Sheet": sheet, "Range": range})
    write_sheet("xlswrite", _block(a), path, place._replace(fills_range=True))


def _block(a: Any) -> Block:
    if is_pandas(a, "DataFrame", "Series"):
        raise TypeError(
            "xlswrite: a is a pandas object, whose labels would be lost. "
            "Write a DataFrame with writetable, or pass a.to_numpy()."
        )
    subject = "xlswrite: a"
    if isinstance(a, list | tuple | str):
        # NumPy would turn the numbers into text, or the logicals into numbers.
        a = np.array(a, object)
    elif not is_sparse(a):
        a = np.asanyarray(a)
    is_numeric = a.dtype.kind in NUMERIC_KINDS
    matrix = numeric_array(a, subject) if is_numeric else as_cells(np.atleast_2d(a), subject)
    if matrix.ndim > 2 or not matrix.size:
        raise ValueError(
            f"xlswrite: a is {size_text(matrix.shape)}, but must be a matrix with at least one "
            "value. Reshape it, or write one page at a time."
        )
    return Block([matrix], is_vector=a.ndim == 1)
